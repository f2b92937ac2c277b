"""A content selector's best summaries, for the decoder to choose from.

A decoder commits to a sentence on its first words, before it can weigh the rest. A selector rates
every word at once, and narrows what is copied, as in Gehrmann et al. 2018. They mask single
words; here it rates whole summaries.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from summ_core.search.copying.passages import Passages

_FEWEST_PLANS = 8  # kept after each sentence
# A far sentence leans on more that the summary lacks, so each token passed over costs a little.
_SKIP_COST = 0.006
_SMOOTHING = 30  # words; more of it favours longer summaries. Both were chosen on validation.


class _Plan(NamedTuple):
    positions: list[int]
    words: int
    held: np.ndarray  # the highest importance that it has of each distinct word
    unspent: np.ndarray  # [N] the passages that may follow
    had: np.ndarray  # [F] the referents that it has

    @property
    def value(self) -> float:
        skipped = self.positions[-1] - len(self.positions)
        return float(_value(self.held.sum(), self.words, skipped))


def _value(held: Any, words: Any, skipped: Any) -> Any:
    """Shaped like an F-measure: the words expected in a reference, over both lengths."""
    return (held - _SKIP_COST * skipped) / (words + _SMOOTHING)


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
    lengths, lasts = np.array(list(map(len, rows))), passages.positions.max(1)
    is_counted = np.array([word[0].isalnum() for word in words])
    _, kinds = np.unique(words, return_inverse=True)
    worth = np.zeros((len(rows), kinds.max() + 1))  # [N, distinct words]
    for row, positions in zip(worth, rows, strict=True):
        np.maximum.at(row, kinds[positions], (importance * is_counted)[positions])
    sizes = np.array([is_counted[positions].sum() for positions in rows])

    finished = []
    beam = [
        _Plan([], 0, np.zeros(worth.shape[1]), passages.opens, np.zeros_like(passages.needs[0]))
    ]
    while beam:
        extended = []
        for plan in beam:
            ready = plan.unspent & ~(passages.needs & ~plan.had).any(1)
            (ready,) = np.nonzero(ready & (len(plan.positions) + lengths < max_length))
            if plan.positions and (len(plan.positions) >= min_length or not len(ready)):
                finished.append(plan)
            held = np.maximum(plan.held, worth[ready]).sum(1)
            skipped = lasts[ready] - len(plan.positions) - lengths[ready]
            values = _value(held, plan.words + sizes[ready], skipped)
            extended += [(value, plan, n) for value, n in zip(values, ready, strict=True)]
        extended.sort(key=lambda x: -x[0])
        beam = [
            _Plan(
                plan.positions + rows[n].tolist(),
                plan.words + sizes[n],
                np.maximum(plan.held, worth[n]),
                passages.follows[n] & (plan.unspent if plan.positions else True),
                plan.had | passages.gives[n],
            )
            for _, plan, n in extended[: max(2 * count, _FEWEST_PLANS)]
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
