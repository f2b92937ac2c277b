"""Verified decoding: a search that goes back whenever a verifier rejects one of its sentences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import torch

from summ_core.engine.engine import Decoded, Encoded, Engine
from summ_core.search.beam import BeamStep, Hypothesis
from summ_core.search.settings import SearchSettings
from summ_core.summary.repair import Outcome, Rejection, Repair, Verifier
from summ_core.summary.result import Candidate
from summ_core.text.tokens import UNKNOWN_WORD

RETRIES = 2  # for one sentence


class Draft(NamedTuple):
    """A draft is the summary that one search wrote, with the steps that wrote it."""

    decoded: Decoded
    hypothesis: Hypothesis
    back: int  # the step to which the search had gone back
    beam_steps: list[BeamStep]
    firsts: list[int]  # the first step of each word
    length: int  # in steps, without the end

    def step_at(self, character: int) -> int:
        """Return the first decoding step of the word at offset `character`, or of the next word."""
        candidate, end = self.decoded.candidate, 0
        text = candidate.text
        for word, first in zip(candidate.words, self.firsts, strict=True):
            end = text.index(word.text, end) + len(word.text)
            if word.text and end > character:
                return first
        return self.length

    def between(self, start: int, end: int) -> Candidate:
        words = zip(self.decoded.candidate.words, self.firsts, strict=True)
        return Candidate(tuple(word for word, first in words if start <= first < end))


class Attempt(NamedTuple):
    """This holds a rejected sentence, its draft, and the range of decoding steps that wrote it."""

    rejection: Rejection
    draft: Draft
    start: int
    end: int


@dataclass
class Mending:
    """This records the attempts to repair one rejected sentence of a summary, and the outcome."""

    start: int  # the step
    attempts: list[Attempt] = field(default_factory=list)
    barred: list[tuple[int, ...]] = field(default_factory=list)
    outcome: Outcome = "rewritten"
    quoted: range = range(0)  # steps

    def goes_on_with(self, attempt: Attempt) -> bool:
        return self.outcome == "rewritten" and attempt.start == self.start


@dataclass
class VerifiedSearch:
    """This search decodes a summary, and repairs each sentence that its `verifier` rejects.

    The sentence is rewritten, replaced by a quotation from the text, or dropped. Sentences that
    begin within `prefix`, the opening actions that the user chose, are left alone. An instance runs
    once, on one text.
    """

    engine: Engine
    encoded: Encoded
    settings: SearchSettings
    verifier: Verifier
    prefix: tuple[int, ...] = ()
    given: str = ""  # the user's own text for that
    watch: Callable[[BeamStep], None] = lambda step: None
    drafts: list[Draft] = field(default_factory=list)
    mendings: list[Mending] = field(default_factory=list)

    def run(self) -> Decoded:
        draft, settled = self._search(0, self.prefix), 0
        while attempt := self._first_rejected(draft, settled):
            if not (self.mendings and self.mendings[-1].goes_on_with(attempt)):
                self.mendings.append(Mending(attempt.start))
            mending = self.mendings[-1]
            mending.attempts.append(attempt)
            draft = self._tried_again(mending) or self._fallen_back(mending)
            settled = max(mending.start, mending.quoted.stop)
        repairs = tuple(_repair(mending, draft) for mending in self.mendings)
        candidate, actions = draft.decoded
        return Decoded(replace(candidate, repairs=repairs), actions)

    def _first_rejected(self, draft: Draft, settled: int) -> Attempt | None:
        """Find the draft's first sentence that the verifier rejects, or return None.

        A sentence that ends within the first `settled` decoding steps is final, and is passed over.
        """
        for rejection in self.verifier(draft.decoded.candidate.text, bool(self.mendings)):
            start, end = map(draft.step_at, rejection.span)
            if start >= len(self.prefix) and end > max(start, settled):
                return Attempt(rejection, draft, max(start, settled), end)
        return None

    def _tried_again(self, mending: Mending) -> Draft | None:
        """Decode again with one word of the rejected sentence banned, and return the new draft.

        The first retry bans the word that the verifier marked, and the next bans the sentence's
        first word. The result is None if no retries are left, or if the retry writes nothing in the
        sentence's place.
        """
        if len(mending.attempts) > RETRIES:
            return None
        rejection, draft, back, end = mending.attempts[-1]
        if rejection.marked and not mending.barred:
            marked = draft.step_at(rejection.span[0] + rejection.marked[0])
            back = marked if back < marked < end else back
        actions = draft.hypothesis.actions
        mending.barred.append(actions[: back + 1])
        draft = self._search(back, actions[:back], mending.barred)
        return draft if draft.between(mending.start, draft.length).text else None

    def _fallen_back(self, mending: Mending) -> Draft:
        """Return a draft with the rejected sentence replaced by a quotation, or else dropped.

        The sentences that followed are kept.
        """
        rejection, draft, start, end = mending.attempts[0]
        actions, codec = draft.hypothesis.actions, self.engine.codec
        lead, rest = draft.between(0, start).text, actions[end : draft.length]
        quotation = self._actions(lead, rejection.quotation)
        # A summary of nothing would be worse than a long one.
        room = self.settings.max_length if lead or rest else codec.longest
        if quotation and start + len(quotation) + len(rest) < room:
            mending.outcome, mending.quoted = "quoted", range(start, start + len(quotation))
        else:
            mending.outcome, quotation = "left out", []
        return self._search(start, (*actions[:start], *quotation, *rest, codec.end))

    def _actions(self, lead: str, quotation: str) -> list[int]:
        """Return the actions that write `quotation`, or [] if it would need <unk>.

        `lead` is the summary's text before the quotation.
        """
        codec, (part,) = self.engine.codec, self.encoded.parts
        with_it, without = (
            codec.actions(text, part, self.engine.model.can_copy)
            for text in (f"{lead} {quotation}".strip(), lead)
        )
        actions = with_it[len(without) :]
        return [] if UNKNOWN_WORD in (codec.label(x, part) for x in actions) else actions

    def _search(
        self, back: int, prefix: tuple[int, ...], barred: Sequence[tuple[int, ...]] = ()
    ) -> Draft:
        def watch(step: BeamStep) -> None:
            beam_steps.append(step)
            self.watch(step)

        beam_steps: list[BeamStep] = []
        engine, encoded = replace(self.engine, barred=tuple(barred)), self.encoded
        longest = max(self.settings.max_length, len(prefix))
        settings = self.settings.model_copy(update={"max_length": longest, "n_best": 1})
        with torch.inference_mode():
            (found,) = engine.search(encoded, settings, prefix, watch)
        (decoded,) = engine.write(encoded, 0, found, settings, self.given)
        best = next(x for x in found if x.actions == decoded.actions)
        _, steps = engine.detokenize(
            best.actions, best.path.attention, None, encoded.parts[0], settings, self.given
        )
        length = sum(action not in engine.codec.ends for action in best.actions)
        firsts = [own[0] for own in steps]
        self.drafts.append(Draft(decoded, best, back, beam_steps, firsts, length))
        return self.drafts[-1]


def _repair(mending: Mending, last: Draft) -> Repair:
    place = len(last.between(0, mending.start).sentences)
    replacement = last.between(mending.quoted.start, mending.quoted.stop).text
    if mending.outcome == "rewritten":
        replacement = "".join(last.between(mending.start, last.length).sentences[:1])
    rejected = {x.rejection.sentence: x.rejection for x in mending.attempts}
    return Repair(tuple(rejected.values()), mending.outcome, replacement, place)
