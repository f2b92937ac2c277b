"""Time and memory at ten times the work, each case in a fresh process. Linux only."""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import torch

import summ_core
from benchmarks.peak import fastest
from benchmarks.shapes import DOCUMENTS
from benchmarks.workers import ours
from summ_core.training.machine import tune_process
from summ_core.training.recipe import find_recipe, read_recipe
from summ_core.training.run import open_run


def peak_megabytes() -> float:
    """Return this process's own peak memory. `getrusage` would count its parent's too."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def source_length(job: str, length: int) -> str:
    before = peak_megabytes()
    work = (
        ours.train("concat", str(length))
        if job == "train"
        else ours.search("concat", "1", str(length))
    )
    return f"{1000 * fastest(work, 3):,.0f} ms, {peak_megabytes() - before:,.0f} MB more"


def corpus_size(data: Path, files: int) -> str:
    """Time the start of the `writer` recipe on this many files, and its last, longest steps."""
    tune_process()
    recipe = read_recipe(find_recipe("writer"))
    patterns = tuple(f"cnndm/train-{number:02}.jsonl*" for number in range(files))
    recipe = recipe.model_copy(update={"data": recipe.data.model_copy(update={"train": patterns})})
    with tempfile.TemporaryDirectory() as out:
        started = time.perf_counter()
        trainer = open_run(recipe, data, Path(out))
        seconds = time.perf_counter() - started
        trainer.progress.step = trainer.total_steps - 10
        trainer.run(Path(out, "state"), lambda progress, loss: None)
    pairs = len(trainer.data.train)
    return f"{pairs:,} pairs, {seconds:.0f} s to start, {peak_megabytes():,.0f} MB in all"


def selector_length(words: int) -> str:
    """Time the default model on a story, repeated to this many words."""
    model, story = summ_core.load(), ours.story("flood").split(" ")
    text, before = " ".join(islice(cycle(story), words)), peak_megabytes()
    seconds = fastest(lambda: model.summarize(text), 3)
    return f"{1000 * seconds:,.0f} ms, {peak_megabytes() - before:,.0f} MB more"


def document_seconds(name: str, size: int) -> float:
    """Measure the CPU time to read a file and give its lead-3, or to refuse it."""
    data, lead = DOCUMENTS[name](size), summ_core.load("lead-3")
    started = time.process_time()
    with suppress(summ_core.SummscopeError):
        text = summ_core.read_file(data, name)
        lead.summarize(text)
        lead.summarize(text, by_section=True)
    return time.process_time() - started


def document_shapes() -> None:
    for name in DOCUMENTS:
        document_seconds(name, 5)  # loads its reader
        small, large = (min(document_seconds(name, size) for _ in range(2)) for size in (200, 2000))
        print(f"{name} → {small:.2f} s, {large:.2f} s: {large / small:.0f} times", flush=True)
    print(f"a 3 MB page → refused in {document_seconds('paragraphs.html', 75_000):.2f} s")


def apart(case: Callable[..., str], *arguments: Any) -> None:
    context = get_context("spawn")
    with ProcessPoolExecutor(1, context, torch.set_num_threads, (1,)) as process:
        result = process.submit(case, *arguments).result()
    print(
        case.__name__, *(x for x in arguments if not isinstance(x, Path)), "→", result, flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder that holds cnndm/")
    parser.add_argument("--cold", action="store_true", help="tokenize the corpus afresh each time")
    parser.add_argument("--documents", action="store_true", help="only the document readers")
    parser.add_argument("--selector", action="store_true", help="only the default model")
    options = parser.parse_args()
    if not options.documents:
        for words in (2500, 10_000):
            apart(selector_length, words)
    if options.selector:
        return
    document_shapes()
    if options.documents:
        return
    for job in ("train", "search"):
        for length in (400, 4000):
            apart(source_length, job, length)
    for files in (1, 12) if options.data else ():
        with tempfile.TemporaryDirectory() as empty:
            if options.cold:
                os.environ["SUMMSCOPE_CACHE"] = empty
            apart(corpus_size, options.data, files)


if __name__ == "__main__":
    main()
