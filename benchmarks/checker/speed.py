"""The check's CPU time beside that of plain `transformers` calls, and how it grows with the text.

python -m benchmarks.checker.speed DATA
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from benchmarks.checker.claims import by_text, read_rows
from summ_core import check
from summ_core.check.statements import statements_in
from summ_core.checkpoint.hub import CHECKER_BASE

TEXTS, SENTENCES = 5, 5
WORDS = range(250, 360)  # so that the plain calls, too, can read all of the text


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


@torch.inference_mode()
def plain_calls(model: Any, tokenizer: Any, text: str, claims: list[str]) -> None:
    for claim in claims:
        model(**tokenizer(text, claim, truncation=True, max_length=512, return_tensors="pt"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    groups = by_text(read_rows(parser.parse_args().data / "ragtruth/validation.jsonl.xz"))
    torch.set_num_threads(1)
    model = AutoModelForSequenceClassification.from_pretrained(CHECKER_BASE, dtype="float32").eval()
    plain = partial(plain_calls, model, AutoTokenizer.from_pretrained(CHECKER_BASE))
    check("The ferry left at noon.", "A boat sailed.")  # so that nothing is timed while it loads
    plain("The ferry left at noon.", ["A boat sailed."])
    times = []
    for text in [text for text in groups if len(text.split()) in WORDS][:TEXTS]:
        claims = [x.prose for row in groups[text] for x in statements_in(row["summary"])]
        first, second = claims[:SENTENCES], claims[-SENTENCES:]
        works = [partial(check, text, " ".join(own)) for own in (first, second)]
        times.append([*map(seconds, works), seconds(partial(plain, text, first))])
    ours, again, theirs = map(median, zip(*times, strict=True))
    print(f"{SENTENCES} sentences: {ours:.1f} s, and {again:.1f} s for the text's next summary")
    print(f"Plain calls: {theirs:.1f} s, or {theirs / ours:.1f} times as long")
    words = 4 * " ".join(groups).split()
    for count in (1_000, 10_000, 100_000):
        pair = " ".join(words[-count:]), " ".join(first)
        without, judged = (seconds(partial(check, *pair, model)) for model in (False, None))
        print(f"{count:,} words: {without:.2f} s without a verdict, and {judged:.1f} s more for it")


if __name__ == "__main__":
    main()
