"""A sentence extractor joined with the pointer-generator (survey §2.8.1)."""

from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.protocol import LossInput, Signals
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.encoders import Bidirectional
from summ_core.models.rnn.parts import AttentionRule, Blueprint, Refiner, RuleInput
from summ_core.models.rnn.types import Encoding
from summ_core.models.sentence_tensors import (
    by_position,
    extraction_loss,
    pool_sentences,
    sentence_lengths,
)
from summ_core.models.signals import Signal

mechanism = mechanisms()["extractor"]

_MOST_ATTENDED = 3


@mechanism.part
class Extractor(Refiner):
    order = 30
    signals = (
        Signal(
            "sentence_scores",
            ("sentences",),
            "The extractor's score for each sentence, beside the share of attention that it got.",
            label="the extractor's score",
            chart="Sentence scores",
        ),
    )

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        size = max(1, blueprint.state_size // 4)
        self.rnn = Bidirectional(nn.GRU, blueprint.state_size, size)
        self.score = nn.Linear(2 * size, 1)

    def forward(self, encoding: Encoding) -> Encoding:
        means = pool_sentences(encoding.states, encoding.source, "mean")  # [B, N, D]
        states, _ = self.rnn.read(sentence_lengths(encoding.source) > 0, means)
        logits = self.score(states).squeeze(-1)
        return encoding.adding(sentence_logits=logits, sentence_scores=logits.sigmoid())


@mechanism.part
class ExtractorScaling(AttentionRule):
    order = 70

    def prepare(self, encoding: Encoding) -> Tensor:
        log_scores = functional.logsigmoid(encoding.values["sentence_logits"])
        return by_position(log_scores[:, None], encoding.source)  # [B, 1, S]

    def forward(self, scores: Tensor, given: RuleInput) -> tuple[Tensor, Tensor, Signals]:
        return scores + given.prepared, given.history, {}


# A warm start's texts are single sentences, which would teach an extractor to take them all.
@mechanism.loss(weight=5, per="text", in_warm_start=False)
def extraction(given: LossInput) -> Tensor:
    return extraction_loss(given.memory.encoding.values["sentence_logits"], given)


@mechanism.loss("inconsistency", in_warm_start=False)
def inconsistency(given: LossInput) -> Tensor:
    """Penalise the steps whose most attended words are in low-scoring sentences."""
    attention, scores = (
        given.signals["raw_attention"],
        given.memory.encoding.values["sentence_scores"],
    )
    scores = by_position(scores[:, None], given.source).expand_as(attention)  # [B, T, S]
    best, places = attention.topk(min(_MOST_ATTENDED, attention.shape[-1]))
    return -((best * scores.gather(-1, places)).sum(-1) / _MOST_ATTENDED + 1e-12).log()
