"""A content selector's best summaries, for the decoder to choose from.

A decoder commits to a sentence on its first words, before it can weigh the rest. A selector rates
every word at once, and narrows what is copied, as in Gehrmann et al. 2018. They mask single
words; here it rates whole summaries.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from summ_core.search.copying.passages import Passages

_FEWEST_PLANS = 12  # kept after each sentence
_SMOOTHING = 50  # words; more of it favours longer summaries
_NEWS_WORTH = 0.1
_CAPTION_COST = 0.1
_JUMP_COST = 0.004  # a far sentence leans on more that the summary lacks


class _Plan(NamedTuple):
    value: float
    positions: list[int]
    words: int
    merit: float  # what it gains or loses besides its words' importance
    last: int  # the number of its last sentence
    held: np.ndarray  # the highest importance that it has of each distinct word
    unspent: np.ndarray  # [N] the passages that may follow
    had: np.ndarray  # [F] the referents that it has


def best_summaries(
    passages: Passages,
    words: Sequence[str],
    importance: np.ndarray,
    count: int,
    min_length: int,
    max_length: int,
) -> list[list[int]]:
    """Their words' positions, best first, by a beam search over passages."""
    rows = [row[row >= 0] for row in passages.positions]
    lengths = np.array(list(map(len, rows)))
    merits = _NEWS_WORTH * passages.news - _CAPTION_COST * passages.doubts
    is_counted = np.array([word[0].isalnum() for word in words])
    _, kinds = np.unique(words, return_inverse=True)
    worth = np.zeros((len(rows), kinds.max() + 1))  # [N, distinct words]
    for row, positions in zip(worth, rows, strict=True):
        np.maximum.at(row, kinds[positions], (importance * is_counted)[positions])
    sizes = np.array([is_counted[positions].sum() for positions in rows])

    finished = []
    nothing = np.zeros(worth.shape[1])
    beam = [_Plan(0, [], 0, 0, 0, nothing, passages.opens, np.zeros_like(passages.needs[0]))]
    while beam:
        extended = []
        for plan in beam:
            ready = plan.unspent & ~(passages.needs & ~plan.had).any(1)
            (ready,) = np.nonzero(ready & (len(plan.positions) + lengths < max_length))
            if plan.positions and (len(plan.positions) >= min_length or not len(ready)):
                finished.append(plan)
            held = np.maximum(plan.held, worth[ready]).sum(1)
            skipped = passages.numbers[ready] - plan.last - 1
            merit = plan.merit + merits[ready] - _JUMP_COST * skipped
            # Shaped like an F-measure: the words expected in a reference, over both lengths.
            values = held / (plan.words + sizes[ready] + _SMOOTHING) + merit
            extended += [(*x, plan) for x in zip(values, merit, ready, strict=True)]
        extended.sort(key=lambda x: -x[0])
        beam = [
            _Plan(
                value,
                plan.positions + rows[n].tolist(),
                plan.words + sizes[n],
                merit,
                passages.numbers[n],
                np.maximum(plan.held, worth[n]),
                passages.follows[n] & (plan.unspent if plan.positions else True),
                plan.had | passages.gives[n],
            )
            for value, merit, n, plan in extended[: max(2 * count, _FEWEST_PLANS)]
        ]
    finished.sort(key=lambda plan: -plan.value)
    distinct = {tuple(words[i] for i in plan.positions): plan.positions for plan in finished}
    return list(distinct.values())[:count]


@dataclass(frozen=True)
class Shortlist:
    """Keeps a hypothesis to the listed summaries that it has begun, if any can go on."""

    actions: Tensor  # [B, P, T] padded with the end

    def __call__(self, log_probs: Tensor, history: Tensor, documents: Tensor) -> None:
        steps = history.shape[-1]
        listed = self.actions[documents, None]  # [B, 1, P, T]
        if steps >= listed.shape[-1]:
            return
        is_begun = (listed[..., :steps] == history[:, :, None]).all(-1)  # [B, K, P]
        following = listed[..., steps].expand_as(is_begun)
        kept = log_probs.gather(-1, following).masked_fill(~is_begun, -inf)
        narrowed = torch.full_like(log_probs, -inf).scatter_reduce_(-1, following, kept, "amax")
        log_probs.copy_(narrowed.where(kept.amax(-1, keepdim=True) > -inf, log_probs))
