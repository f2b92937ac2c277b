"""More claims, made by editing true ones, so that a pair differs only in what makes one wrong."""

import random
import re
from collections.abc import Iterator
from typing import TypeVar

from benchmarks.checker.claims import Case, Claim, Error
from summ_core.check.statements import statements_in

Item = TypeVar("Item")

_NUMBER = re.compile(r"(?<![\w.,:/-])\d+(?:[.,]\d+)*(?![\d:/-])")
_SPEAKER = re.compile(r"^([A-Z][a-z]+): ", re.MULTILINE)
_SHORT_WORDS = 22
_EACH = 2  # claims of each sort, for a text


def with_edits(case: Case, draw: random.Random) -> Case:
    """Add a few of the text's own sentences, and true claims with a number or speaker changed."""
    own = [x.prose for x in statements_in(case.text) if ":" not in x.prose]
    copies = _some([x for x in own if 4 < len(x.split()) < _SHORT_WORDS], draw)
    true = [*copies, *(x.text for x in case.claims if x.is_claim and not x.errors)]
    numbers = [x for claim in true for x in _other_number(claim, case.text, draw)]
    speakers = [x for claim in true for x in _other_speaker(claim, case.text, draw)]
    added = [*map(Claim, copies), *_some(numbers, draw), *_some(speakers, draw)]
    return Case(case.text, [*added, *case.claims])


def _some(items: list[Item], draw: random.Random) -> list[Item]:
    return draw.sample(items, min(_EACH, len(items)))


def _other_number(claim: str, text: str, draw: random.Random) -> Iterator[Claim]:
    """Take another of the text's numbers that is about as long, so that it is plausible."""
    known = _NUMBER.findall(text)
    for old in (x for x in _NUMBER.finditer(claim) if x[0] in known):
        if others := [x for x in known if x != old[0] and abs(len(x) - len(old[0])) <= 1]:
            yield _replaced(old, draw.choice(others), "number")


def _other_speaker(claim: str, text: str, draw: random.Random) -> Iterator[Claim]:
    speakers = sorted(set(_SPEAKER.findall(text)))
    others = [name for name in speakers if name not in claim]
    if others and (old := re.search(rf"\b(?:{'|'.join(speakers)})(?= will\b)", claim)):
        yield _replaced(old, draw.choice(others), "name")


def _replaced(old: re.Match[str], new: str, kind: str) -> Claim:
    text = old.string[: old.start()] + new + old.string[old.end() :]
    return Claim(text, (Error(old.start(), old.start() + len(new), kind),))
