"""How often the check agrees with the people who judged FRANK's summaries.

python -m benchmarks.check_accuracy DATA [--part validation] [--entailment] [--record]
"""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.frank import CORPORA, Row, auc, auc_by, read_frank
from summ_core import Check, check
from summ_core.check.accuracy import ACCURACY_FILE

_RESAMPLES = 1000


def measure(rows: list[Row], checks: list[Check]) -> dict[str, Any]:
    scores = [result.score for result in checks]
    has_error = np.array([row["factuality"] < 1 for row in rows])
    is_marked = np.array([result.doubtful for result in checks])
    return {
        "summaries": len(rows),
        "auc": round(auc(scores, rows), 3),
        "auc_interval": auc_interval(scores, rows),
        "auc_by_system": auc_by(scores, rows, "system"),
        "with_error": round(has_error.mean(), 3),
        "precision": round(has_error[is_marked].mean(), 3),
        "recall": round(is_marked[has_error].mean(), 3),
        "false_alarms": round(is_marked[~has_error].mean(), 3),
    }


def auc_interval(scores: list[float], rows: list[Row]) -> list[float]:
    """The 95% interval, from resampling articles, since each has several summaries."""
    articles: dict[str, list[int]] = {}
    for number, row in enumerate(rows):
        articles.setdefault(row["id"], []).append(number)
    groups, random, values = list(articles.values()), np.random.default_rng(0), []
    for _ in range(_RESAMPLES):
        drawn = [i for n in random.integers(len(groups), size=len(groups)) for i in groups[n]]
        values.append(auc([scores[i] for i in drawn], [rows[i] for i in drawn]))
    return np.percentile(values, [2.5, 97.5]).round(3).tolist()


def published(rows: list[Row]) -> dict[str, float]:
    """The AUC of the scores that FRANK's authors give for other metrics."""
    figures = {}
    for name in rows[0]["published"]:
        scored = [row for row in rows if row["published"][name] is not None]
        figures[name] = round(auc([row["published"][name] for row in scored], scored), 3)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="a folder that holds frank/test.jsonl")
    parser.add_argument("--part", choices=["validation", "test"], default="test")
    parser.add_argument("--entailment", action="store_true")
    parser.add_argument("--record", action="store_true", help="write the figures into the package")
    arguments = parser.parse_args()
    if arguments.record and arguments.part != "test":
        parser.error("only the test part is recorded")
    everything, figures = read_frank(arguments.data, arguments.part), {}
    for corpus in CORPORA:
        rows = [row for row in everything if row["corpus"] == corpus]
        checks = [check(row["article"], row["summary"], arguments.entailment) for row in rows]
        figures[corpus] = measure(rows, checks)
        print(corpus, json.dumps(figures[corpus]), "published:", published(rows), flush=True)
    if arguments.record:
        stored = json.loads(ACCURACY_FILE.read_text(encoding="utf-8"))
        stored["entailment" if arguments.entailment else "default"] = figures
        ACCURACY_FILE.write_text(json.dumps(stored, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
