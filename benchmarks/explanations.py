"""Which explanation should a person believe?

Removes the sentences that each method ranks highest, and scores the model's own summary again. It
writes the table of the Results page, which also chooses Inspect's saliency method.

    python -m benchmarks.explanations --data DATA/frank/validation.jsonl.xz
"""

import argparse
import json
import lzma
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean, median
from typing import Any, NamedTuple

import numpy as np

import summ_core
from summ_core.api.neural import NeuralSummarizer
from summ_core.explain.ablation import log_probs_keeping
from summ_core.explain.recorded import recorded_part
from summ_core.metrics.intervals import mean_of, paired_difference
from summ_core.summary.intake import document_at, take_in
from summ_core.text.part_to_read import ReadingSettings, part_to_read

TABLE = Path(__file__).parents[1] / "app" / "explanations.json"
MODELS = ("article", "writer", "google/flan-t5-small")
REMOVED = 3
TOKENS = 300
MARGIN = 0.05

_ATTRIBUTED = ("gate", "gradient", "occlusion", "contextcite")
_SALIENCY = ("openness", *_ATTRIBUTED)  # attention has a panel of its own
_RANDOM_DRAWS = 3


class Measured(NamedTuple):
    fall: float  # in nats
    seconds: float  # beyond the trace's own


def measure(
    model: summ_core.Summarizer, text: str, random: np.random.Generator
) -> dict[str, Measured]:
    trace = model.explain(text, n_best=1)
    fall, count = _falls(model, trace), trace.source_sentences[-1] + 1

    def top(values: Iterable[float], by_sentence: bool = False) -> frozenset[int]:
        sums = np.bincount(trace.source_sentences, list(values))
        merits = sums / np.bincount(trace.source_sentences) if by_sentence else sums
        return frozenset(np.argsort(-merits, kind="stable")[:REMOVED].tolist())

    free = {
        "attention": np.sum(trace.attention or [], 0).tolist(),
        "openness": trace.gate_openness,
        "gate": trace.gate_saliency,
    }
    found = {name: Measured(fall(top(values)), 0) for name, values in free.items() if values}
    for method in _ATTRIBUTED:
        if method not in found and (method != "gate" or trace.gate_of_ones):
            started = time.process_time()
            each = model.attribute(trace, method)  # type: ignore[arg-type]
            seconds = time.process_time() - started
            found[method] = Measured(fall(top(each.values, each.by_sentence)), seconds)
            if method == "gradient":  # its values have both signs within a sentence, and cancel
                found["signed gradient"] = found[method]
                found[method] = Measured(fall(top(map(abs, each.values))), seconds)
    drawn = (frozenset(random.permutation(count)[:REMOVED].tolist()) for _ in range(_RANDOM_DRAWS))
    found["lead"] = Measured(fall(frozenset(range(REMOVED))), 0)
    return found | {"random": Measured(fmean(map(fall, drawn)), 0)}


def _falls(
    model: summ_core.Summarizer, trace: summ_core.Trace
) -> Callable[[frozenset[int]], float]:
    assert isinstance(model, NeuralSummarizer)
    engine = model._engine_of(trace)
    part = recorded_part(document_at(trace.text, trace.source_spans), trace)

    @cache
    def log_prob(removed: frozenset[int]) -> float:
        kept = [number not in removed for number in range(part.sentence_of[-1] + 1)]
        return log_probs_keeping(engine, part, trace, kept).sum().item()

    return lambda removed: log_prob(frozenset()) - log_prob(removed)


def column_of(texts: Sequence[dict[str, Measured]]) -> dict[str, Any]:
    """The default is the fastest saliency method whose fall is within a margin of the best."""
    falls = {name: [text[name].fall for text in texts] for name in texts[0]}
    means = {name: fmean(falls[name]) for name in _SALIENCY if name in falls}
    rows: dict[str, dict[str, Any]] = {
        name: {
            "fall": np.round(mean_of(values)[:3], 1).tolist(),
            "over_random": np.round(paired_difference(values, falls["random"])[:3], 1).tolist(),
            "seconds": round(median(text[name].seconds for text in texts), 1),
        }
        for name, values in falls.items()
    }
    level = [name for name, mean in means.items() if mean >= (1 - MARGIN) * max(means.values())]
    default = min(level, key=lambda name: (rows[name]["seconds"], -means[name]))
    return {"texts": len(texts), "default": default, "methods": rows}


def stories_in(file: Path) -> list[str]:
    """Take FRANK's CNN/Daily Mail stories, cut at a sentence's end."""
    with lzma.open(file, "rt", encoding="utf-8") as lines:
        stories = {x["id"]: x["article"] for x in map(json.loads, lines) if x["corpus"] == "cnndm"}
    documents = (take_in(stories[key]).document for key in sorted(stories))
    parts = (part_to_read(each, ReadingSettings(max_tokens=TOKENS)) for each in documents)
    return [x.text[: x.tokens[-1].end] for x in parts if x.sentence_of[-1] >= 2 * REMOVED]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", action="append", help="measure only this column")
    parser.add_argument("--texts", type=int, default=24)
    arguments = parser.parse_args()

    stories = stories_in(arguments.data)[: arguments.texts]
    for name in arguments.model or MODELS:
        model, random = summ_core.load(name), np.random.default_rng(0)
        column = column_of([measure(model, story, random) for story in stories])
        models = json.loads(TABLE.read_text("utf-8"))["models"] if TABLE.exists() else {}
        table: dict[str, Any] = {"removed": REMOVED, "tokens": TOKENS, "margin": MARGIN}
        table |= {"models": models | {name: column}}
        TABLE.write_text(json.dumps(table, indent=1) + "\n", "utf-8")
        print(name, json.dumps(column), flush=True)


if __name__ == "__main__":
    main()
