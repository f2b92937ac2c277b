"""The title, byline, date and caption that stand above a story.

In doubt a line stays: a title that is read costs less than a sentence that is lost.
"""

import re
from itertools import islice, pairwise

from summ_core.text.english import FUNCTION_WORDS

_MOST_LINES = 12
_MOST_TITLES = 3  # more are a list
_LONGEST_LINE = 200
_LONGEST_TITLE = 20  # words, as are the next two
_MOST_ABOVE_BYLINE = 60
_SHORTEST_STORY = 8

_LINE = re.compile(r"[^\s\ufeff\u200b](?:[^\r\n]*[^\s\u200b])?")
_BLANK_LINE = re.compile(r"(?:[ \t]*(?:\r\n|\r(?!\n)|\n)){2}")
_SENTENCE_END = r"""[.!?…]["”’')]*(?:\[\w+\])*"""
_STOP = re.compile(rf"{_SENTENCE_END}(?:\s|$)")
_ENDS_SENTENCE = re.compile(rf"{_SENTENCE_END}$")
_OPENS_SENTENCE = re.compile(r"""["“‘']?(?:The|An?|It|He|She|They|This|There|In|On) [a-z]""")
_INNER_STOP = re.compile(r"""(?:\b[a-z]{3,}|\w{5}|\d\d|%)[.!]["”’')]*\s+\S|\w[.!]["”’]?\s+[(\[]""")
# A credit, a link, a tag or an emoji, which may stand in the place of a stop.
_TRAILER = re.compile(
    r"(?:\([A-Z][\w/ .-]*\)|\b(?:https?://|www\.|\w+\.\w+/)\S+|\s[#@]\w+|[:;]-?[)D(]"
    r"|[\u2600-\u27bf\u2b50\ufe0f\U0001f000-\U0001faff])\Z"
)
_NAME = r"[A-Z][\w.'’-]*"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DATE = rf"(?:(?:\d\d?\w*\ {_MONTH}|{_MONTH}\ \d\d?\w*),?\ \d{{4}}|\d+[-/]\d\d?[-/]\d+)"
_TIME_WORD = rf"{_MONTH}|[A-Z][a-z]+day|(?<=\d)(?:st|nd|rd|th)|on|at|[ap]\.?m|hours?|minutes?|ago"
_UPDATED = r"(?i:published|updated|last\ updated|posted)"
_BYLINE = re.compile(
    rf"""
    (?:By|BY|by(?!.*\.$)|Written\ by|Reporting\ by):?\ (?![A-Z][a-z]+day\b){_NAME}
    (?:,?\ (?:and|for|in|of|de|van|&|\||{_NAME})){{1,12}}
    (?:\W+(?:[a-z]+\ ){{0,3}}(?:correspondent|reporter|writer|editor)s?(?:\ [\w ]{{1,30}})?)?
    (?:\W+\S*@[\w.]+)?(?:\W+{_DATE})?\W*$
    """,
    re.VERBOSE,
)
_DATE_OR_CAPTION = re.compile(
    rf"""
      (?:{_UPDATED}(?=.*\d)|(?=.*{_DATE}))(?:{_UPDATED}|{_TIME_WORD}|[^a-z])*+$
    | (?i:(?:file\ )?photo(?:graph)?|image|picture|caption|credit|source|fig(?:ure|\.)\ \d+)\s*[:.]
    | .*[.(|]\s*(?:(?i:photo(?:graph)?|image|picture|credit)(?::|\ by\ |\ credit)|AP\ Photo)
    | (?:.*[.(|/]\s*)?(?:Getty\ Images|REUTERS/[\w ]+)\W*$
    """,
    re.VERBOSE,
)


def story_start(text: str, is_corpus: bool = False) -> int:
    """Return the offset where the body text begins, past any clear title, byline or date, or 0.

    With `is_corpus`, even a line that reads like body text may count as a title. The stored scores
    on corpora were made with that looser rule.
    """
    lines = list(islice(_LINE.finditer(text), _MOST_LINES + 1))
    first = _under_byline([line[0] for line in lines])
    start, titles = lines[first].start() if first else 0, 0
    certain = start
    for line, following in pairwise(lines[first:]):
        if len(line[0]) > _LONGEST_LINE:
            break
        if not is_corpus and is_story(line[0]) and not is_label(line[0]):
            break
        is_apart = bool(_BLANK_LINE.match(text, line.end()))
        if is_label(line[0]):
            start = certain = following.start()
        elif is_title(line[0], following[0], is_apart):
            start, titles = following.start(), titles + 1
        elif is_apart or _STOP.search(line[0]) or not is_label(following[0]):
            break  # or else it is the start of a title or a caption that the next line ends
    start = certain if titles > _MOST_TITLES else start
    story = text[start : start + 5000]
    return start if _STOP.search(story) and len(story.split()) >= _SHORTEST_STORY else 0


def _under_byline(lines: list[str]) -> int:
    """Return the index of the line after a byline, or 0. All above that line is front matter."""
    words = 0
    for number, (line, following) in enumerate(pairwise(lines), start=1):
        if words > _MOST_ABOVE_BYLINE:
            break
        if len(line) <= _LONGEST_LINE and _BYLINE.match(line) and not _goes_on(following):
            return number
        words += len(line.split())
    return 0


def is_story(line: str) -> bool:
    """Tell whether a short line reads like body text and not a title, even with no full stop."""
    is_long = len(line.split()) > _SHORTEST_STORY
    return bool(
        _INNER_STOP.search(line)
        or (_TRAILER.search(line) and not _is_styled(line.split()))
        or (is_long and _OPENS_SENTENCE.match(line))
    )


def _is_styled(words: list[str]) -> bool:
    return len(words) > 2 and all(not w[0].islower() or w in FUNCTION_WORDS for w in words)


def is_label(line: str) -> bool:
    return len(line) <= _LONGEST_LINE and bool(_DATE_OR_CAPTION.match(line))


def _goes_on(line: str) -> bool:
    return line[0].islower() and line.split(maxsplit=1)[0].islower()  # as "iPhone" does not


def is_title(line: str, following: str, is_apart: bool) -> bool:
    """Tell whether `line` is a title, and not the first line of a wrapped sentence.

    `following` is the next line of text, and `is_apart` says that a blank line lies between them. A
    wrapped line is about as long as the next, so a much shorter line suggests a title.
    """
    words = line.split()
    if len(words) > _LONGEST_TITLE or _goes_on(following) or line[-1] in ",;:":
        return False
    is_styled = _is_styled(words)
    if _ENDS_SENTENCE.search(line):
        return line[-1] in "?!" and (is_styled or is_label(following))
    if is_apart:
        return True
    if words[-1] in FUNCTION_WORDS or _STOP.search(line):
        return False
    filled = (len(line) + len(following.split(maxsplit=1)[0])) / len(following)
    return filled < (0.85 if is_styled else 0.7) or bool(_OPENS_SENTENCE.match(following))
