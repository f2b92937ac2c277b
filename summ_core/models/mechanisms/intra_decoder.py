"""Intra-decoder attention (Eq. 16). Its context is zero at the first step."""

import torch
from torch import Tensor

from summ_core.models.protocol import Signals
from summ_core.models.registry import add_mechanism
from summ_core.models.rnn.parts import Blueprint, Context, ContextInput, Vectors
from summ_core.models.signals import Signal

mechanism = add_mechanism(
    "intra_decoder",
    title="intra-decoder attention",
    group="Repetition",
    paper="Paulus et al. 2017; survey §2.4.2",
    problem="One state cannot hold all that has been said. The decoder also attends to its own "
    "earlier states.",
    equation=r"z^{dec}_t = \sum_{t'<t} \alpha^{dec}_{t,t'} s_{t'}, \quad \alpha^{dec}_t = "
    r"\operatorname{softmax}_{t'<t} \operatorname{score}(s_t, s_{t'})",
    model="C10100",
    baseline="C10000",
    rank=6,
)


@mechanism.part
class IntraDecoder(Context):
    order = 30
    signals = (
        Signal(
            "decoder_attention",
            ("summary", "summary"),
            "Attention over the summary so far, which tells the decoder what it has already said.",
            chart="Intra-decoder",
            featured=False,
        ),
    )

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.width = blueprint.config.decoder_size
        self.scorer = blueprint.scorer(self.width)

    def start(self, hidden: Tensor) -> Tensor:
        return hidden[:, :, None][:, :, :0]  # [B, K, no steps yet, H]

    def forward(self, vectors: Vectors, given: ContextInput) -> tuple[Vectors, Tensor, Signals]:
        hidden, history = given.hidden, given.history
        earlier = history.flatten(0, 1)  # [B K, steps, H]: each hypothesis has a past of its own
        attention = self.scorer(self.scorer.key(earlier), hidden.flatten(0, 1)[:, None]).softmax(-1)
        vectors = (*vectors[:-1], (attention @ earlier).view(hidden.shape), vectors[-1])
        signals = {"decoder_attention": attention.view(history.shape[:-1])}
        return vectors, torch.cat([history, hidden[:, :, None]], 2), signals
