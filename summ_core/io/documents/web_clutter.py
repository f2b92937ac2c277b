"""Captions, players and teasers are removed from a web page, as trafilatura would keep them."""

import re
from collections import defaultdict
from typing import Any

# These are words of a class or an id, as in imageCaption or clip-error.
_NAMES = re.compile(
    r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"
    r"(?i:photo|image|img|picture|pic|figure|captions?|cutline|credits?|copyright|player|video|clip"
    r"|audio|error|fallback|ads?|advert(?:isement)?|sponsor(?:ed)?|promo|recommended|trending"
    r"|subscribe|signup|tag|topics|categories|hatnote|editsection|pullquote)(?![a-z])"
)


def _opens_with(*labels: str) -> str:
    text = "translate(normalize-space(), 'ACFMNRSTUW', 'acfmnrstuw')"
    return " or ".join(f"starts-with({text}, '{label}')" for label in labels)


# The rest is XPath. Lengths are in characters, and what is longer than a box may hold the story.
_BOX = "[string-length(normalize-space()) < 650][not(.//h1)]"
_LINE = "[self::p or self::div][string-length(normalize-space()) < 260][not(.//h1)]"
_OWN_TEXT = "text()[normalize-space()]"
_IN_SENTENCE = (
    "not(self::p or self::div) and "
    "(preceding-sibling::node()[1] | following-sibling::node()[1])[self::text()][normalize-space()]"
)
_LINK = "a[@href][not(starts-with(@href, '#'))][contains(normalize-space(), ' ')]"
_HEADLINE = f"(//h2 | //h3 | //h4 | //h5 | //h6)[not({_OWN_TEXT})][.//{_LINK} or parent::{_LINK}]"
_ONE_PARAGRAPH = "following-sibling::*[1][self::p][not(following-sibling::*[1][self::p])]"
_TAGS = _opens_with("topics", "tags", "tagged", "filed under", "categories", "posted in")
_READ_MORE = _opens_with(
    "read more:", "read also:", "read next:", "related:", "see also:", "watch:"
)
_BYLINE = f"*[contains(@class, 'byline') or contains(@class, 'author') or (.//a and ({_TAGS}))]"
_CLUTTER = {
    "hidden": "//*[@hidden or contains(translate(@style, ' ', ''), 'display:none')"
    " or contains(translate(@style, ' ', ''), 'visibility:hidden') or contains(@class, 'sr-only')"
    f" or contains(translate(@class, '-H', 'h'), 'visuallyh')]{_BOX}",
    "boxed captions": f"//div[img][not({_OWN_TEXT})]{_LINE}",
    "italic captions": "(//img | //p[img][not(normalize-space())])/following-sibling::*[1]"
    f"[count(*) = 1][em or i or small][not({_OWN_TEXT})]{_LINE}",
    "players": f"//*[contains(text(), 'our browser does not support')]{_LINE}",
    "labelled links": f"//*[a or */a]{_LINE}[{_TAGS} or {_READ_MORE}]",
    "standfirst": f"(//h1/following-sibling::*[position() < 6][self::{_BYLINE}]{_BOX})[1]"
    "[following-sibling::p[2]][not(preceding-sibling::p[string-length() > 200])]"
    "/preceding-sibling::p",
    "teasers": f"//{_LINK}[.//p]{_BOX} | //li[{_LINK}/following-sibling::p][not({_OWN_TEXT})]{_BOX}"
    f" | {_HEADLINE}/ancestor::*[*[2]][1]{_BOX}",
}


def drop_clutter(page: Any) -> None:
    """Remove captions, players, ads, teasers and hidden elements from `page`, in place.

    A kind of element stays if it holds so much of the text that it must be the story.
    """
    kinds = defaultdict(list, {kind: page.xpath(rule) for kind, rule in _CLUTTER.items()})
    headlines = page.xpath(f"{_HEADLINE}[{_ONE_PARAGRAPH}]")
    # One alone, or any that the story goes on under, may head a section of it.
    if len(headlines) > 1 and not headlines[-1].xpath("following-sibling::p[2]"):
        kinds["loose teasers"] = [*headlines, *(x.xpath(_ONE_PARAGRAPH)[0] for x in headlines)]
    for element in page.xpath(f"//body//*[@class or @id][not({_IN_SENTENCE})]{_BOX}"):
        if name := _NAMES.search(f"{element.get('class', '')} {element.get('id', '')}"):
            kinds[name[0].lower()].append(element)
    for element in page.xpath(f"//body//*[@class][{_IN_SENTENCE}]"):
        del element.attrib["class"]  # or trafilatura would cut an "author" out of a sentence
    total = sum(len(text.strip()) for text in page.xpath("//body//text()[not(parent::script)]"))
    going = []
    for kind, found in kinds.items():
        most = 0.8 if kind == "teasers" else 0.5  # their boxes often outweigh a short story
        if sum(map(_length, found)) < most * total:
            going += found
    for element in dict.fromkeys(going):
        element.drop_tree()


def _length(element: Any) -> int:
    return int(element.xpath("string-length(normalize-space())"))
