"""Who says each sentence of a transcript, so that a quoted one keeps its speaker."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter

from summ_core.text.document import Document

_NAME = r"[A-Z#][\w#.'’-]*"
# A name of up to five words, with any time before it and any role or time after it.
_LABEL = re.compile(
    r"^[ \t]*(?:[\[(]?\d[\d:.]{2,11}[\])]?[ \t]+)?"
    rf"(?P<label>{_NAME}(?:,?[ ](?:{_NAME}|\d{{1,2}}\b)){{0,4}}"
    r"(?:[ ][\[(][^\])\n]{1,40}[\])])?:)\s",
    re.MULTILINE,
)
_FEWEST_TURNS = 3
_LINE_END = re.compile(r"[\r\n]|\Z")


def opening_label(text: str) -> re.Match[str] | None:
    return _LABEL.match(text)


def turns_in(text: str) -> list[tuple[re.Match[str], int]]:
    """List (speaker's label, end offset) for each turn of a transcript; return [] for other text.

    If a label occurs more than once, its turns run to the next label of any speaker. A label that
    occurs once may be a mere heading, such as "Note:", so its turn ends with its line.
    """
    labels = list(_LABEL.finditer(text))
    times = Counter(label["label"] for label in labels)
    if len(labels) < _FEWEST_TURNS and max(times.values(), default=0) < 2:
        return []
    turns = []
    for label, end in zip(labels, [*(x.start() for x in labels[1:]), len(text)], strict=True):
        if times[label["label"]] == 1 and (line := _LINE_END.search(text, label.end())):
            end = min(end, line.start())
        turns.append((label, end))
    return turns


def speakers_of(document: Document) -> dict[int, range]:
    """Map the number of each sentence in a transcript to its speaker label's token positions.

    The first sentence of a turn is left out, since it holds the label itself.
    """
    starts, numbers = [token.start for token in document.tokens], document.sentence_of
    found: dict[int, range] = {}
    for label, end in turns_in(document.text):
        first, after, last = (bisect_left(starts, x) for x in (*label.span("label"), end))
        later = range(bisect_right(numbers, numbers[after - 1]), last)
        found |= {numbers[position]: range(first, after) for position in later}
    return found
