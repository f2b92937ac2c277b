"""What the slots hand to each other."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import torch
from torch import Tensor

from summ_core.data.source import Source
from summ_core.models.rnn.bank import Bank

# Stands for log 0. Unlike -inf it keeps the gradient of a wholly masked row finite.
IMPOSSIBLE = -1e9


@dataclass(frozen=True)
class Encoding:
    """The encoder's output, which each refiner may replace or add to."""

    source: Source
    states: Tensor  # [B, S, D]
    final: tuple[Tensor, ...]  # [B, D] each: last forward ⊕ first backward; hidden, then any cell
    gate: Tensor | None = None  # [B, S, D]
    importance: Tensor | None = None  # [B, S] logits


@dataclass(frozen=True)
class Memory:
    """Constant while decoding, and held once for each document."""

    encoding: Encoding
    states: Bank
    keys: Bank
    padding: Tensor  # [B, 1, S] 0 where attention may go, else IMPOSSIBLE
    output_weights: Tensor  # [V, readout width]
    prepared: tuple[Tensor | None, ...]  # what each attention rule works out once

    @property
    def source(self) -> Source:
        return self.encoding.source


@dataclass(frozen=True)
class RnnState:
    """Every tensor is [B, K, ...]."""

    cell: tuple[Tensor, ...]  # the hidden state, then an LSTM's cell state
    feedback: Tensor  # what the last step hands to the cell beside the word
    scores: Tensor  # the last step's attention, before the softmax
    rules: tuple[Tensor, ...]  # each attention rule's history
    contexts: tuple[Tensor, ...]  # each extra context's history

    def select(self, parents: Tensor) -> Self:
        documents = torch.arange(len(parents), device=parents.device)[:, None]

        def pick(*tensors: Tensor) -> tuple[Tensor, ...]:
            return tuple(tensor[documents, parents] for tensor in tensors)

        feedback, scores = pick(self.feedback, self.scores)
        return type(self)(
            pick(*self.cell), feedback, scores, pick(*self.rules), pick(*self.contexts)
        )


@dataclass(frozen=True)
class Moment:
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
