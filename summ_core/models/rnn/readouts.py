"""Readouts, from a step's vectors to the one that predicts the word, and output weights."""

import torch
from torch import Tensor, nn

from summ_core.models.rnn.parts import Blueprint, Part


class Readout(Part):
    """This is NATS's readout, a linear layer that makes the vector that predicts the word.

    Its input, the features, is the contexts joined to the decoder's state. The NATS survey calls
    the result the attention hidden state (Eq. 5).
    """

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.project = nn.Linear(blueprint.features_size, blueprint.config.readout_size)

    def forward(self, features: Tensor, embedded: Tensor) -> Tensor:
        return self.project(features)


class MaxoutReadout(Part):
    """This is SEASS's readout, a maxout layer that makes the vector that predicts the word.

    It reads the features (the contexts joined to the decoder's state) and the previous word.
    """

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        inputs = blueprint.features_size + blueprint.config.embedding_size
        self.project = nn.Linear(inputs, 2 * blueprint.config.readout_size, bias=False)

    def forward(self, features: Tensor, embedded: Tensor) -> Tensor:
        return self.project(torch.cat([features, embedded], -1)).unflatten(-1, (-1, 2)).amax(-1)


class OutputWeights(Part):
    """This kind of part gives the output matrix [V, readout width] from `forward(embeddings)`.

    That is called once for each pass.
    """


class FreeWeights(OutputWeights):
    """These output weights are learned apart from the embeddings (the NATS survey's Eq. 6)."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        size = blueprint.config.readout_size
        self.weight = nn.Parameter(
            torch.randn(blueprint.vocabulary.output_size, size) * 0.3 / size**0.5
        )

    def forward(self, embeddings: Tensor) -> Tensor:
        return self.weight
