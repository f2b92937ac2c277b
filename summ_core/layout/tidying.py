"""A text is reduced to its story (its body text), with a map back to the original's offsets."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise, zip_longest
from typing import NamedTuple

from summ_core.layout.blocks import STORY_ROLES, Block, Role
from summ_core.layout.edits import Edit, Edited
from summ_core.layout.front_matter import story_start
from summ_core.layout.mail import mail_edits, may_be_mail
from summ_core.layout.markdown import is_markdown, markdown_edits
from summ_core.layout.marks import dateline_length, note_marks
from summ_core.layout.papers import ABSTRACT
from summ_core.layout.roles import find_blocks
from summ_core.layout.subtitles import is_subtitles, subtitle_edits
from summ_core.text.document import is_tokenized
from summ_core.text.english import common_words
from summ_core.text.lines import read_lines

_SAME_LENGTH = {
    **dict.fromkeys(map(ord, "\u00a0\u1680\u202f\u205f\u3000"), " "),
    **dict.fromkeys(range(0x2000, 0x200B), " "),
    **dict.fromkeys(map(ord, "\v\f\x85\u2028\u2029"), "\n"),
}
_SURROGATE = re.compile("[\ud800-\udfff]")  # half a character could never be saved
_BREAK = r"[ \t]*(?:\r\n|\r|\n)[ \t]*"
_LAYOUT = re.compile(
    rf"""
      (?P<hyphen>(?<=[\w\u0300-\u036f])[-\u2010\u2011]{_BREAK}(?=\w))
    | (?P<ligature>[\ufb00-\ufb06])
    | \u00ad{_BREAK} | [\u00ad\u200b\u200e\u200f\u2060\ufeff]+
    """,
    re.VERBOSE,
)
# A terminal's colours and titles, which text copied from a log has.
_ESCAPE_CODE = r"\x1b(?:\[[0-?]{0,40}[@-~]|\][^\x07\x1b\r\n]{0,500}(?:\x07|\x1b\\))"
_PROSE_LAYOUT = re.compile(f"{_LAYOUT.pattern} | {_ESCAPE_CODE}", re.VERBOSE)
_LETTERS = re.compile(r"[^\W\d_]*")
_LONGEST_PART = 40


class Opening(NamedTuple):
    """This records where a paragraph begins in the original text, and whether it has a heading."""

    start: int  # in the original, with any headings above it and its own bullet or number
    has_heading: bool


@dataclass(frozen=True)
class Tidied:
    original: str
    steps: tuple[Edited, ...]
    left_out: frozenset[Role]
    breaks: frozenset[int] | None = None  # where paragraphs end in `text`; unknown in a corpus
    openings: Mapping[int, Opening] = field(default_factory=dict)  # by their places in `text`

    @property
    def text(self) -> str:
        return self.steps[-1].text

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Map a span of `text` to its span in `original`."""
        for step in reversed(self.steps):
            start, end = step.start_before(start), step.end_before(end)
        return min(start, end), end

    def end(self, end: int) -> int:
        return self.span(end, end)[1]


def tidy(original: str, keep_all: bool = False) -> Tidied:
    """Reduce a text to its paragraphs and list items, with a map back to the original's offsets.

    Bullets, footnote marks and the dateline go too. With `keep_all`, only markup, struck-out text,
    bullets and footnote marks go.
    """
    if is_tokenized(original) and not is_subtitles(original):
        return tidy_as_corpus(original, keep_all)
    original = _SURROGATE.sub("\ufffd", original)
    whole = original.translate(_SAME_LENGTH)
    steps = list(_without_markup(whole, keep_all))
    shown = steps[-1].text if steps else whole
    plain = Edited(shown, _layout_edits(shown, _PROSE_LAYOUT, 0))
    steps.append(plain)
    lines = read_lines(plain.text)
    blocks = find_blocks(plain.text, lines)
    if keep_all:
        blocks = [block._replace(role="paragraph") for block in blocks]
    story = Edited(plain.text, _cuts(plain.text, blocks, keep_all))

    ends = {line.end for line in lines if line.ends_paragraph}
    breaks, openings, above = set(), {}, list[Block]()
    is_open = False
    for block, following in zip_longest(blocks, blocks[1:]):
        if block.role not in STORY_ROLES:
            above = [*above[:1], block] if block.role == "heading" else []
            continue
        if not is_open:
            start = (above or [block])[0].start
            for step in reversed(steps):
                start = step.start_before(start)
            openings[story.place_after(block.start)] = Opening(start, bool(above))
        is_open = block.end not in ends and bool(following and following.role in STORY_ROLES)
        if not is_open:
            breaks.add(story.place_after(block.end))
        above = []
    left_out = frozenset(story.left_out.union(*(step.left_out for step in steps)))
    return Tidied(original, (*steps, story), left_out, frozenset(breaks), openings)


def _without_markup(text: str, keep_all: bool) -> Iterator[Edited]:
    """Yield an `Edited` for each step that turns subtitles, mail or Markdown into plain text.

    With `keep_all`, mail is left whole, and Markdown keeps its code blocks and tables.
    """
    if is_subtitles(text):
        yield Edited(text, subtitle_edits(text))
        return
    if may_be_mail(text) and not keep_all:
        yield (own := Edited(text, mail_edits(text)))
        text = own.text
    if is_markdown(text):
        yield Edited(text, markdown_edits(text, keep_all))


def tidy_as_corpus(original: str, keep_all: bool = False) -> Tidied:
    """Tidy a text by the fixed rules for corpora, which leave out only a title or byline.

    With `keep_all`, those stay too. Stored scores and training state depend on the result.
    """
    original = _SURROGATE.sub("\ufffd", original)
    whole = original.translate(_SAME_LENGTH)
    start = 0 if keep_all else story_start(whole, is_corpus=True)
    story = Edited(whole, [Edit(0, start), *_layout_edits(whole, _LAYOUT, start)])
    return Tidied(original, (story,), frozenset(["front matter"] if start else []))


def tidy_to_spans(original: str, spans: Sequence[tuple[int, int]]) -> Tidied:
    """Reduce a text to the tokens at `spans`, and everything after the last span.

    An empty span ends a paragraph.
    """
    whole = original.translate(_SAME_LENGTH)
    gaps = ((end, start) for (_, end), (start, _) in pairwise([(0, 0), *spans]) if end < start)
    kept = Edited(whole, (Edit(a, b, " " if whole[b - 1].isspace() else "") for a, b in gaps))
    plain = Edited(kept.text, _layout_edits(kept.text, _PROSE_LAYOUT, 0))
    breaks = frozenset(plain.place_after(kept.place_after(a)) for a, b in spans if a == b)
    return Tidied(original, (kept, plain), frozenset(), breaks)


def _cuts(text: str, blocks: list[Block], keep_all: bool) -> Iterator[Edit]:
    """Yield, in order, the edits that remove all but the body text: headings, bullets and so on.

    With `keep_all`, a dateline such as "LONDON (Reuters) - " stays.
    """
    is_first = True
    marks = list(note_marks(text))
    for block, following in zip_longest(blocks, blocks[1:]):
        if block.role not in STORY_ROLES:
            is_rule = not any(c.isalnum() for c in block.text)
            end = following.start if following else len(text)
            yield Edit(block.start, end, role=None if is_rule else block.role)
            continue
        label = ABSTRACT.match(block.text) if is_first else None
        start = label.end() if label and label.end() < len(block.text) else len(block.marker)
        end = start if keep_all else start + dateline_length(block.text[start:], is_first)
        if end:
            yield Edit(block.start, block.start + end, role="dateline" if end > start else None)
        first, last = (bisect_left(marks, (x, 0)) for x in (block.start + end + 1, block.end))
        yield from (Edit(*mark, role="note") for mark in marks[first:last])
        is_first = False


def _layout_edits(text: str, layout: re.Pattern[str], start: int) -> Iterator[Edit]:
    """Yield the edits that undo ligatures, invisible characters and words split across lines.

    `layout` is the pattern that finds them, from the offset `start` on.
    """

    @cache
    def own_words() -> frozenset[str]:
        words = re.findall(r"\w+(?:-\w+)*", unicodedata.normalize("NFKC", text).lower())
        return frozenset(words).union(*(word.split("-") for word in words if "-" in word))

    for match in layout.finditer(text, start):
        if match.lastgroup == "ligature":
            yield Edit(*match.span(), unicodedata.normalize("NFKC", match[0]))
        elif match.lastgroup == "hyphen" and _is_compound(text, match, own_words()):
            yield Edit(match.start() + 1, match.end())  # only the line break goes
        else:
            yield Edit(*match.span())


def _is_compound(text: str, hyphen: re.Match[str], own_words: frozenset[str]) -> bool:
    """Tell whether a hyphen at the end of a line belongs to its word, as in well-known.

    `own_words` are the words of `text` in lower case, which may show how it spells this word.
    """
    before = text[max(0, hyphen.start() - _LONGEST_PART) : hyphen.start()]
    left = _letters(before[::-1])[::-1]
    right = _letters(text[hyphen.end() : hyphen.end() + _LONGEST_PART])
    if not (left and right) or (right[0].isupper() and not left.isupper()):
        return True
    left, right = (unicodedata.normalize("NFKC", part).lower() for part in (left, right))
    if left + right in own_words or f"{left}-{right}" in own_words:
        return left + right not in own_words
    known = common_words()
    return left + right not in known and left in known and right in known and len(right) > 3


def _letters(text: str) -> str:
    match = _LETTERS.match(text)
    return match[0] if match else ""
