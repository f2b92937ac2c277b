"""HTML is parsed into a tree that holds only what a browser would show."""

import re
from contextlib import suppress
from typing import Any

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.layout.blocks import Block
from summ_core.layout.marks import raised

# lxml holds no control character, and drops what follows the end of the page.
_STRAY = re.compile(r"[\x00-\x08\x0e-\x1f\ufffe\uffff]|</(?:body|html)>", re.IGNORECASE)
_UNSEEN = "//script[not(@type='application/ld+json')] | //style | //template | //svg"
_LINE_THROUGH = re.compile(r"text-decoration(?:-line)?\s*:[^;]{0,80}line-through", re.IGNORECASE)
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_MOST_STRIKING_RULES = 100


def parse_page(html: str, name: str) -> tuple[Any, list[Block]]:
    """Return the page's lxml tree, and the struck-out passages that were taken out of it.

    `name` is what error messages call the page.
    """
    from lxml.etree import ParserError

    try:
        return _parse(html, name)
    except (ParserError, ValueError):  # it is empty, or lxml will not hold one of its characters
        raise SummscopeError(f"Cannot read {name}: it is an empty or damaged web page.") from None


def _parse(html: str, name: str) -> tuple[Any, list[Block]]:
    import lxml.html

    # The limits are checked here, since finding the article takes far longer than parsing.
    limits.check(f"The page {name}", len(html), limits.MARKUP_BYTES, "bytes")
    html = _STRAY.sub("", html.replace("\f", " ").replace("\v", " "))
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    page = lxml.html.document_fromstring(html.encode(errors="replace"), parser)
    style_sheet = "\n".join(page.xpath("//style/text()"))
    for element in page.xpath(_UNSEEN):
        element.drop_tree()
    limits.check(f"The page {name}", int(page.xpath("count(//*)")), limits.ELEMENTS, "elements")
    words = sum(len(text.split()) for text in page.xpath("//text()[not(parent::script)]"))
    limits.check(f"The page {name}", words, limits.WORDS, "words")
    struck = [_strike(x) for x in _struck_out(page, style_sheet) if x.getparent() is not None]
    for element in reversed(list(page.iter("sup"))):
        text, tail = raised(element.text_content()), element.tail
        is_note = element.xpath(
            "ancestor::a[starts-with(@href, '#')] | .//a[starts-with(@href, '#')]"
        )
        element.clear()
        element.text, element.tail = "" if is_note and text.isalpha() else text, tail
        element.drop_tag()
    return page, struck


def _struck_out(page: Any, style_sheet: str) -> list[Any]:
    from cssselect import SelectorError

    rules = (rule.split("{")[-2:] for rule in _CSS_COMMENT.sub("", style_sheet).split("}"))
    selectors = [rule[0] for rule in rules if rule[1:] and _LINE_THROUGH.search(rule[1])]
    found = [x for x in page.xpath("//*[@style]") if _LINE_THROUGH.search(x.get("style"))]
    for selector in ["del, s, strike, .line-through", *selectors[:_MOST_STRIKING_RULES]]:
        with suppress(SelectorError):  # it knows no ::before, for one
            found += page.cssselect(selector.rpartition(";")[2])
    return list(dict.fromkeys(found))


def _strike(element: Any) -> Block:
    """Remove a struck-out element from the page, and return its text as a block.

    Any space that the removal would leave before punctuation goes too.
    """
    previous, parent = element.getprevious(), element.getparent()
    if (element.tail or "").startswith(tuple(".,;:!?)")):
        if previous is None:
            parent.text = (parent.text or "").rstrip()
        else:
            previous.tail = (previous.tail or "").rstrip()
    element.drop_tree()
    return Block("struck out", element.text_content())
