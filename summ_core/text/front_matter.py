"""The title, byline, date and caption that stand above a story."""

import re
from itertools import islice

from summ_core.text.english import FUNCTION_WORDS

_MOST_LINES = 12
_LONGEST_LINE = 200
_LONGEST_TITLE = 20  # words
_SHORTEST_STORY = 8

_LINE = re.compile(r"[^\s\ufeff\u200b](?:[^\r\n]*[^\s\u200b])?")
_BLANK_LINE = re.compile(r"(?:[ \t]*(?:\r\n|\r(?!\n)|\n)){2}")
_STOP = re.compile(r"""[.!?…]["”’')]*(?:\s|$)""")
_ENDS_SENTENCE = re.compile(r"""[.!?…]["”’')]*$""")
_NAME = r"[A-Z][\w.'’-]*"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DATE = rf"(?:(?:\d\d?\w*\ {_MONTH}|{_MONTH}\ \d\d?\w*),?\ \d{{4}}|\d+[-/]\d\d?[-/]\d+)"
_LABEL = re.compile(
    rf"""
      (?:By|BY|by|Written\ by|Reporting\ by):?\ {_NAME}
      (?:,?\ (?:and|for|in|of|de|van|&|\||{_NAME})){{1,12}}
      (?:,\ \w+\ (?:correspondent|reporter|writer|editor))?(?:\W+{_DATE})?\W*$
    | (?:(?i:published|updated|last\ updated|posted)\b\D{{0,30}}\d[^a-z]*?)?(?:[A-Z][a-z]+day,?\ )?
      {_DATE}(?:[^a-z]|at|[ap]\.?m)*$
    | (?i:published|updated|last\ updated|posted)(?:\ on|\ at)?:?\ (?:\d|{_DATE})
    | (?i:(?:file\ )?photo(?:graph)?|image|picture|caption|credit|source|fig(?:ure|\.)\ \d+)\s*[:.]
    | .*[.(|]\s*(?:(?i:photo(?:graph)?|image|picture|credit)(?::|\ by\ |\ credit)|AP\ Photo)
    | .*(?:Getty\ Images|REUTERS/[\w ]+)\W*$
    """,
    re.VERBOSE,
)


def story_start(text: str) -> int:
    """Where the story begins; 0 unless lines above it are clearly not part of it."""
    lines, start = list(islice(_LINE.finditer(text), _MOST_LINES + 1)), 0
    for number, line in enumerate(lines[:-1]):
        following = lines[number + 1]
        if len(line[0]) > _LONGEST_LINE:
            break
        is_apart = bool(_BLANK_LINE.match(text, line.end()))
        if _LABEL.match(line[0]) or _is_title(line[0], following[0], is_apart):
            start = following.start()
        elif is_apart or _STOP.search(line[0]) or not _LABEL.match(following[0][:_LONGEST_LINE]):
            break  # or else it is the start of a title or a caption that the next line ends
    story = text[start : start + 5000]
    return start if _STOP.search(story) and len(story.split()) >= _SHORTEST_STORY else 0


def _is_title(line: str, following: str, is_apart: bool) -> bool:
    """Not the first line of a wrapped sentence, which also has no stop."""
    words = line.split()
    if len(words) > _LONGEST_TITLE or following[0].islower() or line[-1] in ",;:":
        return False
    is_styled = len(words) > 2 and all(not w[0].islower() or w in FUNCTION_WORDS for w in words)
    if _ENDS_SENTENCE.search(line):
        return line[-1] in "?!" and (is_styled or bool(_LABEL.match(following[:_LONGEST_LINE])))
    if words[-1] in FUNCTION_WORDS and not is_apart:
        return False
    opens_sentence = following.split()[0].lower().lstrip("\"“‘'") in FUNCTION_WORDS
    is_short = len(line) + len(following.split()[0]) < 0.7 * len(following)
    return is_apart or (not _STOP.search(line) and (is_short or opens_sentence or is_styled))
