"""The records that an RNN model's parts pass to each other."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import torch
from torch import Tensor

from summ_core.models.kernels.output import HasOutputLayer
from summ_core.models.kernels.shared import SharedMatrix
from summ_core.models.protocol import IMPOSSIBLE
from summ_core.models.source import Source
from summ_core.models.tensors import map_tensors


@dataclass(frozen=True)
class Encoding:
    """An encoding is the encoder's output, which each refiner may replace or add to."""

    source: Source
    inputs: Tensor  # [B, S, E] what the encoder read
    states: Tensor  # [B, S, D]
    final: tuple[Tensor, ...]  # [B, D] each: last forward ⊕ first backward; hidden, then any cell
    gate: Tensor | None = None  # [B, S, D]
    values: dict[str, Tensor] = field(default_factory=dict)  # [B, ...] what mechanisms have added

    def adding(self, **values: Tensor) -> Self:
        return replace(self, values=self.values | values)


@dataclass(frozen=True)
class Memory(HasOutputLayer):
    """This holds the encoded source and all else that stays constant while an RNN decodes."""

    encoding: Encoding
    states: SharedMatrix
    keys: SharedMatrix
    padding: Tensor  # [B, 1, S] 0 where attention may go, else IMPOSSIBLE
    output_weights: Tensor  # [V, readout width]
    cell_weights: tuple[SharedMatrix, ...]
    prepared: tuple[Any, ...]  # what each attention rule works out once

    @property
    def source(self) -> Source:
        return self.encoding.source

    def narrow(self, rows: Tensor) -> Self:
        names = ("encoding", "states", "keys", "padding", "prepared")
        return replace(self, **map_tensors(lambda x: x[rows], {n: getattr(self, n) for n in names}))


@dataclass(frozen=True)
class RnnState:
    """This state holds what each hypothesis hands to its next step. Every tensor is [B, K, ...]."""

    cell: tuple[Tensor, ...]  # the hidden state, then an LSTM's cell state
    feedback: Tensor  # what the last step hands to the cell beside the word
    scores: Tensor  # the last step's attention, before the softmax
    rules: tuple[Tensor, ...]  # each attention rule's history
    contexts: tuple[Tensor, ...]  # each extra context's history

    def select(self, parents: Tensor) -> Self:
        if len(parents) == 1:
            places = parents[0]
            return map_tensors(lambda tensor: tensor.index_select(1, places), self)
        documents = torch.arange(len(parents), device=parents.device)[:, None]
        return map_tensors(lambda tensor: tensor[documents, parents], self)


@dataclass(frozen=True)
class StepInput:
    """This holds a decoder step's inputs: the memory, the last state and the previous action."""

    memory: Memory
    state: RnnState
    previous: Tensor  # [B, K] the last action
    following: Tensor | None = None  # [B, K] the action to come, known only when forcing

    @cached_property
    def copied(self) -> Tensor:
        """Return the last step's attention, renormalised over the word that it wrote. [B, K, S]

        Only source positions that hold that word have weight. If there are none, it is all zero.
        """
        holds = self.memory.source.copy_ids[:, None] == self.previous[..., None]
        return torch.where(holds, self.state.scores, IMPOSSIBLE).softmax(-1) * holds
