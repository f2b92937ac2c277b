"""Decoder cells: the recurrence, its start, and what each step feeds to the next."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn

from summ_core.models.kernels.shared import SharedMatrix
from summ_core.models.rnn.types import Encoding, StepInput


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

    def banks(self) -> tuple[SharedMatrix, ...]:
        """In training, the weights as banks, so that their gradient is summed once."""
        weights = (self.rnn.weight_ih, self.rnn.weight_hh)
        is_learning = torch.is_grad_enabled() and weights[0].requires_grad
        return tuple(SharedMatrix(weight[None]) for weight in weights) if is_learning else ()

    def forward(
        self, inputs: Tensor, state: tuple[Tensor, ...], banks: tuple[SharedMatrix, ...]
    ) -> tuple[Tensor, ...]:
        rnn, inputs = self.rnn, inputs.flatten(0, 1)
        flat = tuple(part.flatten(0, 1) for part in state)
        if banks:
            from_input = banks[0].match(inputs[None])[0] + rnn.bias_ih
            from_hidden = banks[1].match(flat[0][None])[0] + rnn.bias_hh
            gates = _lstm_gates if isinstance(rnn, nn.LSTMCell) else _gru_gates
            flat = gates(from_input, from_hidden, flat[-1])
        elif isinstance(rnn, nn.LSTMCell):
            flat = rnn(inputs, flat)
        else:
            flat = (rnn(inputs, flat[0]),)
        return tuple(part.view(state[0].shape) for part in flat)


def _lstm_gates(from_input: Tensor, from_hidden: Tensor, cell: Tensor) -> tuple[Tensor, ...]:
    write, keep, new, show = (from_input + from_hidden).chunk(4, 1)
    cell = torch.addcmul(keep.sigmoid() * cell, write.sigmoid(), new.tanh())
    return show.sigmoid() * cell.tanh(), cell


def _gru_gates(from_input: Tensor, from_hidden: Tensor, hidden: Tensor) -> tuple[Tensor, ...]:
    sizes = [2 * hidden.shape[1], hidden.shape[1]]
    (gates, new), (hidden_gates, hidden_new) = (
        x.split(sizes, 1) for x in (from_input, from_hidden)
    )
    reset, keep = (gates + hidden_gates).sigmoid().chunk(2, 1)
    new = torch.addcmul(new, reset, hidden_new).tanh()
    return (torch.addcmul(new, keep, hidden - new),)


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


class UnfedCell(Cell):
    """DRGD's first layer, which reads the last word alone. It starts as SEASS's does."""

    def start(self, encoding: Encoding) -> tuple[Tensor, ...]:
        hidden, *cell = encoding.final
        return (torch.tanh(self.bridge(hidden.chunk(2, -1)[1])), *cell)

    def feedback(self, context: Tensor, readout: Tensor) -> Tensor:
        return context[..., :0]


class CopyFeedback(nn.Module):
    """A further cell input: the state of the word just copied (Gu et al. 2016, selective read)."""

    def forward(self, moment: StepInput) -> Tensor:
        return moment.memory.states.read_few(moment.copied)
