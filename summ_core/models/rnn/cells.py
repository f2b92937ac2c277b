"""Decoder cells: the recurrence, its start, and what each step feeds to the next."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn

from summ_core.models.rnn.types import Encoding, Moment


class Cell(nn.Module, ABC):
    def __init__(self, rnn: nn.LSTMCell | nn.GRUCell, bridge: nn.Linear, feedback_size: int):
        super().__init__()
        self.rnn = rnn
        self.bridge = bridge
        self.feedback_size = feedback_size

    @abstractmethod
    def start(self, encoding: Encoding) -> tuple[Tensor, ...]:
        """The first state, each part [B, H]."""

    @abstractmethod
    def feedback(self, context: Tensor, readout: Tensor) -> Tensor:
        """What the next step reads beside its word."""

    def forward(self, inputs: Tensor, state: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
        flat = tuple(part.flatten(0, 1) for part in state)
        if isinstance(self.rnn, nn.LSTMCell):
            flat = self.rnn(inputs.flatten(0, 1), flat)
        else:
            flat = (self.rnn(inputs.flatten(0, 1), flat[0]),)
        return tuple(part.view(state[0].shape) for part in flat)


class InputFeedingCell(Cell):
    """NATS. Starts from both directions (Eq. 1) and is fed the last readout (Eq. 7)."""

    def start(self, encoding: Encoding) -> tuple[Tensor, ...]:
        hidden, *cell = encoding.final
        return (torch.tanh(self.bridge(hidden)), *cell)

    def feedback(self, context: Tensor, readout: Tensor) -> Tensor:
        return readout


class ContextFeedingCell(Cell):
    """SEASS. Starts from the ungated first backward state and is fed the last context."""

    def start(self, encoding: Encoding) -> tuple[Tensor, ...]:
        _, backward = encoding.final[0].chunk(2, -1)
        return (torch.tanh(self.bridge(backward)),)

    def feedback(self, context: Tensor, readout: Tensor) -> Tensor:
        return context


class CopyFeedback(nn.Module):
    """A further cell input: the state of the word just copied (Gu et al. 2016, selective read)."""

    def forward(self, moment: Moment) -> Tensor:
        return moment.memory.states.read(moment.copied)
