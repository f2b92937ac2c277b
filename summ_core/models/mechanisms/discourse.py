"""Discourse-aware attention (Eq. 26)."""

from torch import Tensor

from summ_core.models.mechanisms.hierarchical import (
    CHUNK_ATTENTION,
    HierarchicalAttention,
    HierarchicalEncoder,
)
from summ_core.models.protocol import Signals
from summ_core.models.registry import add_mechanism
from summ_core.models.rnn.parts import RuleInput
from summ_core.models.sentences import by_position

mechanism = add_mechanism(
    "discourse",
    title="discourse-aware attention",
    group="Long documents",
    paper="Cohan et al. 2018; survey §2.7.2",
    problem="The same aim, but the sentence's attention scales its words' scores before the "
    "softmax.",
    equation=r"\alpha_{t,j} \propto \exp(\alpha^{sent}_{t,i(j)} \, e_{t,j})",
    baseline="C10001-640",
    modifies="C10001",
    switch={"chunk_attention": "discourse"},
    key="chunks",
    rank=14,
)

mechanism.part(HierarchicalEncoder)


@mechanism.part
class DiscourseAttention(HierarchicalAttention):
    signals = (CHUNK_ATTENTION,)

    def forward(self, scores: Tensor, given: RuleInput) -> tuple[Tensor, Tensor, Signals]:
        weights = self.log_weights(given).exp()
        scores = scores * by_position(weights, given.step.memory.source)
        return scores, given.history, {"chunk_attention": weights}
