"""Running heads, page and line numbers, and stamps are taken out of a PDF's margins."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise
from statistics import median_low

from summ_core.io.documents.pdf_layout import (
    LARGER,
    NARROWEST_COLUMN,
    SMALLER,
    Line,
    Page,
    is_prose,
    joined,
    rows_of,
)
from summ_core.text.lines import ends_sentence

_MARGIN = 0.12  # of a page's height, within which a header or a footer lies
_RIM = 0.06  # the same, where a body seldom reaches
_EDGE_ROWS = 2
_USUAL_SIZE = 9  # in points; a browser keeps it for its own heads when it shrinks a page to fit
_PAGE_NUMBER = re.compile(r"[-–—\[ ]*(?P<word>page )?\d{1,4}(?: ?(?:of|/) ?\d+)?[-–—\] ]*", re.I)
_NUMBER = re.compile(r"\b\d{1,4}\b")


def without_margins(pages: Sequence[Page], size: float) -> tuple[list[Page], list[Line]]:
    """Return the pages without headers, footers, line numbers or stamps, and the lines removed.

    A stamp is a lone word in capitals in a side margin. `size` is the body text's font size.
    """
    rows = [rows_of(page.lines) for page in pages]
    lines = [[joined(row) for row in own] for own in rows]
    heights = [page.height for page in pages]
    heads = _count_running(lines, heights, size, at_top=True)
    feet = _count_running([own[::-1] for own in lines], heights, size, at_top=False)
    kept, taken = [], list[Line]()
    for page, own, head, foot in zip(pages, rows, heads, feet, strict=True):
        body = _within_sides([line for row in own[head : len(own) - foot] for line in row])
        kept.append(Page(body, page.height))
        taken += set(page.lines).difference(body)
    return kept, taken


def _count_running(
    pages: list[list[Line]], heights: list[float], size: float, at_top: bool
) -> list[int]:
    """Count the rows of each page's header if `at_top`, or else of its footer.

    `pages` gives each page's rows from that edge inwards, and `heights` each page's height. `size`
    is the body text's font size.
    """
    steps = [abs(a.bottom - b.bottom) for rows in pages for a, b in pairwise(rows)]
    step = min(max(size, median_low(steps or [size])), 2.5 * size)
    largest = max(LARGER * size, _USUAL_SIZE)
    widest = max((row.right - row.left for rows in pages for row in rows), default=0)
    repeats = Counter(
        key
        for number, rows in enumerate(pages)
        for key in {key for row in rows[:_EDGE_ROWS] for key in _keys(row, number)}
    )
    inner = {(x.text, round(x.size)) for rows in pages for x in rows[_EDGE_ROWS:-_EDGE_ROWS]}

    def depth(row: Line, number: int) -> float:
        return heights[number] - row.top if at_top else row.bottom

    def repeat_count(row: Line, number: int) -> int:
        is_in_body = (row.text, round(row.size)) in inner
        return 1 if is_in_body else max(repeats[key] for key in _keys(row, number))

    def is_sure(row: Line, number: int) -> bool:
        """Tell whether a row says "Page 3" or the like, or is a short label on every page.

        `number` is the index of the row's page.
        """
        page_number = _PAGE_NUMBER.fullmatch(row.text)
        is_label = row.right - row.left < widest / 2 and not ends_sentence(row.text)
        is_everywhere = repeat_count(row, number) >= max(2, len(pages))
        return bool(page_number and page_number["word"]) or (is_label and is_everywhere)

    def is_likely(row: Line, following: Line, number: int) -> bool:
        place = depth(row, number) / heights[number]
        gap = (depth(following, number) - depth(row, number) - row.size - (step - size)) / size
        is_smaller = row.size < SMALLER * min(size, following.size)
        if is_smaller and (place < _RIM or (place < _MARGIN and gap > 0.5)):
            return True
        if repeat_count(row, number) > 1 or (_PAGE_NUMBER.fullmatch(row.text) and place < 0.25):
            return gap > 0.5
        is_story = (
            ends_sentence(row.text)
            if at_top
            else row.text.split()[0].isalpha() and row.text[0].islower()
        )
        return place < _RIM and gap > (2 if at_top else 4) and not is_story

    sure, likely = [0] * len(pages), [0] * len(pages)
    for number, rows in enumerate(pages):
        if rows and is_sure(rows[0], number) and rows[0].size <= largest:
            sure[number] = likely[number] = 1
        for count, (row, following) in enumerate(pairwise(rows[: _EDGE_ROWS + 1]), start=1):
            if row.size <= largest and is_likely(row, following, number):
                likely[number] = count
    # A row is the body's after all if the body reaches as far on half of the other pages.
    reaches = {n: depth(rows[likely[n]], n) for n, rows in enumerate(pages) if rows[likely[n] :]}

    def is_clear(row: Line, number: int) -> bool:
        others = [reach for n, reach in reaches.items() if n != number]
        return 2 * sum(x < depth(row, number) + size / 2 for x in others) < max(1, len(others))

    return [
        max(sure[number], sum(is_clear(row, number) for row in rows[: likely[number]]))
        for number, rows in enumerate(pages)
    ]


def _keys(row: Line, page: int) -> set[Hashable]:
    """Return the keys by which `row` can be matched with a header or footer on other pages.

    One key is its text. Others have `page`, the page's index, subtracted from a number in the text,
    so that page numbers match. A header that names its section changes its words, so it is matched
    by its height on the page and such a number at one end.
    """
    keys: set[Hashable] = {row.text}
    for number in _NUMBER.finditer(row.text[:300]):
        before, after = row.text[: number.start()], row.text[number.end() :]
        keys.add((before, int(number[0]) - page, after))
        if row.cells > 1 and not (before and after):
            keys.add((round(row.bottom), int(number[0]) - page))
    return keys


def _within_sides(lines: list[Line]) -> list[Line]:
    """Return `lines` without the line numbers and stamps in the left and right margins.

    A stamp is a lone word in capitals.
    """
    wide = [line for line in lines if line.right - line.left > NARROWEST_COLUMN * line.size]
    if sum(map(is_prose, wide)) < 3:
        return lines
    left, right = min(line.left for line in wide), max(line.right for line in wide)
    beside = [x for x in lines if x.right < left - x.size / 2 or x.left > right + x.size]
    is_stamped = len(beside) - sum(x.text.isdecimal() for x in beside) == 1
    going = {
        line
        for line in beside
        if (line.text.isdecimal() and len(beside) > 2)
        or (is_stamped and line.text.isalpha() and line.text.isupper())
    }
    return [line for line in lines if line not in going]
