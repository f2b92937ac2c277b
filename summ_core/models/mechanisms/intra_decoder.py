"""Intra-decoder attention (Eq. 16). Its context is zero at the first step."""

import torch
from torch import Tensor

from summ_core.models.protocol import Signals
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.parts import Blueprint, Context, ContextInput, Vectors
from summ_core.models.signals import Signal

mechanism = mechanisms()["intra_decoder"]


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
