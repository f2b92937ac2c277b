"""A content selector after Gehrmann et al. 2018. Neither SEASS nor the NATS survey has it."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.protocol import LossInput, Signals
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.parts import AttentionRule, Blueprint, Refiner, RuleInput
from summ_core.models.rnn.types import Encoding
from summ_core.models.sentence_tensors import sentence_sums
from summ_core.models.signals import Signal
from summ_core.models.tensors import step_weights

mechanism = mechanisms()["importance"]


@mechanism.part
class Importance(Refiner):
    """This part predicts how likely each word is to be used in a summary.

    It reads the states after the selective gate, so that the gate's saliency includes its effect.
    """

    order = 20
    signals = (
        Signal(
            "importance",
            ("source",),
            "How likely the content selector thinks each word is to be in a summary. It reads the "
            "gated state, so a closed gate gives any word one fixed value, which may be higher.",
            featured=False,
        ),
    )

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.score = nn.Linear(blueprint.state_size, 1)

    def forward(self, encoding: Encoding) -> Encoding:
        logits = self.score(encoding.states).squeeze(-1)  # [B, S]
        return encoding.adding(importance_logits=logits, importance=logits.sigmoid())


@mechanism.part
class ImportanceBias(AttentionRule):
    """This rule draws attention to important words, and to sentences that are full of them."""

    order = 30

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.strength = step_weights(blueprint.config.decoder_size, [0.5, 0.5])

    def prepare(self, encoding: Encoding) -> Tensor:
        sentences, real = encoding.source.sentences[:, None], encoding.source.mask[:, None].float()
        word = encoding.values["importance_logits"][:, None]
        total = sentence_sums(word.sigmoid() * real, sentences)
        mean = total / sentence_sums(real, sentences).clamp(min=1)
        return torch.cat([functional.logsigmoid(word), (mean + 0.01).log()], 1)  # [B, 2, S]

    def forward(self, scores: Tensor, given: RuleInput) -> tuple[Tensor, Tensor, Signals]:
        biased = torch.baddbmm(scores, self.strength(given.hidden), given.prepared)
        return biased, given.history, {}


@mechanism.loss(weight=0, per="word")
def selection(given: LossInput) -> Tensor:
    """Compute a loss that trains `Importance` to mark the bigrams shared with the reference."""
    source, logits = given.source, given.memory.encoding.values["importance_logits"]
    same = (source.copy_ids[:, :, None] == given.actions[:, None]) & source.mask[..., None]
    opens_pair = (same[:, :-1, :-1] & same[:, 1:, 1:]).any(-1)  # [B, S - 1]
    used = functional.pad(opens_pair, (0, 1)) | functional.pad(opens_pair, (1, 0))
    return functional.binary_cross_entropy_with_logits(
        logits, used.to(logits.dtype), reduction="none"
    )
