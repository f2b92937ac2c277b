"""A page's lines are put in reading order, column by column."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, NamedTuple

from summ_core.text.lines import ends_sentence

Style = Literal["plain", "bold", "code"]

SMALLER, LARGER = 0.93, 1.07  # type that differs from another size

_MOST_COLUMNS = 8
NARROWEST_COLUMN = 8  # in ems, as is the next
_NARROWEST_GUTTER = 0.6


@dataclass(frozen=True)
class Line:
    """This is a line of a PDF's text, placed in points from the page's lower left corner."""

    text: str
    left: float
    right: float
    bottom: float
    size: float
    style: Style = "plain"
    ends_in_space: bool = False
    cells: int = 1  # the pieces, far apart, that it is made of

    @property
    def top(self) -> float:
        return self.bottom + self.size


class Page(NamedTuple):
    lines: list[Line]
    height: float


Row = list[Line]  # those that stand side by side
_Stretch = tuple[float, float]


def body_size(pages: Sequence[Page]) -> float:
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines):
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=10.0)


def is_prose(line: Line) -> bool:
    return sum(word.isalpha() and word.islower() for word in line.text.split()) > 3


def columns_of(lines: list[Line], size: float, depth: int = 0) -> Iterator[list[Line]]:
    """Yield a page's columns in reading order: downwards, and left to right across a gutter.

    A gutter is the blank strip between columns. `size` is the body text's font size, and `depth`
    counts how often the page has been split to reach these lines.
    """
    if depth == 0 and (stub := _stub(lines, size)):
        yield from columns_of(
            [x for x in lines if x.left < min(line.left for line in stub)], size, 1
        )
        yield stub
        return
    single: list[Line] = []
    for band in _bands(rows_of(lines), size):
        sides = _sides([line for row in band for line in row], size)
        if not sides or depth == _MOST_COLUMNS:
            single += map(joined, band)
            continue
        if single:
            yield single
        single = []
        for side in sides:
            yield from columns_of(side, size, depth + 1)
    if single:
        yield single


def _stub(lines: list[Line], size: float) -> list[Line]:
    """Return the lines of a last column that holds only the text's last few words, or [].

    Such a column is too short to show a gutter. `size` is the body text's font size.
    """
    wide = [line for line in lines if line.right - line.left > NARROWEST_COLUMN * size]
    if len(wide) < 3:
        return []
    edge = max(line.right for line in wide) + _NARROWEST_GUTTER * size
    rows = [joined(row) for row in rows_of([line for line in lines if line.left > edge])]
    return rows if 0 < len(rows) <= 3 and ends_sentence(rows[-1].text) else []


def _sides(lines: list[Line], size: float) -> list[list[Line]]:
    """Split lines at their first gutter into [left side, right side], or return [].

    `size` is the body text's font size.
    """
    least = NARROWEST_COLUMN * size
    stretches = _stretches([(line.left, line.right) for line in lines], size)
    edges = [right for left, right in stretches if right - left > least]
    if len(edges) < 2 or sum(line.right - line.left > least for line in lines) < 3:
        return []
    sides = [[x for x in lines if x.right <= edges[0]], [x for x in lines if x.right > edges[0]]]
    if sum(len(rows_of(side)) for side in sides) < 4:  # a wide word space above a short line
        return []
    lowest = max(min(line.bottom for line in side) for side in sides)
    return sides if all(max(line.top for line in side) > lowest for side in sides) else []


def rows_of(lines: list[Line]) -> list[Row]:
    rows: list[Row] = []
    for line in sorted(lines, key=lambda line: -line.bottom):
        if rows and rows[-1][0].bottom - line.bottom < 0.5 * min(line.size, rows[-1][0].size):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) for row in rows]


def joined(row: Row) -> Line:
    main = max(row, key=lambda line: len(line.text))
    cells = 1 + sum(b.left - a.right > 2.5 * main.size for a, b in pairwise(row))
    text = " ".join(line.text for line in row)
    return replace(main, text=text, left=row[0].left, right=max(x.right for x in row), cells=cells)


def _stretches(extents: list[_Stretch], size: float) -> list[_Stretch]:
    """Merge (left, right) extents that have no gutter between them, and sort the results.

    The least width of a gutter is in proportion to `size`, the body text's font size.
    """
    merged: list[_Stretch] = []
    for left, right in sorted(extents):
        if merged and left - merged[-1][1] < _NARROWEST_GUTTER * size:
            merged[-1] = (merged[-1][0], max(right, merged[-1][1]))
        else:
            merged.append((left, right))
    return merged


def _has_prose(rows: list[Row]) -> bool:
    return any(is_prose(line) for row in rows for line in row)


def _bands(rows: list[Row], size: float) -> list[list[Row]]:
    """Group successive rows that share a gutter between columns.

    Any other row is its own group. `size` is the body text's font size.
    """
    bands: list[list[Row]] = []
    inked: list[_Stretch] = []

    def with_gutter(row: Row) -> list[_Stretch]:
        together = _stretches(inked + [(line.left, line.right) for line in row], size)
        columns = sum(right - left > NARROWEST_COLUMN * size / 2 for left, right in together)
        return together if columns > 1 and len(together) < 5 * _MOST_COLUMNS else []

    for row in rows:
        is_apart = bool(bands) and bands[-1][-1][0].bottom - row[0].top > 1.5 * size
        # Authors may stand side by side as well, above the columns.
        is_new = not bands or (is_apart and len(bands[-1]) < 10 and not _has_prose(bands[-1]))
        if is_new or not (together := with_gutter(row)):
            bands.append([row])
            inked = _stretches([(line.left, line.right) for line in row], size)
            continue
        bands[-1].append(row)
        inked = together
        while len(bands) > 1 and len(bands[-2]) == 1:  # one column may start higher than the other
            (above,) = bands[-2]
            if above[0].bottom - bands[-1][0][0].top > 1.5 * size or not with_gutter(above):
                break
            del bands[-2]
            bands[-1].insert(0, above)
    return bands
