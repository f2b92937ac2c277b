"""trafilatura finds the article in a saved web page. Nothing is fetched."""

import logging
import re
import warnings
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from summ_core.errors import SummscopeError
from summ_core.io.documents.html_page import parse_page
from summ_core.io.documents.web_clutter import drop_clutter
from summ_core.io.documents.writing import grid_block, is_data
from summ_core.layout.blocks import Block, Role

_ROLES: dict[str, Role] = {  # of the tags in trafilatura's own tree
    "head": "heading",
    "item": "list item",
    **dict.fromkeys(("p", "quote", "row", "cell", "div"), "paragraph"),
}
_BESIDE_ARTICLE = "//figure | //figcaption | //nav | //aside | //video | //audio"


def web_page_blocks(html: str, name: str) -> list[Block]:
    page, struck = parse_page(html, name)
    drop_clutter(page)
    with warnings.catch_warnings(action="ignore"):  # about proxies, for fetching
        import trafilatura

    logging.getLogger("trafilatura").setLevel(logging.CRITICAL + 1)  # its remarks quote the page
    prose = deepcopy(page)
    tables = list(_take_tables(prose))
    for is_old_page in (False, True):  # an old page is all table
        found: Any = trafilatura.bare_extraction(
            page if is_old_page else prose,
            include_comments=False,
            include_tables=is_old_page,
            prune_xpath=None if is_old_page else _BESIDE_ARTICLE,
        )
        if found and (blocks := list(_blocks(found.body))):
            return [*blocks, *([] if is_old_page else tables), *struck]
    raise SummscopeError(f"{name} has no article in it; a script may load it. Paste the text.")


def _take_tables(page: Any) -> Iterator[Block]:
    """Remove the data tables from `page`, and yield each as a block of Markdown.

    A table with no header cell stays, as it may only lay out the page.
    """
    for table in page.xpath("//table[.//th][not(.//table | ancestor::nav | ancestor::aside)]"):
        rows = [[cell.text_content() for cell in row.xpath("th | td")] for row in table.iter("tr")]
        if is_data(rows):
            yield grid_block(rows)
            table.drop_tree()


def _blocks(body: Any) -> Iterator[Block]:
    """Turn trafilatura's tree into blocks.

    A single line break does not end a block, since it may only wrap a line.
    """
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
        if element.tag == "lb" and event == "end":
            pieces.append("\n")
        pieces.append(text if has_own_lines else re.sub(r"\s+", " ", text))
