"""Chooses each Methods card's text: the one of our fictional texts that shows its purpose best.

python -m benchmarks.cards [--all]

Run it again when a shipped model, a text or a purpose changes. Only the cards that this touches are
made again; after a change to the search or to a measure's code, pass --all.
"""

import argparse
import json
import tomllib
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import summ_core
from app.examples import EXAMPLES
from benchmarks.cards.measures import ROUGE_1, SAID_TWICE, Case, Scale, tokens_of
from benchmarks.cards.purposes import purpose_of
from summ_core.api.catalogue import checkpoint_of
from summ_core.checkpoint import records
from summ_core.course.examples import (
    EXAMPLES_FILE,
    Example,
    ExampleText,
    Measure,
    Side,
    Written,
    method_examples,
)
from summ_core.course.recorded import digest
from summ_core.models.methods import MethodInfo

_LONG = 200  # words
_SHOWN_ALREADY = 15  # the ROUGE-1 points that a text loses, so that neighbouring cards differ


class Trial(NamedTuple):
    text: ExampleText
    before: Side
    after: Side
    gain: float  # 1 is the least that a reader would notice

    def on(self, scale: Scale) -> tuple[float, float]:
        """Return the values before and after, on any scale."""
        old, new = (
            scale.find(Case(self.text.text, self.text.reference, [side.summaries[0].text]))[0]
            for side in (self.before, self.after)
        )
        return old, new

    @property
    def is_sound(self) -> bool:
        """Tell whether the gain came with no clear loss in ROUGE-1, and no more repeated words."""
        return all(scale.gain(*self.on(scale)) > -1 for scale in (ROUGE_1, SAID_TWICE))


def weights_of(model: str) -> str:
    folder = checkpoint_of(model)
    return records.read_config(folder).weights_sha256[:12] if folder else ""


def texts_for(task: str, group: str) -> list[ExampleText]:
    own = tomllib.loads(Path(__file__).with_name("texts.toml").read_text(encoding="utf-8"))
    pairs = own["sentences"]
    if task != "headline":
        pairs = own["stories"] | {name: (x.text, x.reference) for name, x in EXAMPLES.items()}
    texts = [ExampleText(name=name, text=a, reference=b) for name, (a, b) in pairs.items()]
    return [x for x in texts if group != "Long documents" or len(x.text.split()) >= _LONG]


@cache
def summaries_of(model: str, settings: str, texts: tuple[str, ...]) -> list[list[str]]:
    found = summ_core.load(model).summarize_many(texts, **json.loads(settings))
    return [[candidate.text for candidate in summary.candidates] for summary in found]


def measured(side: Side, scale: Scale, texts: Sequence[ExampleText]) -> list[Side]:
    """Return the side on each text."""
    settings = side.settings | ({"n_best": scale.candidates} if scale.candidates > 1 else {})
    found = summaries_of(side.model, json.dumps(settings), tuple(x.text for x in texts))
    folder = checkpoint_of(side.model)
    known = (
        set(json.loads((folder / records.VOCABULARY_FILE).read_bytes())["words"]) if folder else ()
    )
    sides = []
    for text, (best, *rest) in zip(texts, found, strict=True):
        value, places = scale.find(Case(text.text, text.reference, [best, *rest], known))
        written = [Written(text=best, marked=_spans(best, places))]
        written += [Written(text=other, marked=()) for other in rest]
        sides.append(
            side.model_copy(update={"summaries": tuple(written), "value": round(float(value), 1)})
        )
    return sides


def _spans(summary: str, places: Collection[int]) -> tuple[tuple[int, int], ...]:
    """Marked words that follow each other share a span."""
    spans: list[tuple[int, int]] = []
    for place, token in enumerate(tokens_of(summary)):
        if place in places:
            spans.append((spans.pop()[0] if place - 1 in places else token.start, token.end))
    return tuple(spans)


def tried(before: Side, after: Side, scale: Scale, texts: Sequence[ExampleText]) -> list[Trial]:
    sides = (measured(side, scale, texts) for side in (before, after))
    return [
        Trial(text, old, new, scale.gain(old.value or 0, new.value or 0))
        for text, old, new in zip(texts, *sides, strict=True)
    ]


def clearest(trials: Sequence[Trial], scale: Scale, taken: Collection[str] = ()) -> Trial | None:
    """Of the sound gains that are half the largest or more, take the one with the best summary."""
    gains = [
        x for x in trials if x.gain >= 1 and x.is_sound and (x.after.value or 0) >= scale.floor
    ]
    # Compare leads with the best candidates, so those should differ too.
    gains = [x for x in gains if x.before.summaries[0] != x.after.summaries[0]] or gains
    large = (trial for trial in gains if trial.gain >= max(x.gain for x in gains) / 2)

    def merit(trial: Trial) -> float:
        return trial.on(ROUGE_1)[1] - (_SHOWN_ALREADY if trial.text.name in taken else 0)

    return max(large, key=merit, default=None)


def example_of(method: MethodInfo, task: str, taken: list[str], known: Example | None) -> Example:
    """Return the `known` one if it still holds. Its group's earlier cards show `taken`."""
    scale, old, new, limit, baseline = purpose_of(method, task)
    baseline = baseline or method.baseline
    texts = texts_for(task, method.group)
    before = Side(model=baseline, settings=old, weights=weights_of(baseline))
    after = Side(
        model=method.model, settings=method.settings | dict(new), weights=weights_of(method.model)
    )
    measure = Measure(
        title=scale.title, marks=scale.marks, marks_faults=scale.marks_faults, limit=limit
    )
    asked = digest(
        [x.model_dump_json() for x in (before, after, measure, *texts)],
        f"{scale.least} {scale.floor}",
        taken,
    )
    if known and known.asked == asked:
        return known
    trials = tried(before, after, scale, texts)
    best = clearest(trials, scale, taken)
    better, worse = sum(x.gain >= 1 for x in trials), sum(x.gain <= -1 for x in trials)
    print(f"{method.name}: better on {better}, worse on {worse}, of {len(trials)}", flush=True)
    return Example(
        asked=asked,
        measure=measure,
        text=best.text if best else None,
        before=best.before if best else before,
        after=best.after if best else after,
        better=better,
        worse=worse,
        alike=len(trials) - better - worse,
    )


def _write(examples: Mapping[str, Example]) -> None:
    """Write the cards with one text or method a line, so that a change is easy to read."""

    def lines(entries: Mapping[str, Any]) -> str:
        return ",\n".join(f'"{k}": {json.dumps(v, ensure_ascii=False)}' for k, v in entries.items())

    chosen = sorted((x.text for x in examples.values() if x.text), key=lambda text: text.name)
    texts = lines({text.name: text.model_dump(exclude={"name"}) for text in chosen})
    methods = lines(
        {name: x.model_dump() | {"text": x.text and x.text.name} for name, x in examples.items()}
    )
    EXAMPLES_FILE.write_text(
        f'{{"texts": {{\n{texts}\n}}, "methods": {{\n{methods}\n}}}}\n', "utf-8"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="make every card again")
    known = {} if parser.parse_args().all else method_examples()
    tasks = {info.name: info.task for info in summ_core.list_models()}
    examples: dict[str, Example] = {}
    by_group: dict[str, list[str]] = {}
    for method in summ_core.list_methods():
        if method.model in tasks and method.baseline in tasks:
            taken = by_group.setdefault(method.group, [])
            example = example_of(method, tasks[method.model], taken, known.get(method.name))
            examples[method.name] = example
            taken += [example.text.name] if example.text else []
    _write(examples)
    print(f"{EXAMPLES_FILE} has the examples of {len(examples)} methods.")


if __name__ == "__main__":
    main()
