"""Each method's example, on a fictional text. `python -m benchmarks.cards` chooses them."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from summ_core.schema import Schema

EXAMPLES_FILE = Path(__file__).with_suffix(".json")


class ExampleText(Schema):
    name: str
    text: str
    reference: str


class Written(Schema):
    text: str
    marked: tuple[tuple[int, int], ...]  # the characters that the measure counts


class Side(Schema):
    model: str
    settings: dict[str, Any]
    weights: str  # the start of their hash, to notice when they are replaced
    summaries: tuple[Written, ...] = ()  # the best, or the first few if variety is measured
    value: float | None = None


class Measure(Schema):
    title: str
    marks: str  # what the marked words are; nothing if none are
    marks_faults: bool
    limit: str = ""  # what part of the method's purpose no summary can show


class Example(Schema):
    """An example shows a method on the text that suits it best, and counts the texts it helps."""

    asked: str  # a digest of the texts and the measure
    measure: Measure
    text: ExampleText | None  # None if none shows it
    before: Side
    after: Side
    better: int
    worse: int
    alike: int


@cache
def method_examples() -> dict[str, Example]:
    """Return each Methods card's example, by method. One whose weights are not shipped has none."""
    stored = json.loads(EXAMPLES_FILE.read_bytes())
    texts = {name: {"name": name, **text} for name, text in stored["texts"].items()}
    return {
        name: Example(**example | {"text": texts.get(example["text"])})
        for name, example in stored["methods"].items()
    }
