"""The switching pointer (Eq. 9): the switch is hard, and points at the most attended word."""

import torch

from summ_core.models.heads import HeadInput, HeadOutput
from summ_core.models.mechanisms.pointer_softmax import ByPosition
from summ_core.models.registry import add_mechanism
from summ_core.models.rnn.types import Memory

mechanism = add_mechanism(
    "switch_pointer",
    title="switching pointer",
    group="Copying",
    paper="Nallapati et al. 2016; survey §2.3.2",
    problem="The same need, met by a hard switch: each word is either generated, or is the most "
    "attended word of the text.",
    equation=r"y_t = x_{\arg\max_j \alpha_{t,j}} \text{ if } \sigma(W_z z_t + W_s s_t + W_E "
    r"E_{y_{t-1}} + b) < \tfrac12",
    model="switch-pointer",
    baseline="s2s-att-pointer",
    switch={"head": "switch-pointer"},
    rank=3,
)


@mechanism.part
class SwitchingPointer(ByPosition):
    def distribution(self, memory: Memory, given: HeadInput) -> HeadOutput:
        output = super().distribution(memory, given)
        points = output.signals["p_gen"][..., None] < 0.5  # [B, K, 1]
        elsewhere = given.attention < given.attention.amax(-1, keepdim=True)
        words = points.expand(-1, -1, len(memory.output_weights))
        return output._replace(fallback=torch.cat([words, elsewhere | ~points], -1))
