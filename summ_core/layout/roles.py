"""The roles of the blocks in a plain text, pasted or written out by a document's reader.

In doubt a block is part of the story: junk that is read costs less than a sentence that is lost.
"""

import re
from collections.abc import Iterator
from itertools import groupby, zip_longest

from summ_core.layout.blocks import STORY_ROLES, Block, Role
from summ_core.layout.front_matter import is_story, is_title, story_start
from summ_core.layout.papers import abstract_at, is_address, reference_ranges
from summ_core.text.english import FUNCTION_WORDS
from summ_core.text.lines import Line, ends_sentence

HEADING_MARK = "# "
CAPTION = re.compile(
    r"(?:Fig(?:ure|\.)|FIG(?:URE|\.)|Table|TABLE|Chart|Plate) ?[A-Z]?[\dIVX]+(?:\.\d+)?+ ?[:.|–—]\s"
    r"|(?:File photo|Photo(?:graph)?|Image|Picture|Caption)(?: credit| caption)?:\s"
)

_LONGEST_HEADING = 14  # words, as is the next
_LONGEST_LABELLED = 80
_MOST_PLAIN_HEADINGS = 2  # more short lines in a row are a list, unless they look like headings
_MOST_FRONT_BLOCKS = 40
_LONGEST_JUDGED = 500  # characters

_KEYWORDS = (
    r"(?i:key[ -]?words(?: and phrases)?|index terms|ccs concepts|acm reference format"
    r"|jel (?:codes?|classifications?)|tags|topics|filed under|editor['’]s note)"
)
_TERMS = r"(?:[^.|·]{2,60} [|·] ){2,}[^.|·]{2,60}\Z"  # keywords with no label, or a menu
_LABELLED: dict[Role, re.Pattern[str]] = {
    "heading": re.compile(r"#{1,6} |[-=*_~• ]{3,}\Z"),
    "caption": CAPTION,
    "note": re.compile(r"\[\^?\d{1,3}\]:? (?![a-z])|[¹²³⁴-⁹][¹²³⁰-⁹]* ?[A-Zh]"),
    "front matter": re.compile(
        rf"{_KEYWORDS}(?: ?[:—–]| ?-+ |(?<=[Tt]erms|words)-|\.? (?=[A-Z])|\Z)|{_TERMS}"
    ),
}
_KEYWORDS_ALONE = re.compile(r"(?i:key[ -]?words|index terms):?")
_INNER_STOP = re.compile(r"""[a-z]{3}[.!?] [A-Z]|[,.!?]["”] """)
_SECTION_NUMBER = re.compile(r"\d+(?:\.\d+)+\.? |(?i:part|chapter|section) \w+")
_WORD = re.compile(r"[^\W\d_][\w'’]*")


def find_blocks(text: str, lines: list[Line]) -> list[Block]:
    blocks = list(_split(text, lines))
    roles = list(map(_labelled_role, blocks, [None, *blocks]))
    for first, end in reference_ranges(blocks):
        roles[first:end] = ["references"] * (end - first)
    front = _front_length(text, blocks, roles)
    roles[:front] = ["front matter"] * front
    for index in _bare_headings(text, blocks, roles):
        roles[index] = "heading"
    if not any(role in STORY_ROLES for role in roles):
        return blocks
    return [block._replace(role=role) for block, role in zip(blocks, roles, strict=True)]


def _split(text: str, lines: list[Line]) -> Iterator[Block]:
    """Divide a text into blocks, each a paragraph or a list item.

    A block also ends wherever a sentence ends at the end of a line, since in wrapped text that may
    be the only sign of a paragraph's end.
    """
    first, story = None, story_start(text)
    for line, following in zip_longest(lines, lines[1:]):
        first = first or line
        is_last = line.ends_paragraph or not following or following.start == story
        if is_last or (following and _ends_with_sentence(text, line, following)):
            role: Role = "list item" if first.marker else "paragraph"
            yield Block(role, text[first.start : line.end], first.start, first.marker)
            first = None


def _ends_with_sentence(text: str, line: Line, following: Line) -> bool:
    last = text[line.start : line.end].rsplit(maxsplit=1)[-1]
    is_abbreviation = last[0].isupper() and len(last) <= len("Prof.")
    return ends_sentence(last) and not is_abbreviation and not text[following.start].islower()


def _labelled_role(block: Block, before: Block | None) -> Role:
    if len(block.text.split()) > _LONGEST_LABELLED:
        return block.role
    if before and _KEYWORDS_ALONE.fullmatch(before.text):
        return "front matter"
    return next((role for role, x in _LABELLED.items() if x.match(block.text)), block.role)


def _front_length(text: str, blocks: list[Block], roles: list[Role]) -> int:
    """Count the blocks above the story: a news title and byline, or a paper's title block."""
    start, length = story_start(text), 0
    for index, block in enumerate(blocks[:_MOST_FRONT_BLOCKS]):
        is_listed = _is_listed(blocks, index) and not _is_styled(block)
        if roles[index] not in STORY_ROLES or (block.start < start and not is_listed):
            if length == index:
                length += 1
        elif is_story(block.text[:_LONGEST_JUDGED]) and not (
            is_address(block.text) and _is_styled(block)
        ):
            break
        elif is_address(block.text) or (_is_styled(block) and not ends_sentence(block.text)):
            if is_listed or block.text.endswith(":"):
                break
            length = index + 1
        elif is_listed or ends_sentence(block.text) or not _is_short(block):
            break
    if not any(
        ends_sentence(block.text) or _INNER_STOP.search(block.text) for block in blocks[length:]
    ):
        length = 0
    return max(length, abstract_at(blocks[:_MOST_FRONT_BLOCKS]))


def _bare_headings(text: str, blocks: list[Block], roles: list[Role]) -> Iterator[int]:
    """Yield the indexes of unmarked headings: short blocks with no full stop, between passages.

    Successive short blocks are judged as one run, whether or not some have bullets. Copying a web
    page loses its bullets, and the copy must be read as the page is.
    """
    is_short = [r in STORY_ROLES and _is_short(b) for b, r in zip(blocks, roles, strict=True)]
    has_begun = False
    for short, group in groupby(range(len(blocks)), is_short.__getitem__):
        run = list(group)
        if not short:
            has_begun = has_begun or any(roles[index] in STORY_ROLES for index in run)
            continue
        if not has_begun or run[-1] + 1 == len(blocks) or blocks[run[0] - 1].text[-1] in ":;":
            continue
        if any(_is_listed(blocks, index) for index in run):
            continue
        last, following = blocks[run[-1]], blocks[run[-1] + 1]
        is_apart = len(text[last.end : following.start].splitlines()) > 1
        if not is_title(
            last.text.removeprefix(last.marker), following.text.splitlines()[0], is_apart
        ):
            continue
        before = blocks[run[0] - 1]  # with no stop, it is an item of the same list
        is_between = roles[run[0] - 1] not in STORY_ROLES or ends_sentence(before.text)
        is_few = is_between and len(run) <= _MOST_PLAIN_HEADINGS
        if is_few or all(_is_styled(blocks[index]) for index in run):
            yield from run


def _is_short(block: Block) -> bool:
    text = block.text.removeprefix(block.marker)
    if len(text.split()) > _LONGEST_HEADING or text.split()[0].islower():
        return False
    if is_story(text[:_LONGEST_JUDGED]):
        return False
    return not (ends_sentence(text) or text[-1] in ",;:" or _INNER_STOP.search(text))


def _is_listed(blocks: list[Block], index: int) -> bool:
    """Tell whether a block is a list item. A lone numbered block counts as a heading instead."""
    marker = blocks[index].marker
    if not any(c.isalnum() for c in marker):
        return bool(marker)
    return sum(bool(block.marker) for block in blocks[max(0, index - 1) : index + 2]) > 1


def _is_styled(block: Block) -> bool:
    """Tell whether a block looks like a title or a name, by its capitals or section number."""
    if block.marker and not any(c.isalnum() for c in block.marker):
        return False
    words = [word for word in _WORD.findall(block.text) if word not in FUNCTION_WORDS]
    capitals = sum(not word.islower() for word in words)
    is_numbered = _SECTION_NUMBER.match(block.text) and len(words) <= _LONGEST_HEADING
    return bool(is_numbered) or capitals >= 0.8 * len(words)
