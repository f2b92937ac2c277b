"""Does a sentence selector's gate decide what it chooses?

python -m benchmarks.selector_gate DATA/cnn_cased/validation.jsonl.xz
"""

import argparse
from math import ceil
from pathlib import Path

import numpy as np
import pandas as pd

import summ_core
from summ_core.io.corpus import read_corpus

SHARE = 0.25  # of a sentence's words


def trial(model: summ_core.Summarizer, text: str, random: np.random.Generator) -> dict[str, float]:
    trace = model.explain(text, n_best=1)
    actions, numbers = trace.candidates[0].actions, np.array(trace.source_sentences)
    chosen = {action - 1 for action in actions if action}
    others = sorted(set(numbers.tolist()) - chosen)
    if not others:
        return {}

    def choice_without(sentence: int) -> set[int]:
        closed = np.flatnonzero(numbers == sentence).tolist()
        again = model.explain(text, close_gate=closed, n_best=1)
        return {action - 1 for action in again.candidates[0].actions if action}

    step = int(random.integers(len(chosen)))
    sentence = actions[step] - 1
    words = np.flatnonzero(numbers == sentence)

    def fall(ranked: np.ndarray) -> float:
        closed = ranked[: ceil(SHARE * len(words))].tolist()
        again = model.explain(text, close_gate=closed, summary=actions)
        before, after = ((x.decisions or [])[step].scores[sentence] for x in (trace, again))
        return before - after

    saliency = np.array(trace.gate_saliency)[words]
    salient, by_chance = fall(words[np.argsort(-saliency)]), fall(random.permutation(words))
    return {
        "a chosen sentence, closed, leaves, %": 100 * (sentence not in choice_without(sentence)),
        "another, closed, changes the summary, %": 100
        * (choice_without(int(random.choice(others))) != chosen),
        "deviation of openness within a chosen sentence": np.array(trace.gate_openness)[
            words
        ].std(),
        "its score's fall with the most salient words closed": salient,
        "its score's fall with random words closed": by_chance,
        "salient beats random, %": 100 * (salient > by_chance),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default=summ_core.DEFAULT_MODEL)
    parser.add_argument("--inputs", type=int, default=100)
    arguments = parser.parse_args()
    model, random = summ_core.load(arguments.model), np.random.default_rng(0)
    examples = read_corpus(arguments.data)[: arguments.inputs]
    found = pd.DataFrame([trial(model, example.text, random) for example in examples]).dropna()
    print(f"{len(found)} texts", found.agg(["mean", "sem"]).T.round(2).to_string(), sep="\n")


if __name__ == "__main__":
    main()
