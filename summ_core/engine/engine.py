"""A model with its codec: searching for summaries, and turning the hypotheses into prose."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from summ_core.engine.codec import Codec, DecoderOutput, Detokenized
from summ_core.errors import SummscopeError
from summ_core.models.protocol import Forced, Seq2Seq
from summ_core.models.source import Source, Tokenized, pad
from summ_core.search.beam import BeamStep, Hypothesis, beam_search, normalise
from summ_core.search.constraints import (
    LOWEST_LOG_PROB,
    Barred,
    Constraint,
    NoRepeat,
    Prefix,
    Verbatim,
)
from summ_core.search.copying import CopyConstraint
from summ_core.search.phrases import whole_phrases
from summ_core.search.settings import SearchSettings
from summ_core.summary.result import Candidate
from summ_core.text.document import STOPS, Document
from summ_core.text.part_to_read import describe_cut

_MIN_PROSE_LENGTH = 10  # a model with a lower min_length writes headlines, which are short anyway
_MOST_TINY_TOKENS = 4  # too few to shorten
_CPU = torch.device("cpu")


class Encoded(NamedTuple):
    parts: Sequence[Document]
    source: Source
    memory: Any


class Decoded(NamedTuple):
    candidate: Candidate
    actions: tuple[int, ...]


Reranker = Callable[["Engine", Sequence[Decoded], Document, SearchSettings], list[Decoded]]


@dataclass(frozen=True)
class Engine:
    model: Seq2Seq[Any, Any]
    codec: Codec
    device: torch.device = _CPU
    rerank: Reranker | None = None  # given, since MMI loads a model of its own
    barred: tuple[tuple[int, ...], ...] = ()  # openings that its search may not write

    def set_up_for(self, settings: SearchSettings) -> tuple["Engine", SearchSettings]:
        """Return an engine that uses the prompt in `settings`, and the settings to search with.

        Their length limits are lowered, if need be, to the longest summary that the model can
        write.
        """
        if settings.sentences or settings.words:
            raise SummscopeError(
                "A length in sentences or words needs a model that chooses sentences, such as "
                "article. For this one, set min_length and max_length."
            )
        if settings.max_length > self.codec.longest:
            least = min(settings.min_length, self.codec.longest)
            settings = settings.changed(min_length=least, max_length=self.codec.longest)
        return replace(self, codec=self.codec.with_prompt(settings.prompt)), settings

    def source(self, parts: Sequence[Document], settings: SearchSettings) -> Source:
        source = self.codec.source(parts)
        if not settings.target_length:
            return source
        return replace(source, target_lengths=torch.full((len(parts),), settings.target_length))

    def encode(self, parts: Sequence[Document], source: Source | None = None) -> Encoded:
        source = (source or self.codec.source(parts)).to(self.device)
        return Encoded(parts, source, self.model.encode(source))

    def search(
        self,
        encoded: Encoded,
        settings: SearchSettings,
        prefix: Sequence[int] = (),
        watch: Callable[[BeamStep], None] | None = None,
    ) -> list[list[Hypothesis]]:
        parts, source, memory = encoded
        constraints = [*self.constraints(encoded, settings), *map(Barred, self.barred)]
        forced = Prefix(prefix or self.codec.opening, constraints)
        start = torch.full((len(parts), 1), self.codec.start, device=self.device)
        # Trimming and reranking can change the order, so they need the whole beam.
        if settings.whole_sentences or settings.reranks:
            settings = settings.changed(n_best=settings.beam_size)
        given = len(prefix) if tuple(prefix) != self.codec.opening else 0
        end, rules = self.codec.end, self.codec.own_rules(source, settings, given)
        found = beam_search(self.model, memory, start, end, settings, [forced], watch, rules)
        if rules and rules.has_penalties:
            limit = settings.max_length if rules.forces_end else None
            found = [[self._unpenalised(memory, x, limit) for x in each] for each in found]
        if not settings.whole_sentences:
            return found
        return [self._trimmed(*pair, settings) for pair in zip(found, parts, strict=True)]

    def constraints(self, encoded: Encoded, settings: SearchSettings) -> list[Constraint]:
        parts, source, _ = encoded
        if settings.copy_constraint and not self.model.can_copy:
            raise SummscopeError("copy_constraint needs a model with a pointer, such as writer.")
        if settings.whole_phrases and not self.model.can_copy:
            raise SummscopeError("whole_phrases needs a model with a pointer, such as headline.")
        constraints = constraints_of(self.codec, parts, source, settings)
        if self.model.can_copy and min(len(part.tokens) for part in parts) <= _MOST_TINY_TOKENS:
            return [_verbatim(source, self.codec.end, constraints)]
        return constraints

    @torch.no_grad()
    def _unpenalised(self, memory: Any, found: Hypothesis, limit: int | None) -> Hypothesis:
        """Return `found` with its log-probability recomputed without the search's penalties.

        Its score keeps the penalties. `memory` is the encoded text. A hypothesis of `limit` actions
        had its end forced, and so is marked as cut.
        """
        log_probs = self.force(memory, [found.actions]).log_probs[0].tolist()
        cut, path = found.cut or len(log_probs) == limit, replace(found.path, log_probs=log_probs)
        return replace(found, log_prob=sum(log_probs), cut=cut, path=path)

    def _trimmed(
        self, found: list[Hypothesis], part: Document, settings: SearchSettings
    ) -> list[Hypothesis]:
        """Trim each unfinished hypothesis back to its last full stop, and rank them all again."""

        def trim(whole: Hypothesis) -> Hypothesis:
            labels = (self.codec.label(action, part) for action in whole.actions)
            stops = (i for i, label in enumerate(labels, start=1) if label in STOPS)
            length = max(stops, default=len(whole.actions))
            log_prob = sum(whole.path.log_probs[:length])
            score = normalise(log_prob, length, settings)
            actions, path = whole.actions[:length], whole.path.head(length)
            return replace(whole, actions=actions, log_prob=log_prob, score=score, path=path)

        distinct = {x.actions: x for x in (trim(x) if x.cut else x for x in found)}
        return sorted(distinct.values(), key=lambda x: (x.cut, -x.score))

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
        found: Sequence[Hypothesis],
        settings: SearchSettings,
        given: str = "",
    ) -> list[Decoded]:
        """Turn the best hypotheses in `found` into prose, reranked if `settings` ask.

        `row` is their document's index in the batch `encoded`. `given` is the summary's opening
        text, if the user wrote one.
        """
        found = found if settings.reranks else found[: settings.n_best]
        decoded = [self._write(encoded, row, x, settings, given) for x in found]
        if settings.reranks:
            assert self.rerank, "An engine that is asked to rerank needs a reranker."
            decoded = self.rerank(self, decoded, encoded.parts[row], settings)
        return decoded[: settings.n_best]

    def _write(
        self,
        encoded: Encoded,
        row: int,
        hypothesis: Hypothesis,
        settings: SearchSettings,
        given: str,
    ) -> Decoded:
        actions, path, shares = hypothesis.actions, hypothesis.path, None
        if path.copying is not None:
            holds = encoded.source.copy_ids[row] == path.copying.new_tensor(actions)[:, None]
            shares = (path.copying * holds).sum(1) / path.copying.new_tensor(path.log_probs).exp()
        words, _ = self.detokenize(
            actions, path.attention, shares, encoded.parts[row], settings, given
        )
        candidate = Candidate(
            words, hypothesis.log_prob, hypothesis.score, hypothesis.cut, hypothesis.group
        )
        return Decoded(candidate, actions)

    def detokenize(
        self,
        actions: Sequence[int],
        attention: Tensor | None,
        copy_share: Tensor | None,
        part: Document,
        settings: SearchSettings,
        given: str = "",
    ) -> Detokenized:
        """Turn `actions` into words, and return those with the decoding steps that wrote each.

        Each step's `attention` [T, S] and `copy_share` [T] link the words to the source, `part`.
        `given` is the user's own text for the first actions.
        """
        ended = bool(actions) and actions[-1] in self.codec.ends
        body = actions[:-1] if ended else actions
        shares = [0.0] * len(body) if copy_share is None else copy_share.tolist()
        return self.codec.detokenize(
            DecoderOutput(body, attention, shares, given, ended), part, settings
        )


def constraints_of(
    codec: Codec, parts: Sequence[Tokenized], source: Source, settings: SearchSettings
) -> list[Constraint]:
    lengths = source.ids.new_tensor([min_length_for(part, settings) for part in parts])
    if settings.copy_constraint:  # the other constraints could only break the text's sentences
        return [CopyConstraint(source, lengths, settings.max_length, codec.end)]
    repeats = [NoRepeat(settings.block_ngrams)] if settings.block_ngrams else []
    bans = codec.bans(parts, source, settings)
    constraints = [*codec.early_ends(lengths, settings), *bans, *repeats]
    is_short = (lengths < settings.min_length) & (settings.min_length >= _MIN_PROSE_LENGTH)
    if is_short.any():
        constraints.append(codec.stop_early(source, is_short, lengths))
    if settings.whole_phrases:
        return [*whole_phrases(parts, source, codec.end, lengths, constraints)]
    return constraints


def _verbatim(source: Source, end: int, others: Sequence[Constraint]) -> Constraint:
    actions = source.copy_ids.where(source.mask, end)[:, :_MOST_TINY_TOKENS]
    is_tiny = source.mask.sum(1) <= _MOST_TINY_TOKENS
    return Verbatim(is_tiny, functional.pad(actions, (0, 1), value=end), others)


def notes_on(
    codec: Codec, whole: Document, part: Document, settings: SearchSettings | None, best: Candidate
) -> tuple[str, ...]:
    """Return the messages to show with the `best` summary, such as that the text was cut.

    `part` is what the model read of the `whole` text. `settings` is None if no search took place.
    """
    notes = [describe_cut(part, whole)]
    is_asked = settings and (settings.sentences or settings.words)  # then min_length has no say
    if settings and not is_asked and min_length_for(part, settings) < settings.min_length:
        notes.append("The text is short, so the summary may be under its minimum length.")
    for place in best.added_by_rule:
        notes.append(
            f"A rule, not the network, added sentence {place + 1} of the summary: its wording "
            "seems to deny or limit another."
        )
    if settings and not best.words:
        notes.append("The model wrote nothing; a higher min_length makes it write.")
    if is_asked and best.cut:
        notes.append("No whole sentence fits the length that was asked for, so one was cut.")
    elif settings and best.cut:
        unit = "tokens" if settings.max_length > 1 else "token"
        notes.append(f"The summary was stopped by its limit of {settings.max_length} {unit}.")
    return (*filter(None, notes), *(codec.notes(settings) if settings else ()))


def min_length_for(part: Tokenized, settings: SearchSettings) -> int:
    """Return the minimum summary length for `part`: the setting, but at most half the source.

    A higher minimum would make the model invent filler. A fixed length (minimum equal to maximum),
    which scoring on the DUC benchmark calls for, is kept as it is.
    """
    if settings.min_length == settings.max_length:
        return settings.min_length
    return max(1, min(settings.min_length, len(part.words) // 2))
