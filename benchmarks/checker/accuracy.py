"""How often the check agrees with the people who judged summaries.

python -m benchmarks.checker.accuracy DATA [--part test] [--sets NAME...] [--model NAME]

`--calibrate FILE` then moves the bias in those weights, so that a support of 0.5 is the best
threshold on validation. `--record` writes the figures that the app and the commands quote.
On validation it also prints the bars of a verified search, for `check/verifying.py`.
"""

import argparse
import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors.torch import load_file, save_file

from benchmarks.checker.claims import by_text, read_rows
from summ_core import Check, check
from summ_core.check.accuracy import ACCURACY_FILE
from summ_core.check.verdict.stored import FORMAT

SETS = ("ragtruth", "summedits", "frank-cnndm", "frank-xsum")
OF_LLMS = ("ragtruth", "summedits")  # the summaries that most people bring to the check
MOST_FALSE_ALARMS = 0.17  # on RAGTruth; the aim is 0.2, and validation is a small sample
CAUGHT = (0.8, 0.9)  # of small models' wrong summaries, by the bars for a first try and a retry
_RESAMPLES = 1000

Row = dict[str, Any]


class Scores(NamedTuple):
    support: np.ndarray  # of each summary
    is_true: np.ndarray

    def auc(self) -> float:
        """Find the chance that a true summary scores above a wrong one; ties count half."""
        differences = self.support[self.is_true][:, None] - self.support[~self.is_true]
        return float(np.mean(np.sign(differences) + 1) / 2)

    def false_alarms(self, threshold: float = 0.5) -> float:
        return float(np.mean(self.support[self.is_true] < threshold))

    def recall(self, threshold: float = 0.5) -> float:
        return float(np.mean(self.support[~self.is_true] < threshold))

    def balanced_accuracy(self, threshold: float = 0.5) -> float:
        return (self.recall(threshold) + 1 - self.false_alarms(threshold)) / 2

    def at(self, places: Sequence[int]) -> "Scores":
        return Scores(self.support[places], self.is_true[places])


def read_set(data: Path, name: str, part: str) -> list[Row]:
    """Return the rows text by text, which is the fast order to check them in."""
    folder, _, corpus = name.partition("-")
    rows = read_rows(data / folder / f"{part}.jsonl.xz")
    if corpus:
        rows = [
            row | {"text": row["article"], "supported": row["factuality"] == 1}
            for row in rows
            if row["corpus"] == corpus
        ]
    return [row for group in by_text(rows).values() for row in group]


def places_by(rows: list[Row], column: str) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for number, row in enumerate(rows):
        groups.setdefault(row[column], []).append(number)
    return groups


def figures_of(rows: list[Row], scores: Scores) -> dict[str, Any]:
    """Intervals are of 95%, and resample texts, since each has several summaries."""
    texts, random = list(places_by(rows, "text").values()), np.random.default_rng(0)
    drawn = [
        scores.at([i for n in random.integers(len(texts), size=len(texts)) for i in texts[n]])
        for _ in range(_RESAMPLES)
    ]
    figures: dict[str, Any] = {"summaries": len(rows), "with_error": np.mean(~scores.is_true)}
    for measure in (Scores.auc, Scores.balanced_accuracy, Scores.recall, Scores.false_alarms):
        figures[measure.__name__] = measure(scores)
        interval = np.percentile(list(map(measure, drawn)), [2.5, 97.5])
        figures[f"{measure.__name__}_interval"] = interval
    figures = {name: np.round(value, 3).tolist() for name, value in figures.items()}
    column = "domain" if "domain" in rows[0] else "system"
    parts = {name: scores.at(places) for name, places in places_by(rows, column).items()}
    mixed = {name: x for name, x in parts.items() if 0 < x.is_true.mean() < 1}
    return figures | {f"auc_by_{column}": {name: round(x.auc(), 3) for name, x in mixed.items()}}


def marked_words(rows: list[Row], checks: list[Check], threshold: float) -> dict[str, float]:
    """Compare the first marked span of each doubtful sentence with people's spans."""
    on_error, in_sentence = [], []
    for row, result in zip(rows, checks, strict=True):
        errors = [error["span"] for error in row["errors"]]
        for sentence in (
            x for x in result.sentences if x.doubtful and (x.support or 0) < threshold
        ):
            spans = (sentence.findings[0].spans[0], sentence.span)
            mark, whole = (any(a < end and start < b for a, b in errors) for start, end in spans)
            on_error.append(mark)
            in_sentence.append(whole)
    return {
        "marked_sentences": len(on_error),
        "of_them_wrong": sum(in_sentence),
        "of_them_at_the_words": sum(on_error),
    }


def best_threshold(scores: dict[str, Scores]) -> float:
    """Maximise the mean balanced accuracy on LLMs' summaries, within the limit on false alarms."""
    of_llms = [own for name, own in scores.items() if name in OF_LLMS]
    allowed = (
        threshold
        for threshold in np.arange(0.02, 0.505, 0.01).tolist()
        if scores["ragtruth"].false_alarms(threshold) <= MOST_FALSE_ALARMS
    )
    return max(allowed, key=lambda x: sum(own.balanced_accuracy(x) for own in of_llms))


def move_bias(file: Path, shift: float) -> None:
    weights = {name: value.clone() for name, value in load_file(file).items()}
    weights["verdict.bias"][0] += shift
    save_file(weights, file, FORMAT)


def scores_of(rows: list[Row], checks: list[Check], odds: float = 1) -> Scores:
    """Multiply the odds of each support by `odds`, as a move of the bias would."""
    supports = np.array([result.score for result in checks], dtype=float)
    if np.isnan(supports).any():
        raise SystemExit(next(result.note for result in checks if result.score is None))
    moved = odds * supports / (odds * supports + 1 - supports)
    return Scores(moved, np.array([row["supported"] for row in rows]))


def report(
    judged: dict[str, tuple[list[Row], list[Check]]], part: str, weights: Path | None
) -> dict[str, Any]:
    """With `weights`, calibrate them first, and give the figures as they then are."""
    threshold = 0.5
    if weights:
        threshold = best_threshold({name: scores_of(*own) for name, own in judged.items()})
        move_bias(weights, math.log(1 / threshold - 1))
        print(f"A support of {threshold:.2f} is now 0.5.")
    figures: dict[str, Any] = {"part": part}
    for name, (rows, checks) in judged.items():
        scores = scores_of(rows, checks, 1 / threshold - 1)
        figures[name] = figures_of(rows, scores)
        if name == "ragtruth":
            figures[name] |= marked_words(rows, checks, threshold)
        print(name, json.dumps(figures[name]))
        if (name, part) == ("frank-cnndm", "validation"):
            for bar in np.quantile(scores.support[~scores.is_true], CAUGHT).round(2):
                wrong, true = scores.recall(bar), scores.false_alarms(bar)
                print(f"A bar of {bar} rejects {wrong:.0%} of wrong and {true:.0%} of true ones.")
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=["validation", "test"], default="validation")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS[:3])
    parser.add_argument("--model", help="another checker")
    parser.add_argument("--calibrate", type=Path, metavar="FILE")
    parser.add_argument("--record", action="store_true")
    args = parser.parse_args()
    if args.record and args.model:
        parser.error("only the default checker's figures are recorded")
    if args.calibrate and (args.part != "validation" or "ragtruth" not in args.sets):
        parser.error("the threshold is set on validation, with ragtruth among the sets")
    judged = {}
    for name in args.sets:
        rows = read_set(args.data, name, args.part)
        judged[name] = rows, [check(row["text"], row["summary"], args.model) for row in rows]
    figures = report(judged, args.part, args.calibrate)
    if args.record:
        ACCURACY_FILE.write_text(json.dumps(figures, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
