"""Beam search (survey §4.1), batched over documents and beams. A beam of one is greedy search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any, NamedTuple

import torch
from torch import Tensor

from summ_core.models.protocol import Seq2Seq, Step
from summ_core.search.constraints import Constraint
from summ_core.search.selection import selection_for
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
    group: int = 0


class Round(NamedTuple):
    """The extensions that one step weighed, [B, G, C]: each group's, its first choice first."""

    log_probs: Tensor
    parents: Tensor  # places in the beam
    actions: Tensor
    ended: Tensor  # true for those that became finished hypotheses
    kept: Tensor  # [B, G, W] the extension in each place of the next beam, or -1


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

    The beam is one group or several. A group is done once as many have ended as it has places.
    """
    select, device = selection_for(settings, end), previous.device
    groups, width = select.groups, select.width
    found, trail = _Found(len(previous), groups, settings), Trail()
    documents = torch.arange(len(previous), device=device)  # those still in the batch
    history = previous.new_zeros(len(previous), 1, 0)  # [B, K, steps]
    totals = torch.zeros(previous.shape, device=device)  # [B, K]; -inf in an empty place
    state, origins = model.start(memory), torch.zeros_like(previous)

    for number in range(settings.max_length):
        step = model.step(memory, state, previous)
        trail.note(documents.tolist(), totals, origins, step)
        log_probs = _allowed(step, constraints, history, documents)
        # [G, W] the places of each group, which at first all have the one empty hypothesis.
        places = torch.arange(totals.shape[1], device=device)
        places = places.view(groups, -1) if number else places.expand(groups, 1)
        grouped = _by_group(totals, places), _by_group(log_probs, places)
        best, parents, actions = select(*grouped, number)
        parents = parents + places[:, :1]
        extended = history.take_along_dim(parents.flatten(1)[..., None], 1)
        extended = torch.cat([extended, actions.flatten(1)[..., None]], 2)
        ended, going_on = actions == end, best
        if (ended | (best == -inf)).any():
            going_on = best.masked_fill(ended, -inf)
            ended[..., width:] = False
            found.add(documents, extended, parents, best.where(ended, -inf), cut=False)
            stuck = (best[..., :1] == -inf) & (found.counts(documents) == 0)
            left = totals[:, places].where(stuck, -inf)
            found.add(documents, history[:, places.flatten()], origins[:, places], left, cut=True)
            going_on.masked_fill_(found.counts(documents) >= width, -inf)

        kept = (going_on == -inf).argsort(stable=True)[..., :width]
        totals, previous, origins = (
            x.gather(2, kept).flatten(1) for x in (going_on, actions, parents)
        )
        history = (
            extended.unflatten(1, (groups, -1)).take_along_dim(kept[..., None], 2).flatten(1, 2)
        )
        if watch:
            watch(Round(best, parents, actions, ended, kept.where(totals.view_as(kept) > -inf, -1)))
        (live,) = (totals.amax(1) > -inf).nonzero(as_tuple=True)
        if len(live) == 0:
            break
        state = step.state.select(origins)
        if len(live) <= (1 - _SHARE_DONE) * len(documents):
            memory, state = model.narrow(memory, state, live)
            rows = (documents, history, totals, previous, origins)
            documents, history, totals, previous, origins = (each[live] for each in rows)

    found.add(documents, history, origins, totals.unflatten(1, (groups, -1)), cut=True)
    return found.ranked(trail)


def _allowed(
    step: Step, constraints: Sequence[Constraint], history: Tensor, documents: Tensor
) -> Tensor:
    for constrain in constraints:
        constrain(step.log_probs, history, documents)
    if step.shunned is None:
        return step.log_probs
    wanted = step.log_probs.masked_fill(step.shunned, -inf)
    return wanted.where(wanted.amax(-1, keepdim=True) > -inf, step.log_probs)


def _by_group(values: Tensor, places: Tensor) -> Tensor:
    """[B, K, ...] -> [B, G, W, ...], as a view."""
    grouped = values.unflatten(1, (-1, places.shape[1]))
    return grouped.expand(-1, len(places), *grouped.shape[2:])


class _Left(NamedTuple):
    actions: tuple[int, ...]
    total: float
    cut: bool
    parent: int  # the place in the beam that its last action extended
    group: int


class _Found:
    """The hypotheses that have left each document's beam."""

    def __init__(self, documents: int, groups: int, settings: SearchSettings) -> None:
        self.left: list[list[_Left]] = [[] for _ in range(documents)]
        self.by_group = torch.zeros(documents, groups, 1, dtype=torch.long)
        self.settings = settings

    def add(
        self, documents: Tensor, history: Tensor, parents: Tensor, totals: Tensor, cut: bool
    ) -> None:
        """`totals` are [B, G, any]; the others may have their groups joined."""
        for row, group, own in (totals > -inf).nonzero().tolist():
            place, document = group * totals.shape[2] + own, int(documents[row])
            actions, parent = history[row, place].tolist(), int(parents.flatten(1)[row, place])
            total = totals[row, group, own].item()
            self.left[document].append(_Left(tuple(actions), total, cut, parent, group))
            self.by_group[document, group] += 1

    def counts(self, documents: Tensor) -> Tensor:
        """[B, G, 1]"""
        return self.by_group.to(documents.device)[documents]

    def ranked(self, trail: Trail) -> list[list[Hypothesis]]:
        def score(left: _Left) -> float:
            return normalise(left.total, len(left.actions), self.settings)

        def rank(left: _Left) -> tuple[bool, float]:
            return left.cut and self.settings.whole_sentences, -score(left)

        def followed(document: int, left: _Left) -> Hypothesis:
            path = trail.path(document, len(left.actions), left.parent, left.total)
            return Hypothesis(left.actions, left.total, score(left), left.cut, path, left.group)

        def best(found: list[_Left]) -> list[_Left]:
            distinct: dict[tuple[int, ...], _Left] = {}
            for left in sorted(found, key=rank):
                distinct.setdefault(left.actions, left)  # groups may agree
            return list(distinct.values())[: min(self.settings.n_best, self.settings.beam_size)]

        return [[followed(i, left) for left in best(found)] for i, found in enumerate(self.left)]


def normalise(log_prob: float, length: int, settings: SearchSettings) -> float:
    return log_prob / max(length, 1) ** settings.length_penalty
