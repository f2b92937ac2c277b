"""Read-again encoding (Eq. 21). The second reading sees each word's first state, and the last."""

import torch
from torch import Tensor
from torch.nn import functional

from summ_core.models.protocol import Signals
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.encoders import Bidirectional, Encoder, run_padded
from summ_core.models.rnn.parts import Blueprint
from summ_core.models.rnn.types import Encoding
from summ_core.models.signals import Signal
from summ_core.models.source import Source

mechanism = mechanisms()["read_again"]


@mechanism.part
class ReadAgain(Encoder):
    signals = (
        Signal(
            "rereading",
            ("source",),
            "How far each word's state is from the one that the second reader would reach "
            "without the first reading, as a cosine distance.",
            chart="Second reading",
        ),
    )

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        rnn, input_size, size = (
            blueprint.rnn,
            blueprint.config.embedding_size,
            blueprint.config.encoder_size,
        )
        self.first = rnn(input_size, size, batch_first=True)
        self.second = Bidirectional(rnn, input_size + 2 * size, size)

    def forward(self, source: Source, inputs: Tensor) -> Encoding:
        first, (whole, *_) = run_padded(self.first, inputs, source.mask.sum(1) - 1)
        again = torch.cat([inputs, first, whole[:, None].expand_as(first)], -1)
        return Encoding(source, inputs, *self.second.read(source.mask, again))

    def source_signals(self, encoding: Encoding) -> Signals:
        source, inputs = encoding.source, encoding.inputs
        alone = self.second(source, functional.pad(inputs, (0, 2 * self.first.hidden_size)))
        likeness = functional.cosine_similarity(self(source, inputs).states, alone.states, -1)
        return {"rereading": 1 - likeness}
