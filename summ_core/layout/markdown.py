"""The edits that turn Markdown into the text that it shows, whether it is pasted or in a file."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from summ_core.layout.blocks import Role
from summ_core.layout.edits import Edit, every_line
from summ_core.layout.marks import raised
from summ_core.layout.roles import HEADING_MARK
from summ_core.text.lines import ends_sentence

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_METADATA = re.compile(r"(---|\+\+\+) *\r?\n[\w-]+ *[:=](?:[^\n]*\n){1,100}?\1 *\r?\n")
_MARKUP = re.compile(
    r"""
      ^[ ]{0,3}(?:\#{1,6}[ ]|>|```|={3,}\s*$) | -[ :]?\|[ :]?- | \]\([^\s()]+[\s()] | \]:[ ]http
    | (?<![\w*~`])(?P<mark>\*{1,3}|_{1,3}|~~|`)[^\s*_~`][^*~`]{0,500}?(?<!\s)(?P=mark)(?!\w)
    | (?<![\w*])\*\*[\w*] | </(?:del|s|strike)>
    """,
    re.MULTILINE | re.VERBOSE,
)
_TAG = re.compile(r"<(/?)([a-zA-Z]\w*)")
_CLOSED_TAG = re.compile(r"</(\w+)>")
_STRUCK_TAGS = ("del", "s", "strike")
_CODE_TAGS = {"script", "style"}  # without its tags, their code would pass for prose
_LINE_TAGS = ("br", "hr", "p", "div", "li", "tr", "td", "th", "summary")
# The rules whose tokens don't tell how much of the source they stand for.
_MEASURED_RULES = ("backticks", "escape", "entity", "link", "image", "autolink", "html_inline")


class _Leaf(NamedTuple):
    """A leaf is a Markdown block that holds no other block."""

    role: Role
    start: int  # of its first line
    lines: list[tuple[int, int]]  # their spans, without the marks of lists and quotations
    marker: str = ""
    is_verbatim: bool = False


def is_markdown(text: str) -> bool:
    """Tell whether the text has Markdown syntax that plain prose lacks.

    List markers do not count, since lists read well enough as plain text.
    """
    return bool(_METADATA.match(text) or _MARKUP.search(text))


def markdown_edits(text: str, keep_all: bool = False, keep_tables: bool = False) -> Iterator[Edit]:
    """Yield the edits that turn Markdown into plain text, without pictures or struck-out text.

    Code blocks and tables go too, unless `keep_all`. `keep_tables` keeps only the tables.
    """
    metadata = _METADATA.match(text)
    done = metadata.end() if metadata else 0
    yield Edit(0, done)
    references: dict[str, Any] = {}
    leaves = [leaf for leaf in _leaves(text, done, references) if leaf.lines]
    keep_all = keep_all or not any(leaf.role == "paragraph" for leaf in leaves)
    closed_tags = {name.lower() for name in _CLOSED_TAG.findall(text)} - _CODE_TAGS
    gap = ""
    for leaf in leaves:
        start, end = leaf.lines[0][0], leaf.lines[-1][1]
        if not keep_all and (leaf.role == "code" or (leaf.role == "table" and not keep_tables)):
            yield Edit(done, end, role=leaf.role)
        else:
            opening = max(done, leaf.start)  # so that a section starts before a heading's mark
            yield from (Edit(done, opening, gap), Edit(opening, start, leaf.marker))
            gap = "\n\n"
            if not leaf.is_verbatim:
                yield from _leaf_edits(text, leaf, references, closed_tags)
        done = end
    if leaves:
        yield Edit(done, len(text))


@cache
def _parser() -> "MarkdownIt":
    """Build a Markdown parser that reads indented text and HTML blocks as prose.

    A pasted paragraph may look like either.
    """
    from markdown_it import MarkdownIt, rules_inline

    parser = MarkdownIt().enable(["table", "strikethrough"])
    parser.disable(["code", "html_block", "inline", "newline", "fragments_join"])
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    for name in _MEASURED_RULES:
        rule = getattr(rules_inline, "backtick" if name == "backticks" else name)
        parser.inline.ruler.at(name, _measured(rule))
    return parser


def _measured(rule: Callable[[Any, bool], bool]) -> Callable[[Any, bool], bool]:
    """Wrap a markdown-it inline rule so that its last token gets its end offset in `meta["end"]`.

    markdown-it does not keep that offset.
    """

    def measured(state: Any, silent: bool) -> bool:
        count = len(state.tokens)
        has_matched = rule(state, silent)
        if has_matched and len(state.tokens) > count:
            state.tokens[-1].meta["end"] = state.pos
        return has_matched

    return measured


def _leaves(text: str, start: int, references: dict[str, Any]) -> Iterator[_Leaf]:
    lines = every_line(text[start:])
    tokens = _parser().parse(text[start:], references)

    def spans(first: int, content: str) -> list[tuple[int, int]]:
        found = []
        for line, own in zip(lines[first:], map(str.strip, content.split("\n")), strict=False):
            place = start + line.start() + line[0].replace("\0", "\ufffd").rfind(own)
            if own:
                found.append((place, place + len(own)))
        return found

    for index, token in enumerate(tokens):
        if not token.map:
            continue
        first, end = token.map
        place = start + lines[first].start()
        if token.type == "table_open":
            rows = "\n".join(line[0] for line in lines[first:end]).replace("\0", "\ufffd")
            yield _Leaf("table", place, spans(first, rows), is_verbatim=True)
        elif token.type == "fence":
            # A row of tildes may be an ornament, and a fence that never closes a stray mark.
            is_closed = end - first > 1 and lines[end - 1][0].rstrip().endswith(token.markup)
            is_code = is_closed and token.markup[0] == "`"
            role: Role = "code" if is_code else "paragraph"
            yield _Leaf(role, place, spans(first + 1, token.content), is_verbatim=True)
        elif token.type in ("heading_open", "paragraph_open"):
            content = tokens[index + 1].content
            found = spans(first, content)
            is_over_rule = token.markup in ("-", "=") and (found[1:] or ends_sentence(content))
            if token.type == "heading_open" and not is_over_rule:
                yield _Leaf("heading", place, found, HEADING_MARK)
            else:
                yield _Leaf("paragraph", place, found, _item_marker(tokens[index - 1]))


def _item_marker(token: "Token") -> str:
    if token.type != "list_item_open":
        return ""
    return f"{token.info}{token.markup} " if token.info else "• "


def _leaf_edits(
    text: str, leaf: _Leaf, references: dict[str, Any], closed_tags: set[str]
) -> Iterator[Edit]:
    offset = end = leaf.lines[0][0]
    pieces, edits = [], []
    for start, stop in leaf.lines:
        if start > end:  # what lies between two lines becomes white space of the same length
            pieces.append("\n".ljust(start - end))
            edits.append(Edit(end - offset, start - offset, "\n"))
        pieces.append(text[start:stop])
        end = stop
    edits += _inline_edits("".join(pieces), references, closed_tags)
    done = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if edit.end > done:  # or else it lies within a longer one
            yield edit._replace(start=offset + max(done, edit.start), end=offset + edit.end)
            done = edit.end


def _inline_edits(source: str, references: dict[str, Any], closed_tags: set[str]) -> Iterator[Edit]:
    """Yield the edits that remove inline markup, in no order and perhaps overlapping.

    `references` holds the document's link definitions, as markdown-it collected them. `closed_tags`
    names the HTML tags that the document closes somewhere, and so are markup, unlike <unk>.
    """
    opened: list[tuple[int, int]] = []
    tags: dict[str, int] = {}  # where each open HTML element starts
    for token, start, end in _inline_tokens(source, references):
        if token.nesting == 1:
            opened.append((start, end))
        elif token.nesting == -1:
            first, inner = opened.pop()
            is_in_words = source[first - 1 : first].isalnum() and source[end : end + 1].isalnum()
            is_note_mark = source[inner:start].lstrip("^").isdigit() and source[start:end] == "]"
            if token.tag == "s":
                yield _struck(source, first, end)
            elif not is_note_mark and (token.tag == "a" or not is_in_words):  # as in 5*3 and 4*2
                yield from (Edit(first, inner), Edit(start, end))
        elif token.type == "code_inline" and not source[end : end + 1].isalpha():  # ``a'' ``b''
            yield from (Edit(x, x + len(token.markup)) for x in (start, end - len(token.markup)))
        elif token.type in ("text_special", "hardbreak"):
            yield Edit(start, end, token.content or "\n")
        elif token.type == "image" or token.content.startswith("<!--"):
            yield Edit(start, end)
        elif token.type == "html_inline" and (tag := _TAG.match(token.content)):
            name = tag[2].lower()
            if name in closed_tags or name in ("br", "hr", "img"):  # unlike <unk> or <your name>
                yield Edit(start, end, "\n" if name in _LINE_TAGS else "")
            if not tag[1]:
                tags[name] = start
            elif name in _STRUCK_TAGS and name in tags:
                yield _struck(source, tags.pop(name), end)
            elif name == "sup" and name in tags:
                inner = source.index(">", tags.pop(name)) + 1
                if (up := raised(source[inner:start])) != source[inner:start]:
                    yield Edit(inner, start, up)


def _inline_tokens(source: str, references: dict[str, Any]) -> Iterator[tuple["Token", int, int]]:
    """Yield each of markdown-it's inline tokens with its start and end offsets in `source`.

    `references` holds the document's link definitions.
    """
    parser, start = _parser(), 0
    for token in parser.inline.parse(source, parser, references, []):
        length = 1 if token.type == "link_open" else len(token.content or token.markup)
        end = token.meta.get("end", start + length)
        yield token, start, end
        start = end


def _struck(source: str, start: int, end: int) -> Edit:
    """Return the edit that removes struck-out text, and any space that this would leave stray."""
    if source[start - 1 : start] == " " and not source[end : end + 1].strip(" .,;:!?)"):
        start -= 1
    return Edit(start, end, role="struck out")
