"""Encoders: from embeddings to one state for each source word."""

from typing import cast

import torch
from torch import Tensor, nn

from summ_core.models.rnn.parts import Part
from summ_core.models.rnn.types import Encoding
from summ_core.models.source import Source

Rnn = type[nn.LSTM] | type[nn.GRU]

_SATURATING = 1e4
_SHORTEST_CLASS = 16


class Encoder(Part):
    """This is the base of encoders, whose `forward(source, inputs)` returns an `Encoding`."""


class Bidirectional(Encoder):
    """This encoder reads in both directions, each with its own padded RNN (survey §2.1).

    Reversing each row within its length is exact, and trains several times faster on a CPU
    than packed sequences do.
    """

    def __init__(self, rnn: Rnn, input_size: int, size: int) -> None:
        super().__init__()
        self.rightward = rnn(input_size, size, batch_first=True)
        self.leftward = rnn(input_size, size, batch_first=True)

    def forward(self, source: Source, inputs: Tensor) -> Encoding:
        return Encoding(source, inputs, *self.read(source.mask, inputs))

    def read(self, mask: Tensor, inputs: Tensor) -> tuple[Tensor, tuple[Tensor, ...]]:
        """Run both RNNs over padded `inputs`; return each token's state, and the final states."""
        last = mask.sum(1) - 1  # [B]
        right, right_final = run_padded(self.rightward, inputs, last)  # [B, S, D / 2]
        left, left_final = run_padded(self.leftward, mirrored(inputs, mask), last)
        states = torch.cat([right, mirrored(left, mask)], -1)
        final = tuple(torch.cat(pair, -1) for pair in zip(right_final, left_final, strict=True))
        return states, final

    def read_apart(
        self, mask: Tensor, inputs: Tensor, lengths: Tensor
    ) -> tuple[Tensor, tuple[Tensor, ...]]:
        """Encode each chunk of a text separately, given the chunks' `lengths` [B, N].

        It returns each token's state [B, S, D], and the chunks' final states, each [B, N, D].
        """
        flat, width = lengths.flatten(), 2 * self.rightward.hidden_size
        starts = mask.flatten().nonzero()[:, 0]
        starts = starts[(flat.cumsum(0) - flat).clamp(max=len(starts) - 1)]
        states = inputs.new_zeros(mask.numel(), width)
        finals = inputs.new_zeros(2 if isinstance(self.rightward, nn.LSTM) else 1, len(flat), width)
        # Chunks of like length go together, to spare padding.
        classes = flat.clamp(min=_SHORTEST_CLASS).log2().ceil() * (flat > 0)
        for size_class in classes[classes > 0].unique():
            rows = (classes == size_class).nonzero()[:, 0]
            steps = torch.arange(int(flat[rows].max()), device=inputs.device)
            real = steps < flat[rows, None]
            places = (starts[rows, None] + steps) * real
            words, final = self.read(real, inputs.flatten(0, 1)[places])
            states = states.index_copy(0, places[real], words[real].to(states))
            finals = finals.index_copy(1, rows, torch.stack(final).to(finals))
        return states.unflatten(0, mask.shape), finals.unflatten(1, lengths.shape).unbind()


def mirrored(rows: Tensor, mask: Tensor) -> Tensor:
    """Reverse each of `rows` [B, S, W] within its own length."""
    places = torch.arange(rows.shape[1], device=rows.device)
    order = torch.where(mask, mask.sum(1, keepdim=True) - 1 - places, places)
    offsets = torch.arange(len(rows), device=rows.device)[:, None] * rows.shape[1]
    return rows.flatten(0, 1).index_select(0, (order + offsets).flatten()).view(rows.shape)


def run_padded(rnn: nn.LSTM | nn.GRU, inputs: Tensor, last: Tensor) -> tuple[Tensor, list[Tensor]]:
    """Run `rnn` over padded `inputs` in full precision; return all its states, and the final ones.

    `last` [B] is the position of each row's last real token, where the final state is taken.
    """
    # Few CPUs can run an RNN in bfloat16, and CUDA's would give float16 whatever was asked for.
    with torch.autocast(inputs.device.type, enabled=False):
        return _run_padded(rnn, inputs.to(cast(Tensor, rnn.weight_ih_l0).dtype), last)


def _run_padded(rnn: nn.LSTM | nn.GRU, inputs: Tensor, last: Tensor) -> tuple[Tensor, list[Tensor]]:
    rows, size = torch.arange(len(inputs), device=inputs.device), rnn.hidden_size
    if isinstance(rnn, nn.GRU):
        states, _ = rnn(inputs)
        return states, [states[rows, last]]

    # An LSTM gives its cell state only where the call ends. So a further input, on in the
    # padding, shuts the input gate and opens the forget gate, which carries the cell there.
    from_input, *others = cast(list[Tensor], rnn.all_weights[0])
    holding = from_input.new_tensor([-_SATURATING, _SATURATING, 0, 0]).repeat_interleave(size)
    weights = [torch.cat([from_input, holding[:, None]], 1), *others]
    in_padding = torch.arange(inputs.shape[1], device=inputs.device) > last[:, None]
    inputs = torch.cat([inputs, in_padding[..., None].to(inputs.dtype)], -1)
    start = inputs.new_zeros(1, len(inputs), size)
    options = {"num_layers": 1, "dropout": 0.0, "bidirectional": False, "batch_first": True}
    states, _, cell = torch.lstm(
        inputs, (start, start), weights, True, train=rnn.training, **options
    )  # type: ignore[call-overload]
    return states, [states[rows, last], cell[0]]
