"""Discourse-aware attention (Eq. 26)."""

from torch import Tensor

from summ_core.models.mechanisms.hierarchical import (
    CHUNK_ATTENTION,
    HierarchicalAttention,
    HierarchicalEncoder,
)
from summ_core.models.protocol import Signals
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.parts import RuleInput
from summ_core.models.sentence_tensors import by_position

mechanism = mechanisms()["discourse"]

mechanism.part(HierarchicalEncoder)


@mechanism.part
class DiscourseAttention(HierarchicalAttention):
    signals = (CHUNK_ATTENTION,)

    def forward(self, scores: Tensor, given: RuleInput) -> tuple[Tensor, Tensor, Signals]:
        weights = self.log_weights(given).exp()
        scores = scores * by_position(weights, given.step.memory.source)
        return scores, given.history, {"chunk_attention": weights}
