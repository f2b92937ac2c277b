"""Constraints: each bans actions by writing -inf into a step's log-probabilities.

They renormalise nothing, so a hypothesis keeps the log-probability that forcing gives it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Protocol

import torch
from torch import Tensor

LOWEST_LOG_PROB = -100.0  # what a forced word costs when the model rules it out


class Constraint(Protocol):
    def __call__(self, log_probs: Tensor, history: Tensor, documents: Tensor) -> None:
        """Ban actions in `log_probs` [B, K, actions], which follow `history` [B, K, steps].

        `documents` [B] says which of the search's documents are still in the batch.
        """


@dataclass(frozen=True)
class Banned:
    """This constraint bans the actions that a document may never take."""

    banned: Tensor  # [B, n] true for each banned action among the first n

    def __call__(self, log_probs: Tensor, history: Tensor, documents: Tensor) -> None:
        log_probs[..., : self.banned.shape[1]].masked_fill_(self.banned[documents, None], -inf)


@dataclass(frozen=True)
class MinLength:
    lengths: Tensor  # [B]
    end: int

    def __call__(self, log_probs: Tensor, history: Tensor, documents: Tensor) -> None:
        too_short = history.shape[-1] < self.lengths[documents, None]
        log_probs[..., self.end].masked_fill_(too_short, -inf)


@dataclass(frozen=True)
class StopEarly:
    """This constraint ends a short document's summary at its first full stop past a minimum.

    Failing that, the summary ends at a maximum length.
    """

    is_short: Tensor  # [B]
    min_lengths: Tensor  # [B]
    max_lengths: Tensor  # [B]
    stops: Tensor  # the actions that end a sentence
    banned: Tensor  # [B, n] and never take these
    end: int

    def __call__(self, log_probs: Tensor, history: Tensor, documents: Tensor) -> None:
        Banned(self.banned & self.is_short[:, None])(log_probs, history, documents)
        steps, has_stopped = history.shape[-1], torch.isin(history[..., -1:], self.stops).any(-1)
        is_due = has_stopped & (steps >= self.min_lengths[documents, None])
        is_due = (is_due | (steps >= self.max_lengths[documents, None])) & self.is_short[
            documents, None
        ]
        ending = log_probs[..., self.end].clone()
        log_probs.masked_fill_(is_due[..., None], -inf)[..., self.end] = ending


@dataclass(frozen=True)
class Verbatim:
    """This constraint makes the summary of a tiny document a word-for-word copy of it.

    The constraints `others` apply to the batch's other documents.
    """

    is_tiny: Tensor  # [B]
    actions: Tensor  # [B, n] those that write each document, padded with the end
    others: Sequence[Constraint]

    def __call__(self, log_probs: Tensor, history: Tensor, documents: Tensor) -> None:
        step = min(history.shape[-1], self.actions.shape[1] - 1)
        due = self.actions[documents, None, step : step + 1].expand(-1, log_probs.shape[1], -1)
        cost = log_probs.gather(-1, due).clamp(min=LOWEST_LOG_PROB)
        for constrain in self.others:
            constrain(log_probs, history, documents)
        rows = self.is_tiny[documents]
        log_probs[rows] = torch.full_like(log_probs, -inf).scatter_(-1, due, cost)[rows]


@dataclass(frozen=True)
class Prefix:
    """This constraint forces a summary to begin with `actions`.

    The constraints in `after` apply only to the steps that follow.
    """

    actions: Sequence[int]
    after: Sequence[Constraint]

    def __call__(self, log_probs: Tensor, history: Tensor, documents: Tensor) -> None:
        steps = history.shape[-1]
        if steps >= len(self.actions):
            for constrain in self.after:
                constrain(log_probs, history, documents)
            return
        action = self.actions[steps]
        forced = log_probs[..., action].clamp(min=LOWEST_LOG_PROB)
        log_probs.fill_(-inf)[..., action] = forced


@dataclass(frozen=True)
class Barred:
    """This constraint keeps a summary from beginning with the actions `opening`.

    It bans the last of them for any hypothesis that so far consists of the others.
    """

    opening: Sequence[int]

    def __call__(self, log_probs: Tensor, history: Tensor, documents: Tensor) -> None:
        *before, last = self.opening
        if history.shape[-1] == len(before):
            log_probs[..., last].masked_fill_((history == history.new_tensor(before)).all(-1), -inf)


@dataclass(frozen=True)
class NoRepeat:
    """This constraint bans any repeated n-gram of `size` actions (Paulus et al. 2017)."""

    size: int

    def __call__(self, log_probs: Tensor, history: Tensor, documents: Tensor) -> None:
        steps = history.shape[-1]
        if steps < self.size:
            return
        runs = history.unfold(-1, self.size, 1)  # [B, K, runs, size]
        repeats = (runs[..., :-1] == history[..., None, steps - self.size + 1 :]).all(-1)
        penalty = torch.where(repeats, -inf, 0.0).to(log_probs.dtype)
        log_probs.scatter_add_(-1, runs[..., -1], penalty)
