"""The prose in Markdown and in web pages."""

import email
import logging
import re
import warnings
from itertools import pairwise
from typing import TYPE_CHECKING, Any, cast

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.io.files import decode

if TYPE_CHECKING:
    from markdown_it.token import Token

_METADATA = re.compile(r"\A(---|\+\+\+) *\n[\w-]+ *[:=](?:[^\n]*\n){1,100}?\1 *\n")
_LINE_BREAK = re.compile(r"<br\b", re.IGNORECASE)
_BLOCKS = ("p", "head", "item", "quote", "row", "cell", "div")  # in trafilatura's own tree
_CAPTIONS = ["//figure", "//figcaption", "//nav", "//aside"]


def markdown_text(text: str, name: str) -> str:
    """Headings, paragraphs and list items, without code blocks, tables or pictures."""
    from markdown_it import MarkdownIt

    limits.check(f"The text of {name}", len(text), limits.CHARACTERS, "characters")
    tokens = MarkdownIt().enable("table").parse(_METADATA.sub("", text.replace("\r\n", "\n")))
    blocks = []
    for opening, token in pairwise(tokens):
        if token.type == "inline" and opening.type in ("paragraph_open", "heading_open"):
            blocks.append("".join(map(_inline_text, token.children or ())).strip())
    return "\n\n".join(filter(None, blocks))


def _inline_text(part: "Token") -> str:
    if part.type in ("text", "code_inline"):
        return part.content
    is_break = part.type in ("softbreak", "hardbreak") or _LINE_BREAK.match(part.content)
    return "\n" if is_break else ""


def web_archive_text(data: bytes, name: str) -> str:
    """A page saved as a single file, which is a MIME message."""
    for part in email.message_from_bytes(data).walk():
        if part.get_content_type() == "text/html":
            return web_page_text(decode(cast(bytes, part.get_payload(decode=True)), name), name)
    raise SummscopeError(f"Cannot read {name}: it holds no web page.")


def web_page_text(html: str, name: str) -> str:
    """The article, without menus, captions or comments. Nothing is fetched."""
    with warnings.catch_warnings(action="ignore"):  # about proxies, for fetching
        import trafilatura

    logging.getLogger("trafilatura").setLevel(logging.CRITICAL + 1)  # its remarks quote the page
    limits.check(f"The page {name}", len(html), limits.MARKUP_BYTES, "bytes")
    page = html if re.search("<html", html[:5000], re.I) else f"<html><body>{html}</body></html>"
    for is_old_page in (False, True):  # an old page is all table
        found: Any = trafilatura.bare_extraction(
            page,
            include_comments=False,
            include_tables=is_old_page,
            prune_xpath=None if is_old_page else _CAPTIONS,
        )
        if found and (text := _paragraphs(found.body)):
            return text
    raise SummscopeError(f"{name} has no article in it; a script may load it. Paste the text.")


def _paragraphs(body: Any) -> str:
    """A blank line between blocks. A line break within one may be a mere wrap."""
    for element in body.iter():
        text, tail = (re.sub(r"\s+", " ", x or "") for x in (element.text, element.tail))
        if element.tag in ("code", "quote"):  # from <pre>, whose own lines count
            text = element.text or ""
        gap = "\n\n" if element.tag in _BLOCKS else ""
        element.text, element.tail = gap + text, ("\n" if element.tag == "lb" else gap) + tail
    lines = (line.strip() for line in "".join(body.itertext()).splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
