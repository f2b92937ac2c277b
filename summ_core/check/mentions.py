"""The names, numbers and dates of a sentence, and whether the text has a word in any form."""

from collections.abc import Iterator

from summ_core.check.alignment import Aligned
from summ_core.check.lexicon import DAYS, LIGHT, MONTHS, ROLES, stem, stem_set
from summ_core.check.passage import Passage, Term
from summ_core.text.english import word_set
from summ_core.text.tokens import UNKNOWN_WORD

_ALSO_VERBS = word_set("march marched marches marching may")


def mentions(aligned: Aligned) -> Iterator[tuple[str, list[int]]]:
    """Each name, number and date. A summary in lower case gets its names from the text."""
    summary, name = aligned.summary, list[int]()
    for i in aligned.positions:
        kind = kind_of(summary, i, aligned.source.names)
        if i == aligned.positions[0] and not kind and _opens_with_new_name(aligned):
            kind = "name"
        if name and (kind != "name" or summary.terms[i].after_pause):
            yield "name", name
            name = []
        if kind == "name":
            name.append(i)
        elif kind:
            yield kind, [i]
    if name:
        yield "name", name


def kind_of(passage: Passage, position: int, names: frozenset[str] = frozenset()) -> str | None:
    term = passage.terms[position]
    if _is_calendar_word(term):
        return "date"
    if term.value is not None:
        beside = passage.terms[max(0, position - 1) : position + 2]
        is_day = term.value <= 31 and any(t.key in MONTHS for t in beside if _is_calendar_word(t))
        is_year = 1500 < term.value < 2100 and term.word.isdigit()
        return "date" if is_day or is_year else "number"
    if term.word[0].isdigit():
        return "number"
    return "name" if term.is_name or (term.key in names and term.is_content) else None


def _is_calendar_word(term: Term) -> bool:
    return term.key in DAYS or (
        term.key in MONTHS and (term.is_name or term.word not in _ALSO_VERBS)
    )


def _opens_with_new_name(aligned: Aligned) -> bool:
    """Whether its first word, whose capital says nothing, stands where the text has a name."""
    first, source = aligned.positions[0], aligned.source
    term = aligned.summary.terms[first]
    if not (aligned.summary.text[term.start].isupper() and term.is_content):
        return False
    if (
        term.word == UNKNOWN_WORD
        or is_in_text(aligned, first)
        or term.key in LIGHT | ROLES
        or term.word.endswith(("s", "ly"))
    ):
        return False
    is_followed = any(run[0] == first + 1 and len(run) > 1 for run in aligned.runs)
    return is_followed and any(source.terms[i].is_name for i in aligned.slots(first))


def is_in_text(aligned: Aligned, position: int) -> bool:
    source, terms = aligned.source, aligned.summary.terms
    term = terms[position]
    if term.word == UNKNOWN_WORD:
        return False
    if aligned.has_source(position) or term.word.replace(".", "") in source.initials:
        return True
    if term.is_name:  # the text may have only the initials
        name = aligned.summary.name_at(position)
        letters = "".join(terms[i].word[0] for i in name)
        if any(letters[i : i + n] in source.names for n in (2, 3, 4) for i in range(len(name) - 1)):
            return True
    # One writes "fire fighter" and the other "firefighter".
    beside = [terms[i].word for i in (position - 1, position + 1) if i in aligned.positions]
    compounds = stem_set(" ".join(f"{x}{term.word} {term.word}{x}" for x in beside))
    halves = ((term.word[:n], term.word[n:]) for n in range(2, min(12, len(term.word) - 1)))
    return term.value is None and (
        any(key in source.places for key in compounds)
        or any((stem(a), stem(b)) in source.pairs for a, b in halves)
    )
