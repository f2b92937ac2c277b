"""A PDF's lines in reading order, without what stands in the margins of its pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median_low
from typing import Literal, NamedTuple

from summ_core.text.lines import MARKER, ends_sentence

Style = Literal["plain", "bold", "code"]

SMALLER, LARGER = 0.93, 1.07  # type that differs from another size

_MARGIN = 0.12  # of a page's height, within which a header or a footer lies
_EDGE_ROWS = 2
_MOST_COLUMNS = 8
_NARROWEST_COLUMN = 8  # in ems, as is the next
_NARROWEST_GUTTER = 0.6
_PAGE_NUMBER = re.compile(r"\W{0,3}(?:page )?\d{1,4}(?: ?(?:of|/) ?\d+)?\W{0,3}", re.IGNORECASE)


@dataclass(frozen=True)
class Line:
    """In points, from the page's lower left corner."""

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


def without_running_heads(pages: Sequence[Page], size: float) -> list[Page]:
    """They are a page's number, repeat from page to page, or stand apart in a margin."""
    all_rows = [_rows(page.lines) for page in pages]
    edges = (rows[:_EDGE_ROWS] + rows[-_EDGE_ROWS:] for rows in all_rows)
    counts = Counter(shape for edge in edges for shape in set(map(_shape, edge)))
    steps = [a[0].bottom - b[0].bottom for rows in all_rows for a, b in pairwise(rows)]
    step = min(max(size, median_low(steps or [size])), 2.5 * size)

    def is_running(row: Row, inner: Row, is_top: bool, height: float) -> bool:
        line, count = _joined(row), counts[_shape(row)]
        if line.size > LARGER * size:
            return False
        if count > max(1, len(pages) / 2) and len(steps) >= 2 * _EDGE_ROWS * len(pages):
            return True
        if (height - line.top if is_top else line.bottom) > _MARGIN * height:
            return False
        gap = line.bottom - inner[0].top if is_top else inner[0].bottom - line.top
        gap = (gap - (step - size)) / size  # beyond that between the lines of a paragraph
        if line.size < SMALLER * size or line.cells > 1 or count > max(1, len(pages) / 3):
            return gap > 0.5
        if not is_top:
            return gap > (6 if line.text[0].islower() else 2)
        is_label = height - line.top < _MARGIN * height / 2 and len(line.text.split()) < 10
        is_story = ends_sentence(line.text.replace(":", ".")) or bool(MARKER.match(line.text))
        is_story = is_story and not inner[0].text[0].islower()  # or it interrupts a sentence
        return not is_story and gap > (1.2 if is_label and line.style == "plain" else 2)

    def count_running(rows: list[Row], is_top: bool, height: float) -> int:
        """`rows` start at that edge of the page."""
        pairs = enumerate(pairwise(rows[: _EDGE_ROWS + 1]), start=1)
        is_number = bool(rows and _PAGE_NUMBER.fullmatch(_joined(rows[0]).text))
        return max((n for n, pair in pairs if is_running(*pair, is_top, height)), default=is_number)

    kept = []
    for (_, height), rows in zip(pages, all_rows, strict=True):
        first = count_running(rows, True, height)
        end = len(rows) - count_running(rows[first:][::-1], False, height)
        kept.append(Page(_within_margins([x for row in rows[first:end] for x in row]), height))
    return kept


def _within_margins(lines: list[Line]) -> list[Line]:
    """Without line numbers, stamps or side headings, which stand clear of all the prose."""
    prose = list(filter(_is_prose, lines))
    if len(prose) < 3:
        return lines
    left, right = min(line.left for line in prose), max(line.right for line in prose)

    def is_beside(line: Line) -> bool:
        is_clear = line.right < left - line.size / 2 or line.left > right + line.size
        is_story = (
            line.text[0].islower() or ends_sentence(line.text) or MARKER.match(f"{line.text} x")
        )
        return is_clear and not is_story and line.right - line.left < _NARROWEST_COLUMN * line.size

    return [line for line in lines if not is_beside(line)]


def _is_prose(line: Line) -> bool:
    return sum(word.isalpha() and word.islower() for word in line.text.split()) > 3


def columns_of(lines: list[Line], size: float, depth: int = 0) -> Iterator[list[Line]]:
    """Down the page, and from left to right wherever successive rows share a gutter."""
    single: list[Line] = []
    for band in _bands(_rows(lines), size):
        sides = _sides([line for row in band for line in row], size)
        if not sides or depth == _MOST_COLUMNS:
            single += map(_joined, band)
            continue
        yield from [single] * bool(single)
        single = []
        for side in sides:
            yield from columns_of(side, size, depth + 1)
    yield from [single] * bool(single)


def _sides(lines: list[Line], size: float) -> list[list[Line]]:
    """Of the first gutter. A centred line under a heading makes none, nor do wide word spaces."""
    least = _NARROWEST_COLUMN * size
    stretches = _stretches([(line.left, line.right) for line in lines], size)
    edges = [right for left, right in stretches if right - left > least]
    if len(edges) < 2 or sum(line.right - line.left > least for line in lines) < 3:
        return []
    sides = [[x for x in lines if x.right <= edges[0]], [x for x in lines if x.right > edges[0]]]
    lowest = max(min(line.bottom for line in side) for side in sides)
    return sides if all(max(line.top for line in side) > lowest for side in sides) else []


def _rows(lines: list[Line]) -> list[Row]:
    rows: list[Row] = []
    for line in sorted(lines, key=lambda line: -line.bottom):
        if rows and rows[-1][0].bottom - line.bottom < 0.5 * min(line.size, rows[-1][0].size):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) for row in rows]


def _joined(row: Row) -> Line:
    main = max(row, key=lambda line: len(line.text))
    gaps = [gap for a, b in pairwise(row) if (gap := b.left - a.right) > 2.5 * main.size]
    is_justified = len(gaps) > 1 and max(gaps) - min(gaps) < 1 and main.text[0].isalpha()
    cells = 1 if is_justified else 1 + len(gaps)
    text = " ".join(line.text for line in row)
    return replace(main, text=text, left=row[0].left, right=max(x.right for x in row), cells=cells)


def _shape(row: Row) -> tuple[str, int]:
    """A longer line, which might be the story's, repeats only at the same height."""
    line = _joined(row)
    return re.sub(r"\d+", "#", line.text), round(line.bottom / 3) * (len(line.text.split()) > 6)


def _stretches(extents: list[_Stretch], size: float) -> list[_Stretch]:
    """Where there is ink, from left to right."""
    merged: list[_Stretch] = []
    for left, right in sorted(extents):
        if merged and left - merged[-1][1] < _NARROWEST_GUTTER * size:
            merged[-1] = (merged[-1][0], max(right, merged[-1][1]))
        else:
            merged.append((left, right))
    return merged


def _has_prose(rows: list[Row]) -> bool:
    return any(_is_prose(line) for row in rows for line in row)


def _bands(rows: list[Row], size: float) -> list[list[Row]]:
    """Runs of rows that leave a gutter clear; any other row is a band of its own."""
    bands: list[list[Row]] = []
    inked: list[_Stretch] = []

    def with_gutter(row: Row) -> list[_Stretch]:
        together = _stretches(inked + [(line.left, line.right) for line in row], size)
        columns = sum(right - left > _NARROWEST_COLUMN * size / 2 for left, right in together)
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
