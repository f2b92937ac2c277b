"""As much English grammar as word lists can give."""

from collections.abc import Sequence
from functools import lru_cache

from summ_core.text.english import FUNCTION_WORDS, word_set

AUXILIARIES = word_set(
    """is are was were am has have had does do did will would can ca could may might must wo shall
    should 're 've 'm 'll 'd"""
)
DETERMINERS = word_set("a an the his her its their our my your this these those 's some several")
PREPOSITIONS = word_set(
    """of in on at by for with from to into onto about above below over under between among through
    during before after since until against without within across around near despite amid like
    unlike following including according along alongside outside inside behind toward towards as"""
)
RELATIVES = word_set("who whom whose which where")
SUBORDINATORS = RELATIVES | word_set(
    """that what when why how while whilst although though because if unless whether whereas once
    after before since until as"""
)
REPORTING = word_set(
    """said says say told tells according reported reports report claimed claims claim alleged
    alleges allege believe believes believed announced added adds wrote writes warned warns heard
    argued argues suggest suggests suggested confirmed revealed reveals explained explains admitted
    insisted insists found finds show shows showed estimated estimates understands noted stated"""
)
DAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
TIMES = DAYS | word_set(
    """january february march april may june july august september october november december
    morning afternoon evening night day week weekend month year season summer winter spring autumn
    fall time century decade term today yesterday tonight days weeks months years hours minutes"""
)

# Forms that are never participles, and those that may be.
_FINITE = word_set(
    """says say began became came went gave took saw wrote spoke broke drove fell flew grew knew ran
    rose threw wore chose drew ate sang sank stole tore woke withdrew hid rode swam shook arose
    believes believe wants thinks seems appears remains comes goes takes makes gives gets knows
    includes insists admits suggests reveals becomes continues tells begins brings expects"""
)
_PAST = word_set(
    """said told made found left held kept led lost met paid put sent set won got brought bought
    caught fought thought felt heard hit beat shot spent stood struck sold built fled quit sat"""
)
_NOT_PAST = word_set("hundred indeed speed united alleged aged need feed seed ahmed mohammed")
_BEFORE_NO_FINITE = DETERMINERS | PREPOSITIONS | word_set("be been being having and or - well")
_AFTER_PARTICIPLE = word_set("by of")
_ADVERBS = word_set(
    "not n't also now then still already just never later once first since often always sometimes"
)


def is_adverb(word: str) -> bool:
    return word in _ADVERBS or word.endswith("ly")


@lru_cache(maxsize=1 << 16)
def is_past(word: str) -> bool:
    return word in _PAST or (word.endswith("ed") and len(word) > 3 and word not in _NOT_PAST)


@lru_cache(maxsize=1 << 16)
def is_verb(word: str) -> bool:
    return word in AUXILIARIES or word in _FINITE or is_past(word)


@lru_cache(maxsize=1 << 16)
def is_nominal(word: str) -> bool:
    """Whether it can be part of a noun phrase, after the determiner."""
    is_listed = word in FUNCTION_WORDS or word in PREPOSITIONS or word in SUBORDINATORS
    is_listed |= word in _ADVERBS and word != "first"
    return word[:1].isalnum() and "'" not in word[:2] and not (is_listed or is_verb(word))


def finite_verbs(words: Sequence[str]) -> list[bool]:
    """True on the first word of each verb group that has a tense."""
    found, before = list[bool](), ""
    for word, after in zip(words, [*words[1:], ""], strict=True):
        is_finite = is_verb(word) and before not in _BEFORE_NO_FINITE and before not in AUXILIARIES
        if word == "may" and not after.isalpha():
            is_finite = False
        is_participle = is_past(word) and (after in _AFTER_PARTICIPLE or not found)
        found.append(is_finite and not is_participle)
        before = before if is_adverb(word) else word
    return found
