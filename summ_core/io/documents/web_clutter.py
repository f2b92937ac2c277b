"""What a page sets among its story's paragraphs: bylines, tags, captions, players and teasers."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

_LONGEST = 100  # words; trafilatura judges larger parts, which may hold the story
_LONGEST_LINE = 40
_MOST_ABOVE_BYLINE = 60

_NAME_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")  # of imageCaption, clip-error or AD_SLOT
_BYLINE_NAMES = frozenset("author authors byline tag tags topics categories timestamp".split())
_CLUTTER_NAMES = _BYLINE_NAMES | frozenset(
    """
    caption captions cutline credit credits copyright player video clip audio embed error fallback
    ad ads advert advertisement sponsor sponsored promo teaser related recommended trending
    newsletter subscribe signup share social cookie consent breadcrumb breadcrumbs
    hatnote editsection pullquote
    """.split()
)
_PICTURE_NAMES = frozenset("photo image img picture pic figure".split())
_HIDDEN = re.compile(
    r"display:\s*none|visibility:\s*hidden|sr-only|visually-?hidden", re.IGNORECASE
)
_TAG_LABEL = re.compile(r"\s*(?:topics|tags|tagged|filed under|categories|posted in)\b", re.I)
_LINK_LABEL = re.compile(
    r"\s*(?:read (?:more|also|next)|related|see also|also read|watch)\s?:", re.I
)
_PLAYER_MESSAGE = re.compile(
    r"(?=.*\b(?:your (?:browser|device|country|region|location)|this (?:video|clip)|javascript)\b)"
    r".*(?:can(?:not|.t) be played|not support|unsupported|unavailable|not available|enable)",
    re.IGNORECASE,
)
_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_BOXES = ("div", "li", "section", "article", "a", "span", "td")


def drop_clutter(page: Any) -> None:
    """No kind of element goes if together they hold most of the page's words."""
    elements = list(page.iter("*"))
    words: Counter[Any] = Counter()
    for element in reversed(elements):
        if element.tag not in ("script", "head"):
            texts = [element.text, *(child.tail for child in element)]
            words[element] += sum(len(text.split()) for text in texts if text)
            words[element.getparent()] += words[element]
    small = [x for x in elements if 0 < words[x] <= _LONGEST and x.tag not in ("html", "body")]
    found = {x: kind for x in small if (kind := _kind(x, words[x]))}
    found |= dict.fromkeys(_teasers(small, words), "teaser")
    totals: Counter[str] = Counter()
    for element, kind in found.items():
        totals[kind] += words[element] * (found.get(element.getparent()) != kind)
    going = [
        x
        for x, kind in found.items()
        if totals[kind] < (0.8 if kind == "teaser" else 0.5) * words[page]
    ]
    going += [above for x in going[:_LONGEST] if _is_byline(x) for above in _standfirst(x, words)]
    for element in dict.fromkeys(going):
        element.drop_tree()


def _names(element: Any) -> set[str]:
    values = " ".join(element.get(name, "") for name in ("class", "id", "itemprop", "rel"))
    return {part.lower() for part in _NAME_PARTS.findall(values)}


def _kind(element: Any, words: int) -> str:
    """What makes it clutter; empty if nothing does."""
    style = f"{element.get('style', '')} {element.get('class', '')}"
    if element.get("hidden") is not None or _HIDDEN.search(style):
        return "hidden"
    previous = element.getprevious()
    before = element.getparent().text if previous is None else previous.tail
    if element.tag not in ("p", "div") and f"{before or ''}{element.tail or ''}".strip():
        element.attrib.pop("class", None)  # it is part of a sentence, so trafilatura must keep it
        return ""
    if names := _names(element) & _CLUTTER_NAMES:
        return min(names)
    if words > _LONGEST_LINE or element.tag not in ("p", "div", "span"):
        return ""
    if _is_caption(element):
        return "caption"
    if _LINK_LABEL.match(element.text_content()) and element.find(".//a") is not None:
        return "teaser"
    if _is_byline(element):
        return "tags"
    is_leaf = element.find("p") is None and element.find("div") is None
    return (
        "player"
        if is_leaf and _PLAYER_MESSAGE.match(" ".join(element.text_content().split()))
        else ""
    )


def _is_caption(element: Any) -> bool:
    """Named for a picture, boxed with one, or set in italics under one."""
    if element.find(".//h1") is not None:
        return False
    has_own_text, above = bool((element.text or "").strip()), element.getprevious()
    is_boxed = element.tag == "div" and element.find("img") is not None
    is_italic = len(element) == 1 and element[0].tag in ("em", "i", "small") and not element[0].tail
    if is_italic and not has_own_text and above is not None:
        return bool(above.xpath("self::img | self::p[img and not(normalize-space())]"))
    return (is_boxed and not has_own_text) or bool(_names(element) & _PICTURE_NAMES)


def _is_byline(element: Any) -> bool:
    is_tag_line = _TAG_LABEL.match(element.text_content()) and element.find(".//a") is not None
    return bool(is_tag_line or _names(element) & _BYLINE_NAMES)


def _standfirst(byline: Any, words: Counter[Any]) -> list[Any]:
    """The few paragraphs between the title and a byline that has the story under it."""
    above, total = [], 0
    for element in byline.itersiblings(preceding=True):
        total += words[element]
        above += [element] * (element.tag == "p")
        if total > _MOST_ABOVE_BYLINE or len(above) > 3:
            return []
    return above if words[byline.getparent()] > 2 * total + words[byline] else []


def _teasers(small: list[Any], words: Counter[Any]) -> Iterator[Any]:
    """Another story's headline is a link to it, in a box with a few lines or over one of them."""
    loose = []
    for link in small:
        if link.tag != "a" or link.get("href", "#").startswith("#") or words[link] < 2:
            continue
        title, is_heading = link, next(link.iter(*_HEADINGS), None) is not None
        while (box := title.getparent()).tag != "html" and words[box] == words[link]:
            title, is_heading = box, is_heading or box.tag in _HEADINGS
        following = title.getnext()
        has_blurb = (
            following is not None and following.tag == "p" and not (title.tail or "").strip()
        )
        if link.find(".//p") is not None:
            yield link
        elif box.tag in _BOXES and words[box] <= _LONGEST and box.find(".//h1") is None:
            yield from [box] * (is_heading or (has_blurb and box.tag == "li"))
        elif is_heading and has_blurb:
            after = following.getnext()
            loose += [title, following] * (after is None or after.tag != "p")
    yield from loose if len(loose) > 2 else ()
