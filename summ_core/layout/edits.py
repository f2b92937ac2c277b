"""Edits are applied to a text, and character offsets are mapped between the old and new text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from summ_core.layout.blocks import Role

_LINE = re.compile(r"(?:\A|(?<=\n)|(?<=\r)(?!\n))[^\r\n]*")


class Edit(NamedTuple):
    start: int
    end: int
    text: str = ""
    role: Role | None = None  # of what goes, if the reader should be told


def every_line(text: str) -> list[re.Match[str]]:
    """Find the text's lines, blank ones too, without their line ends."""
    return list(_LINE.finditer(text))


class Edited:
    """This class applies edits to a text, and maps offsets between the old text and the new.

    The edits must come in order, and may not overlap.
    """

    def __init__(self, before: str, edits: Iterable[Edit]) -> None:
        # Each change: where it starts and ends in `text`, and in `before`.
        self.changes = [(0, 0, 0, 0)]
        self.left_out: set[Role] = set()
        pieces, length, done = [], 0, 0
        for start, end, text, role in edits:
            pieces += [before[done:start], text]
            length += start - done + len(text)
            self.changes.append((length - len(text), length, start, end))
            done = end
            if role:
                self.left_out.add(role)
        self.text = "".join(pieces) + before[done:]

    def start_before(self, start: int) -> int:
        index = bisect_right(self.changes, start, key=lambda change: change[0]) - 1
        _, stop, before, after = self.changes[index]
        return before if start < stop else after + start - stop

    def end_before(self, end: int) -> int:
        index = max(0, bisect_left(self.changes, end, key=lambda change: change[0]) - 1)
        _, stop, _, after = self.changes[index]
        return after + max(0, end - stop)

    def place_after(self, place: int) -> int:
        """Map an offset in the old text to the new. An offset within an edit maps to its start."""
        index = bisect_right(self.changes, place, key=lambda change: change[2]) - 1
        start, stop, _, after = self.changes[index]
        return start if place < after else stop + place - after
