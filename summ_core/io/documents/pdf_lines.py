"""The characters on each page of a PDF are grouped into lines."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from math import atan2, degrees
from statistics import median_high
from typing import Any

from pdfminer.layout import LAParams, LTAnno, LTChar, LTCurve, LTFigure, LTPage

from summ_core import limits
from summ_core.io.documents.pdf_drawing import Drawing
from summ_core.io.documents.pdf_layout import Line, Page, Style
from summ_core.io.files import File
from summ_core.layout.marks import raised
from summ_core.text.english import common_words

_GROUPING = LAParams(char_margin=1.5)  # under the narrowest gutter
_STYLES: dict[Style, re.Pattern[str]] = {
    "code": re.compile("Mono|Courier|CMTT|Consol|Menlo"),
    "bold": re.compile("Bold|CMBX"),
}
_DROP_CAP = 1.8  # times the size of the text beside it
_MOST_DROP_CAPS = 20


def read_pages(file: File) -> Iterator[Page]:
    drawing, length = Drawing(file), 0
    for source in drawing.pages:
        for _ in range(2):  # again, if most of the text runs sideways
            page = drawing.draw(source)
            items = list(_items(page))
            characters = [x for x in items if isinstance(x, LTChar) and _is_legible(x)]
            usual = Counter(map(_angle, characters)).most_common(1)
            if not usual or usual[0][0] not in (90, 180, 270):
                break
            source.rotate = (source.rotate + usual[0][0]) % 360
        length += len(characters)
        limits.check(f"The text of {file.name}", length, limits.CHARACTERS, "characters")
        # A stamp in the margin or a watermark is not level.
        level = [x for x in characters if _angle(x) == 0 and page.is_voverlap(x) and x.size > 1]
        lines = _lines(page, level)
        limits.check(f"A page of {file.name}", len(lines), limits.PAGE_LINES, "lines")
        yield Page(_with_bullets(lines, [x for x in items if isinstance(x, LTCurve)]), page.height)


def _items(holder: Any) -> Iterator[Any]:
    for item in holder:
        yield from _items(item) if isinstance(item, LTFigure) else [item]


def _is_legible(character: LTChar) -> bool:
    """Tell whether pdfminer could decode a glyph to text.

    Where a font does not say which character a glyph is, pdfminer writes "(cid:12)" for it.
    """
    text = character.get_text()
    return bool(text) and not text.startswith("(cid:")


def _angle(character: LTChar) -> int:
    """Return the angle of a character's baseline, to the nearest ten degrees."""
    across, up = character.matrix[:2]
    return round(degrees(atan2(up, across)) / 10) * 10 % 360


def _lines(page: LTPage, characters: list[LTChar]) -> list[Line]:
    if not characters:
        return []
    usual = median_high(x.size for x in characters)
    caps: list[list[LTChar]] = []
    text: list[LTChar] = []
    for is_large, group in groupby(characters, lambda x: x.size > _DROP_CAP * usual):
        run = list(group)
        letters = "".join(x.get_text() for x in run).strip().lstrip("\"“‘'")
        if is_large and len(letters) == 1 and letters.isupper() and len(caps) < _MOST_DROP_CAPS:
            caps.append(run)
        else:
            text += run
    groups = page.group_objects(_GROUPING, text) if text else ()
    lines: list[Line] = []
    for _, row in groupby(groups, lambda group: round(group.y0)):
        pieces = [list(group) for group in row if group.get_text().strip()]
        if pieces[1:] and _is_justified(pieces, usual):
            pieces = [[item for piece in pieces for item in (*piece, LTAnno(" "))][:-1]]
        lines += map(_line, pieces)
    for cap in map(_line, caps):
        _join_drop_cap(cap, lines)
    return lines


def _is_justified(pieces: list[list[Any]], size: float) -> bool:
    """Tell whether a row's words are evenly spaced, as those of one justified line are.

    pdfminer splits such a line at its wide spaces, into `pieces` that are lists of characters.
    `size` is the page's usual font size.
    """
    inked = [x for piece in pieces for x in piece if isinstance(x, LTChar) and x.get_text().strip()]
    gaps = [gap for a, b in pairwise(inked) if abs(gap := b.x0 - a.x1) > 0.2 * size]
    return len(gaps) > 1 and min(gaps) > 0 and max(gaps) - min(gaps) < 0.15 * size


def _line(items: Sequence[Any]) -> Line:
    """Build a line from its characters, and the spaces that pdfminer has put between them."""
    inked = [x for x in items if isinstance(x, LTChar) and x.get_text().strip()]
    size = median_high(x.size for x in inked)
    baseline = median_high(x.y0 for x in inked if x.size >= 0.99 * size)

    def is_raised(item: Any) -> bool:
        return isinstance(item, LTChar) and item.size < 0.9 * size and item.y0 > baseline + size / 5

    text = ""
    for is_up, group in groupby(items, is_raised):
        piece = "".join(x.get_text() for x in group)
        text = text.rstrip(" ") + raised(piece) if is_up else text + piece
    fonts = {str(x.fontname) for x in inked}
    style: Style = next((name for name, x in _STYLES.items() if all(map(x.search, fonts))), "plain")
    left, right = min(x.x0 for x in inked), max(x.x1 for x in inked)
    return Line(" ".join(text.split()), left, right, baseline, size, style, text[-1] == " ")


def _join_drop_cap(cap: Line, lines: list[Line]) -> None:
    beside = [
        index
        for index, line in enumerate(lines)
        if cap.bottom - line.size < line.bottom < cap.top and abs(line.left - cap.right) < cap.size
    ]
    if not beside:
        lines.append(cap)
        return
    index = max(beside, key=lambda index: lines[index].bottom)
    word, known = re.split(r"\W", lines[index].text)[0].lower(), common_words()
    is_word = cap.text[-1] in "AI" and word in known and cap.text[-1].lower() + word not in known
    text = cap.text + (" " if is_word else "") + lines[index].text
    lines[index] = replace(lines[index], text=text, left=cap.left)


def _with_bullets(lines: list[Line], shapes: list[LTCurve]) -> list[Line]:
    """Put "•" before each line that has a small shape to its left, as browsers print bullets."""
    dots = sorted((x.y0, x.x1) for x in shapes if 1 < x.width < 9 and abs(x.width - x.height) < 1)

    def has_bullet(line: Line) -> bool:
        first = bisect_left(dots, (line.bottom, 0))
        near = dots[first : first + 5]
        return any(
            y < line.top - line.size / 4 and 0 < line.left - x < 2 * line.size for y, x in near
        )

    return [replace(x, text=f"• {x.text}") if has_bullet(x) else x for x in lines]
