"""What is known about English words without a model."""

import re
from functools import cache
from pathlib import Path

_WORD = re.compile(r"[^\W\d_]{3,}")
_CHARACTERS_JUDGED = 3000
_FEWEST_WORDS = 4
# Technical English has many rare words, but it has these too, and other languages do not.
_ONLY_ENGLISH = re.compile(r"\b(?:the|of|and|that|with|from|were|which|this|have)\b", re.I)

FUNCTION_WORDS = frozenset(
    """
    a an the this that these those some any each every all both no other another such same own
    i me my we us our you your he him his she her it its they them their who whom whose which what
    myself yourself himself herself itself ourselves themselves there here one two
    am is are was were be been being have has had having do does did doing done get got
    will would shall should can ca could may might must wo said says say told
    of in on at by for with from to into onto about above below over under between among through
    during before after since until against without within across around up down out off near
    and or but nor so yet if because as while although though when where why how than then whether
    not very too also just only even still now again ever never more most much many few less
    """.split()
)


def is_content_word(word: str) -> bool:
    return word[:1].isalpha() and "'" not in word and len(word) > 1 and word not in FUNCTION_WORDS


@cache
def common_words() -> frozenset[str]:
    """The words of the default models' vocabularies, in lower case."""
    return frozenset(Path(__file__).with_name("words.txt").read_text(encoding="utf-8").split())


def looks_foreign(text: str) -> bool:
    """Whether most of its letters are not Latin, or most of its words, names aside, are unknown."""
    opening = text[:_CHARACTERS_JUDGED]
    words = _WORD.findall(opening)
    letters = "".join(words)
    if 2 * sum(letter > "\u024f" for letter in letters) > len(letters):
        return True
    if 15 * len(_ONLY_ENGLISH.findall(opening)) >= len(words):
        return False
    plain = [word.lower() for word in words if not word.istitle()]
    known = sum(word in common_words() for word in plain)
    return len(plain) >= _FEWEST_WORDS and 2 * known < len(plain)
