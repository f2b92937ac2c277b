"""Coverage (Eq. 17 and 18)."""

import torch
from torch import Tensor, nn

from summ_core.models.coverage import coverage_loss
from summ_core.models.protocol import LossInput
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.config import RnnConfig
from summ_core.models.rnn.parts import AttentionRule, Blueprint

mechanism = mechanisms()["coverage"]


@mechanism.part
class Coverage(AttentionRule):
    order = 10

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.zeros(blueprint.config.attention_size))

    @classmethod
    def fits(cls, config: RnnConfig) -> bool:
        return config.attention == "concat"  # no other score has a place for it

    def start(self, blank: Tensor) -> Tensor:
        return blank

    def terms(self, history: Tensor) -> list[tuple[Tensor, Tensor]]:
        return [(history, self.weights)]

    def remember(self, history: Tensor, attention: Tensor) -> Tensor:
        return history + attention


@mechanism.loss(weight=0)
def looking_again(given: LossInput) -> Tensor:
    return coverage_loss(given.signals["attention"])
