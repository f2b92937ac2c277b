"""SummaRuNNer, an extractor. It emits its sentences word by word, so every view works on it."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.networks.config import NetworkConfig
from summ_core.models.protocol import Forced, LossInput, Signals, Step, Trainable, WordWeights
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.encoders import Bidirectional
from summ_core.models.sentence_tensors import (
    extraction_loss,
    pool_sentences,
    sentence_lengths,
    visible_sentences,
)
from summ_core.models.signals import ATTENTION, Signal
from summ_core.models.source import Source, input_ids
from summ_core.models.tensors import map_tensors
from summ_core.text.vocabulary import END, START, Vocabulary

mechanism = mechanisms()["summarunner"]

_KEPT = 3
_PLACES, _SEGMENTS = 50, 4
# A search that may not write the next word skips to one of those after it.
_AHEAD = torch.tensor([1.0, 1e-4, 1e-5, 1e-6])
_ELSEWHERE = 1e-12


@dataclass(frozen=True)
class Script:
    """This holds the source's words in the order to emit them, the chosen sentences first.

    The other sentences follow by score, in case the search does not let the summary end yet.
    """

    source: Source
    logits: Tensor  # [B, N]
    places: Tensor  # [B, S + 1] of its words in the source
    actions: Tensor  # [B, S + 1] the end, past its last word
    chances: Tensor  # [B, S + 1] a sentence's score at its first word, and 1 at the others
    stops: Tensor  # [B, S + 1] true at the first word of a sentence that was not kept


@dataclass(frozen=True)
class Cursor:
    place: Tensor  # [B, K] in the script

    def select(self, parents: Tensor) -> Self:
        return type(self)(self.place.gather(1, parents))


@mechanism.part
class SummaRuNNer(Trainable):
    can_copy = True
    signals = (
        ATTENTION,
        Signal(
            "sentence_scores",
            ("sentences",),
            "Each sentence's chance of belonging in the summary. The best three are copied whole.",
            chart="Sentence scores",
            label="the extractor's score",
        ),
    )

    def __init__(self, config: NetworkConfig, vocabulary: Vocabulary) -> None:
        super().__init__()
        size, width, self.output_size = (
            config.hidden_size,
            2 * config.hidden_size,
            vocabulary.output_size,
        )
        self.embedding = nn.Embedding(len(vocabulary.words), config.embedding_size)
        nn.init.normal_(self.embedding.weight, std=0.2)
        self.drop = nn.Dropout(config.dropout)
        self.words = Bidirectional(nn.GRU, config.embedding_size, size)
        self.sentences = Bidirectional(nn.GRU, width, size)
        self.sentence, self.text = nn.Linear(width, width), nn.Linear(width, width)
        self.content = nn.Linear(width, 1)
        self.salience = nn.Linear(width, width, bias=False)
        self.novelty = nn.Linear(width, width, bias=False)
        self.absolute = nn.Parameter(torch.zeros(_PLACES))
        self.relative = nn.Parameter(torch.zeros(_SEGMENTS))

    def sentence_logits(self, source: Source, words: Tensor) -> Tensor:
        lengths = sentence_lengths(source)
        real, count = lengths > 0, (lengths > 0).sum(1, keepdim=True)
        states, _ = self.words.read_apart(source.mask, words, lengths)
        states, _ = self.sentences.read(real, pool_sentences(states, source, "mean"))
        text = self.text((states * real[..., None]).sum(1) / count).tanh()
        vectors = self.drop(self.sentence(states).tanh())  # [B, N, 2 H]
        numbers = torch.arange(real.shape[1], device=real.device)
        segments = (numbers * _SEGMENTS // count).clamp(max=_SEGMENTS - 1)
        alone = self.content(vectors)[..., 0] + (vectors @ self.salience(text)[..., None])[..., 0]
        alone = alone + self.absolute[numbers.clamp(max=_PLACES - 1)] + self.relative[segments]
        so_far, logits = torch.zeros_like(text), []
        for vector, logit in zip(vectors.unbind(1), alone.unbind(1), strict=True):
            logits.append(logit - (vector * self.novelty(so_far.tanh())).sum(-1))
            so_far = so_far + vector * logits[-1].sigmoid()[:, None]
        return torch.stack(logits, 1)

    def encode(
        self, source: Source, embeddings: Tensor | None = None, gate: Tensor | None = None
    ) -> Script:
        words = self.drop(self.embed(source) if embeddings is None else embeddings)
        logits = self.sentence_logits(source, words)
        scores = logits.masked_fill(~visible_sentences(source), -torch.inf)
        ranks = scores.argsort(dim=1, descending=True, stable=True).argsort(1)
        turns = (ranks - _KEPT + 1).clamp(min=0).gather(1, source.sentences)  # 0 for those kept
        turns = turns.masked_fill(~source.visible, ranks.shape[1])
        turns, places = turns.sort(dim=1, stable=True)
        is_word, sentences = source.visible.gather(1, places), source.sentences.gather(1, places)
        opens = is_word & (sentences != functional.pad(sentences[:, :-1], (1, 0), value=-1))
        # The sentences' labels train it, and the reference's words do not.
        chances = (logits.detach() if self.training else logits).sigmoid().gather(1, sentences)
        last = places.gather(1, is_word.sum(1, keepdim=True) - 1)
        return Script(
            source,
            logits,
            torch.cat([places.where(is_word, last), last], 1),
            functional.pad(
                source.copy_ids.gather(1, places).where(is_word, END), (0, 1), value=END
            ),
            functional.pad(chances.where(opens, 1.0), (0, 1), value=1.0),
            functional.pad(opens & (turns > 0), (0, 1)),
        )

    def step(
        self, memory: Script, state: Cursor, previous: Tensor, fed: Tensor | None = None
    ) -> Step:
        place = self._following(memory, state.place, previous)
        actions, shares = self._offers(memory, place)
        attention, every = self._attention(memory, place), self._spread(memory, actions, shares)
        wanted = actions[..., :1].masked_fill(memory.stops.gather(1, place)[..., None], END)
        fallback = torch.ones_like(every, dtype=torch.bool).scatter(-1, wanted, False)
        copying = attention * shares[..., :1]
        return Step(every, Cursor(place), {"attention": attention}, copying, fallback)

    def force(self, memory: Script, actions: Tensor, distributions: bool = False) -> Forced:
        rows = actions.reshape(len(actions), -1, actions.shape[-1])  # [B, K, T]
        places = [torch.zeros_like(rows[..., 0])]
        for previous in functional.pad(rows[..., :-1], (1, 0), value=START).unbind(2):
            places.append(self._following(memory, places[-1], previous))
        place, chosen = torch.stack(places[1:], 2).flatten(1), actions.flatten(1)[..., None]
        offered, shares = self._offers(memory, place)
        log_probs = ((shares * (offered == chosen)).sum(-1) + _ELSEWHERE).log()
        copied = ((offered[..., :1] == chosen) & (chosen != END))[..., 0].to(log_probs.dtype)
        every = self._spread(memory, offered, shares) if distributions else None
        signals = {"attention": self._attention(memory, place)}
        return Forced(log_probs, signals, copied, every).shaped_as(actions)

    def _ahead(self, memory: Script, place: Tensor) -> Tensor:
        """Return the next few word ids of the script, from `place` on. [B, K] -> [B, K, ahead]"""
        places = place[..., None] + torch.arange(len(_AHEAD), device=place.device)
        places = places.clamp(max=memory.actions.shape[1] - 1)
        return memory.actions[:, None].take_along_dim(places, 2)

    def _following(self, memory: Script, place: Tensor, previous: Tensor) -> Tensor:
        is_found, skipped = (self._ahead(memory, place) == previous[..., None]).max(-1)
        return (place + (skipped + 1) * is_found).clamp(max=memory.actions.shape[1] - 1)

    def _offers(self, memory: Script, place: Tensor) -> tuple[Tensor, Tensor]:
        """Return the candidate actions (the next few words, then END) and their probabilities.

        `place` [B, K] is each hypothesis's position in the script.
        """
        chance = memory.chances.gather(1, place)[..., None]
        shares = torch.cat([chance * (_AHEAD / _AHEAD.sum()).to(chance), 1 - chance], -1)
        return functional.pad(self._ahead(memory, place), (0, 1), value=END), shares

    def _spread(self, memory: Script, actions: Tensor, shares: Tensor) -> Tensor:
        count = self.output_size + memory.source.ids.shape[1]
        every = shares.new_zeros(*shares.shape[:2], count).scatter_add(-1, actions, shares)
        return (every + _ELSEWHERE).log()

    def _attention(self, memory: Script, place: Tensor) -> Tensor:
        length = memory.source.ids.shape[1]
        return functional.one_hot(memory.places.gather(1, place), length).to(memory.chances.dtype)

    def start(self, memory: Script) -> Cursor:
        return Cursor(torch.zeros_like(memory.places[:, :1]))

    def narrow(self, memory: Script, state: Cursor, rows: Tensor) -> tuple[Script, Cursor]:
        return map_tensors(lambda tensor: tensor[rows], (memory, state))

    def gate(self, memory: Script) -> Tensor | None:
        return None

    def source_signals(self, memory: Script) -> Signals:
        return {"sentence_scores": memory.logits.sigmoid()}

    def embed(self, source: Source) -> Tensor:
        return self.embedding(source.ids)

    def embed_actions(self, source: Source, actions: Tensor) -> Tensor:
        return self.embedding(input_ids(source, actions, self.output_size))

    def word_weights(self) -> WordWeights:
        return WordWeights(self.embedding.weight, None, None)


@mechanism.loss("sentence", per="text")
def labelling(given: LossInput) -> Tensor:
    return extraction_loss(given.memory.logits, given)
