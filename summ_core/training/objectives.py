"""What training minimises."""

from typing import NamedTuple

from torch import Tensor, nn
from torch.nn import functional

from summ_core import processes
from summ_core.models.coverage import coverage_loss
from summ_core.models.rnn.model import RnnModel
from summ_core.models.rnn.types import map_tensors
from summ_core.text.vocabulary import PAD
from summ_core.training.batches import Batch
from summ_core.training.recipe import Stage


class Losses(NamedTuple):
    """Their mean over all processes is the whole batch's."""

    total: Tensor
    cross_entropy: Tensor  # for each summary token, in nats


class Objective(nn.Module):
    """Cross-entropy (Eq. 29), and the terms that the stage gives a weight.

    It is a module so that DistributedDataParallel can wrap it.
    """

    def __init__(self, model: RnnModel) -> None:
        super().__init__()
        self.model = model

    def forward(self, whole: Batch, stage: Stage | None = None) -> Losses:
        rows = processes.own_share(list(range(len(whole.actions))))
        # A process with no pair must still join the backward pass, so it runs one for nothing.
        batch = Batch(
            *map_tensors(lambda tensor: tensor[rows or [0]], (whole.source, whole.actions))
        )
        weight = processes.count() * bool(rows)
        memory = self.model.encode(batch.source)
        forced = self.model.force(memory, batch.actions)

        def by_token(values: Tensor) -> Tensor:
            return weight * values[batch.actions != PAD].sum() / (whole.actions != PAD).sum()

        total = cross_entropy = by_token(-forced.log_probs)
        if stage and stage.coverage_weight:
            assert forced.signals.attention is not None
            total = total + stage.coverage_weight * by_token(
                coverage_loss(forced.signals.attention)
            )
        if stage and stage.importance_weight:
            assert memory.encoding.importance is not None
            errors = importance_losses(memory.encoding.importance, batch)
            total = (
                total + stage.importance_weight * weight * errors.sum() / whole.source.mask.sum()
            )
        return Losses(total, cross_entropy)


def importance_losses(logits: Tensor, batch: Batch) -> Tensor:
    """Binary cross-entropy. A word is important if the summary has it beside the same neighbour."""
    source = batch.source
    same = (source.copy_ids[:, :, None] == batch.actions[:, None]) & source.mask[..., None]
    opens_pair = (same[:, :-1, :-1] & same[:, 1:, 1:]).any(-1)  # [B, S - 1]
    used = functional.pad(opens_pair, (0, 1)) | functional.pad(opens_pair, (1, 0))
    return functional.binary_cross_entropy_with_logits(
        logits[source.mask], used[source.mask].to(logits.dtype), reduction="none"
    )
