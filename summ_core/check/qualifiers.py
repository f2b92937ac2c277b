"""Negations, attributions, hedges and conditions that a summary drops from the words it takes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from summ_core.check.alignment import Aligned
from summ_core.check.lexicon import opposites, stem_set, word_set
from summ_core.check.passage import Passage
from summ_core.check.support import Sign

_NOT = r"(?:not|n't)(?! (?:only|just|least|until)\b)|never|no(?! (?:doubt|matter|\d))|neither|nor"
_NOT += r"|nobody|none|nothing|without"
_ACCUSERS = (
    r"(?:prosecutors?|prosecution|critics|opponents|accusers?|plaintiffs?|lawsuit|suit|complaint"
    r"|indictment|affidavit|activists|rebels|militants|rumou?rs?)"
)
_SAYS = r"(?:says?|said|argued?|argues|contends?|contended|states?|stated|told \w+|believes?)"


class Qualifier(NamedTuple):
    kind: str
    cue: re.Pattern[str]  # in the evidence, as lower-case words with spaces between
    kept_by: frozenset[str]  # any of these in the summary does the same work
    effect: str


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")


_NEGATIVE = stem_set(
    """not no never neither nor nobody none nothing without deny denial refuse refusal fail failure
    decline reject lack unable unlikely hardly barely rarely little few yet stop prevent avoid ban
    miss rule dismiss absent free instead oppose cancel false wrong unclear unknown non against"""
)
_REPORTED = stem_set(
    """allege allegedly allegation accuse accusation claim suspect suspicion reportedly report say
    tell according charge believe argue contend rumour apparently supposedly purportedly sue trial
    arrest lawsuit state assert insist suggest think hear indict face"""
)
_UNSURE = _REPORTED - stem_set("say tell state face arrest") | stem_set(
    """may might could can would should possibly possible possibility probably probable perhaps
    likely unlikely appear seem expect plan hope aim propose proposal consider potential risk fear
    potentially want intend set due predict forecast estimate if whether try attempt seek warn"""
)
_QUALIFIERS = (
    Qualifier(
        "negation",
        _cue(rf"{_NOT}|den(?:y|ies|ied|ying)|(?:refus|fail|declin)\w+ to|unable to|unlikely to"),
        _NEGATIVE,
        "which turns the meaning round",
    ),
    Qualifier(
        "attribution",
        _cue(
            rf"(?:{_ACCUSERS} )?(?:alleg(?:es?|ed|ing)|claim(?:s|ed|ing)(?! (?:the|a|\d\S*) "
            r"(?:lives|title|victory|win|prize)| responsibility))|allegedly|reportedly|supposedly"
            rf"|purportedly|(?:accused|suspected|suspicion) of|{_ACCUSERS} (?:have |had )?{_SAYS}"
            rf"|according to (?:\w+ ){{0,2}}{_ACCUSERS}|(?:rumou?red|said) to"
        ),
        _REPORTED,
        "so a claim reads as a fact",
    ),
    Qualifier(
        "hedge",
        _cue(
            r"may|might|could(?! (?:not|n't|see|hear|be seen|be heard))|possibly|probably|perhaps"
            r"|potentially|apparently|likely|(?:appear|seem)(?:s|ed)? to|(?:believed|thought) to"
            r"|(?:expected|plans?|planned|planning|hopes?|hoped|hoping|aims?|intends?) to"
            r"|considering|suggests?|possible"
        ),
        _UNSURE,
        "so it reads as certain",
    ),
    Qualifier(
        "condition",
        _cue(r"(?<!even )(?<!as )if|unless|provided that|as long as|on condition that|subject to"),
        stem_set("if unless provided condition long subject depend should when once pending until")
        | stem_set("whether without may might could otherwise"),
        "so it reads as unconditional",
    ),
)
_PLAIN_NOT = _cue(_NOT)
_ASKING = stem_set("ask know wonder see say sure clear unclear check determine decide ponder")
_NEW_CLAUSE = word_set("but because while although though after before when who which whose")
_INTENT = re.compile("expect|plan|aim|intend")


def dropped_qualifiers(aligned: Aligned) -> Iterator[Sign]:
    source, summary = aligned.source, aligned.summary
    for qualifier in _QUALIFIERS:
        for sentence in aligned.evidence:
            for cue in _find(qualifier.cue, source, source.sentences[sentence]):
                scope = _scope(qualifier.kind, source, cue)
                taken = _taken_from(aligned, qualifier.kind, scope)
                if not taken or _is_kept(aligned, qualifier, cue, taken):
                    continue
                if qualifier.kind == "condition":
                    cue = range(cue[0], _clause_after(source, cue[-1]).stop)
                first = cue[0] - (source.terms[cue[0]].word == "n't")
                message = f"Drops {source.quote(first, cue[-1])}, {qualifier.effect}."
                spans = [summary.span(taken[0], taken[:3][-1])]
                theirs = [source.span(first, cue[-1])]
                yield Sign.of(qualifier.kind, qualifier.kind, message, spans, theirs)
                break
            else:
                continue
            break


def reversals(aligned: Aligned) -> Iterator[Sign]:
    """A negation that the evidence lacks, or a word's opposite in its place."""
    source, summary, links = aligned.source, aligned.summary, aligned.links
    evidence = [i for sentence in aligned.evidence for i in source.sentences[sentence]]
    for cue in _find(_PLAIN_NOT, summary, aligned.positions):
        head = [i for i in _clause_after(summary, cue[-1]) if summary.terms[i].is_content][:1]
        if cue[0] in links or not head or head[0] not in links:
            continue
        sentence = source.sentence_at(links[head[0]])
        near = range(max(sentence[0], links[head[0]] - 8), min(sentence.stop, links[head[0]] + 3))
        if aligned.shares[source.terms[sentence[0]].sentence] > 1 and not any(
            _is_negative(source.terms[i].key) for i in near
        ):
            first = cue[0] - (summary.terms[cue[0]].word == "n't" and cue[0] > 0)
            message = f"Adds {summary.quote(first, cue[-1])}, which the evidence does not have."
            spans = [summary.span(first, cue[-1])]
            yield Sign.of("negation", "negation", message, spans, [source.span(links[head[0]])])
    keys = {source.terms[i].key for i in evidence}
    for i in aligned.positions:
        key = summary.terms[i].key
        if i in links and key in keys and aligned.is_anchored(i):
            continue
        for place in aligned.slots(i, reach=2) if opposites(key) else ():
            theirs = source.terms[place].key
            near = range(max(0, place - 3), place)
            negations = aligned.keys | {source.terms[x].key for x in near}
            is_negated = not negations.isdisjoint({"not", "no", "never"})
            if theirs in opposites(key) and theirs not in aligned.keys and not is_negated:
                message = f"Says {summary.quote(i)} where the text says {source.quote(place)}."
                spans = [summary.span(i)]
                yield Sign.of("opposite", "negation", message, spans, [source.span(place)])
                break


def _find(cue: re.Pattern[str], passage: Passage, positions: range) -> Iterator[range]:
    # A name is no cue: Theresa May, No Doubt.
    terms = [passage.terms[i] for i in positions]
    line = " ".join("_" if term.is_name and term.word == "may" else term.word for term in terms)
    for match in cue.finditer(line):
        first = positions[0] + line.count(" ", 0, match.start())
        yield range(first, first + match[0].count(" ") + 1)


def _clause_after(passage: Passage, place: int) -> range:
    stop = passage.sentence_at(place).stop
    terms = passage.terms
    ends = (
        i for i in range(place + 1, stop) if terms[i].after_pause or terms[i].word in _NEW_CLAUSE
    )
    return range(place + 1, next(ends, stop))


def _scope(kind: str, source: Passage, cue: range) -> list[int]:
    """The content words that a cue governs."""
    terms, sentence = source.terms, source.sentence_at(cue[0])
    scope: list[int] | range = _clause_after(source, cue[-1])
    if kind == "condition":
        if any(terms[i].key in _ASKING for i in range(max(sentence[0], cue[0] - 2), cue[0])):
            return []  # "asked if" sets no condition
        pauses = [i for i in sentence if terms[i].after_pause or terms[i].word in _NEW_CLAUSE]
        if cue[0] in pauses and scope.stop < sentence.stop:  # If it rains, the match is off.
            scope = range(scope.stop, _clause_after(source, scope.stop).stop)
        else:
            scope = range(max(i for i in pauses if i < max(cue[0], sentence[0] + 1)), cue[0])
    elif kind == "attribution" and not source.keys(scope):  # ..., prosecutors alleged.
        scope = range(sentence[0], cue[0])
    return [i for i in scope if terms[i].is_content]


def _taken_from(aligned: Aligned, kind: str, scope: list[int]) -> list[int]:
    """The summary's words from a scope, if they are enough to restate it."""
    taken = [place for place in scope if place in aligned.taken]
    if not taken or aligned.shares[aligned.source.terms[taken[0]].sentence] < 2:
        return []
    if kind in ("negation", "hedge"):
        is_enough = taken[0] == scope[0] and (
            len(taken) > 1 or aligned.is_anchored_before(taken[0])
        )
    else:
        plain = [place for place in taken if not aligned.source.terms[place].is_name]
        is_enough = len(plain) >= 1 and (len(taken) >= 3 or 2 * len(taken) > len(scope))
    return sorted(aligned.taken[place] for place in taken) if is_enough else []


def _is_kept(aligned: Aligned, qualifier: Qualifier, cue: range, taken: list[int]) -> bool:
    source, summary = aligned.source, aligned.summary
    if cue[-1] in aligned.taken and cue[0] in aligned.taken:
        return True
    if qualifier.kind == "negation":
        # A negation that came from elsewhere in the evidence does other work.
        near = range(max(aligned.positions[0], taken[0] - 6), aligned.positions.stop)
        free = (i for i in near if i < taken[0] or i not in aligned.links)
        return any(_is_negative(summary.terms[i].key) for i in free)
    words = " ".join(source.terms[i].word for i in cue)
    if _INTENT.match(words) and not aligned.keys.isdisjoint({"will", "to"}):
        return True
    return not qualifier.kept_by.isdisjoint(aligned.keys)


def _is_negative(key: str) -> bool:
    return key in _NEGATIVE or (
        key.startswith("un") and not key.startswith(("under", "uni", "unt"))
    )
