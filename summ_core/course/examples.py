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
    """An example holds summaries without and with a method, of the text that shows it best.

    It also counts the texts on which the method does better, worse or alike.
    """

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
    """Return each method's stored before-and-after example, by the method's name.

    A method whose weights are not shipped has no example.
    """
    stored = json.loads(EXAMPLES_FILE.read_bytes())
    texts = {name: {"name": name, **text} for name, text in stored["texts"].items()}
    return {
        name: Example(**example | {"text": texts.get(example["text"])})
        for name, example in stored["methods"].items()
    }
