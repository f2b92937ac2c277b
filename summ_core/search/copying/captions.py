"""Captions and headings that nothing labels as such, which a pasted page has within its story."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import exp

from summ_core.models.source import Tokenized
from summ_core.search.copying.grammar import is_past
from summ_core.search.copying.sentences import Sentence
from summ_core.text.document import Document
from summ_core.text.english import word_set

_LEAST_SURE, _LEAST_DOUBTFUL = 0.3, -0.3  # log-odds
_LEAD_SENTENCES = 3
_NO_NAME = ("", "")
_SHORT, _LONG = 23, 28  # tokens
_NAME_WITHIN = 9
_SCENE_VERBS = word_set(
    """celebrates looks poses scores speaks watches takes holds talks shakes walks tries runs puts
    stands battles heads challenges leads arrives leaves gives rises reacts appears passes tussles
    slides stares keeps fights trains sits kisses meets vies listens congratulates fires dives bends
    hugs wears gestures attempts kicks checks smiles prepares enjoys chats strikes plays controls
    receives chases embraces argues warms hits wipes attends waves greets carries lifts jumps falls
    applauds addresses performs lies celebrate pose arrive gather shake stand react attempt walk
    inspect"""
)
_PICTURES = word_set("photo photograph picture image illustration")
_RUNNING_ON = word_set("he she they it his her their i we but and")


def without_captions(sentences: Sequence[Sentence], part: Tokenized) -> list[Sentence]:
    """A doubtful one is not quoted either, but later sentences may lean on it."""
    found: list[Sentence] = []
    is_stopped = 2 * sum(_is_unstopped(part, x) for x in sentences) < len(sentences)
    for number, sentence in enumerate(sentences):
        after = sentences[number + 1 :]
        odds = _by_wording(sentence) + _by_place(sentence, found, after, part)
        if is_stopped and after and _is_unstopped(part, sentence):
            odds += 6 if found or len(sentence.words) <= _LONG else 2
        if odds > (_LEAST_DOUBTFUL if found else _LEAST_SURE):
            is_debris = sentence.is_debris or odds > _LEAST_SURE
            sentence = replace(sentence, is_debris=is_debris, is_quotable=False)
        found.append(replace(sentence, doubt=1 / (1 + exp(-odds))))
    return found


def _by_wording(sentence: Sentence) -> float:
    """With `_by_place`, a logistic model, set on 320 stories with model-labelled captions."""
    words = sentence.words
    verbs = (x for i, x in enumerate(words) if sentence.finite[i] or x in _SCENE_VERBS)
    verb = next(verbs, "")
    return (
        -3.6
        + 2.2 * (verb in _SCENE_VERBS)
        + 1.2 * (not verb)
        + 0.7 * (verb in ("is", "are", "says"))
        + 1.2 * any(a == verb and a in ("is", "are") and is_past(b) for a, b in pairwise(words))
        + 3.5 * any(a == "this" and b in _PICTURES for a, b in pairwise(words))
        + 2.0 * (("like", "this") in pairwise(words))
        - 0.5 * (words[0] in _RUNNING_ON)
        - 1.0 * ("said" in words or "told" in words)
        - 1.2 * sentence.quoted[0]
        - 1.0 * (len(words) > _LONG)
    )


def _by_place(
    sentence: Sentence, before: Sequence[Sentence], after: Sequence[Sentence], part: Tokenized
) -> float:
    """Pictures stand above the lead or in blocks, and their captions retell the story."""
    story = [x for x in before if not x.is_debris]
    name = _full_name(sentence, [*before, *after])
    if not before:
        # A story's own lead says "A doctor", and leaves her full name to a later sentence.
        after = [x for x in after if not x.is_debris]
        is_named_again = any(name in pairwise(x.words) for x in after)
        lead_follows = bool(after) and after[0].words[0] in ("a", "an")
        lead_follows &= sentence.words[0] not in ("a", "an")
        cues = (0, 1.5, 5.5)[is_named_again + lead_follows]
        return -0.3 + cues + 2.2 * _repeated(sentence, after)
    is_past_lead = len(before) >= _LEAD_SENTENCES
    is_under_lead = not is_past_lead and _is_line(part, sentence)
    is_under_lead &= len(sentence.words) <= _SHORT and sentence.words[0] not in _RUNNING_ON
    return (
        5.4 * _repeated(sentence, story)
        + 0.5 * _repeated(sentence, after)
        + 2.7 * any(name in pairwise(x.words) for x in story)
        + (5.2 - 1.6 * len(before) if is_under_lead else 0.3 if is_past_lead else -1.0)
        + 2.4 * (is_past_lead and before[-1].is_debris)
        + 1.2 * (is_past_lead and any(x.is_debris for x in after[:1]))
        + 2.0 * ("scroll" in before[-1].words)
        - 2.2 * any("scroll" in x.words for x in after)
    )


def _full_name(sentence: Sentence, others: Sequence[Sentence]) -> tuple[str, str]:
    """Its subject's, if the story also calls that person by the surname alone."""
    words, names = sentence.words, sentence.names
    for place in range(1, min(len(words), _NAME_WITHIN)):
        if sentence.finite[place]:
            break
        if names[place - 1] and names[place] and not any(names[place + 1 : place + 2]):
            first, last = words[place - 1 : place + 1]
            pairs = (pair for x in others for pair in pairwise(["", *x.words]))
            return (first, last) if any(a != first and b == last for a, b in pairs) else _NO_NAME
    return _NO_NAME


def _repeated(sentence: Sentence, others: Sequence[Sentence]) -> float:
    """From 0, if no other sentence has more than a third of its content words, to 1."""
    most = max((len(sentence.content & other.content) for other in others), default=0)
    return max(0, 1.5 * most / max(5, len(sentence.content)) - 0.5)


def _is_line(part: Tokenized, sentence: Sentence) -> bool:
    edges = sentence.start, sentence.start + len(sentence.words)
    if not isinstance(part, Document) or not 0 < edges[0] < edges[1] < len(part.tokens):
        return False
    return all("\n" in part.text[part.tokens[x - 1].end : part.tokens[x].start] for x in edges)


def _is_unstopped(part: Tokenized, sentence: Sentence) -> bool:
    """Its writer gave it no stop, though the tokenizer or a corpus may have added one."""
    if not (isinstance(part, Document) and part.is_prose and len(sentence.words) > 1):
        return False
    end = sentence.start + len(sentence.words)
    last, stop = part.tokens[end - 2 : end]
    is_added = stop.word == "." and (stop.start == stop.end or last.end < stop.start)
    return not last.word.endswith(".") and (is_added or stop.word.isalnum())
