"""Attention over the source: a scorer, then each rule in turn, then the softmax."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from torch import Tensor, nn

from summ_core.models.kernels.additive import AdditiveKeys, Term, additive_score
from summ_core.models.kernels.shared import SharedMatrix
from summ_core.models.protocol import Signals
from summ_core.models.rnn.parts import AttentionRule, RuleInput
from summ_core.models.rnn.scorers import Concat, Scorer
from summ_core.models.rnn.types import Encoding, StepInput
from summ_core.models.signals import Signal

RAW_ATTENTION = Signal(
    "raw_attention",
    ("summary", "source"),
    "The scorer's attention, before the model's attention rules changed it.",
    chart="Raw and final",
    equation=r"\operatorname{softmax}_j \operatorname{score}(s_t, h_j)",
    featured=False,
)


class Attended(NamedTuple):
    """This holds one step's attention. `weights`, `scores` and `raw_scores` are [B, K, S]."""

    weights: Tensor
    scores: Tensor  # masked, as they entered the softmax
    raw_scores: Tensor  # before any rule
    histories: tuple[Tensor, ...]
    signals: Signals


class Attention(nn.Module):
    def __init__(self, scorer: Scorer, rules: dict[str, AttentionRule]) -> None:
        super().__init__()
        self.scorer = scorer
        self.rule = nn.ModuleDict(rules)

    @property
    def rules(self) -> list[AttentionRule]:
        return cast(list[AttentionRule], list(self.rule.values()))

    def keys(self, encoding: Encoding, states: SharedMatrix) -> SharedMatrix:
        if not isinstance(self.scorer, Concat):
            return states
        shifts = (shift[:, None] for rule in self.rules for shift in rule.shifts(encoding))
        return AdditiveKeys(sum(shifts, self.scorer.key(states.values)))

    def score(self, keys: SharedMatrix, hidden: Tensor, terms: Sequence[Term]) -> Tensor:
        """Compute raw attention scores [B, K, S] of the decoder's state `hidden` against `keys`.

        It uses a fast kernel. `terms`, such as coverage, go inside the concat score's tanh, and
        other scores ignore them.
        """
        query = self.scorer.query(hidden)
        if isinstance(self.scorer, Concat):
            return additive_score(cast(AdditiveKeys, keys), query, self.scorer.out.weight[0], terms)
        return keys.match(query)

    def forward(self, step: StepInput, hidden: Tensor) -> Attended:
        memory, rules, histories = step.memory, self.rules, list(step.state.rules)
        terms = [term for i, rule in enumerate(rules) for term in rule.terms(histories[i])]
        scores = raw_scores = self.score(memory.keys, hidden, terms)
        signals: Signals = {}
        for i, rule in enumerate(rules):
            given = RuleInput(step, hidden, histories[i], memory.prepared[i])
            scores, histories[i], emitted = rule(scores, given)
            signals |= emitted
        scores = scores + memory.padding
        weights = scores.softmax(-1)  # Eq. 2
        remembered = tuple(rule.remember(histories[i], weights) for i, rule in enumerate(rules))
        return Attended(weights, scores, raw_scores, remembered, signals)
