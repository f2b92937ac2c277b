"""Holding a search, or a batch of samples, to each text's passages."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from summ_core.search.constraints import LOWEST_LOG_PROB
from summ_core.search.copying.passages import Passages


class Cursor(NamedTuple):
    """Where each hypothesis stands. N counts a text's passages, and F their needs."""

    fitting: Tensor  # [B, K, N] the passages that its unfinished sentence can still become
    wanted: Tensor  # [B, K, N] those that it may choose; a prefix can lead it into the others
    offset: Tensor  # [B, K] how many words that sentence has
    unspent: Tensor  # [B, K, N] the passages that may follow its finished sentences
    had: Tensor  # [B, K, F] the referents that those brought


class CopyConstraint:
    """One search's own, since it keeps each hypothesis's cursor from step to step."""

    def __init__(
        self,
        passages: Sequence[Passages],
        copy_ids: Tensor,
        min_lengths: Tensor,
        max_length: int,
        end: int,
    ) -> None:
        def stacked(name: str, padding: int = 0) -> Tensor:
            return _stack([getattr(x, name) for x in passages], padding).to(copy_ids.device)

        positions = stacked("positions", -1).mT  # [B, L, N]
        self.lengths = (positions >= 0).sum(1)
        self.actions = copy_ids.gather(1, positions.clamp(min=0).flatten(1)).view(positions.shape)
        self.needs, self.gives = stacked("needs").mT.float(), stacked("gives")
        self.opens, self.follows = stacked("opens"), stacked("follows")
        self.min_lengths, self.max_length, self.end = min_lengths, max_length, end
        self._last: tuple[Tensor, Tensor, Cursor] | None = None

    def __call__(self, log_probs: Tensor, history: Tensor, documents: Tensor) -> None:
        cursor = self._cursor_after(history, documents)
        allowed = self.allowed(cursor, documents, history.shape[-1], log_probs.shape[-1])
        log_probs.clamp_(min=LOWEST_LOG_PROB).masked_fill_(~allowed, -inf)

    def start(self, documents: Tensor, count: int) -> Cursor:
        unspent = (self.lengths[documents, None] > 0).expand(-1, count, -1)
        had = unspent.new_zeros(len(documents), count, self.gives.shape[-1])
        fitting = self._ready(unspent, had, documents)
        wanted = self.opens[documents, None].expand_as(unspent)
        return Cursor(fitting, wanted, documents.new_zeros(len(documents), count), unspent, had)

    def allowed(self, cursor: Cursor, documents: Tensor, steps: int, size: int) -> Tensor:
        """[B, K, size] true for each action that may come next, after `steps` of them."""
        is_begun = cursor.offset[..., None] > 0
        options = _preferred(cursor.fitting, cursor.wanted) & (cursor.wanted | is_begun)
        following = self._following(cursor, documents).where(options, self.end)
        allowed = options.new_zeros(*following.shape[:2], size).scatter_(-1, following, True)
        can_end = (cursor.offset == 0) & (steps >= self.min_lengths[documents, None])
        allowed[..., self.end] = can_end | ~options.any(-1)
        return allowed

    def advance(self, cursor: Cursor, actions: Tensor, documents: Tensor, steps: int) -> Cursor:
        """The cursor once `actions` [B, K] have brought each summary to `steps` actions."""
        lengths, offset = self.lengths[documents, None], cursor.offset + 1
        fitting = cursor.fitting & (self._following(cursor, documents) == actions[..., None])
        is_whole = _preferred(fitting, cursor.wanted) & (lengths == offset[..., None])
        is_done, passage = is_whole.max(-1, keepdim=True)
        if is_done.is_cpu and not is_done.any():  # on a GPU, asking costs more than it saves
            return cursor._replace(fitting=fitting, offset=offset)
        chosen = documents[:, None], passage[..., 0]
        unspent = cursor.unspent & (self.follows[chosen] | ~is_done)
        had = cursor.had | (self.gives[chosen] & is_done)
        return Cursor(
            self._ready(unspent, had, documents).where(is_done, fitting),
            (lengths < self.max_length - steps).where(is_done, cursor.wanted),
            offset.masked_fill(is_done[..., 0], 0),
            unspent,
            had,
        )

    def _ready(self, unspent: Tensor, had: Tensor, documents: Tensor) -> Tensor:
        return unspent & (torch.bmm((~had).float(), self.needs[documents]) == 0)

    def _following(self, cursor: Cursor, documents: Tensor) -> Tensor:
        """[B, K, N] each passage's word at the cursor's offset."""
        return self.actions[documents[:, None], cursor.offset.clamp(max=self.actions.shape[1] - 1)]

    def _cursor_after(self, history: Tensor, documents: Tensor) -> Cursor:
        steps, known = history.shape[-1], 0
        if self._last and self._last[0].shape[-1] < steps:
            # A beam reorders its hypotheses and drops documents, so each finds its parent here.
            before, their_documents, cursor = self._last
            rows, known = torch.searchsorted(their_documents, documents), before.shape[-1]
            parents = (history[:, :, None, :known] == before[rows, None]).all(-1).max(-1).indices
            cursor = Cursor(*(part[rows[:, None], parents] for part in cursor))
        else:
            cursor = self.start(documents, history.shape[1])
        for step in range(known, steps):
            cursor = self.advance(cursor, history[..., step], documents, step + 1)
        self._last = history, documents, cursor
        return cursor


def _preferred(fitting: Tensor, wanted: Tensor) -> Tensor:
    both = fitting & wanted
    return both.where(both.any(-1, keepdim=True), fitting)


def _stack(tables: Sequence[np.ndarray], padding: int) -> Tensor:
    shape = np.max([table.shape for table in tables], 0)
    stacked = np.full((len(tables), *shape), padding, tables[0].dtype)
    for padded, table in zip(stacked, tables, strict=True):
        padded[tuple(slice(size) for size in table.shape)] = table
    return torch.from_numpy(stacked)
