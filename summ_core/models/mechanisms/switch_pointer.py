"""The switching pointer (Eq. 9): the switch is hard, and points at the most attended word."""

import torch

from summ_core.models.mechanisms.pointer_softmax import ByPosition
from summ_core.models.output_heads import HeadInput, HeadOutput
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.types import Memory

mechanism = mechanisms()["switch_pointer"]


@mechanism.part
class SwitchingPointer(ByPosition):
    def distribution(self, memory: Memory, given: HeadInput) -> HeadOutput:
        output = super().distribution(memory, given)
        points = output.signals["p_gen"][..., None] < 0.5  # [B, K, 1]
        elsewhere = given.attention < given.attention.amax(-1, keepdim=True)
        words = points.expand(-1, -1, len(memory.output_weights))
        return output._replace(fallback=torch.cat([words, elsewhere | ~points], -1))
