"""The pointer softmax (Eq. 8)."""

from collections.abc import Callable

import torch
from torch import Tensor

from summ_core.models.mechanisms.pointer import PointerGenerator
from summ_core.models.output_heads import HeadInput, HeadOutput
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.parts import Blueprint
from summ_core.models.rnn.types import Memory
from summ_core.models.signals import Signal

mechanism = mechanisms()["pointer_softmax"]


class ByPosition(PointerGenerator):
    """This output head has a separate action for copying each source position.

    The probability of copying a word is never added to that of generating it. Training therefore
    tells the switch between the two to copy only words that cannot be generated.
    """

    signals = (
        Signal(
            "p_gen",
            ("summary",),
            "Each word is wholly copied or wholly generated; the line is the switch.",
            chart="Hard switch",
        ),
    )

    def distribution(self, memory: Memory, given: HeadInput) -> HeadOutput:
        return super().distribution(memory, given)._replace(copying=None)

    def _actions(self, memory: Memory) -> Tensor:
        ids = memory.source.ids
        positions = torch.arange(ids.shape[1], device=ids.device)
        return (len(memory.output_weights) + positions).expand_as(ids)


@mechanism.part
class PointerSoftmax(ByPosition):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint, reads_word=False)

    def _switch(self, given: HeadInput, logits: Callable[[], Tensor]) -> Tensor:
        return self.switch(given.features).squeeze(-1)
