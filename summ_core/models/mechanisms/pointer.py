"""The pointer-generator (Eq. 9, 12 and 13)."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from summ_core.models.heads import P_GEN, HeadInput
from summ_core.models.registry import add_mechanism
from summ_core.models.rnn.heads import Pointer
from summ_core.models.rnn.parts import Blueprint

mechanism = add_mechanism(
    "pointer",
    group="Copying",
    paper="See et al. 2017; survey §2.3.4",
    problem="A fixed vocabulary lacks most names. The pointer-generator mixes it with attention, "
    "so that any word of the text can be copied.",
    equation=r"P(w) = p_{gen} P_{vocab}(w) + (1 - p_{gen}) \sum_{j: x_j = w} \alpha_{t,j}",
    model="s2s-att-pointer",
    baseline="s2s-att",
    switch={"head": "pointer-generator"},
    rank=1,
)


@mechanism.part
class PointerGenerator(Pointer):
    signals = (P_GEN,)

    def __init__(self, blueprint: Blueprint, reads_word: bool = True) -> None:
        super().__init__(blueprint)
        self.switch = nn.Linear(
            blueprint.features_size + reads_word * blueprint.config.embedding_size, 1
        )

    def _switch(self, given: HeadInput, logits: Callable[[], Tensor]) -> Tensor:
        return self.switch(torch.cat([given.features, given.embedded], -1)).squeeze(-1)
