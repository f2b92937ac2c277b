"""Output weights that are made from the embeddings (survey §2.6.1)."""

from torch import Tensor, nn

from summ_core.models.registry import mechanisms
from summ_core.models.rnn.parts import Blueprint
from summ_core.models.rnn.readouts import OutputWeights

mechanism = mechanisms()["weight_sharing"]


@mechanism.part
class SharedWeights(OutputWeights):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        config = blueprint.config
        self.project = nn.Linear(config.embedding_size, config.readout_size, bias=False)

    def forward(self, embeddings: Tensor) -> Tensor:
        return (self.project.weight @ embeddings.mT).tanh().mT  # column by column: see `frozen`
