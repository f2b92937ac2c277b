"""The encoder-decoder that the slots fill. `step` and `force` share one recurrence."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.kernels.shared import SharedMatrix
from summ_core.models.protocol import Forced, Marks, Signals, Step, join_steps
from summ_core.models.rnn.attention import Attention
from summ_core.models.rnn.cells import Cell
from summ_core.models.rnn.contexts import Context, ContextInput
from summ_core.models.rnn.heads import HeadInput, Pointer, Softmax
from summ_core.models.rnn.types import IMPOSSIBLE, Memory, Reader, RnnState, StepInput, map_tensors
from summ_core.models.source import Source
from summ_core.text.vocabulary import START


@dataclass(frozen=True)
class Slots:
    """Fillers of a list go by name, so that a new one never renames another's weights."""

    embedding: nn.Embedding
    features: Mapping[str, nn.Module]
    encoder: Reader
    refiners: Mapping[str, Reader]
    cell_inputs: Mapping[str, nn.Module]
    cell: Cell
    attention: Attention
    contexts: Mapping[str, Context]
    readout: nn.Module
    output: nn.Module
    head: Softmax


class _Output(NamedTuple):
    """One pass through the recurrence, [B, K, ...]; or all of them joined, [B, T, ...]."""

    readout: Tensor
    features: Tensor
    attention: Tensor
    scores: Tensor
    raw_scores: Tensor


class RnnModel(nn.Module):
    def __init__(self, slots: Slots, output_size: int, dropout: float) -> None:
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
        self.output_size = output_size

    @property
    def contexts(self) -> list[Context]:
        return cast(list[Context], list(self.context.values()))

    @property
    def signals(self) -> frozenset[str]:
        gate = {"gate"} & set(self.refiners)
        extras = [context.signals for context in self.contexts]
        extras += [rule.signals for rule in self.attention.rules]
        return self.head.signals.union({"attention", "raw_attention"}, gate, *extras)

    @property
    def can_copy(self) -> bool:
        return isinstance(self.head, Pointer)

    def frozen(self) -> Self:
        """For use and not for training, with each step's matrices stored column by column.

        A CPU multiplies a beam's few rows by them twice as fast that way.
        """
        self.eval().requires_grad_(False)
        for part in (self.cell, self.attention, self.context, self.readout, self.output):
            for matrix in (weight for weight in part.parameters() if weight.dim() == 2):
                matrix.data = matrix.mT.contiguous().mT
        return self

    def embed(self, source: Source) -> Tensor:
        return self.embedding(source.ids)

    def encode(
        self, source: Source, embeddings: Tensor | None = None, gate: Tensor | None = None
    ) -> Memory:
        inputs = self._drop(self.embed(source) if embeddings is None else embeddings)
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
            cell_weights=self.cell.banks(),
            prepared=tuple(rule.prepare(encoding) for rule in self.attention.rules),
        )

    def gate(self, memory: Memory) -> Tensor | None:
        return memory.encoding.gate

    def marks(self, memory: Memory) -> Marks:
        readers = cast(list[Reader], [self.encoder, *self.refiners.values()])
        return Marks(**{k: v for each in readers for k, v in each.marks(memory.encoding).items()})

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
        state, output, extras = self._advance(StepInput(memory, state, previous), embedded)
        head = self.head.distribution(memory, self._head_input(output, embedded))
        signals = _signals(memory, output, head.p_gen, extras)
        return Step(head.log_probs, state, signals, head.copying, head.fallback)

    def narrow(self, memory: Memory, state: RnnState, rows: Tensor) -> tuple[Memory, RnnState]:
        return memory.narrow(rows), map_tensors(lambda tensor: tensor[rows], state)

    def force(self, memory: Memory, actions: Tensor, distributions: bool = False) -> Forced:
        previous = functional.pad(actions[:, :-1], (1, 0), value=START)
        embedded = self.embed_actions(memory.source, previous)
        state, outputs, extras = self.start(memory), [], []
        for action, vector in zip(previous.split(1, 1), embedded.split(1, 1), strict=True):
            state, output, extra = self._advance(StepInput(memory, state, action), vector)
            outputs.append(output)
            extras.append(Signals(**extra))
        joined = _Output(*(torch.cat(parts, 1) for parts in zip(*outputs, strict=True)))
        given = self._head_input(joined, embedded)
        head = self.head.score(memory, given, actions)
        every = self.head.distribution(memory, given).log_probs if distributions else None
        signals = _signals(memory, joined, head.p_gen, vars(join_steps(extras)))
        return Forced(head.log_probs, signals, head.copy_share, every)

    def _advance(
        self, moment: StepInput, embedded: Tensor
    ) -> tuple[RnnState, _Output, dict[str, Tensor]]:
        state = moment.state
        inputs = [embedded, state.feedback, *(read(moment) for read in self.cell_inputs.values())]
        cell = self.cell(torch.cat(inputs, -1), state.cell, moment.memory.cell_weights)
        hidden = cell[0]
        attended = self.attention(moment, hidden)
        vectors = (moment.memory.states.read(attended.weights), hidden)  # Eq. 4
        histories, signals = list(state.contexts), attended.signals
        for i, context in enumerate(self.contexts):
            given = ContextInput(moment.memory, embedded, hidden, histories[i])
            vectors, histories[i], own = context(vectors, given)
            signals |= own
        features = torch.cat(vectors, -1)
        readout = self.readout(features, embedded)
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
        """A copied word takes its source embedding, since more words are read than generated."""
        copied = source.ids.gather(1, (actions - self.output_size).clamp(min=0))
        return self._drop(self.embedding(actions.where(actions < self.output_size, copied)))

    def _head_input(self, output: _Output, embedded: Tensor) -> HeadInput:
        readout = self._drop(output.readout)
        return HeadInput(readout, output.features, embedded, output.attention, output.scores)

    def _drop(self, vectors: Tensor) -> Tensor:
        return self.dropout(vectors) if self.training else vectors


def _signals(
    memory: Memory, output: _Output, p_gen: Tensor | None, extras: dict[str, Tensor]
) -> Signals:
    raw = (output.raw_scores + memory.padding).softmax(-1)
    return Signals(
        **{**extras, "attention": output.attention, "raw_attention": raw, "p_gen": p_gen}
    )
