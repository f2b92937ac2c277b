"""An extractor and an abstractor as one Seq2Seq, so that search and every view work on them.

The abstractor reads each picked sentence alone. At each full stop it starts afresh on the next.
"""

from dataclasses import dataclass, replace
from typing import Self

import torch
from torch import Tensor
from torch.nn import functional

from summ_core.models.output_heads import P_GEN
from summ_core.models.protocol import (
    IMPOSSIBLE,
    STOP,
    Forced,
    Signals,
    Step,
    WordWeights,
    join_steps,
)
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.model import RnnModel
from summ_core.models.rnn.parts import Blueprint
from summ_core.models.rnn.sentence_picker import SentenceExtractor, best_sentence
from summ_core.models.rnn.types import Memory, RnnState
from summ_core.models.sentence_tensors import sentence_lengths
from summ_core.models.signals import ATTENTION, Signal
from summ_core.models.source import Source
from summ_core.models.tensors import map_tensors, safe_log
from summ_core.models.two_stage import MAX_PICKS, TwoStage
from summ_core.text.vocabulary import END, START

mechanism = mechanisms()["rewrite"]


@dataclass(frozen=True)
class Picked:
    """This record holds the M sentences that the extractor picked from each text.

    If a text has fewer than M, the last pick is repeated.
    """

    source: Source
    sentences: Tensor  # [B, M]
    places: Tensor  # [B, M, L] their words' positions in the source
    stopping: Tensor  # [B, M] the extractor's probability of stopping after each
    stops: Tensor  # [B, M] true where that is its likeliest pick
    scores: Tensor  # [B, N] each sentence's highest probability of being picked


@dataclass(frozen=True)
class RewriteMemory:
    picked: Picked
    abstractor: Memory  # of B * M sentences


@dataclass(frozen=True)
class RewriteState:
    abstractor: RnnState
    number: Tensor  # [B, K] which of the picked sentences is being rewritten

    def select(self, parents: Tensor) -> Self:
        return type(self)(self.abstractor.select(parents), self.number.gather(1, parents))


@mechanism.part
class Rewriter(TwoStage):
    abstractor: RnnModel
    can_copy = True
    signals = (
        ATTENTION,
        P_GEN,
        Signal(
            "rewritten",
            ("summary",),
            "Each sentence that was picked, beside its rewrite.",
            chart="Rewrites",
            label="from sentence",
            is_sentence_number=True,
        ),
        Signal(
            "sentence_scores",
            ("sentences",),
            "Each sentence's chance of being picked, beside the share of attention that it got.",
            chart="Sentence scores",
            label="chance of being picked",
        ),
    )

    def __init__(self, blueprint: Blueprint, abstractor: RnnModel) -> None:
        super().__init__()
        self.extractor = SentenceExtractor(
            blueprint.config.embedding_size, blueprint.config.attention_size
        )
        self.abstractor, self.full_stop = abstractor, blueprint.full_stop

    def frozen(self) -> Self:
        self.abstractor.frozen()
        return super().frozen()

    def word_weights(self) -> WordWeights:
        return self.abstractor.word_weights()

    def embed_actions(self, source: Source, actions: Tensor) -> Tensor:
        return self.abstractor.embed_actions(source, actions)

    def embed(self, source: Source) -> Tensor:
        return self.abstractor.embed(source)

    def encode(
        self, source: Source, embeddings: Tensor | None = None, gate: Tensor | None = None
    ) -> RewriteMemory:
        embeddings = self.embed(source) if embeddings is None else embeddings
        picks, log_probs, _ = self.extractor(source, embeddings, best_sentence)
        steps = torch.arange(MAX_PICKS, device=picks.device)
        last = ((picks[:, :-1] != STOP) * steps).cummax(1).values
        sentences = picks.gather(1, last) - 1
        stops = (log_probs[:, 1:].argmax(-1) == STOP) | (steps == MAX_PICKS - 1)
        stops = stops.cumsum(1) > 0
        was_weighed = functional.pad(~stops, (1, 0), value=True)[..., None]
        scores = (log_probs.exp() * was_weighed).amax(1)[:, 1:]

        lengths = sentence_lengths(source)
        starts, lengths = (x.gather(1, sentences) for x in (lengths.cumsum(1) - lengths, lengths))
        offsets = torch.arange(int(lengths.max()), device=picks.device)
        mask = offsets < lengths[..., None]
        places = (starts[..., None] + offsets) * mask
        documents = torch.arange(len(places), device=picks.device)[:, None, None]
        alone = map_tensors(lambda field: (field[documents, places] * mask).flatten(0, 1), source)
        size = self.abstractor.output_size
        alone = replace(alone, copy_ids=alone.copy_ids.where(alone.copy_ids < size, size + offsets))
        return RewriteMemory(
            Picked(source, sentences, places, log_probs[:, 1:, STOP].exp(), stops, scores),
            self.abstractor.encode(alone, embeddings[documents, places].flatten(0, 1)),
        )

    def gate(self, memory: RewriteMemory) -> Tensor | None:
        return None

    def source_signals(self, memory: RewriteMemory) -> Signals:
        return {"sentence_scores": memory.picked.scores}

    def start(self, memory: RewriteMemory) -> RewriteState:
        first = map_tensors(lambda x: x[::MAX_PICKS], self.abstractor.start(memory.abstractor))
        return RewriteState(first, torch.zeros_like(memory.picked.sentences[:, :1]))

    def step(
        self,
        memory: RewriteMemory,
        state: RewriteState,
        previous: Tensor,
        fed: Tensor | None = None,
    ) -> Step:
        picked, moves_on = memory.picked, previous == self.full_stop
        number = (state.number + moves_on).clamp(max=MAX_PICKS - 1)
        previous = previous.masked_fill(moves_on, START)
        fed = self.abstractor.embed_actions(picked.source, previous) if fed is None else fed
        inner = self._rewrite(memory, replace(state, number=number), moves_on, fed)
        assert inner.copying is not None
        assert inner.generating is not None
        places = picked.places.take_along_dim(number[..., None], 1)  # [B, K, L]

        def in_source(values: Tensor) -> Tensor:
            blank = values.new_zeros(*number.shape, picked.source.ids.shape[1])
            return blank.scatter_add(-1, places, values)

        # The abstractor's own end is a full stop here; only the extractor ends the summary.
        size, length = self.abstractor.output_size, picked.source.ids.shape[1]
        words = torch.arange(size, device=number.device)
        words = words.masked_fill(words == END, self.full_stop).expand(*number.shape, -1)
        copies = picked.source.copy_ids[:, None].take_along_dim(places, 2)
        ending = (picked.stopping.gather(1, state.number) * moves_on)[..., None]
        probabilities = ending.new_zeros(*number.shape, size + length).scatter_add(
            -1, torch.cat([words, copies], -1), inner.log_probs.exp() * (1 - ending)
        )
        probabilities[..., END] = ending[..., 0]
        generating = torch.zeros_like(inner.generating).scatter_add(
            -1, words, inner.generating * (1 - ending)
        )
        generating[..., END] = ending[..., 0]
        is_end = torch.arange(size + length, device=number.device) == END
        return Step(
            safe_log(probabilities),
            RewriteState(inner.state, number),
            {
                "attention": in_source(inner.signals["attention"]),
                "p_gen": inner.signals["p_gen"],
                "rewritten": picked.sentences.gather(1, number),
            },
            in_source(inner.copying) * (1 - ending),
            fallback=is_end ^ (picked.stops.gather(1, state.number) & moves_on)[..., None],
            generating=generating,
        )

    def narrow(
        self, memory: RewriteMemory, state: RewriteState, rows: Tensor
    ) -> tuple[RewriteMemory, RewriteState]:
        sentences = rows[:, None] * MAX_PICKS + torch.arange(MAX_PICKS, device=rows.device)
        picked, state = map_tensors(lambda tensor: tensor[rows], (memory.picked, state))
        return RewriteMemory(picked, memory.abstractor.narrow(sentences.flatten())), state

    def force(self, memory: RewriteMemory, actions: Tensor, distributions: bool = False) -> Forced:
        rows = actions.reshape(len(actions), -1, actions.shape[-1])  # [B, K, T]
        state, steps = self.start(memory).select(torch.zeros_like(rows[..., 0])), []
        for previous in functional.pad(rows[..., :-1], (1, 0), value=START).unbind(2):
            step = self.step(memory, state, previous)
            assert step.copying is not None
            assert step.generating is not None
            state = step.state
            parts = {"copying": step.copying, "generating": step.generating}
            steps.append(step.signals | parts | {"every": step.log_probs})
        signals, chosen = join_steps(steps), actions.flatten(1)[..., None]
        every, copying, generating = map(signals.pop, ("every", "copying", "generating"))
        log_probs = every.gather(-1, chosen)[..., 0].clamp(min=IMPOSSIBLE)
        copied = (copying * (memory.picked.source.copy_ids[:, None] == chosen)).sum(-1)
        share = copied / log_probs.exp().clamp(min=1e-30)
        forced = Forced(log_probs, signals, share)
        if distributions:
            forced = replace(forced, distributions=every, generating=generating)
        return forced.shaped_as(actions)

    def _rewrite(
        self, memory: RewriteMemory, state: RewriteState, is_fresh: Tensor, fed: Tensor
    ) -> Step:
        """Run one abstractor step, with each hypothesis's current sentence as its whole source.

        `is_fresh` [B, K] marks the hypotheses that begin a new sentence, whose state is reset.
        `fed` [B, K, E] embeds each one's previous word.
        """
        number = state.number
        firsts = torch.arange(len(number), device=number.device)[:, None] * MAX_PICKS
        sentence = memory.abstractor.narrow((firsts + number).flatten())
        fresh: list[Tensor] = []
        map_tensors(fresh.append, self.abstractor.start(sentence))  # type: ignore[arg-type]

        def restarted(part: Tensor) -> Tensor:
            return fresh.pop(0).where(is_fresh.view(-1, 1, 1), _apart(part))

        last = _apart(torch.zeros_like(number))  # unused, since the word is fed
        step = self.abstractor.step(
            sentence, map_tensors(restarted, state.abstractor), last, _apart(fed)
        )
        return map_tensors(lambda tensor: tensor[:, 0].unflatten(0, number.shape), step)


def _apart(tensor: Tensor) -> Tensor:
    """Fold the hypotheses into the batch axis. [B, K, ...] -> [B * K, 1, ...]"""
    return tensor.flatten(0, 1)[:, None]
