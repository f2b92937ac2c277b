"""What is known about English words without a model."""

import re
from functools import cache
from pathlib import Path

_LETTERS = re.compile(r"[^\W\d_]+")
_CHARACTERS_JUDGED = 3000
_KNOWN_SHARE = 0.75
_SURE_MARGIN = 20  # in nats, by which another language must be likelier than English


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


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
REPORTS = word_set("said says say according announced reported told warned")


def is_content_word(word: str) -> bool:
    return word[:1].isalpha() and "'" not in word and len(word) > 1 and word not in FUNCTION_WORDS


@cache
def common_words() -> frozenset[str]:
    """Return the words of the default models' vocabularies, in lower case."""
    return frozenset(Path(__file__).with_name("words.txt").read_text(encoding="utf-8").split())


def looks_foreign(text: str) -> bool:
    """Tell whether a text is clearly not English. A few words or a list of names give False."""
    found = _LETTERS.findall(text[:_CHARACTERS_JUDGED])
    words = [word.lower() for word in found if not word.istitle()]  # names are of any language
    # Most English texts end here, and never pay for loading the identifier.
    if sum(word in common_words() for word in words) >= _KNOWN_SHARE * len(words):
        return False
    import py3langid

    log_probs = dict(py3langid.rank(" ".join(words)))
    return bool(max(log_probs.values()) - log_probs["en"] > _SURE_MARGIN)
