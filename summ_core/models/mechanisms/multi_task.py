"""Many-to-one multi-task learning: an encoder for each task, and one decoder."""

import torch
from torch import Tensor

from summ_core.models.registry import mechanisms
from summ_core.models.rnn.encoders import Bidirectional, Encoder
from summ_core.models.rnn.parts import Blueprint
from summ_core.models.rnn.types import Encoding
from summ_core.models.source import Source

mechanism = mechanisms()["multi_task"]


@mechanism.part
class EncoderForEachTask(Encoder):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        sizes = (blueprint.rnn, blueprint.config.embedding_size, blueprint.config.encoder_size)
        self.main, self.second = Bidirectional(*sizes), Bidirectional(*sizes)

    def forward(self, source: Source, inputs: Tensor) -> Encoding:
        if source.second_task is None:
            return self.main(source, inputs)
        rows = {self.main: ~source.second_task, self.second: source.second_task}
        read = [
            (states, *final)
            for encoder, own in rows.items()
            if own.any()
            for states, final in [encoder.read(source.mask[own], inputs[own])]
        ]
        back = source.second_task.argsort(stable=True).argsort()
        states, *final = (torch.cat(parts)[back] for parts in zip(*read, strict=True))
        return Encoding(source, inputs, states, tuple(final))
