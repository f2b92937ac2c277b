"""A model with its codec: searching, and writing down what was found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import torch

from summ_core.data.source import Source, pad
from summ_core.models.protocol import Forced, Seq2Seq
from summ_core.search.beam import Hypothesis, Round, beam_search, normalise
from summ_core.search.constraints import LOWEST_LOG_PROB, Constraint, MinLength, NoRepeat, Prefix
from summ_core.search.settings import SearchSettings
from summ_core.summarizers.codec import Codec, Replayed, Spelled
from summ_core.summarizers.reading import describe_cut
from summ_core.summary import Candidate
from summ_core.text.document import STOPS, Document

_CPU = torch.device("cpu")


class Encoded(NamedTuple):
    parts: Sequence[Document]
    source: Source
    memory: Any


class Written(NamedTuple):
    candidate: Candidate
    actions: tuple[int, ...]


@dataclass(frozen=True)
class Engine:
    model: Seq2Seq[Any, Any]
    codec: Codec
    device: torch.device = _CPU

    def encode(self, parts: Sequence[Document], source: Source | None = None) -> Encoded:
        source = (source or self.codec.source(parts)).to(self.device)
        return Encoded(parts, source, self.model.encode(source))

    def search(
        self,
        encoded: Encoded,
        settings: SearchSettings,
        prefix: Sequence[int] = (),
        watch: Callable[[Round], None] | None = None,
    ) -> list[list[Hypothesis]]:
        parts, source, memory = encoded
        lengths = torch.tensor([_min_length(part, settings) for part in parts], device=self.device)
        constraints: list[Constraint] = [MinLength(lengths, self.codec.end)]
        constraints += self.codec.bans(parts, source, settings)
        if settings.block_ngrams:
            constraints.append(NoRepeat(settings.block_ngrams))
        forced = Prefix(prefix or self.codec.opening, constraints)
        start = torch.full((len(parts), 1), self.codec.start, device=self.device)
        return beam_search(self.model, memory, start, self.codec.end, settings, [forced], watch)

    def force(
        self, memory: Any, rows: Sequence[Sequence[int]], distributions: bool = False
    ) -> Forced:
        actions = pad([row or (self.codec.end,) for row in rows]).to(self.device)
        forced = self.model.force(memory, actions, distributions)
        return replace(forced, log_probs=forced.log_probs.clamp(min=LOWEST_LOG_PROB))

    def write(
        self,
        encoded: Encoded,
        found: Sequence[Sequence[Hypothesis]],
        settings: SearchSettings,
        given: str = "",
    ) -> list[list[Written]]:
        """Each document's hypotheses as prose. Each is replayed, so its attention is its own."""
        written: list[list[Written]] = [[] for _ in found]
        for rank in range(max(map(len, found))):
            rows = [each[rank].actions if rank < len(each) else () for each in found]
            replays = self.codec.needs_replay or settings.whole_sentences
            forced = self.force(encoded.memory, rows) if replays else None
            for row, part in enumerate(encoded.parts):
                if rank >= len(found[row]):
                    continue
                hypothesis = found[row][rank]
                if forced and hypothesis.cut and settings.whole_sentences:
                    hypothesis = self._trim(hypothesis, forced.log_probs[row], part, settings)
                words, _ = self.spell(hypothesis.actions, forced, row, part, settings, given)
                candidate = Candidate(words, hypothesis.log_prob, hypothesis.score, hypothesis.cut)
                written[row].append(Written(candidate, hypothesis.actions))
        return written

    def spell(
        self,
        actions: Sequence[int],
        forced: Forced | None,
        row: int,
        part: Document,
        settings: SearchSettings,
        given: str = "",
    ) -> Spelled:
        body = actions[:-1] if actions and actions[-1] == self.codec.end else actions
        attention, shares = None, [0.0] * len(body)
        if forced and forced.signals.attention is not None:
            attention = forced.signals.attention[row]
        if forced and forced.copy_share is not None:
            shares = forced.copy_share[row].tolist()
        return self.codec.spell(Replayed(body, attention, shares, given), part, settings)

    def _trim(
        self, cut: Hypothesis, log_probs: torch.Tensor, part: Document, settings: SearchSettings
    ) -> Hypothesis:
        """Back to the last full stop, if there is one."""
        stops = (i + 1 for i, a in enumerate(cut.actions) if self.codec.label(a, part) in STOPS)
        length = max(stops, default=len(cut.actions))
        log_prob = log_probs[:length].sum().item()
        return Hypothesis(
            cut.actions[:length], log_prob, normalise(log_prob, length, settings), True
        )


def notes_on(
    whole: Document, part: Document, settings: SearchSettings | None, was_cut: bool
) -> tuple[str, ...]:
    """What a reader should know about a summary. `settings` is None if it was not searched for."""
    notes = [describe_cut(part, whole)]
    if settings and _min_length(part, settings) < settings.min_length:
        notes.append("The text is short, so the summary may be under its minimum length.")
    if settings and was_cut:
        notes.append(f"The summary was stopped by its limit of {settings.max_length} tokens.")
    return tuple(filter(None, notes))


def _min_length(part: Document, settings: SearchSettings) -> int:
    """Never more than half the source, or the model would have to pad with invention."""
    return max(1, min(settings.min_length, len(part.tokens) // 2))
