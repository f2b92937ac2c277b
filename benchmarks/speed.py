"""Summscope against its peers, each in turn on this machine, so that both meet the same noise.

The first run installs JoeyNMT into an environment of its own, and downloads four models (2.5 GB).
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
T5, BART = "google-t5/t5-small", "facebook/bart-large-cnn"
FLAN, CHAT = "google/flan-t5-small", "HuggingFaceTB/SmolLM2-135M-Instruct"


class Race(NamedTuple):
    work: str
    ours: str
    peer: str  # a worker
    theirs: str = ""  # by default, the same request as ours
    threads: int | None = None  # 0 leaves it to torch, as a user does; by default, --threads


RACES = [
    *(
        Race(f"{work}, {kind}", f"{job} {kind} {documents}", "joey")
        for work, job, documents in [
            ("a training step", "train", ""),
            ("beam search, one article", "search", "1"),
            ("beam search, 16 articles", "search", "16"),
        ]
        for kind in ("concat", "general", "transformer")
    ),
    Race(
        "article against BART", "summarize article flood", "generate", f"summarize {BART} flood", 0
    ),
    Race("t5-small against generate", f"summarize {T5} ferry", "generate"),
    *(
        Race(f"{name} against generate, beam {beam}", f"summarize {name} ferry {beam}", "generate")
        for name in (FLAN, CHAT)
        for beam in (1, 4)
    ),
    Race("a decode against explain", "summarize article flood", "ours", "explain article flood"),
    Race("import torch against summarize", "command torch", "ours", "command summarize", 0),
]


@contextmanager
def worker(name: str, python: Path, threads: int) -> Iterator["subprocess.Popen[str]"]:
    limits = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS") if threads else (), str(threads))
    with subprocess.Popen(
        [python, "-m", f"benchmarks.workers.{name}"],
        cwd=ROOT,
        env=os.environ | limits,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        yield process


def seconds(process: "subprocess.Popen[str]", request: str) -> float:
    assert process.stdin
    assert process.stdout
    print(request, file=process.stdin, flush=True)
    return float(process.stdout.readline() or sys.exit(f"The worker failed on {request!r}."))


def joey_python(folder: Path) -> Path:
    """Give JoeyNMT its own environment, since its protobuf pin clashes with Streamlit's."""
    python = folder.resolve() / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    probe = [str(python), "-c", "import joeynmt"]
    if not python.exists() or subprocess.run(probe, capture_output=True).returncode:
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        torch = f"torch=={version('torch').partition('+')[0]}"
        packages = [torch, "joeynmt==2.3.0", "importlib_metadata"]
        subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], check=True)
    return python


def spread(values: list[float], scale: float, digits: int) -> str:
    middle, low, high = (f"{scale * pick(values):,.{digits}f}" for pick in (median, min, max))
    return f"{middle} ({low} to {high})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--only", default="", help="run the rows whose name holds this")
    parser.add_argument("--joey-env", type=Path, default=ROOT / ".venv-joeynmt")
    options = parser.parse_args()

    print(f"Medians of {options.rounds} rounds (least to most), {options.threads} thread(s)")
    print("| work | ours, ms | the other, ms | ratio |\n| --- | --- | --- | --- |")
    here = Path(sys.executable)
    for race in (race for race in RACES if options.only in race.work):
        python = joey_python(options.joey_env) if race.peer == "joey" else here
        threads = options.threads if race.threads is None else race.threads
        with worker("ours", here, threads) as us, worker(race.peer, python, threads) as peer:
            rounds = [
                (seconds(us, race.ours), seconds(peer, race.theirs or race.ours))
                for _ in range(options.rounds)
            ]
        ours, theirs = map(list, zip(*rounds, strict=True))
        ratios = [their / our for our, their in rounds]
        cells = [spread(ours, 1000, 0), spread(theirs, 1000, 0), spread(ratios, 1, 2)]
        print(f"| {race.work} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
