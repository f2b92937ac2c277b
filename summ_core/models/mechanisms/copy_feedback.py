"""Selective read (Gu et al. 2016): the cell also reads the state of the word just copied."""

from torch import Tensor

from summ_core.models.registry import mechanisms
from summ_core.models.rnn.parts import Blueprint, CellInput
from summ_core.models.rnn.types import StepInput

mechanism = mechanisms()["copy_feedback"]


@mechanism.part
class CopyFeedback(CellInput):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.width = blueprint.state_size

    def forward(self, step: StepInput) -> Tensor:
        return step.memory.states.read_few(step.copied)
