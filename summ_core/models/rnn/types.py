"""What the slots hand to each other."""

from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import torch
from torch import Tensor, nn

from summ_core.models.kernels.shared import SharedMatrix
from summ_core.models.source import Source

# Stands for log 0. Unlike -inf it keeps the gradient of a wholly masked row finite.
IMPOSSIBLE = -1e9

_Nest = TypeVar("_Nest")


def map_tensors(change: Callable[[Tensor], Tensor], nest: _Nest) -> _Nest:
    """Applies `change` to every tensor in nested dataclasses, tuples and banks."""
    result: Any = nest
    if isinstance(nest, Tensor):
        result = change(nest)
    elif isinstance(nest, tuple):
        result = tuple([map_tensors(change, part) for part in nest])
    elif isinstance(nest, SharedMatrix):
        result = type(nest)(change(nest.values))
    elif is_dataclass(nest):
        parts = (getattr(nest, field.name) for field in fields(nest))
        result = type(result)(*(map_tensors(change, part) for part in parts))
    return result


def safe_log(probabilities: Tensor) -> Tensor:
    """In place where it can be. The logarithm of 0 would spoil a whole gradient."""
    return (
        probabilities.clamp(min=1e-30).log()
        if probabilities.requires_grad
        else probabilities.log_()
    )


@dataclass(frozen=True)
class Encoding:
    """The encoder's output, which each refiner may replace or add to."""

    source: Source
    inputs: Tensor  # [B, S, E] what the encoder read
    states: Tensor  # [B, S, D]
    final: tuple[Tensor, ...]  # [B, D] each: last forward ⊕ first backward; hidden, then any cell
    gate: Tensor | None = None  # [B, S, D]
    importance: Tensor | None = None  # [B, S] logits
    chunks: Tensor | None = None  # [B, N, D] a state for each sentence
    sentence_scores: Tensor | None = None  # [B, N] logits
    keywords: Tensor | None = None  # [B, S]
    key_vector: Tensor | None = None  # [B, D]


class Reader(nn.Module):
    """An encoder or a refiner."""

    def marks(self, encoding: Encoding) -> dict[str, Tensor]:
        """Fields of Marks. They are only shown, so they are worked out on request."""
        return {}


@dataclass(frozen=True)
class Memory:
    """Constant while decoding, and held once for each document."""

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
        own = ("encoding", "states", "keys", "padding", "prepared")
        return replace(self, **{x: map_tensors(lambda t: t[rows], getattr(self, x)) for x in own})


@dataclass(frozen=True)
class RnnState:
    """Every tensor is [B, K, ...]."""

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
    """What a decoder step knows as it begins."""

    memory: Memory
    state: RnnState
    previous: Tensor  # [B, K] the last action

    @cached_property
    def copied(self) -> Tensor:
        """Where the last word came from: its attention over the places that hold it. [B, K, S]

        All zero for a word that is not in the source.
        """
        holds = self.memory.source.copy_ids[:, None] == self.previous[..., None]
        return torch.where(holds, self.state.scores, IMPOSSIBLE).softmax(-1) * holds
