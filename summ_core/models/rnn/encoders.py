"""Encoders: from embeddings to one state for each source word."""

from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.rnn.sentences import sentence_lengths
from summ_core.models.rnn.types import Encoding, Reader
from summ_core.models.source import Source

Rnn = type[nn.LSTM] | type[nn.GRU]

_SATURATING = 1e4
_SHORTEST_CLASS = 16


class Bidirectional(Reader):
    """Survey §2.1. Each direction is its own padded RNN.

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
        """The states of any padded rows, and their final ones."""
        last = mask.sum(1) - 1  # [B]
        places = torch.arange(inputs.shape[1], device=inputs.device)
        mirror = torch.where(mask, last[:, None] - places, places)
        with torch.autocast("cpu", enabled=False):  # few CPUs can run an RNN in bfloat16
            right, right_final = _run(self.rightward, inputs, last)
            left, left_final = _run(self.leftward, _reorder(inputs, mirror), last)
        states = torch.cat([right, _reorder(left, mirror)], -1)
        final = tuple(torch.cat(pair, -1) for pair in zip(right_final, left_final, strict=True))
        return states, final


class ReadAgain(Reader):
    """Zeng et al. 2016; Eq. 21. The second reading sees each word's first state, and the last."""

    def __init__(self, rnn: Rnn, input_size: int, size: int) -> None:
        super().__init__()
        self.first = rnn(input_size, size, batch_first=True)
        self.second = Bidirectional(rnn, input_size + 2 * size, size)

    def forward(self, source: Source, inputs: Tensor) -> Encoding:
        with torch.autocast("cpu", enabled=False):
            first, (whole, *_) = _run(self.first, inputs, source.mask.sum(1) - 1)
        again = torch.cat([inputs, first, whole[:, None].expand_as(first)], -1)
        return Encoding(source, inputs, *self.second.read(source.mask, again))

    def marks(self, encoding: Encoding) -> dict[str, Tensor]:
        """The cosine distance from the state that the second reader would reach alone."""
        source, inputs = encoding.source, encoding.inputs
        alone = self.second(source, functional.pad(inputs, (0, 2 * self.first.hidden_size)))
        likeness = functional.cosine_similarity(self(source, inputs).states, alone.states, -1)
        return {"rereading": 1 - likeness}


class Hierarchical(Reader):
    """Survey §2.7. One RNN reads each sentence alone, and another reads their last states."""

    def __init__(self, rnn: Rnn, input_size: int, size: int) -> None:
        super().__init__()
        self.words = Bidirectional(rnn, input_size, size)
        self.chunks = Bidirectional(rnn, 2 * size, size)
        self.width = 2 * size

    def forward(self, source: Source, inputs: Tensor) -> Encoding:
        by_document = sentence_lengths(source)  # [B, N]
        lengths = by_document.flatten()
        starts = source.mask.flatten().nonzero()[:, 0]
        starts = starts[(lengths.cumsum(0) - lengths).clamp(max=len(starts) - 1)]
        states = inputs.new_zeros(source.mask.numel(), self.width)
        vectors = inputs.new_zeros(len(lengths), self.width)
        # Sentences of like length go together, to spare padding.
        classes = lengths.clamp(min=_SHORTEST_CLASS).log2().ceil() * (lengths > 0)
        for each in classes[classes > 0].unique():
            rows = (classes == each).nonzero()[:, 0]
            steps = torch.arange(int(lengths[rows].max()), device=inputs.device)
            mask = steps < lengths[rows, None]
            places = (starts[rows, None] + steps) * mask
            own, (last, *_) = self.words.read(mask, inputs.flatten(0, 1)[places])
            states = states.index_copy(0, places[mask], own[mask])
            vectors = vectors.index_copy(0, rows, last)
        chunks, final = self.chunks.read(by_document > 0, vectors.unflatten(0, by_document.shape))
        return Encoding(
            source, inputs, states.unflatten(0, source.mask.shape), final, chunks=chunks
        )


def _reorder(rows: Tensor, order: Tensor) -> Tensor:
    offsets = torch.arange(len(rows), device=rows.device)[:, None] * rows.shape[1]
    return rows.flatten(0, 1).index_select(0, (order + offsets).flatten()).view(rows.shape)


def _run(rnn: nn.LSTM | nn.GRU, inputs: Tensor, last: Tensor) -> tuple[Tensor, list[Tensor]]:
    """All states, and each row's state at its own last token."""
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
