"""The encoder-decoder that the slots fill. `step` and `force` share one recurrence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.kernels.cell import run_cell, shared_weights
from summ_core.models.kernels.shared import SharedMatrix
from summ_core.models.output_heads import HeadInput
from summ_core.models.protocol import (
    IMPOSSIBLE,
    Forced,
    Signals,
    Step,
    Trainable,
    WordWeights,
    join_steps,
)
from summ_core.models.rnn.attention import RAW_ATTENTION, Attention
from summ_core.models.rnn.cells import Cell
from summ_core.models.rnn.head_parts import Pointer, Softmax
from summ_core.models.rnn.parts import Context, ContextInput, Part
from summ_core.models.rnn.types import Memory, RnnState, StepInput
from summ_core.models.signals import ATTENTION, Signal
from summ_core.models.source import Source, Tokenized, input_ids
from summ_core.models.tensors import map_tensors
from summ_core.text.vocabulary import START


@dataclass(frozen=True)
class Slots:
    """This holds the modules that an `RnnModel` is assembled from.

    Several of one kind are keyed by name, so that adding a module never renames another's weights.
    """

    embedding: nn.Embedding
    features: Mapping[str, nn.Module]
    encoder: Part
    refiners: Mapping[str, Part]
    cell_inputs: Mapping[str, nn.Module]
    cell: Cell
    attention: Attention
    contexts: Mapping[str, Context]
    readout: nn.Module
    output: nn.Module
    head: Softmax


class _Output(NamedTuple):
    """This holds the decoder's vectors for one step, [B, K, ...], or all steps, [B, K T, ...]."""

    readout: Tensor
    features: Tensor
    attention: Tensor
    scores: Tensor
    raw_scores: Tensor


class RnnModel(Trainable):
    def __init__(
        self, slots: Slots, output_size: int, dropout: float, drop_embeddings: bool
    ) -> None:
        super().__init__()
        self.embedding = slots.embedding
        self.features = nn.ModuleDict(slots.features)
        self.encoder = slots.encoder
        self.refiners = nn.ModuleDict(slots.refiners)
        self.cell_inputs = nn.ModuleDict(slots.cell_inputs)
        self.cell = slots.cell
        self.attention = slots.attention
        self.context = nn.ModuleDict(slots.contexts)
        self.readout = slots.readout
        self.output = slots.output
        self.head = slots.head
        self.dropout = nn.Dropout(dropout)
        self.drop_embeddings = drop_embeddings
        self.output_size = output_size

    @property
    def contexts(self) -> list[Context]:
        return cast(list[Context], list(self.context.values()))

    @property
    def parts(self) -> list[Part]:
        return [module for module in self.modules() if isinstance(module, Part)]

    @property
    def signals(self) -> list[Signal]:
        return [ATTENTION, RAW_ATTENTION, *(x for part in self.parts for x in part.signals)]

    @property
    def can_copy(self) -> bool:
        return isinstance(self.head, Pointer)

    def frozen(self) -> Self:
        """Freeze the model for use, and store each step's matrices column by column.

        A CPU multiplies a beam's few rows by them twice as fast that way.
        """
        for part in (self.cell, self.attention, self.context, self.readout, self.output):
            for matrix in (weight for weight in part.parameters() if weight.dim() == 2):
                matrix.data = matrix.mT.contiguous().mT
        return super().frozen()

    def read_corpus(self, texts: Sequence[Tokenized]) -> None:
        for part in self.parts:
            part.read_corpus(texts)

    def embed(self, source: Source) -> Tensor:
        return self.embedding(source.ids)

    def encode(
        self, source: Source, embeddings: Tensor | None = None, gate: Tensor | None = None
    ) -> Memory:
        inputs = self._drop_words(self.embed(source) if embeddings is None else embeddings)
        for feature in self.features.values():
            inputs = inputs + feature(source)
        encoding = replace(self.encoder(source, inputs), gate=gate)
        for refiner in self.refiners.values():
            encoding = refiner(encoding)
        states = SharedMatrix(encoding.states)
        return Memory(
            encoding=encoding,
            states=states,
            keys=self.attention.keys(encoding, states),
            padding=(~source.visible[:, None]).to(inputs.dtype) * IMPOSSIBLE,
            output_weights=self.output(self.embedding.weight[: self.output_size]),
            cell_weights=shared_weights(self.cell.rnn),
            prepared=tuple(rule.prepare(encoding) for rule in self.attention.rules),
        )

    def gate(self, memory: Memory) -> Tensor | None:
        return memory.encoding.gate

    def source_signals(self, memory: Memory) -> Signals:
        found = (part.source_signals(memory.encoding) for part in self.parts)
        return {name: values for signals in found for name, values in signals.items()}

    def word_weights(self) -> WordWeights:
        return WordWeights(
            self.embedding.weight, getattr(self.output, "weight", None), self.head.bias
        )

    def start(self, memory: Memory) -> RnnState:
        cell = tuple(part[:, None] for part in self.cell.start(memory.encoding))
        blank = torch.zeros_like(memory.padding)
        return RnnState(
            cell=cell,
            feedback=blank.new_zeros(len(blank), 1, self.cell.feedback_size),
            scores=blank,
            rules=tuple(rule.start(blank) for rule in self.attention.rules),
            contexts=tuple(context.start(cell[0]) for context in self.contexts),
        )

    def step(
        self, memory: Memory, state: RnnState, previous: Tensor, fed: Tensor | None = None
    ) -> Step:
        embedded = self.embed_actions(memory.source, previous) if fed is None else fed
        state, output, signals = self._advance(StepInput(memory, state, previous), embedded)
        head = self.head.distribution(memory, self._head_input(output, embedded))
        signals |= head.signals | _attentions(memory, output)
        return Step(
            head.log_probs, state, signals, head.copying, head.fallback, generating=head.generating
        )

    def narrow(self, memory: Memory, state: RnnState, rows: Tensor) -> tuple[Memory, RnnState]:
        return memory.narrow(rows), map_tensors(lambda tensor: tensor[rows], state)

    def force(self, memory: Memory, actions: Tensor, distributions: bool = False) -> Forced:
        rows = actions.reshape(len(actions), -1, actions.shape[-1])  # [B, K, T]
        previous = functional.pad(rows[..., :-1], (1, 0), value=START)
        embedded = self.embed_actions(memory.source, previous.flatten(1))  # [B, K T, E]
        state, outputs, emitted = self.start(memory), [], []
        if rows.shape[1] > 1:
            state = state.select(torch.zeros_like(rows[..., 0]))
        vectors = embedded.unflatten(1, rows.shape[1:]).unbind(2)
        for vector, *around in zip(vectors, previous.unbind(2), rows.unbind(2), strict=True):
            state, output, signals = self._advance(StepInput(memory, state, *around), vector)
            outputs.append(output._asdict())
            emitted.append(signals)
        joined = _Output(**join_steps(outputs))
        given = self._head_input(joined, embedded)
        head = self.head.score(memory, given, actions.flatten(1))
        signals = join_steps(emitted) | head.signals | _attentions(memory, joined)
        forced = Forced(head.log_probs, signals, head.copy_share)
        if distributions:
            every = self.head.distribution(memory, given)
            forced = replace(forced, distributions=every.log_probs, generating=every.generating)
        return forced.shaped_as(actions)

    def _advance(self, step: StepInput, embedded: Tensor) -> tuple[RnnState, _Output, Signals]:
        memory, state = step.memory, step.state
        inputs = [embedded, state.feedback, *(read(step) for read in self.cell_inputs.values())]
        cell = run_cell(self.cell.rnn, torch.cat(inputs, -1), state.cell, memory.cell_weights)
        hidden = cell[0]  # [B, K, H]
        attended = self.attention(step, hidden)
        vectors = (memory.states.read(attended.weights), hidden)  # Eq. 4
        histories, signals = list(state.contexts), attended.signals
        for i, context in enumerate(self.contexts):
            given = ContextInput(memory, embedded, hidden, histories[i], step.following)
            vectors, histories[i], emitted = context(vectors, given)
            signals |= emitted
        features = torch.cat(vectors, -1)
        readout = self.readout(features, embedded)  # [B, K, readout width]
        following = RnnState(
            cell=cell,
            feedback=self.cell.feedback(vectors[0], readout),
            scores=attended.scores,
            rules=attended.histories,
            contexts=tuple(histories),
        )
        output = _Output(readout, features, attended.weights, attended.scores, attended.raw_scores)
        return following, output, signals

    def embed_actions(self, source: Source, actions: Tensor) -> Tensor:
        return self._drop_words(self.embedding(input_ids(source, actions, self.output_size)))

    def _head_input(self, output: _Output, embedded: Tensor) -> HeadInput:
        readout = self._drop(output.readout)
        return HeadInput(readout, output.features, embedded, output.attention, output.scores)

    def _drop_words(self, embeddings: Tensor) -> Tensor:
        return self._drop(embeddings) if self.drop_embeddings else embeddings

    def _drop(self, vectors: Tensor) -> Tensor:
        return self.dropout(vectors) if self.training else vectors


def _attentions(memory: Memory, output: _Output) -> Signals:
    raw = (output.raw_scores + memory.padding).softmax(-1)
    return {"attention": output.attention, "raw_attention": raw}
