"""Decoder cells: the recurrence, its start, and what each step feeds to the next."""

import torch
from torch import Tensor, nn

from summ_core.models.rnn.parts import Blueprint, Part
from summ_core.models.rnn.types import Encoding


class Cell(Part):
    """This is the basic decoder cell, whose input is only the previous word.

    It starts from the encoder's ungated backward state at the first word.
    """

    def __init__(self, blueprint: Blueprint, feedback_size: int = 0, start_size: int = 0) -> None:
        super().__init__()
        config, self.feedback_size = blueprint.config, feedback_size
        self.rnn = blueprint.rnn_cell(
            config.embedding_size + feedback_size + blueprint.cell_inputs_size
        )
        self.bridge = nn.Linear(start_size or config.encoder_size, config.decoder_size)

    def start(self, encoding: Encoding) -> tuple[Tensor, ...]:
        """Return the decoder's first state, each part of which is [B, H]."""
        hidden, *cell = encoding.final  # forward ⊕ backward
        return (torch.tanh(self.bridge(hidden[:, -self.bridge.in_features :])), *cell)

    def feedback(self, context: Tensor, readout: Tensor) -> Tensor:
        """Return the vector that the next step takes as input, besides the previous word."""
        return context[..., :0]


class ContextFeedingCell(Cell):
    """This is SEASS's decoder cell, which is also fed the previous attention context."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint, blueprint.state_size)

    def feedback(self, context: Tensor, readout: Tensor) -> Tensor:
        return context


class InputFeedingCell(Cell):
    """This is NATS's decoder cell, which is also fed the previous readout (that survey's Eq. 7).

    It starts from the final states of both of the encoder's directions (its Eq. 1).
    """

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint, blueprint.config.readout_size, blueprint.state_size)

    def feedback(self, context: Tensor, readout: Tensor) -> Tensor:
        return readout
