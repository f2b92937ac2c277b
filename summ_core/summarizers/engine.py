"""A model with its codec: searching, and writing down what was found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import torch
from torch import Tensor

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
        row: int,
        hypothesis: Hypothesis,
        settings: SearchSettings,
        given: str = "",
    ) -> Written:
        """One of a document's hypotheses as prose."""
        part, path = encoded.parts[row], hypothesis.path
        actions, log_prob = hypothesis.actions, hypothesis.log_prob
        if hypothesis.cut and settings.whole_sentences:
            stops = (i + 1 for i, a in enumerate(actions) if self.codec.label(a, part) in STOPS)
            actions = actions[: max(stops, default=len(actions))]
            log_prob = sum(path.log_probs[: len(actions)])
        shares = None
        if path.copying is not None:
            holds = encoded.source.copy_ids[row] == _column(hypothesis.actions, path.copying)
            shares = (path.copying * holds).sum(1) / _column(path.log_probs, path.copying)[
                :, 0
            ].exp()
        words, _ = self.spell(actions, path.attention, shares, part, settings, given)
        score = normalise(log_prob, len(actions), settings)
        return Written(Candidate(words, log_prob, score, hypothesis.cut), actions)

    def spell(
        self,
        actions: Sequence[int],
        attention: Tensor | None,
        copy_share: Tensor | None,
        part: Document,
        settings: SearchSettings,
        given: str = "",
    ) -> Spelled:
        """`attention` [T, S] and `copy_share` [T] are those of these very actions."""
        body = actions[:-1] if actions and actions[-1] == self.codec.end else actions
        shares = [0.0] * len(body) if copy_share is None else copy_share.tolist()
        return self.codec.spell(Replayed(body, attention, shares, given), part, settings)


def _column(values: Sequence[float], beside: Tensor) -> Tensor:
    return torch.tensor(values, device=beside.device)[:, None]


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
    """Never more than half the source, or the model would have to pad with invention.

    A fixed length, which DUC's measure calls for, is kept as it is.
    """
    if settings.min_length == settings.max_length:
        return settings.min_length
    return max(1, min(settings.min_length, len(part.tokens) // 2))
