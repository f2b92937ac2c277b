"""Summarizing with a trained model: read, search, replay, write."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from summ_core.data.source import Source, make_source, pad, to_word
from summ_core.models.protocol import Seq2Seq
from summ_core.search.beam import Hypothesis, beam_search, normalise
from summ_core.search.constraints import Banned, Constraint, MinLength, NoRepeat
from summ_core.search.settings import SearchSettings
from summ_core.summarizers.alignment import align
from summ_core.summarizers.base import Summarizer
from summ_core.summarizers.reading import ReadingSettings, describe_cut, part_to_read
from summ_core.summary import Candidate, Summary
from summ_core.text.document import STOPS, Document
from summ_core.text.prose import write_prose
from summ_core.text.tokens import is_shape, is_word
from summ_core.text.vocabulary import END, PAD, START, UNKNOWN, Vocabulary

_HYPOTHESES_AT_ONCE = 64
_CPU = torch.device("cpu")


class NeuralSummarizer(Summarizer):
    def __init__(
        self,
        name: str,
        model: Seq2Seq[Any, Any],
        vocabulary: Vocabulary,
        reading: ReadingSettings,
        search: SearchSettings,
        device: torch.device = _CPU,
    ) -> None:
        super().__init__(name, search)
        self._model = model
        self._vocabulary = vocabulary
        self._reading = reading
        self._device = device
        outputs = vocabulary.words[: vocabulary.output_size]
        self._shapes = torch.tensor([is_shape(word) for word in outputs], device=device)

    def _summarize(self, documents: Sequence[Document], search: SearchSettings) -> list[Summary]:
        parts = [part_to_read(document, self._reading) for document in documents]
        size = max(1, _HYPOTHESES_AT_ONCE // search.beam_size)
        found = [
            candidates
            for start in range(0, len(parts), size)
            for candidates in self._decode(parts[start : start + size], search)
        ]
        return [self._report(*each, search) for each in zip(documents, parts, found, strict=True)]

    @torch.no_grad()
    def _decode(self, parts: Sequence[Document], search: SearchSettings) -> list[list[Candidate]]:
        source = make_source(parts, self._vocabulary).to(self._device)
        memory = self._model.encode(source)
        start = torch.full((len(parts), 1), START, device=self._device)
        constraints = self._constraints(parts, source, search)
        found = beam_search(self._model, memory, start, END, search, constraints)

        candidates: list[list[Candidate]] = [[] for _ in parts]
        for rank in range(max(map(len, found))):
            rows = [each[rank].actions if rank < len(each) else () for each in found]
            forced = self._model.force(
                memory, pad([row or (END,) for row in rows]).to(self._device)
            )
            attention = forced.signals.attention
            assert attention is not None
            shares = forced.log_probs * 0 if forced.copy_share is None else forced.copy_share
            for i, part in enumerate(parts):
                if rank < len(found[i]):
                    replay = forced.log_probs[i], attention[i], shares[i]
                    candidates[i].append(self._write(found[i][rank], part, search, *replay))
        return candidates

    def _constraints(
        self, parts: Sequence[Document], source: Source, search: SearchSettings
    ) -> list[Constraint]:
        # A number or a currency sign can be generated only if the source has one of its shape.
        present = source.ids.where(source.ids < len(self._shapes), PAD)
        banned = self._shapes.repeat(len(parts), 1).scatter(1, present, False)
        banned[:, [PAD, START]] = True
        banned[:, UNKNOWN] = torch.tensor([_avoids_unknown(part, search) for part in parts])
        lengths = torch.tensor([_min_length(part, search) for part in parts], device=self._device)
        constraints: list[Constraint] = [Banned(banned), MinLength(lengths, END)]
        if search.block_ngrams:
            constraints.append(NoRepeat(search.block_ngrams))
        return constraints

    def _write(
        self,
        hypothesis: Hypothesis,
        part: Document,
        search: SearchSettings,
        log_probs: Tensor,
        attention: Tensor,
        copy_share: Tensor,
    ) -> Candidate:
        actions = [action for action in hypothesis.actions if action != END]
        log_prob, score = hypothesis.log_prob, hypothesis.score
        if hypothesis.cut and search.whole_sentences:
            words = [to_word(action, part, self._vocabulary) for action in actions]
            whole = max(
                (i + 1 for i, word in enumerate(words) if word in STOPS), default=len(words)
            )
            actions, log_prob = actions[:whole], log_probs[:whole].sum().item()
            score = normalise(log_prob, whole, search)
        replace = search.unknown != "keep"
        choices = align(actions, attention, copy_share.tolist(), part, self._vocabulary, replace)
        prose = write_prose(choices, part, self._vocabulary.spelling_of)
        return Candidate(prose, log_prob, score, hypothesis.cut)

    def _report(
        self, whole: Document, part: Document, candidates: list[Candidate], search: SearchSettings
    ) -> Summary:
        unread = describe_cut(part, whole)
        notes = [unread] if unread else []
        if _min_length(part, search) < search.min_length:
            notes.append("The text is short, so the summary may be under its minimum length.")
        if candidates[0].cut:
            notes.append(f"The summary was stopped by its limit of {search.max_length} tokens.")
        return Summary(
            model=self.name,
            candidates=tuple(candidates),
            tokens_read=len(part.tokens),
            tokens_total=len(whole.tokens),
            characters_read=part.tokens[-1].end if unread else len(whole.text),
            notes=tuple(notes),
        )


def _min_length(part: Document, search: SearchSettings) -> int:
    """Never more than half the source, or the model would have to pad with invention."""
    return max(1, min(search.min_length, len(part.tokens) // 2))


def _avoids_unknown(part: Document, search: SearchSettings) -> bool:
    no_stand_in = search.unknown == "replace" and not any(map(is_word, part.words))
    return search.unknown == "avoid" or no_stand_in
