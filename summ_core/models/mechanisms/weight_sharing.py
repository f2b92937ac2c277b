"""Output weights that are made from the embeddings (survey §2.6.1)."""

from torch import Tensor, nn

from summ_core.models.registry import add_mechanism
from summ_core.models.rnn.parts import Blueprint
from summ_core.models.rnn.readouts import OutputWeights

mechanism = add_mechanism(
    "weight_sharing",
    title="weight sharing",
    group="Encoders and decoders",
    paper="Paulus et al. 2017; survey §2.6.1",
    problem="The output layer is large, and learns again what the embeddings know. It is made from"
    " them instead.",
    equation=r"W_{out} = \tanh(E W_{proj})",
    model="C10110",
    baseline="C10100",
    rank=11,
)


@mechanism.part
class SharedWeights(OutputWeights):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        config = blueprint.config
        self.project = nn.Linear(config.embedding_size, config.readout_size, bias=False)

    def forward(self, embeddings: Tensor) -> Tensor:
        return (self.project.weight @ embeddings.mT).tanh().mT  # column by column: see `frozen`
