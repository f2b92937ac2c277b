"""Attention over the source: a scorer, then each rule in turn, then the softmax."""

from typing import NamedTuple, cast

from torch import Tensor, nn

from summ_core.models.kernels.shared import SharedMatrix
from summ_core.models.rnn.rules import Rule, RuleInput
from summ_core.models.rnn.scorers import Scorer
from summ_core.models.rnn.types import Encoding, StepInput


class Attended(NamedTuple):
    """The first three are [B, K, S]."""

    weights: Tensor
    scores: Tensor  # masked, as they entered the softmax
    raw_scores: Tensor  # the scorer's own
    histories: tuple[Tensor, ...]
    signals: dict[str, Tensor]


class Attention(nn.Module):
    def __init__(self, scorer: Scorer, rules: dict[str, Rule]) -> None:
        super().__init__()
        self.scorer = scorer
        self.rule = nn.ModuleDict(rules)

    @property
    def rules(self) -> list[Rule]:
        return cast(list[Rule], list(self.rule.values()))

    def keys(self, encoding: Encoding, states: SharedMatrix) -> SharedMatrix:
        shifts = [shift for rule in self.rules for shift in rule.shifts(encoding)]
        return self.scorer.keys(states, shifts)

    def forward(self, moment: StepInput, hidden: Tensor) -> Attended:
        memory, rules, histories = moment.memory, self.rules, list(moment.state.rules)
        terms = [term for i, rule in enumerate(rules) for term in rule.terms(histories[i])]
        scores = raw_scores = self.scorer(memory.keys, hidden, terms)
        signals: dict[str, Tensor] = {}
        for i, rule in enumerate(rules):
            given = RuleInput(moment, hidden, histories[i], memory.prepared[i])
            scores, histories[i], own = rule(scores, given)
            signals |= own
        scores = scores + memory.padding
        weights = scores.softmax(-1)  # Eq. 2
        remembered = tuple(rule.remember(histories[i], weights) for i, rule in enumerate(rules))
        return Attended(weights, scores, raw_scores, remembered, signals)
