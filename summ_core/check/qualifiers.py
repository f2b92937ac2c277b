"""Negations, attributions, hedges and conditions that are dropped, and meanings turned round."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from summ_core.check.alignment import Aligned
from summ_core.check.lexicon import opposites, stem_set
from summ_core.check.passage import Passage
from summ_core.check.referents import is_verb
from summ_core.check.support import Sign
from summ_core.text.english import word_set

_NOT = (
    r"(?:not|n't)(?! (?:only|just|least|until)\b)|never|neither|nor|nobody|none|nothing|without"
    r"|no(?! (?:doubt|matter|more than|less than|fewer than|\d))"
)
_ACCUSERS = (
    r"(?:prosecutors?|prosecution|critics|opponents|accusers?|plaintiffs?|lawsuit|suit|complaint"
    r"|indictment|activists|rebels|militants|rumou?rs?)"
)
_SAYS = r"(?:says?|said|argued?|argues|contends?|contended|states?|stated|told \w+|believes?)"


class Qualifier(NamedTuple):
    kind: str
    cue: re.Pattern[str]  # in the evidence, as lower-case words with spaces between
    kept_by: frozenset[str]  # any of these in the summary does the same work
    effect: str
    needs: frozenset[str] = frozenset()  # it counts only over one of these words, if any are given


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")


_NEGATIVE = stem_set(
    """not no never neither nor nobody none nothing without deny denial refuse refusal fail failure
    decline reject lack unable unlikely hardly barely rarely little few yet stop prevent avoid ban
    miss rule dismiss absent free instead oppose cancel false wrong unclear unknown non against
    less fewer short zero only"""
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
            r"(?:lives|title|victory|win|prize|\d)| responsibility))|allegedly|reportedly"
            r"|supposedly|purportedly"
            rf"|(?:accused|suspected|suspicion) of|{_ACCUSERS} (?:have |had )?{_SAYS}"
            rf"|according to (?:\w+ ){{0,2}}{_ACCUSERS}|(?:rumou?red|said) to"
        ),
        _REPORTED,
        "so a claim reads as a fact",
    ),
    # "Police said" is mostly dropped with no harm, but not from an accusation.
    Qualifier(
        "attribution",
        _cue(rf"(?:\w+ ){_SAYS}|according to(?: the| a)? \w+"),
        _REPORTED,
        "so an accusation reads as a fact",
        stem_set(
            """steal rob kill murder stab shoot assault attack abuse rape beat bribe lie cheat
            defraud embezzle forge smuggle kidnap poison threaten harass torture"""
        ),
    ),
    Qualifier(
        "hedge",
        _cue(
            r"may|might|could(?! (?:not|n't|see|hear|be seen|be heard))|possibly|probably|perhaps"
            r"|potentially|apparently|likely|(?:appear|seem)(?:s|ed)? to|(?:believed|thought) to"
            r"|(?:expected|plans?|planned|planning|hopes?|hoped|hoping|aims?|intends?) to"
            r"|considering|suggests?"
        ),
        _UNSURE,
        "so it reads as certain",
    ),
    Qualifier(
        "condition",
        _cue(
            r"(?<!even )(?<!as )if(?! (?:not|any|anything)\b)|unless|provided that|as long as"
            r"|on condition that|subject to"
        ),
        stem_set("if unless provided condition long subject depend should when once pending until")
        | stem_set("whether without may might could otherwise"),
        "so it reads as unconditional",
    ),
)
_NEGATION = _QUALIFIERS[0].cue
_ASKING = stem_set("ask know wonder see say sure clear unclear check determine decide ponder")
_NEW_CLAUSE = word_set("but because while although though after before when who which whose")
_INTENT = re.compile("expect|plan|aim|intend")


def dropped_qualifiers(aligned: Aligned) -> Iterator[Sign]:
    signs = [sign for qualifier in _QUALIFIERS for sign in _dropped(aligned, qualifier)]
    yield from {sign.finding.kind: sign for sign in reversed(signs)}.values()  # a kind's first


def _dropped(aligned: Aligned, qualifier: Qualifier) -> Iterator[Sign]:
    source, summary, kind = aligned.source, aligned.summary, qualifier.kind
    for sentence in aligned.evidence:
        for cue in _find(qualifier.cue, source, source.sentences[sentence]):
            taken = _taken_from(aligned, kind, cue)
            if not taken or _is_kept(aligned, qualifier, cue, taken):
                continue
            if qualifier.needs and not any(_is_deed(summary, i, qualifier.needs) for i in taken):
                continue
            first = _whole_word(source, cue[0])
            last = _clause_after(source, cue[-1]).stop - 1 if kind == "condition" else cue[-1]
            message = f"Drops {source.quote(first, last)}, {qualifier.effect}."
            spans = [summary.span(taken[0], taken[:3][-1])]
            yield Sign.of(
                "accusation" if qualifier.needs else kind,
                kind,
                message,
                spans,
                [source.span(first, last)],
            )


def _is_deed(summary: Passage, position: int, deeds: frozenset[str]) -> bool:
    """One of these with its doer before it, and so not "was shot" or "the attack"."""
    is_passive = any(summary.terms[i].key == "be" for i in range(max(0, position - 3), position))
    return summary.terms[position].key in deeds and is_verb(summary, position) and not is_passive


def added_negations(aligned: Aligned) -> Iterator[Sign]:
    source, summary, links = aligned.source, aligned.summary, aligned.links
    for cue in _find(_NEGATION, summary, aligned.positions):
        head = next(
            (i for i in _clause_after(summary, cue[-1]) if summary.terms[i].is_content), None
        )
        if cue[0] in links or head is None or head not in links:
            continue
        if (
            summary.terms[head - 1].key,
            summary.terms[head].key,
        ) in source.pairs and head - 1 == cue[0]:
            continue  # the text negates this word elsewhere
        place = links[head]
        near = source.sentence_at(place)
        is_close = aligned.is_anchored_before(place) and aligned.is_anchored(head)
        if is_close:
            near = range(max(near[0], place - 8), min(near.stop, place + 3))
        elif aligned.shares[source.terms[place].sentence] < 3:
            continue
        if not any(_is_negative(source.terms[i].key) for i in near):
            first = _whole_word(summary, cue[0])
            message = f"Adds {summary.quote(first, cue[-1])}, which the evidence does not have."
            spans = [summary.span(first, cue[-1])]
            yield Sign.of("negation", "negation", message, spans, [source.span(place)])
            return


def opposite_words(aligned: Aligned) -> Iterator[Sign]:
    source, summary = aligned.source, aligned.summary
    for i in aligned.positions:
        term = summary.terms[i]
        if not opposites(term.key) or aligned.is_anchored(i):
            continue
        for place in aligned.slots(i, reach=2):
            theirs = source.terms[place].key
            before = {source.terms[x].key for x in range(max(0, place - 3), place)}
            is_negated = not (aligned.keys | before).isdisjoint({"not", "no", "never"})
            if theirs in opposites(term.key) and theirs not in aligned.keys and not is_negated:
                message = f"Says {summary.quote(i)} where the text says {source.quote(place)}."
                yield Sign.of(
                    "opposite", "negation", message, [summary.span(i)], [source.span(place)]
                )
                break


def _whole_word(passage: Passage, position: int) -> int:
    """Where "didn't" starts, for its "n't"."""
    return position - (passage.terms[position].word == "n't" and position > 0)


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
    scope = _clause_after(source, cue[-1])
    if kind == "condition":
        if any(terms[i].key in _ASKING for i in range(max(sentence[0], cue[0] - 2), cue[0])):
            return []  # "asked if" sets no condition
        pauses = [i for i in sentence if terms[i].after_pause or terms[i].word in _NEW_CLAUSE]
        if cue[0] in pauses and scope.stop < sentence.stop:  # If it rains, the match is off.
            scope = range(scope.stop, _clause_after(source, scope.stop).stop)
        else:
            start = max(i for i in pauses if i < max(cue[0], sentence[0] + 1))
            ands = (i for i in range(start, cue[0] - 1) if terms[i].word == "and")
            scope = range(max((i for i in ands if is_verb(source, i + 1)), default=start), cue[0])
    elif kind == "attribution" and not source.keys(scope):  # ..., prosecutors alleged.
        scope = range(sentence[0], cue[0])
    return [i for i in scope if terms[i].is_content]


def _taken_from(aligned: Aligned, kind: str, cue: range) -> list[int]:
    """The summary's words from a cue's scope, if they are enough to restate it."""
    terms, scope = aligned.source.terms, _scope(kind, aligned.source, cue)
    taken = [place for place in scope if place in aligned.taken]
    if not taken:
        return []
    ours = sorted(aligned.taken[place] for place in taken)
    if kind in ("negation", "hedge") and taken[0] == scope[0]:
        before = terms[cue[0] - 1].key, aligned.summary.terms[ours[0] - 1].key
        is_cut_out = before[0] == before[1] and taken[0] == cue.stop  # was [not] charged
        is_state = kind == "hedge" and terms[scope[0] - 1].key == "be"  # may have been drunk
        is_tied = aligned.is_anchored_before(taken[0]) or (
            is_state and aligned.is_anchored(ours[0])
        )
        return ours if is_cut_out or is_tied or len(taken) > 1 else []
    if kind in ("negation", "hedge") or aligned.shares[terms[taken[0]].sentence] < 2:
        return []
    if terms[cue[-1]].word == "of" and not aligned.is_anchored_before(cue[0]):
        return []  # "accused of" leaves only the doer in doubt
    is_enough = len(taken) > 3 or 2 * len(taken) >= len(scope)
    return ours if is_enough and not all(terms[place].is_name for place in taken) else []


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
