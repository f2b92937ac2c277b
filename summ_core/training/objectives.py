"""What training minimises."""

from typing import NamedTuple

from torch import Tensor
from torch.nn import functional

from summ_core.models.coverage import coverage_loss
from summ_core.models.rnn.model import RnnModel
from summ_core.text.vocabulary import PAD
from summ_core.training.batches import Batch
from summ_core.training.recipe import Stage


class Losses(NamedTuple):
    total: Tensor
    cross_entropy: Tensor  # for each summary token, in nats
    tokens: int


def compute_losses(model: RnnModel, batch: Batch, stage: Stage | None = None) -> Losses:
    """Cross-entropy (Eq. 29), and the terms that the stage gives a weight."""
    memory = model.encode(batch.source)
    forced = model.force(memory, batch.actions)
    real = batch.actions != PAD
    total = cross_entropy = -forced.log_probs[real].mean()
    if stage and stage.coverage_weight:
        assert forced.signals.attention is not None
        total = total + stage.coverage_weight * coverage_loss(forced.signals.attention)[real].mean()
    if stage and stage.importance_weight:
        assert memory.encoding.importance is not None
        total = total + stage.importance_weight * importance_loss(memory.encoding.importance, batch)
    return Losses(total, cross_entropy, int(real.sum()))


def importance_loss(logits: Tensor, batch: Batch) -> Tensor:
    """Binary cross-entropy. A word is important if the summary has it beside the same neighbour."""
    source = batch.source
    same = (source.copy_ids[:, :, None] == batch.actions[:, None]) & source.mask[..., None]
    opens_pair = (same[:, :-1, :-1] & same[:, 1:, 1:]).any(-1)  # [B, S - 1]
    used = functional.pad(opens_pair, (0, 1)) | functional.pad(opens_pair, (1, 0))
    return functional.binary_cross_entropy_with_logits(
        logits[source.mask], used[source.mask].to(logits.dtype)
    )
