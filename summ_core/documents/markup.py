"""The prose in Markdown and in web pages."""

import logging
import re
import warnings
from itertools import pairwise

from summ_core import limits
from summ_core.errors import SummscopeError

_METADATA = re.compile(r"\A---\s*\n(?:[^\n]*\n){1,100}?---\s*\n")
_CAPTIONS = ["//figure", "//figcaption", "//nav", "//aside"]


def markdown_text(text: str, name: str) -> str:
    """Headings, paragraphs and list items, without code blocks, tables or pictures."""
    from markdown_it import MarkdownIt

    limits.check(f"The text of {name}", len(text), limits.CHARACTERS, "characters")
    tokens = MarkdownIt().enable("table").parse(_METADATA.sub("", text.replace("\r\n", "\n")))
    blocks = []
    for opening, token in pairwise(tokens):
        if token.type == "inline" and opening.type in ("paragraph_open", "heading_open"):
            kept = {"softbreak": "\n", "hardbreak": "\n"}
            parts = (
                part.content if part.type in ("text", "code_inline") else kept.get(part.type, "")
                for part in token.children or ()
            )
            blocks.append("".join(parts).strip())
    return "\n\n".join(filter(None, blocks))


def web_page_text(html: str, name: str) -> str:
    """The article, without menus, captions or comments. Nothing is fetched."""
    with warnings.catch_warnings(action="ignore"):  # about proxies, for fetching
        import trafilatura

    logging.getLogger("trafilatura").setLevel(logging.CRITICAL + 1)  # its remarks quote the page
    limits.check(f"The page {name}", len(html), limits.MARKUP_BYTES, "bytes")
    page = html if re.search("<html", html[:5000], re.I) else f"<html><body>{html}</body></html>"
    text = trafilatura.extract(
        page, include_comments=False, include_tables=False, prune_xpath=_CAPTIONS
    )
    text = text or trafilatura.extract(page, include_comments=False)  # old pages are all table
    if not text:
        raise SummscopeError(f"{name} has no article in it; a script may load it. Paste the text.")
    return "\n\n".join(text.splitlines())
