"""Batches. Which pairs a step sees depends on the seed and the step alone, so a run can resume."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from summ_core.data.source import Source, make_source, pad, to_actions
from summ_core.text.vocabulary import END, Vocabulary
from summ_core.training.pairs import Pair
from summ_core.training.recipe import Recipe

_BATCHES_IN_A_POOL = 50


class Batch(NamedTuple):
    source: Source
    actions: Tensor  # [B, T]


def make_batch(
    pairs: Sequence[Pair],
    recipe: Recipe,
    vocabulary: Vocabulary,
    device: torch.device,
    source_tokens: int | None = None,
) -> Batch:
    documents = [pair.document(source_tokens or recipe.reading.max_tokens) for pair in pairs]
    rows = []
    for pair, document in zip(pairs, documents, strict=True):
        words = pair.summary_words(recipe.task)
        actions = to_actions(words, document, vocabulary, recipe.model.can_copy)
        rows.append([*actions, END][: recipe.data.summary_tokens])  # a cut summary has no end
    return Batch(make_source(documents, vocabulary).to(device), pad(rows).to(device))


class BatchOrder:
    """Shuffles each epoch, and batches pairs of like length to spare padding."""

    def __init__(self, pairs: Sequence[Pair], recipe: Recipe) -> None:
        self.pairs = pairs
        self.size = recipe.training.batch_size
        self.seed = recipe.training.seed
        self.steps_per_epoch = ceil(len(pairs) / self.size)
        limit = recipe.reading.max_tokens
        self._lengths = [(min(p.text.count(" "), limit) // 8, p.summary.count(" ")) for p in pairs]
        self._epoch = -1
        self._batches: list[list[int]] = []

    def pairs_at(self, step: int) -> list[Pair]:
        epoch, place = divmod(step, self.steps_per_epoch)
        if epoch != self._epoch:
            self._epoch, self._batches = epoch, self._shuffle(epoch)
        return [self.pairs[index] for index in self._batches[place]]

    def _shuffle(self, epoch: int) -> list[list[int]]:
        random = np.random.default_rng([self.seed, epoch])
        order = random.permutation(len(self.pairs)).tolist()
        pools = _chunks(order, self.size * _BATCHES_IN_A_POOL)
        by_length = (sorted(pool, key=self._lengths.__getitem__) for pool in pools)
        batches = [batch for pool in by_length for batch in _chunks(pool, self.size)]
        return [batches[index] for index in random.permutation(len(batches))]


def _chunks(items: list[int], size: int) -> list[list[int]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
