"""The blocks of a Markdown file."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from summ_core.io.documents.writing import raised
from summ_core.text.blocks import Block
from summ_core.text.intake import check_size

if TYPE_CHECKING:
    from markdown_it.token import Token

_METADATA = re.compile(r"\A(---|\+\+\+) *\n[\w-]+ *[:=](?:[^\n]*\n){1,100}?\1 *\n")
_LINE_BREAK = re.compile(r"<br\b", re.IGNORECASE)
_INLINE_PICTURE = re.compile(r"(?<=\()data:image/[\w+.-]+;base64,[\w+/=]+")


def markdown_blocks(text: str, name: str) -> Iterator[Block]:
    """Headings, paragraphs and list items, without code blocks, tables or pictures."""
    from markdown_it import MarkdownIt

    text = _INLINE_PICTURE.sub("", _METADATA.sub("", text.replace("\r\n", "\n")))
    check_size(text, f"The text of {name}")
    tokens = MarkdownIt().enable("table").parse(text)
    for index, token in enumerate(tokens):
        if token.type != "inline":
            continue
        content = "".join(_inline_texts(token.children or ()))
        if tokens[index - 1].type == "heading_open":
            yield Block("heading", content)
        elif tokens[index - 1].type == "paragraph_open":
            is_item = tokens[index - 2].type == "list_item_open"
            yield Block("list item" if is_item else "paragraph", content)


def _inline_texts(parts: Sequence["Token"]) -> Iterator[str]:
    for index, part in enumerate(parts):
        if part.type in ("text", "code_inline"):
            is_raised = index and parts[index - 1].content.lower() == "<sup>"
            yield raised(part.content) if is_raised else part.content
        elif part.type in ("softbreak", "hardbreak") or _LINE_BREAK.match(part.content):
            yield "\n"
