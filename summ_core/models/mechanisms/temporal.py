"""Temporal attention (Eq. 14), in log space, where the paper's exponentials cannot overflow."""

import torch
from torch import Tensor

from summ_core.models.protocol import Signals
from summ_core.models.registry import add_mechanism
from summ_core.models.rnn.parts import AttentionRule, RuleInput

mechanism = add_mechanism(
    "temporal",
    title="temporal attention",
    group="Repetition",
    paper="Paulus et al. 2017; survey §2.4.1",
    problem="Attention forgets where it has been, so summaries repeat. Each position's score is "
    "divided by the scores that it has had.",
    equation=r"\alpha_{t,j} \propto \frac{\exp e_{t,j}}{\sum_{t'<t} \exp e_{t',j}}",
    model="G11000",
    baseline="G10000",
    rank=5,
)


@mechanism.part
class Temporal(AttentionRule):
    order = 50

    def forward(self, scores: Tensor, given: RuleInput) -> tuple[Tensor, Tensor, Signals]:
        earlier = given.history  # [B, K, S] the log-sum-exp of earlier scores; empty at first
        if earlier.numel() == 0:
            return scores, scores, {}
        return scores - earlier, torch.logaddexp(earlier, scores), {}
