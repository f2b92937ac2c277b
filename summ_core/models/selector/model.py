"""The selector's decoder. It points at one sentence a step, as NeuSum does (Zhou et al. 2018).

A sentence's score is a sum of named terms, in ROUGE points, and stopping scores 0. So the terms
are the whole reason for a choice. docs/models.md has the equations.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.protocol import (
    IMPOSSIBLE,
    STOP,
    Forced,
    Signals,
    Step,
    Trainable,
    WordWeights,
)
from summ_core.models.selector.config import SelectorConfig, Worth
from summ_core.models.selector.reader import Reader
from summ_core.models.selector.signals import SIGNALS
from summ_core.models.sentence_tensors import (
    by_position,
    pool_sentences,
    sentence_lengths,
    visible_sentences,
)
from summ_core.models.source import Source
from summ_core.models.tensors import map_tensors
from summ_core.text.vocabulary import PAD, Vocabulary

MAIN, KEY, DEBRIS, ALONE = range(4)  # a sentence's ratings

_USUAL_LENGTH = 55  # tokens in a reference summary
_USUAL_OPENNESS = 0.2
_SHUT = 1e-4  # keeps the logarithm of a closed sentence's openness finite
_DISTANCES = (1, 2, 3, 4, 6, 10)


@dataclass(frozen=True)
class Memory:
    source: Source
    states: Tensor  # [B, S, D] before the gate; kept only so that another gate can be tried
    gate: Tensor  # [B, S, D]
    openness: Tensor  # [B, S] the gate's mean, trained to be the chance that a reference has it
    sentences: Tensor  # [B, N, D]
    lengths: Tensor  # [B, N] in tokens
    passed: Tensor  # [B, N] the sum of each sentence's openness
    ratings: Tensor  # [B, N, 4] logits
    reference_length: Tensor  # [B] as the model expects it
    available: Tensor  # [B, N]


@dataclass(frozen=True)
class Chosen:
    """This decoder state records each hypothesis's picked sentences and what they cover."""

    picked: Tensor  # [B, K, N]
    said: Tensor  # [B, K, S] true for each token whose word they have
    support: Tensor  # [B, K, N] the best chance that one of them gives a sentence its referents
    matches: Tensor  # [B, K] how many of the reference's words they are expected to have
    lacks_main: Tensor  # [B, K] the chance that none states the main point

    def select(self, parents: Tensor) -> Self:
        rows = torch.arange(len(parents), device=parents.device)[:, None]
        return map_tensors(lambda tensor: tensor[rows, parents], self)


class Selector(Trainable):
    """This model picks whole sentences: action 0 stops, and action n + 1 takes sentence n."""

    signals = SIGNALS
    can_copy = False

    def __init__(self, config: SelectorConfig, vocabulary: Vocabulary) -> None:
        super().__init__()
        size, self.worth = config.hidden_size, config.worth
        self.has_pretrained_encoder = bool(config.encoder)
        self.reader = Reader(config, len(vocabulary.words))
        self.pool = nn.Sequential(
            nn.Linear(2 * size, size), nn.GELU(), nn.LayerNorm(size), nn.Dropout(config.dropout)
        )
        self.rate = nn.Sequential(nn.Linear(size, size), nn.GELU(), nn.Linear(size, 4))
        self.length = nn.Linear(size, 1)
        self.correct = nn.Linear(size, 2)  # of the gain, early and late in a summary
        self.repetition = nn.Parameter(torch.zeros(()))
        self.antecedent = nn.Linear(size, size)
        self.anaphor = nn.Linear(size, size)
        self.distance = nn.Embedding(len(_DISTANCES) + 1, size)
        self.shared_words = nn.Linear(1, size, bias=False)
        self.link = nn.Linear(2 * size, 1)
        for weight in (*self.length.parameters(), *self.correct.parameters(), self.distance.weight):
            nn.init.zeros_(weight)

    def pretrained_parameters(self) -> Iterator[nn.Parameter]:
        return self.reader.encoder.parameters() if self.has_pretrained_encoder else iter(())

    def embed(self, source: Source) -> Tensor:
        assert source.pieces is not None
        embeddings = self.reader.encoder.pieces(source.pieces)  # [B, S, P, E]
        return embeddings.masked_fill(source.pieces[..., None] == PAD, 0).flatten(2)

    def encode(
        self, source: Source, embeddings: Tensor | None = None, gate: Tensor | None = None
    ) -> Memory:
        states, own_gate = self.reader(source, embeddings)
        return self._select(source, states, own_gate if gate is None else gate)

    def with_gate(self, memory: Memory, gate: Tensor) -> Memory:
        """Rebuild `memory` with another `gate`, without running the encoder again."""
        return self._select(memory.source, memory.states, gate)

    def _select(self, source: Source, states: Tensor, gate: Tensor) -> Memory:
        gated = states * gate  # all that the decoder gets of the text's meaning
        pooled = [pool_sentences(gated, source, way) for way in ("mean", "amax")]
        sentences = self.pool(torch.cat(pooled, 2))
        lengths, openness = sentence_lengths(source), gate.mean(2)
        passed = _by_sentence(openness[:, None], source)[:, 0]

        # A sentence that the gate shuts out can be neither the main point nor a key fact.
        shut = (passed / lengths.clamp(min=1) / _USUAL_OPENNESS + _SHUT).log()
        ratings = self.rate(sentences) + shut[..., None] * shut.new_tensor([1, 1, 0, 0])
        is_real = lengths[..., None] > 0
        whole = (sentences * is_real).sum(1) / is_real.sum(1)
        expected = _USUAL_LENGTH * self.length(whole)[:, 0].clamp(-3, 3).exp()
        if source.target_lengths is not None:
            expected = expected.maximum(source.target_lengths)
        available = visible_sentences(source)
        return Memory(
            source, states, gate, openness, sentences, lengths, passed, ratings, expected, available
        )

    def gate(self, memory: Memory) -> Tensor:
        return memory.gate

    def source_signals(self, memory: Memory) -> Signals:
        main, key, debris, alone = memory.ratings.sigmoid().unbind(2)
        return {
            "gate_openness": memory.openness,
            "main_point": main,
            "key_fact": key,
            "debris": debris,
            "stands_alone": alone,
        }

    def start(self, memory: Memory) -> Chosen:
        nothing = torch.zeros_like(memory.passed[:, None])
        said = torch.zeros_like(memory.source.mask[:, None])
        return Chosen(nothing.bool(), said, nothing, nothing[..., 0], 1 + nothing[..., 0])

    def step(
        self, memory: Memory, state: Chosen, previous: Tensor, fed: Tensor | None = None
    ) -> Step:
        state = self.after(memory, state, previous)
        terms = self.terms(memory, state, self.worth)  # each [B, K, N]
        scores = torch.stack(list(terms.values())).sum(0)
        is_left = memory.available[:, None] & ~state.picked
        logits = functional.pad(scores.where(is_left, IMPOSSIBLE), (1, 0))
        signals = terms | {"scores": scores, "said": state.said}
        return Step(logits.log_softmax(2), state, signals, logits=logits)

    def after(self, memory: Memory, state: Chosen, actions: Tensor) -> Chosen:
        """Return `state` plus the sentences that `actions` [B, K] pick. A stop changes nothing."""
        is_new = functional.one_hot(actions, 1 + memory.passed.shape[1])[..., 1:].bool()
        fresh = memory.passed[:, None] - self._repeated(memory, state.said)
        main = memory.ratings[:, None, :, MAIN].sigmoid()
        words = words_of(is_new, memory.source)
        links = self.links(memory, (actions - 1).clamp(min=0), words).sigmoid()
        return Chosen(
            state.picked | is_new,
            state.said | words,
            state.support.maximum(links * (actions != STOP)[..., None]),
            state.matches + (fresh * is_new).sum(2),
            state.lacks_main * (1 - (main * is_new).sum(2)),
        )

    def terms(self, memory: Memory, state: Chosen, worth: Worth) -> Signals:
        """Return the named terms [B, K, N] that sum to each sentence's score as the next pick."""
        lengths, passed = memory.lengths[:, None], memory.passed[:, None]
        reference = memory.reference_length[:, None, None]
        so_far = (lengths * state.picked).sum(2, keepdim=True) + reference  # [B, K, 1]
        matches, per_match = state.matches[..., None], 200 / (so_far + lengths)

        # F1 is twice the matches, over the lengths of the summary and the reference together.
        gain = per_match * (matches + passed) - 200 * matches / so_far
        early, late = self.correct(memory.sentences)[:, None].unbind(3)
        correction = (early + late * (1 - reference / so_far)) * per_match
        main, key, debris, alone = memory.ratings[:, None].sigmoid().unbind(3)
        # A key fact is worth the less, the more of its passed words have been said.
        stale = _by_sentence(memory.openness[:, None] * state.said, memory.source) / (
            passed + _SHUT
        )
        terms = {
            "content": gain + correction * passed.tanh() - worth.token * lengths,
            "coverage": -per_match * self._repeated(memory, state.said)
            - worth.key_fact * key * stale**2,
            "main_point": worth.main_point * main * state.lacks_main[..., None],
            "key_fact": worth.key_fact * key,
            "dangling": -worth.dangling * (1 - alone) * (1 - state.support),
            "debris": -worth.debris * debris,
        }
        return {name: term.expand_as(state.support) for name, term in terms.items()}

    def links(self, memory: Memory, earlier: Tensor, their_words: Tensor) -> Tensor:
        """Return, for each sentence, the logit that it refers back to sentence `earlier` [B, K].

        `their_words` [B, K, S] marks the tokens whose word occurs in that earlier sentence. The
        result is [B, K, N].
        """
        first = self.antecedent(memory.sentences.take_along_dim(earlier[..., None], 1))[:, :, None]
        second = self.anaphor(memory.sentences)[:, None]  # [B, 1, N, D]
        gaps = torch.arange(second.shape[2], device=earlier.device) - earlier[..., None]
        shared = _by_sentence(memory.openness[:, None] * their_words, memory.source)
        cues = self.distance(torch.bucketize(gaps, gaps.new_tensor(_DISTANCES)))
        cues = cues + self.shared_words(shared.log1p()[..., None])
        pairs = torch.cat([functional.gelu(first + second + cues), first * second], 3)
        return self.link(pairs)[..., 0].where(gaps > 0, IMPOSSIBLE)  # [B, K, N]

    def _repeated(self, memory: Memory, said: Tensor) -> Tensor:
        """Estimate how many of each sentence's matches with the reference would be mere repeats.

        `said` [B, K, S] marks the tokens whose word the summary already has. The result is
        [B, K, N].
        """
        again = _by_sentence(memory.openness[:, None] * said, memory.source)
        return again * (4 * self.repetition).sigmoid()

    def narrow(self, memory: Memory, state: Chosen, rows: Tensor) -> tuple[Memory, Chosen]:
        return map_tensors(lambda tensor: tensor[rows], (memory, state))

    def force(self, memory: Memory, actions: Tensor, distributions: bool = False) -> Forced:
        """Score the picks `actions` [B, T] by teacher forcing.

        Among the signals, the terms and `scores` are [B, T, N], and `said` is [B, T, S].
        """
        state, steps = self.start(memory), []
        for previous in functional.pad(actions, (1, -1), value=STOP).split(1, 1):
            steps.append(self.step(memory, state, previous))
            state = steps[-1].state
        every = torch.cat([step.log_probs for step in steps], 1)
        signals = {x: torch.cat([step.signals[x] for step in steps], 1) for x in steps[0].signals}
        log_probs, scores = (
            table.gather(2, actions[..., None])[..., 0]
            for table in (every, functional.pad(signals["scores"], (1, 0)))
        )
        return Forced(log_probs, signals, None, every if distributions else None, scores)

    def embed_actions(self, source: Source, actions: Tensor) -> Tensor:
        raise NotImplementedError("A sentence has no embedding to feed back.")

    def word_weights(self) -> WordWeights:
        return WordWeights(self.reader.encoder.pieces.weight, None, None)


def words_of(sentences: Tensor, source: Source) -> Tensor:
    """Mark every token whose word occurs in the marked `sentences`. [B, K, N] -> [B, K, S]"""
    inside = by_position(sentences, source) & source.mask[:, None]
    firsts = source.copy_ids[:, None].expand_as(inside)
    return torch.zeros_like(firsts).scatter_add(2, firsts, inside.long()).gather(2, firsts) > 0


def _by_sentence(values: Tensor, source: Source) -> Tensor:
    """Sum over each sentence's tokens. [B, K, S] -> [B, K, N]"""
    totals = values.new_zeros(*values.shape[:2], int(source.sentences.max()) + 1)
    return totals.scatter_add(2, source.sentences[:, None].expand_as(values), values)
