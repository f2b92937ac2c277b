"""The loss terms that mechanisms bring with them."""

import torch
from torch import Tensor
from torch.nn import functional

from summ_core.models.rnn.sentences import by_position, sentence_lengths
from summ_core.training.batches import Batch
from summ_core.training.matching import matched_sentences

_MOST_ATTENDED = 3


def importance_losses(logits: Tensor, batch: Batch) -> Tensor:
    """Binary cross-entropy. A word is important if the summary has it beside the same neighbour."""
    source = batch.source
    same = (source.copy_ids[:, :, None] == batch.actions[:, None]) & source.mask[..., None]
    opens_pair = (same[:, :-1, :-1] & same[:, 1:, 1:]).any(-1)  # [B, S - 1]
    used = functional.pad(opens_pair, (0, 1)) | functional.pad(opens_pair, (1, 0))
    return functional.binary_cross_entropy_with_logits(
        logits[source.mask], used[source.mask].to(logits.dtype), reduction="none"
    )


def extractor_losses(logits: Tensor, batch: Batch) -> Tensor:
    """Survey §2.8.1: each text's mean binary cross-entropy over its sentences. [B, N] -> [B]"""
    wanted = torch.zeros_like(logits)
    for row, pair in enumerate(batch.pairs):
        wanted[row, list(matched_sentences(pair))] = 1
    real = sentence_lengths(batch.source) > 0
    errors = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
    return (errors * real).sum(1) / real.sum(1)


def inconsistency_losses(attention: Tensor, logits: Tensor, batch: Batch) -> Tensor:
    """Survey §2.8.1: low where the most attended words are in high-scoring sentences. -> [B, T]"""
    scores = by_position(logits.sigmoid()[:, None], batch.source).expand_as(attention)
    best, places = attention.topk(min(_MOST_ATTENDED, attention.shape[-1]))
    return -((best * scores.gather(-1, places)).sum(-1) / _MOST_ATTENDED + 1e-12).log()
