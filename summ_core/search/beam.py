"""Beam search (survey §4.1), batched over documents and beams. A beam of one is greedy search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any, NamedTuple

import torch
from torch import Tensor

from summ_core.models.protocol import Seq2Seq
from summ_core.search.constraints import Constraint
from summ_core.search.settings import SearchSettings
from summ_core.search.trail import Path, Trail

_SHARE_DONE = 0.2  # finished documents leave the batch once they are this much of it


@dataclass(frozen=True)
class Hypothesis:
    actions: tuple[int, ...]  # with the end action, unless it was cut
    log_prob: float
    score: float  # normalised by length
    cut: bool  # stopped by the length limit, or because every action was banned
    path: Path = field(compare=False, repr=False)


class Round(NamedTuple):
    """The best extensions that one step weighed. Each field is [B, extensions], best first."""

    log_probs: Tensor
    parents: Tensor  # places in the beam
    actions: Tensor
    ended: Tensor  # true for those that became finished hypotheses
    kept: Tensor  # [B, K] the extension in each place of the next beam, or -1


@torch.no_grad()
def beam_search(
    model: Seq2Seq[Any, Any],
    memory: Any,
    previous: Tensor,
    end: int,
    settings: SearchSettings,
    constraints: Sequence[Constraint] = (),
    watch: Callable[[Round], None] | None = None,
) -> list[list[Hypothesis]]:
    """Each document's hypotheses, best first. `previous` [B, 1] holds the start action.

    A document is done once `beam_size` of its hypotheses have ended.
    """
    width, device = settings.beam_size, previous.device
    found, trail = _Found(len(previous), settings), Trail()
    documents = torch.arange(len(previous), device=device)  # those still in the batch
    state = model.start(memory)
    history = previous.new_zeros(len(previous), 1, 0)  # [B, K, steps]
    totals = torch.zeros(previous.shape, device=device)  # [B, K]; -inf in an empty place
    origins = torch.zeros_like(previous)

    for _ in range(settings.max_length):
        step = model.step(memory, state, previous)
        trail.note(documents.tolist(), totals, origins, step)
        for constrain in constraints:
            constrain(step.log_probs, history, documents)
        # Twice the width, so that a full beam goes on even if every hypothesis could end.
        best, parents, actions = _best_extensions(totals, step.log_probs, 2 * width)
        extended = torch.cat([history.take_along_dim(parents[..., None], 1), actions[..., None]], 2)
        ended, going_on = actions == end, best
        if (ended | (best == -inf)).any():
            going_on = best.masked_fill(ended, -inf)
            ended[:, width:] = False
            found.add(documents, extended, parents, best.where(ended, -inf), cut=False)
            stuck = (best[:, :1] == -inf) & (found.counts(documents) == 0)
            found.add(documents, history, origins, totals.where(stuck, -inf), cut=True)
            going_on.masked_fill_(found.counts(documents) >= width, -inf)

        totals, kept = (part[:, :width] for part in going_on.sort(descending=True, stable=True))
        history = extended.take_along_dim(kept[..., None], 1)
        previous, origins = actions.gather(1, kept), parents.gather(1, kept)
        if watch:
            watch(Round(best, parents, actions, ended, kept.where(totals > -inf, -1)))
        (live,) = (totals[:, 0] > -inf).nonzero(as_tuple=True)
        if len(live) == 0:
            break
        state = step.state.select(origins)
        if len(live) <= (1 - _SHARE_DONE) * len(documents):
            memory, state = model.narrow(memory, state, live)
            rows = (documents, history, totals, previous, origins)
            documents, history, totals, previous, origins = (each[live] for each in rows)

    found.add(documents, history, origins, totals, cut=True)
    return found.ranked(trail)


def _best_extensions(
    totals: Tensor, log_probs: Tensor, count: int
) -> tuple[Tensor, Tensor, Tensor]:
    """The best totals over all hypotheses and actions, with the parent and action of each."""
    each, actions = log_probs.topk(min(count, log_probs.shape[-1]))
    extended = (totals[..., None] + each).flatten(1)
    best, places = extended.sort(descending=True, stable=True)
    best, places = best[:, :count], places[:, :count]
    return best, places // each.shape[-1], actions.flatten(1).gather(1, places)


class _Left(NamedTuple):
    actions: tuple[int, ...]
    total: float
    cut: bool
    parent: int  # the place in the beam that its last action extended


class _Found:
    """The hypotheses that have left each document's beam."""

    def __init__(self, documents: int, settings: SearchSettings) -> None:
        self.left: list[list[_Left]] = [[] for _ in range(documents)]
        self.settings = settings

    def add(
        self, documents: Tensor, history: Tensor, parents: Tensor, totals: Tensor, cut: bool
    ) -> None:
        for row, place in (totals > -inf).nonzero().tolist():
            actions, total = tuple(history[row, place].tolist()), totals[row, place].item()
            self.left[documents[row]].append(_Left(actions, total, cut, int(parents[row, place])))

    def counts(self, documents: Tensor) -> Tensor:
        return documents.new_tensor([[len(self.left[each])] for each in documents.tolist()])

    def ranked(self, trail: Trail) -> list[list[Hypothesis]]:
        def score(left: _Left) -> float:
            return normalise(left.total, len(left.actions), self.settings)

        def rank(left: _Left) -> tuple[bool, float]:
            return left.cut and self.settings.whole_sentences, -score(left)

        def followed(document: int, left: _Left) -> Hypothesis:
            path = trail.path(document, len(left.actions), left.parent, left.total)
            return Hypothesis(left.actions, left.total, score(left), left.cut, path)

        count = min(self.settings.n_best, self.settings.beam_size)
        return [
            [followed(document, left) for left in sorted(found, key=rank)[:count]]
            for document, found in enumerate(self.left)
        ]


def normalise(log_prob: float, length: int, settings: SearchSettings) -> float:
    return log_prob / max(length, 1) ** settings.length_penalty
