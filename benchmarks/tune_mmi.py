"""Chooses MMI's two weights on Gigaword's validation set.

python -m benchmarks.tune_mmi --data DATA
"""

import argparse
from itertools import product
from pathlib import Path
from statistics import fmean

import numpy as np

import summ_core
from summ_core.io.corpus import find_files, read_corpus

REVERSE_WEIGHTS = (0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1)
LENGTH_WEIGHTS = (0, 0.25, 0.5, 0.75, 1, 1.5, 2, 3)


def tune(data: Path, model: str, count: int) -> None:
    examples = read_corpus(find_files(data, ["gigaword/validation.jsonl*"])[0])[:count]
    texts = [example.text for example in examples]
    lists = []  # for each text, a row a candidate: its three terms, its first rank, its ROUGE
    summaries = summ_core.load(model).summarize_many(texts, n_best=32, mmi_weight=1)
    for summary, example in zip(summaries, examples, strict=True):
        rows = []
        for each in summary.candidates:
            scores = summ_core.rouge(each.text, example.references)
            merit = fmean(measure.f1 for measure in (scores.rouge1, scores.rouge2, scores.rougeL))
            rows.append(
                [each.log_prob, each.reverse_log_prob, len(each.words), each.first_rank, merit]
            )
        lists.append(np.array(rows))

    def merit_with(*weights: float) -> float:
        return fmean(rows[np.argmax(rows[:, :4] @ weights), 4] for rows in lists)

    print(f"Mean of ROUGE-1, 2 and L without reranking: {merit_with(0, 0, 0, -1):.2f}")
    merits = {pair: merit_with(1, *pair, 0) for pair in product(REVERSE_WEIGHTS, LENGTH_WEIGHTS)}
    for reverse, length in sorted(merits, key=merits.__getitem__, reverse=True)[:5]:
        print(f"mmi_weight {reverse}, mmi_length_weight {length}: {merits[reverse, length]:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", default="s2s-att-pointer")
    parser.add_argument("--count", type=int, default=1000)
    tune(**vars(parser.parse_args()))
