"""`Network`, which implements the Seq2Seq protocol from a subclass's `read` and `decode`."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.kernels.output import HasOutputLayer
from summ_core.models.networks.config import NetworkConfig
from summ_core.models.networks.past import Cache, Past, Vectors
from summ_core.models.output_heads import P_GEN, CopyingHead, Head, HeadInput
from summ_core.models.protocol import IMPOSSIBLE, Forced, Signals, Step, Trainable, WordWeights
from summ_core.models.signals import ATTENTION, Signal
from summ_core.models.source import Source, input_ids
from summ_core.models.tensors import map_tensors
from summ_core.text.vocabulary import START, Vocabulary


@dataclass(frozen=True)
class Memory(HasOutputLayer):
    source: Source
    padding: Tensor  # [B, 1, S] 0 where attention may go, else IMPOSSIBLE
    encoded: Vectors  # [B, ...] each: the states [B, S, D], then whatever else was read
    output_weights: Tensor  # [V, E]


class Decoded(NamedTuple):
    readout: Tensor  # [B, K, T, E]
    attention: Tensor  # [B, K, T, S]; or [B, K, T, layers, heads, S] from a Layered network
    signals: Signals = {}  # [B, K, T, ...]  # noqa: RUF012
    features: Tensor | None = None  # [B, K, T, ...] for a head of the network's own


class OwnPointer(CopyingHead[Memory]):
    """This pointer-generator head computes its own attention over the source to copy by.

    It cannot use the network's, since a network may have no attention, or many layers of it.
    """

    def __init__(self, output_size: int, width: int, state_size: int) -> None:
        super().__init__(output_size)
        self.query = nn.Linear(width, state_size, bias=False)
        self.switch = nn.Linear(state_size + 2 * width, 1)

    def attending(self, memory: Memory, given: HeadInput) -> HeadInput:
        states = memory.encoded[0]
        scores = self.query(given.readout) @ states.mT / states.shape[-1] ** 0.5 + memory.padding
        attention = scores.softmax(-1)
        features = torch.cat([attention @ states, given.readout], -1)
        return given._replace(features=features, attention=attention, scores=scores)

    def _switch(self, given: HeadInput, logits: Callable[[], Tensor]) -> Tensor:
        return self.switch(torch.cat([given.features, given.embedded], -1)).squeeze(-1)


class Network(Trainable):
    """This base class implements a whole model from a subclass's `read` and `decode`.

    Its encoder, its decoder and its output layer share one table of embeddings.
    """

    signals: Sequence[Signal] = ()
    embedding_std: float | None = None  # at the start; by default, that of a length of 1

    def __init__(self, config: NetworkConfig, vocabulary: Vocabulary, state_size: int) -> None:
        super().__init__()
        width, self.output_size = config.embedding_size, vocabulary.output_size
        self.embedding = nn.Embedding(len(vocabulary.words), width)
        nn.init.normal_(self.embedding.weight, std=self.embedding_std or width**-0.5)
        self.drop = nn.Dropout(config.dropout)
        self.project = nn.Linear(width, width, bias=False) if config.projected_output else None
        self.head = Head[Memory](self.output_size)
        if config.pointer:
            self.head = OwnPointer(self.output_size, width, state_size)
        common = [ATTENTION, P_GEN] if config.pointer else [ATTENTION]
        self.signals = [*common, *self.signals]

    @abstractmethod
    def read(self, source: Source, words: Tensor, padding: Tensor) -> Vectors:
        """Encode the embedded `words` [B, S, E] into the tensors kept as `Memory.encoded`."""

    @abstractmethod
    def decode(self, memory: Memory, words: Tensor, past: Past) -> Decoded:
        """Run the decoder over T steps, given the word before each as `words` [B, K, T, E]."""

    @property
    def can_copy(self) -> bool:
        return isinstance(self.head, OwnPointer)

    @property
    def output_weights(self) -> Tensor:
        table = self.embedding.weight[: self.output_size]
        return self.project(table).tanh() if self.project else table

    def word_weights(self) -> WordWeights:
        return WordWeights(self.embedding.weight, None, self.head.bias)

    def embed(self, source: Source) -> Tensor:
        return self.embedding(source.ids)

    def embed_actions(self, source: Source, actions: Tensor) -> Tensor:
        return self.drop(self.embedding(input_ids(source, actions, self.output_size)))

    def encode(
        self, source: Source, embeddings: Tensor | None = None, gate: Tensor | None = None
    ) -> Memory:
        words = self.drop(self.embed(source) if embeddings is None else embeddings)
        padding = (~source.visible[:, None]).to(words.dtype) * IMPOSSIBLE
        return Memory(source, padding, self.read(source, words, padding), self.output_weights)

    def gate(self, memory: Memory) -> Tensor | None:
        return None

    def source_signals(self, memory: Memory) -> Signals:
        return {}

    def start(self, memory: Memory) -> Cache:
        return Cache()

    def narrow(self, memory: Memory, state: Cache, rows: Tensor) -> tuple[Memory, Cache]:
        own = (memory.source, memory.padding, memory.encoded, state)
        source, padding, encoded, state = map_tensors(lambda tensor: tensor[rows], own)
        return replace(memory, source=source, padding=padding, encoded=encoded), state

    def step(
        self, memory: Memory, state: Cache, previous: Tensor, fed: Tensor | None = None
    ) -> Step:
        words = self.embed_actions(memory.source, previous) if fed is None else fed
        past = Past(state, previous[..., None])
        given, signals = self._head_input(memory, words[:, :, None], past)
        head = self.head.distribution(memory, given)
        return Step(head.log_probs, past.cache, signals | head.signals, head.copying)

    def force(self, memory: Memory, actions: Tensor, distributions: bool = False) -> Forced:
        given, signals = self._head_input(memory, *self.forcing(memory, actions))
        head = self.head.score(memory, given, actions.flatten(1))
        forced = Forced(head.log_probs, signals | head.signals, head.copy_share)
        if distributions:
            every = self.head.distribution(memory, given)
            forced = replace(forced, distributions=every.log_probs, generating=every.generating)
        return forced.shaped_as(actions)

    def forcing(self, memory: Memory, actions: Tensor) -> tuple[Tensor, Past]:
        """Build the `words` and `past` for `decode` to teacher-force `actions` [B, (K,) T]."""
        rows = actions.reshape(len(actions), -1, actions.shape[-1])
        previous = functional.pad(rows[..., :-1], (1, 0), value=START)
        words = self.embed_actions(memory.source, previous.flatten(1))
        return words.unflatten(1, rows.shape[1:]), Past(Cache(), previous)

    def _head_input(self, memory: Memory, words: Tensor, past: Past) -> tuple[HeadInput, Signals]:
        decoded = (*self.decode(memory, words, past), words)
        readout, attention, signals, features, words = map_tensors(
            lambda tensor: tensor.flatten(1, 2), decoded
        )
        attention = attention.mean((2, 3)) if attention.dim() > 3 else attention
        features = readout if features is None else features
        given = HeadInput(self.drop(readout), features, words, attention, attention)
        if isinstance(self.head, OwnPointer):
            given = self.head.attending(memory, given)
        return given, signals | {"attention": given.attention}


class Layered(Network):
    """This network attends to the source in every layer, and reports the mean as `attention`."""

    heads: tuple[int, int]

    def attention_by_head(self, memory: Memory, actions: Tensor) -> Tensor:
        attention = self.decode(memory, *self.forcing(memory, actions)).attention
        return attention[:, 0].movedim(1, 3)
