"""Guesses at who a sentence is about and whom a pronoun means, made without a parser."""

from collections.abc import Sequence

from summ_core.check.lexicon import ANYONE, ROLES, is_verb_like
from summ_core.check.passage import Passage
from summ_core.text.english import word_set

STANDS_FOR = {
    word: forms.split()[0]
    for forms in ("he him his himself", "she her hers herself", "they them their", "it its")
    for word in forms.split()
}
PERSONAL = ("he", "she")
_BEFORE_NO_VERB = word_set("a an the of to in with for his her their its")
_LOOK_BACK = 6  # sentences


def subject_of(passage: Passage, sentence: range) -> range:
    """Roughly: the words before its first verb."""
    verbs = (i for i in sentence[1:] if is_verb(passage, i))
    return range(sentence[0], next(verbs, sentence.stop))


def is_verb(passage: Passage, position: int) -> bool:
    """Whether it looks like a verb that has a subject."""
    term = passage.terms[position]
    if term.is_name or position == passage.sentence_at(position)[0]:
        return False
    before = passage.terms[position - 1]
    if is_verb_like(term.word):
        return term.after_pause or before.word not in _BEFORE_NO_VERB
    is_present = term.word.endswith("s") and term.word != term.key and term.is_content
    is_after_subject = before.word in ("he", "she", "who") or before.key in passage.people
    return term.word == "says" or (is_present and is_after_subject and not term.after_pause)


def person_in(passage: Passage, positions: Sequence[int]) -> range | None:
    """The first name among them that may be a person's."""
    names = (passage.name_at(i) for i in positions if passage.terms[i].is_name)
    return next((name for name in names if passage.terms[name[-1]].key in passage.people), None)


def people_among(source: Passage, keys: set[str]) -> set[str]:
    """Those that name or describe a person."""
    return {key for key in keys if key in source.people or key in ROLES or key in ANYONE}


def antecedents(source: Passage, place: int) -> list[int]:
    """The words among which a pronoun's referent is likely to be, the likeliest first."""
    terms, sentence = source.terms, source.terms[place].sentence
    group = STANDS_FOR[terms[place].word]
    found = list(range(source.sentences[sentence][0], place))
    if group in PERSONAL and people_among(source, source.keys(found)):
        return found
    for earlier in reversed(source.sentences[max(0, sentence - _LOOK_BACK) : sentence]):
        found = [*earlier, *found]
        goes_on = any(STANDS_FOR.get(terms[i].word) == group for i in subject_of(source, earlier))
        has_one = group not in PERSONAL or people_among(source, source.keys(earlier))
        if has_one and not goes_on:
            break
    return found
