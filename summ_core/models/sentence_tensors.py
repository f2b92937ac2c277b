"""Between a source's positions [B, S] and its sentences [B, N]."""

import torch
from torch import Tensor
from torch.nn import functional

from summ_core.models.protocol import LossInput
from summ_core.models.source import Source


def sentence_lengths(source: Source) -> Tensor:
    """Count each sentence's tokens, with 0 past a document's last sentence. [B, N]"""
    return _count(source.mask, source)


def visible_sentences(source: Source) -> Tensor:
    """Mark the sentences that have at least one word that is not hidden or padding. [B, N]"""
    return _count(source.visible, source) > 0


def pool_sentences(values: Tensor, source: Source, reduce: str) -> Tensor:
    """Take the "mean" or "amax" over each sentence's words. [B, S, D] -> [B, N, D]"""
    count = int(source.sentences.max()) + 1
    places = source.sentences.where(source.mask, count)[..., None].expand_as(values)
    pooled = values.new_zeros(len(values), count + 1, values.shape[2])  # the last takes the padding
    return pooled.scatter_reduce(1, places, values, reduce, include_self=False)[:, :count]


def by_position(values: Tensor, source: Source) -> Tensor:
    """Give each word its sentence's value. [B, K, N] -> [B, K, S]"""
    return values.gather(-1, source.sentences[:, None].expand(-1, values.shape[1], -1))


def extraction_loss(logits: Tensor, given: LossInput) -> Tensor:
    """Compute each text's mean binary cross-entropy of its sentence `logits`. [B, N] -> [B]

    The target is 1 for the oracle sentences, those that the reference was made from.
    """
    wanted = torch.zeros_like(logits)
    for row, sentences in enumerate(given.oracle_sentences()):
        wanted[row, sentences] = 1
    real = sentence_lengths(given.source) > 0
    errors = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
    return (errors * real).sum(1) / real.sum(1)


def _count(counted: Tensor, source: Source) -> Tensor:
    totals = source.sentences.new_zeros(len(counted), int(source.sentences.max()) + 1)
    return totals.scatter_add(1, source.sentences, counted.to(torch.long))


def sentence_sums(values: Tensor, sentences: Tensor) -> Tensor:
    """Give each position the sum of `values` [..., S] over its sentence.

    `sentences` holds the number of the sentence that each position is in.
    """
    sentences = sentences.expand_as(values)
    return torch.zeros_like(values).scatter_add(-1, sentences, values).gather(-1, sentences)
