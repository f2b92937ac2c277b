"""Fit the check's weights on FRANK's validation part, and write them into the package.

    python -m benchmarks.tune_check DATA [--entailment]

FRANK's systems seldom drop a negation or change a number, so it can't teach what those cost.
Each weight therefore has a prior, set by what it means, and the data moves it from there.
"""

import argparse
import json
from pathlib import Path
from zlib import crc32

import numpy as np

from benchmarks.frank import Row, auc_by, read_frank
from summ_core.check.accuracy import DEFAULT_ENTAILMENT
from summ_core.check.checker import examine
from summ_core.check.support import WEIGHTS_FILE, summary_score, support

Features = list[dict[str, float]]  # of each sentence of a summary

GRAVE = """negation opposite attribution hedge condition new_name new_number moved_name moved_number
    other_pronoun other_referent no_referent other_subject"""
SLIGHT = "vague_subject unclear_referent longer_name seam"
MEASURES = """new_words new_share outside_evidence outside_sentence stray_facts strangers reused cut
    left_out"""
PRIORS = {  # mean and standard deviation
    "bias": (3.3, 0.2),
    **dict.fromkeys(GRAVE.split(), (4.0, 0.2)),
    "absent_name": (2.5, 0.4),
    **dict.fromkeys(["accusation", "inserted_words"], (1.5, 0.4)),
    **dict.fromkeys(SLIGHT.split(), (1.0, 0.4)),
    "clause_seam": (0.3, 0.4),
    **dict.fromkeys(MEASURES.split(), (0.5, 0.8)),
}
ENTAILMENT_PRIOR = {"not_entailed": (2.5, 0.4)}
# Each system has an offset, which is then thrown away: telling systems apart earns little.
SYSTEM_SPREAD = 0.3
REFERENCE = "reference"
FOLDS = 5


def with_references(rows: list[Row]) -> list[Row]:
    """Add CNN/Daily Mail's own highlights as true, or else all rewording would look like error."""
    articles = {row["id"]: row for row in rows if row["corpus"] == "cnndm" and row[REFERENCE]}
    true = {"system": REFERENCE, "factuality": 1}
    return rows + [row | true | {"summary": row[REFERENCE]} for row in articles.values()]


def fit(
    rows: list[Row], features: list[Features], priors: dict[str, tuple[float, float]]
) -> dict[str, float]:
    """The likeliest weights, none below 0, given the share of each summary that is true."""
    names, systems = list(priors), sorted({row["system"] for row in rows} - {REFERENCE})
    inputs = np.array(  # [sentences, weights]
        [
            [1, *(-sentence.get(x, 0) for x in names[1:]), *(row["system"] == x for x in systems)]
            for row, sentences in zip(rows, features, strict=True)
            for sentence in sentences
        ]
    )
    counts = np.array([len(sentences) for sentences in features])
    mean_of = np.repeat(np.diag(1 / counts), counts, axis=1)  # [summaries, sentences]
    true = np.array([row["factuality"] for row in rows])
    centre, spread = np.array([*priors.values(), *[(0, SYSTEM_SPREAD)] * len(systems)]).T
    floor = np.array([0] * len(names) + [-np.inf] * len(systems))
    weights = centre.copy()
    for _ in range(40):  # Fisher scoring, in half steps
        supports = 1 / (1 + np.exp(-inputs @ weights))
        share = (mean_of @ supports).clip(1e-6, 1 - 1e-6)
        slopes = mean_of @ (inputs * (supports * (1 - supports))[:, None])
        precision = counts / (share * (1 - share))
        gradient = slopes.T @ (precision * (true - share)) - (weights - centre) / spread**2
        curvature = (slopes.T * precision) @ slopes + np.diag(spread**-2)
        free = (weights > floor) | (gradient > 0)
        weights[free] += 0.5 * np.linalg.solve(curvature[free][:, free], gradient[free])
        weights = np.maximum(weights, floor)
    return dict(zip(names, weights.round(2).tolist(), strict=False))


def cross_validated(
    rows: list[Row], features: list[Features], priors: dict[str, tuple[float, float]]
) -> list[float]:
    """Each summary's score by weights that were fitted without its article."""
    folds = [crc32(str(row["id"]).encode()) % FOLDS for row in rows]
    fitted = []
    for held_out in range(FOLDS):
        kept = [i for i, fold in enumerate(folds) if fold != held_out]
        fitted.append(fit([rows[i] for i in kept], [features[i] for i in kept], priors))
    return [
        summary_score([support(sentence, fitted[fold]) for sentence in sentences])
        for sentences, fold in zip(features, folds, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="a folder that holds frank/validation.jsonl")
    parser.add_argument("--entailment", action="store_true", help="fit those for use with it")
    arguments = parser.parse_args()
    model = DEFAULT_ENTAILMENT if arguments.entailment else None
    priors = PRIORS | ENTAILMENT_PRIOR if model else PRIORS
    judged = read_frank(arguments.data, "validation")
    rows = with_references(judged)
    features = [[x.features for x in examine(r["article"], r["summary"], model)] for r in rows]
    scores = cross_validated(rows, features, priors)[: len(judged)]
    for column in ("corpus", "system"):
        print("Cross-validated ROC AUC:", auc_by(scores, judged, column))
    stored = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    stored["entailment" if model else "default"] = fit(rows, features, priors)
    WEIGHTS_FILE.write_text(json.dumps(stored, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
