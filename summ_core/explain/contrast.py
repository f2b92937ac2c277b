"""Why this word and not another: the decoding step at which the two words first differ."""

from typing import NamedTuple

from summ_core.engine.engine import Engine
from summ_core.errors import SummscopeError
from summ_core.explain.interventions import copying_actions, given_actions
from summ_core.explain.trace import Trace
from summ_core.text.document import Document
from summ_core.text.tokens import UNKNOWN_WORD


class Parting(NamedTuple):
    ours: tuple[int, ...]  # the summary's actions, up to and with that step
    theirs: list[int]  # the other word's actions there; a hard switch has several
    rival: str  # the other word, for a reader


def parting(engine: Engine, part: Document, trace: Trace, word: int, instead: str | int) -> Parting:
    """Find the decoding step at which summary token number `word` and `instead` first differ.

    `instead` is another word, or an action. The result has the summary's actions up to that step,
    and the other word's actions there. Words of several pieces diverge at the first piece that
    differs.
    """
    codec, candidate = engine.codec, trace.candidates[trace.candidate]
    if isinstance(instead, str):
        # A piece holds the space before it, so the word is spelled as it would be after another.
        lead = "the " if candidate.spaces[word] else ""
        spelled, before = (
            codec.actions(x, part, engine.model.can_copy) for x in (lead + instead, lead)
        )
        other, rival = spelled[len(before) :], instead.strip()
        if not other:
            raise SummscopeError("Give a word to set against the summary's.")
        label = codec.label(other[0], part)
        if label != rival and (label == UNKNOWN_WORD or ("#" in label and not codec.is_heavy)):
            rival = f"{label}, for {rival}"
    else:
        other = list(given_actions(engine, part, [instead]))
        rival = "(end)" if instead in codec.ends else codec.label(instead, part)
    first = (trace.summary_steps or [])[word][0]
    pairs = list(zip(candidate.actions[first:], other, strict=False))
    shared = next((n for n, (ours, theirs) in enumerate(pairs) if ours != theirs), 0)
    so_far, (ours, theirs) = candidate.actions[: first + shared], pairs[shared]
    copies = []
    if isinstance(instead, str) and engine.model.can_copy:
        copies = copying_actions(engine, part, theirs)
    return Parting((*so_far, ours), [theirs, *copies], rival)
