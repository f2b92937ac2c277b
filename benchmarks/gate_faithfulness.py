"""Does gate saliency point at gates that matter?

Closes the most salient gates, then as many others, and scores the model's own summary again.

    python -m benchmarks.gate_faithfulness --model writer --data DATA/cnndm/validation.jsonl.xz
"""

import argparse
from math import ceil
from pathlib import Path

import numpy as np

import summ_core
from summ_core.io.corpus import read_corpus

SHARES = (0.05, 0.1, 0.2)
RANKINGS = ("most salient", "most open", "random")


def falls(model: summ_core.Summarizer, text: str, random: np.random.Generator) -> list[list[float]]:
    """Measure how far the summary's log-probability falls, for each share and each ranking."""
    trace = model.explain(text, n_best=1)
    best = trace.candidates[0]
    merits = [trace.gate_saliency, trace.gate_openness, random.random(len(trace.source_tokens))]
    orders = [np.argsort(np.negative(np.array(merit))).tolist() for merit in merits]

    def fall(closed: list[int]) -> float:
        again = model.explain(text, close_gate=closed, summary=best.actions).candidates[0]
        return (best.log_prob or 0) - (again.log_prob or 0)

    return [[fall(order[: ceil(share * len(order))]) for order in orders] for share in SHARES]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", default="writer")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--inputs", type=int, default=200)
    arguments = parser.parse_args()

    model, random = summ_core.load(arguments.model), np.random.default_rng(0)
    examples = read_corpus(arguments.data)[: arguments.inputs]
    found = np.array([falls(model, example.text, random) for example in examples])
    means, errors = found.mean(0), found.std(0, ddof=1) / len(found) ** 0.5
    print(f"Fall in log P over {len(found)} inputs: mean ± standard error")
    print("| closed |", " | ".join(RANKINGS), "| salient beats random |")
    for row, share in enumerate(SHARES):
        cells = (f"{m:.2f} ± {e:.2f}" for m, e in zip(means[row], errors[row], strict=True))
        wins = np.mean(found[:, row, 0] > found[:, row, -1])
        print(f"| {share:.0%} |", " | ".join(cells), f"| {wins:.0%} |")


if __name__ == "__main__":
    main()
