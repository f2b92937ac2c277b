"""Distraction (survey §2.4.4)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.protocol import Signals
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.parts import Blueprint, Context, ContextInput, Vectors
from summ_core.models.signals import Signal

mechanism = mechanisms()["distraction"]

# The sum of earlier contexts grows a hundredfold, so its weights must move more slowly.
HISTORY_SCALE = 0.1
_MEANING = "The cosine of each step's context and the one before it, with distraction and without."


@mechanism.part
class Distraction(Context):
    order = 10
    signals = (
        Signal("context_likeness", ("summary",), _MEANING, "Distraction", "with distraction"),
        Signal(
            "raw_context_likeness", ("summary",), _MEANING, "Distraction", "without distraction"
        ),
    )

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.present = nn.Parameter(torch.ones(blueprint.state_size))
        self.past = nn.Parameter(torch.zeros(blueprint.state_size))

    def start(self, hidden: Tensor) -> Tensor:
        return hidden.new_zeros(len(hidden), 1, 3, len(self.present))

    def forward(self, vectors: Vectors, given: ContextInput) -> tuple[Vectors, Tensor, Signals]:
        raw, (total, last_raw, last) = vectors[0], given.history.unbind(2)  # [B, K, D]
        context = torch.tanh(self.present * raw - HISTORY_SCALE * self.past * total)
        with torch.no_grad():
            signals = {
                "context_likeness": functional.cosine_similarity(context, last, -1),
                "raw_context_likeness": functional.cosine_similarity(raw, last_raw, -1),
            }
        history = torch.stack([total + raw, raw, context], 2)
        return (context, *vectors[1:]), history, signals
