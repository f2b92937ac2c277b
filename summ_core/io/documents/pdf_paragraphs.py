"""A PDF's lines are joined into paragraphs, by their gaps, their lengths and their fonts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap
from statistics import median_low
from typing import NamedTuple

from summ_core.io.documents.pdf_layout import (
    LARGER,
    SMALLER,
    Line,
    Page,
    body_size,
    columns_of,
    is_prose,
)
from summ_core.io.documents.pdf_margins import without_margins
from summ_core.layout.blocks import Block, Role
from summ_core.layout.papers import ABSTRACT, REFERENCES
from summ_core.layout.roles import CAPTION
from summ_core.text.english import common_words
from summ_core.text.lines import BULLETS, MARKER, ends_sentence

_LONGEST_TITLE = 40  # words
_FOOTNOTE = re.compile(r"[¹²³⁴-⁹*∗†‡§]|\d{1,3} ?[A-Zh]")
_REFERENCE = re.compile(r"\S+ [\w.]+\. ")
_MATHS = re.compile("[=<>+×\u0370-\u03ff\u2190-\u22ff\U0001d400-\U0001d7ff]")
_WRAPS_JUDGED = 30
_LETTERS = re.compile(r"[^\W\d_]*")


@dataclass
class _Paragraph:
    lines: list[Line]
    left: float  # the edges of the text around its last line
    right: float
    opens_column: bool = False
    is_small_print: bool = False  # at the foot of its column
    is_note: bool = False  # small print that opens on a note's mark, or lies under one

    def extend(self, following: "_Paragraph") -> None:
        self.lines += following.lines
        self.left, self.right = following.left, following.right

    @property
    def size(self) -> float:
        return self.lines[0].size


class _Habits(NamedTuple):
    """This holds how a PDF's body text is typeset, such as its font size and line spacing."""

    size: float
    leading: float  # between the lines of a sentence, in ems
    keeps_spaces: bool  # at the ends of wrapped lines, so that a line with none ends its paragraph
    splits_words: bool  # False where every hyphen at a line's end must be a compound's
    is_typewritten: bool
    lowest: float  # of the lines on any page


def blocks_of(pages: Sequence[Page]) -> list[Block]:
    size = body_size(pages)
    pages, margins = without_margins(pages, size)
    left_out = [Block("running head", line.text) for line in margins]
    columns = [(x, page.height) for page in pages for x in columns_of(page.lines, size)]
    habits = _habits([column for column, _ in columns], size)
    found = [x for column, height in columns for x in _column(column, height, habits)]
    story: list[_Paragraph] = []
    waiting: list[_Paragraph] = []  # small print, until the sentence that it interrupts has ended
    is_interrupted = False  # by a column's end, or by a figure
    for index, paragraph in enumerate(found):
        is_interrupted = is_interrupted or paragraph.opens_column
        before = story[-1] if story else None
        if role := _figure_role(found, index, before, habits):
            left_out.append(Block(role, _text(paragraph, habits)))
            is_interrupted = True
            continue
        if paragraph.is_small_print:
            waiting.append(paragraph)
            continue
        if before and is_interrupted and _goes_on(before, paragraph, habits, is_apart=False):
            before.extend(paragraph)
        else:
            story += [*waiting, paragraph]
            waiting = []
        is_interrupted = False
    return [*_with_roles(story + waiting, habits), *left_out]


def _column(lines: list[Line], height: float, habits: _Habits) -> list[_Paragraph]:
    paragraphs = list(_paragraphs(lines, habits))
    paragraphs[0].opens_column = True
    is_note = False
    for paragraph in paragraphs[_small_print_at(paragraphs, habits.size, height) :]:
        is_note = is_note or bool(_FOOTNOTE.match(paragraph.lines[0].text))
        paragraph.is_small_print, paragraph.is_note = True, is_note
    return paragraphs


def _habits(columns: list[list[Line]], size: float) -> _Habits:
    lines = [line for column in columns for line in column]
    wraps = [(a, b) for column in columns for a, b in pairwise(column) if b.text[0].islower()]
    leading = median_low([(a.bottom - b.bottom) / b.size for a, b in wraps] or [1.3])
    keeps_spaces = sum(above.ends_in_space for above, _ in wraps) > 0.8 * len(wraps)
    in_code = sum(len(line.text) for line in lines if line.style == "code")
    is_typewritten = 2 * in_code > sum(len(line.text) for line in lines)
    halves, known = filter(None, starmap(_halves, wraps)), common_words()
    splits_words = len(wraps) < _WRAPS_JUDGED or any(
        left + right in known and not {left, right} <= known for left, right in halves
    )
    lowest = min((line.bottom for line in lines), default=0)
    return _Habits(size, leading, keeps_spaces, splits_words, is_typewritten, lowest)


def _paragraphs(column: list[Line], habits: _Habits) -> Iterator[_Paragraph]:
    left, right = min(x.left for x in column), max(x.right for x in column)
    runs = [[column[0]]]  # of lines with no gap between them
    for above, line in pairwise(column):
        slack = 1.3 if line.size > LARGER * habits.size else 1.15
        if above.bottom - line.bottom > slack * habits.leading * line.size or _differs(above, line):
            runs.append([])
        runs[-1].append(line)
    paragraph = None
    for run in runs:
        edges = min(x.left for x in run), max(x.right for x in run)
        is_inset = len(run) > 2 and edges[1] - edges[0] > (right - left) / 2  # as an abstract is
        for line in run:
            following = _Paragraph([line], *(edges if is_inset else (left, right)))
            if paragraph and _goes_on(paragraph, following, habits, is_apart=line is run[0]):
                paragraph.extend(following)
                continue
            if paragraph:
                yield paragraph
            paragraph = following
    if paragraph:
        yield paragraph


def _differs(above: Line, line: Line) -> bool:
    return not SMALLER < line.size / above.size < 1 / SMALLER


def _goes_on(paragraph: _Paragraph, following: _Paragraph, habits: _Habits, is_apart: bool) -> bool:
    above, line = paragraph.lines[-1], following.lines[0]
    word = line.text.split()[0]
    word_width = (line.right - line.left) * (len(word) + 1) / len(line.text)
    filled = (above.right + word_width - paragraph.left) / max(1, paragraph.right - paragraph.left)
    is_ended = ends_sentence(above.text) or above.text[-1] in ":;"
    if len(paragraph.lines) > 1:  # it may have a leading of its own
        is_apart = (
            is_apart and abs(paragraph.lines[-2].bottom - 2 * above.bottom + line.bottom) > 0.5
        )
    if word.islower() and filled > 0.97 and not is_ended and 0.85 < line.size / above.size < 1.18:
        return True  # a run-in heading or a link may change a line's usual size
    if _differs(above, line) or word[0] in BULLETS or max(above.cells, line.cells) > 2:
        return False
    if MARKER.match(line.text) and (is_ended or MARKER.match(paragraph.lines[0].text)):
        return False
    if word.islower() and not is_ended:
        return filled > 0.7 or (not is_apart and above.style == line.style)
    is_under_heading = above.style != line.style and (is_ended or len(paragraph.lines) == 1)
    if is_apart or is_under_heading or REFERENCES.match(line.text):
        return False
    if not is_ended or re.search(r"\b[A-Z]\w{0,3}\.\Z", above.text[-9:]):  # as after "Mr."
        return filled > 0.7
    if (
        habits.keeps_spaces
        and not above.ends_in_space
        and paragraph.right - above.right > above.size
    ):
        return False
    is_indented = 0.8 < (line.left - following.left) / line.size < 4
    is_hanging = above.left - paragraph.left > 0.8 * line.size and len(paragraph.lines) > 1
    if is_indented and not (is_hanging or MARKER.match(above.text)):
        return False
    if line.bottom > above.bottom:
        # A column's end leaves no single line behind or ahead, and no room but to avoid that.
        has_room = above.bottom - habits.lowest > habits.leading * above.size
        lengths = len(paragraph.lines), len(following.lines)
        if 1 in lengths or (has_room and lengths[1] > 2):
            return False
    return filled > 0.97


def _text(paragraph: _Paragraph, habits: _Habits) -> str:
    joined = (a.text + _joint(a, b, habits) for a, b in pairwise(paragraph.lines))
    return "".join(joined) + paragraph.lines[-1].text


def _halves(above: Line, below: Line) -> tuple[str, str] | None:
    """Return the two halves of a word that a hyphen splits across these lines, in lower case."""
    left, right = (_LETTERS.findall(text[:40])[0] for text in (above.text[-2::-1], below.text))
    return (left[::-1].lower(), right.lower()) if left and above.text[-1] == "-" else None


def _joint(above: Line, below: Line, habits: _Habits) -> str:
    """Return the separator to put between two lines of a paragraph: "", " " or a line break.

    A break stays after a hyphen that may split a word, for `summ_core.layout` to judge.
    """
    if halves := _halves(above, below):
        known = common_words()
        is_compound = "".join(halves) not in known and not habits.splits_words
        return "" if is_compound else "\n"
    if above.text[-1] in "\u00ad\u2010":
        return "\n"
    is_half_a_dash = above.text[-1] == below.text[0] == "-"
    return "" if is_half_a_dash or re.search(r"[^\s-][-–—/]+\Z", above.text[-9:]) else " "


def _small_print_at(paragraphs: list[_Paragraph], size: float, height: float) -> int:
    """Return the index of the paragraph that begins the small print at a column's foot.

    It is `len(paragraphs)` if there is none. `size` is the body text's font size, and `height` is
    the page's height.
    """
    first = len(paragraphs)
    while first and paragraphs[first - 1].size < SMALLER * size:
        first -= 1
    if not 0 < first < len(paragraphs) or REFERENCES.match(paragraphs[first - 1].lines[0].text):
        return len(paragraphs)
    line = paragraphs[first].lines[0]
    is_low = line.bottom < height / 3 and len(paragraphs[first - 1].lines) > 1
    is_note = _FOOTNOTE.match(line.text) or (is_low and not ABSTRACT.match(line.text))
    return first if is_note else len(paragraphs)


def _figure_role(
    found: list[_Paragraph], index: int, before: _Paragraph | None, habits: _Habits
) -> Role | None:
    """Return the role of `found[index]` ("note", "caption", "code", "table"), or None for prose.

    Formulas and the labels in figures count as "table". `before` is the last paragraph of body text
    so far.
    """
    paragraph, text = found[index], _text(found[index], habits)
    following = found[index + 1].lines[0].text if index + 1 < len(found) else "."
    if paragraph.is_note:
        return "note"
    if CAPTION.match(text):  # unless it ends a sentence, as after "is shown in"
        is_open = before and not ends_sentence(before.lines[-1].text)
        is_like_it = before and not _differs(before.lines[-1], paragraph.lines[0])
        is_reference = is_open and is_like_it and _REFERENCE.match(text)
        return None if is_reference and not following[0].islower() else "caption"
    is_sentence = ends_sentence(text) or text[-1] in ":;," or MARKER.match(text)
    if not habits.is_typewritten and all(line.style == "code" for line in paragraph.lines):
        return None if ends_sentence(text) and any(map(is_prose, paragraph.lines)) else "code"
    if is_sentence:
        return None
    is_label = paragraph.size < 0.8 * habits.size and len(text.split()) < 10
    is_formula = _is_wordless(text) and _MATHS.search(text)
    neighbours = found[max(0, index - 1) : index] + found[index + 1 : index + 2]
    is_table = _is_row(paragraph, habits) and any(_is_row(x, habits) for x in neighbours)
    return "table" if is_label or is_formula or is_table else None


def _is_row(paragraph: _Paragraph, habits: _Habits) -> bool:
    """Tell whether a paragraph looks like a table's row: it is in cells, or has few words."""
    text = _text(paragraph, habits)
    has_cells = all(line.cells > 2 for line in paragraph.lines)
    return has_cells or (_is_wordless(text) and not ends_sentence(text) and text[-1] != ",")


def _is_wordless(text: str) -> bool:
    letters = sum(len(word) for word in re.findall(r"[^\W\d_]{2,}", text))
    return letters < 0.4 * len(text.replace(" ", ""))


def _with_roles(story: list[_Paragraph], habits: _Habits) -> Iterator[Block]:
    """Yield the body's paragraphs as blocks, with the title and all above it as front matter.

    Other headings are not detected by their font, so that a PDF and a copy of its text give the
    same sections.
    """
    texts = [_text(paragraph, habits) for paragraph in story]
    front, largest = 0, habits.size
    for index, (paragraph, text) in enumerate(zip(story, texts, strict=True)):
        is_large = paragraph.size > LARGER * habits.size and not text.endswith(".")
        if len(text.split()) > _LONGEST_TITLE or (ends_sentence(text) and not is_large):
            break
        if is_large and paragraph.size >= largest:
            front, largest = index + 1, paragraph.size
    for index, text in enumerate(texts):
        role: Role = "front matter" if index < front else "paragraph"
        yield Block(role, re.sub(rf"\A[{BULLETS}] ?", "• ", text))
