"""The check's CPU time beside that of decoding, and how it grows with the text.

python -m benchmarks.check_speed DATA
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import torch

from summ_core import DEFAULT_MODEL, check, load, read_table
from summ_core.io.corpus import find_files

_ARTICLES = 30


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="a folder that holds cnndm/raw_cased.jsonl")
    (path,) = find_files(parser.parse_args().data, ["cnndm/raw_cased.jsonl*"])
    texts = [row["article"] for row in read_table(path).rows[:200]]
    torch.set_num_threads(1)
    model = load(DEFAULT_MODEL)
    check(texts[-1], model.summarize(texts[-1]))  # so that nothing is timed while it loads
    decoding, checking = [], []
    for text in texts[:_ARTICLES]:
        summary = model.summarize(text).text
        decoding.append(seconds(partial(model.summarize, text)))
        checking.append(seconds(partial(check, text, summary)))
    shares = [ours / theirs for ours, theirs in zip(checking, decoding, strict=True)]
    print(f"Decoding {1000 * median(decoding):.0f} ms, checking {1000 * median(checking):.0f} ms")
    print(f"Its share: median {median(shares):.0%}, most {max(shares):.0%}")
    words = " ".join(texts).split()
    for count in (1_000, 10_000, 100_000):
        work = partial(check, " ".join(words[:count]), summary)
        print(f"{count:,} words: {1000 * seconds(work):,.0f} ms")


if __name__ == "__main__":
    main()
