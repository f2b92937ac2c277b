"""CopyNet (Eq. 10 and 11): a pointer-generator whose p_gen is the words' share of one softmax."""

from collections.abc import Callable
from dataclasses import replace

from torch import Tensor

from summ_core.models.output_heads import P_GEN, HeadInput
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.head_parts import Pointer

mechanism = mechanisms()["copynet"]


@mechanism.part
class CopyNet(Pointer):
    signals = (replace(P_GEN, chart="Soft switch", featured=True),)

    def _switch(self, given: HeadInput, logits: Callable[[], Tensor]) -> Tensor:
        return logits().logsumexp(-1) - given.scores.logsumexp(-1)
