"""The pointer-generator (Eq. 9, 12 and 13)."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from summ_core.models.output_heads import P_GEN, HeadInput
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.head_parts import Pointer
from summ_core.models.rnn.parts import Blueprint

mechanism = mechanisms()["pointer"]


@mechanism.part
class PointerGenerator(Pointer):
    signals = (P_GEN,)

    def __init__(self, blueprint: Blueprint, reads_word: bool = True) -> None:
        super().__init__(blueprint)
        word_size = blueprint.config.embedding_size if reads_word else 0
        self.switch = nn.Linear(blueprint.features_size + word_size, 1)

    def _switch(self, given: HeadInput, logits: Callable[[], Tensor]) -> Tensor:
        return self.switch(torch.cat([given.features, given.embedded], -1)).squeeze(-1)
