"""Batches. Which pairs a step sees depends on the seed and the step alone, so a run can resume."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from math import ceil
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from summ_core.models.source import Source, make_source, pad, to_actions
from summ_core.text.vocabulary import END, Vocabulary
from summ_core.training.loading import TrainingData
from summ_core.training.pairs import Pair, Pairs
from summ_core.training.recipe import Recipe, Stage

_BATCHES_IN_A_POOL = 50


class Batch(NamedTuple):
    source: Source
    actions: Tensor  # [B, T]
    pairs: Sequence[Pair]


def make_batch(
    pairs: Sequence[Pair], recipe: Recipe, vocabulary: Vocabulary, device: torch.device
) -> Batch:
    limit, can_copy = recipe.data.summary_tokens, recipe.model.can_copy
    # A summary that is cut has no end.
    rows = [[*to_actions(pair.summary, pair, vocabulary, can_copy), END][:limit] for pair in pairs]
    source = replace(
        make_source(pairs, vocabulary),
        target_lengths=torch.tensor([len(pair.summary) for pair in pairs]),
        second_task=torch.tensor([pair.is_second_task for pair in pairs]),
    )
    return Batch(source.to(device), pad(rows).to(device), pairs)


class BatchOrder:
    """This class says which pairs are in each step's batch.

    It shuffles each epoch, and batches pairs of like length to spare padding.
    """

    def __init__(self, pairs: Pairs, size: int, seed: int) -> None:
        self.pairs, self.size, self.seed = pairs, size, seed
        self.steps_per_epoch = ceil(len(pairs) / size)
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
        # Long texts go in wide classes, so that the summaries in a batch are alike too.
        texts, summaries = self.pairs.lengths().T
        lengths = list(zip((np.log(texts + 16) * 6).astype(int), summaries, strict=True))
        pools = _chunks(order, self.size * _BATCHES_IN_A_POOL)
        by_length = (sorted(pool, key=lengths.__getitem__) for pool in pools)
        batches = [batch for pool in by_length for batch in _chunks(pool, self.size)]
        return [batches[index] for index in random.permutation(len(batches))]


class Plan:
    """A plan says which stage of the recipe each training step is in, and which pairs it sees.

    Stages with the same pairs and batch size share one `BatchOrder`, so each goes on through the
    batches from where the last such stage stopped.
    """

    def __init__(self, recipe: Recipe, data: TrainingData) -> None:
        self.stages, self.max_tokens = recipe.stages, recipe.reading.max_tokens
        kinds = [(s.warm_start, s.batch_size or recipe.training.batch_size) for s in self.stages]
        orders = {
            (warm, size): BatchOrder(
                data.warm_start if warm else data.train, size, recipe.training.seed
            )
            for warm, size in kinds
        }
        self._orders = [orders[kind] for kind in kinds]
        self._lengths = [
            stage.steps or ceil((stage.epochs or 0) * order.steps_per_epoch)
            for stage, order in zip(self.stages, self._orders, strict=True)
        ]
        self._ends = list(accumulate(self._lengths))
        self.total_steps = self._ends[-1]

    def at(self, step: int) -> tuple[list[Pair], Stage, int]:
        """Return a step's pairs, its stage, and how many steps of that stage came before."""
        number = bisect_right(self._ends, step)
        stage, order = self.stages[number], self._orders[number]
        elsewhere = sum(self._lengths[i] for i in range(number) if self._orders[i] is not order)
        length = stage.source_tokens or self.max_tokens
        pairs = [pair.head(length) for pair in order.pairs_at(step - elsewhere)]
        return pairs, stage, step - sum(self._lengths[:number])


def _chunks(items: list[int], size: int) -> list[list[int]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
