"""The sentences of a selector's trace, which are numbered from 0 and shown from 1."""

from collections.abc import Sequence
from difflib import get_close_matches
from textwrap import shorten

from summ_core import Trace

_ALIKE = 0.6  # the share of their words in which a sentence and its edit agree


def sentences_of(trace: Trace) -> list[str]:
    """Return the source's sentences as the text has them, each on one line."""
    spans: dict[int, tuple[int, int]] = {}
    for number, (start, end) in zip(trace.source_sentences, trace.source_spans, strict=True):
        spans[number] = spans.get(number, (start, end))[0], end
    return [" ".join(trace.text[start:end].split()) for start, end in spans.values()]


def labels_of(trace: Trace, characters: int) -> list[str]:
    numbered = enumerate(sentences_of(trace), start=1)
    return [f"{n}. {shorten(text, characters, placeholder='…')}" for n, text in numbered]


def taken(trace: Trace) -> list[int]:
    """List the numbers of the source sentences that the selector picked, in the order picked."""
    return [step.sentence for step in trace.decisions or () if step.sentence is not None]


def counterparts(
    numbers: Sequence[int], old: Sequence[str], new: Sequence[str]
) -> list[int | None]:
    """Return the index in `new` of each sentence of `old` in `numbers`, or None if it is gone.

    An unchanged sentence matches itself, and an edited sentence its most similar new sentence.
    """
    known, found = set(old), list[int | None]()
    edits: dict[Sequence[str], int] = {
        tuple(text.split()): place for place, text in enumerate(new) if text not in known
    }
    for number in numbers:
        places = [place for place, text in enumerate(new) if text == old[number]]
        if not places:
            likest = get_close_matches(tuple(old[number].split()), edits, 1, _ALIKE)
            places = [edits[words] for words in likest]
        free = (place for place in places if place not in found)
        found.append(min(free, key=lambda place: abs(place - number), default=None))
    return found
