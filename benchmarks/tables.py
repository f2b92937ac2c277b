"""CPU time and peak memory of `summscope summarize` on awkward tables, at two sizes. Linux only."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

_WORDS = [f"word{number}" for number in range(5000)]
_SHARES = [1 / rank for rank in range(1, 5001)]  # Zipf's law


def prose(words: int, sentence: int, seed: int) -> str:
    chosen = random.Random(seed).choices(_WORDS, _SHARES, k=words)
    starts = range(0, words, sentence)
    return " ".join(" ".join(chosen[x : x + sentence]).capitalize() + "." for x in starts)


def blank_lines(size: int) -> Iterator[str]:
    yield 'text\n"It rose."' + "\n" * size + "It sank.\n"


def stray_quotes(size: int) -> Iterator[str]:
    yield "id,text\n0,It sank.\n"
    yield from (f'{number},"The "cat" sat on the mat."\n' for number in range(size))


def same_names(size: int) -> Iterator[str]:
    yield "text" + ",x" * (size - 1) + "\n" + "It sank." + ",1" * (size - 1) + "\n"


def long_sentence(size: int) -> Iterator[str]:
    yield f"text,summary\n{prose(size, size, 1)},{prose(size, size, 2)}\n"


def long_reference(size: int) -> Iterator[str]:
    yield f"text,summary\n{prose(size, 20, 1)},{prose(size // 5, 20, 2)}\n"


def megabytes(size: int) -> Iterator[str]:
    """Yield rows with an emoji in each, which makes Python spend four bytes a character."""
    page = "<p>It sank.</p> " * 610 + "🚢"
    for number in range(size * 100):
        row = {"text": f"Ferry {number:05} sank. {prose(20, 10, number)}", "page": page}
        yield json.dumps(row, ensure_ascii=False) + "\n"


class Shape(NamedTuple):
    pieces: Callable[[int], Iterator[str]]
    sizes: tuple[int, int]
    suffix: str = ".csv"
    flags: tuple[str, ...] = ()


SHAPES = [
    Shape(blank_lines, (200_000, 2_000_000)),
    Shape(stray_quotes, (3_000, 30_000)),
    Shape(same_names, (100, 1_000)),
    Shape(long_sentence, (3_000, 30_000)),
    Shape(long_reference, (9_000, 90_000), flags=("--by-section",)),
    Shape(megabytes, (20, 199), ".jsonl"),
]


def measure(shape: Shape, size: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, f"table{shape.suffix}")
        with table.open("w", encoding="utf-8") as file:
            file.writelines(shape.pieces(size))
        command = [sys.executable, "-m", "summ_core", "summarize", str(table), "-m", "lead-3"]
        command += ["--out", f"{folder}/out.csv", *shape.flags]
        _, status, usage = os.wait4(subprocess.Popen(command, stderr=subprocess.DEVNULL).pid, 0)
    if status:
        return f"{size:,}: failed"
    return f"{size:,}: {usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss / 1024:,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", help="by default, all")
    wanted = parser.parse_args().shapes
    for shape in SHAPES:
        if shape.pieces.__name__ in wanted or not wanted:
            results = (measure(shape, size) for size in shape.sizes)
            print(shape.pieces.__name__, *results, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
