"""The blocks of the article in a web page. Nothing is fetched."""

import email
import logging
import re
import warnings
from collections.abc import Iterator
from copy import deepcopy
from typing import Any, cast

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.io.documents.web_clutter import drop_clutter
from summ_core.io.documents.writing import raised
from summ_core.io.files import decode
from summ_core.text.blocks import Block, Role

_ROLES: dict[str, Role] = {  # of the tags in trafilatura's own tree
    "head": "heading",
    "item": "list item",
    **dict.fromkeys(("p", "quote", "row", "cell", "div"), "paragraph"),
}
# lxml holds no control character, and drops what follows the end of the page.
_STRAY = re.compile(r"[\x00-\x08\x0e-\x1f\ufffe\uffff]|</(?:body|html)>", re.IGNORECASE)
_UNSEEN = "//script[not(@type='application/ld+json')] | //style | //template | //svg"
_BESIDE_ARTICLE = "//figure | //figcaption | //nav | //aside | //video | //audio"


def web_archive_blocks(data: bytes, name: str) -> list[Block]:
    """A page saved as a single file, which is a MIME message."""
    try:
        parts = [
            x for x in email.message_from_bytes(data).walk() if x.get_content_type() == "text/html"
        ]
    except RecursionError:
        parts = []
    if not parts:
        raise SummscopeError(f"Cannot read {name}: it holds no web page.")
    return web_page_blocks(decode(cast(bytes, parts[0].get_payload(decode=True)), name), name)


def web_page_blocks(html: str, name: str) -> list[Block]:
    from lxml.etree import ParserError

    try:
        page = _parse(html, name)
    except (ParserError, ValueError):  # it is empty, or lxml will not hold one of its characters
        raise SummscopeError(f"Cannot read {name}: it is an empty or damaged web page.") from None
    with warnings.catch_warnings(action="ignore"):  # about proxies, for fetching
        import trafilatura

    logging.getLogger("trafilatura").setLevel(logging.CRITICAL + 1)  # its remarks quote the page
    for is_old_page in (False, True):  # an old page is all table
        found: Any = trafilatura.bare_extraction(
            deepcopy(page),
            include_comments=False,
            include_tables=is_old_page,
            prune_xpath=None if is_old_page else _BESIDE_ARTICLE,
        )
        if found and (blocks := list(_blocks(found.body))):
            return blocks
    raise SummscopeError(f"{name} has no article in it; a script may load it. Paste the text.")


def _parse(html: str, name: str) -> Any:
    """Its size is checked here, since finding the article takes far longer than parsing."""
    import lxml.html

    limits.check(f"The page {name}", len(html), limits.MARKUP_BYTES, "bytes")
    html = _STRAY.sub("", html.replace("\f", " ").replace("\v", " "))
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    page = lxml.html.document_fromstring(html.encode(errors="replace"), parser)
    for element in page.xpath(_UNSEEN):
        element.drop_tree()
    limits.check(f"The page {name}", int(page.xpath("count(//*)")), limits.ELEMENTS, "elements")
    words = sum(len(text.split()) for text in page.xpath("//text()[not(parent::script)]"))
    limits.check(f"The page {name}", words, limits.WORDS, "words")
    for element in reversed(list(page.iter("sup"))):
        text, tail = raised(element.text_content()), element.tail
        is_note = element.xpath(
            "ancestor::a[starts-with(@href, '#')] | .//a[starts-with(@href, '#')]"
        )
        element.clear()
        element.text, element.tail = "" if is_note and text.isalpha() else text, tail
        element.drop_tag()
    drop_clutter(page)
    return page


def _blocks(body: Any) -> Iterator[Block]:
    """A line break within a block may be a mere wrap, so it stays one."""
    from lxml.etree import iterwalk

    roles: list[Role] = ["paragraph"]
    pieces: list[str] = []
    for event, element in iterwalk(body, ("start", "end")):
        if element.tag in _ROLES or element is body:
            text = "\n".join(line.strip() for line in "".join(pieces).splitlines())
            yield from (Block(roles[-1], part) for part in text.split("\n\n") if part.strip())
            role, pieces = _ROLES.get(element.tag, "paragraph"), []
            role = roles[-1] if element.tag == "p" else role  # as within an item
            roles = [*roles, role] if event == "start" else roles[:-1]
        text = (element.text if event == "start" else element.tail) or ""
        has_own_lines = event == "start" and element.tag in ("code", "quote")  # from <pre>
        pieces.append("\n" * (element.tag == "lb" and event == "end"))
        pieces.append(text if has_own_lines else re.sub(r"\s+", " ", text))
