"""Beam search (survey §4.1), batched over documents and beams. A beam of one is greedy search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any, NamedTuple

import torch
from torch import Tensor

from summ_core.models.protocol import Seq2Seq, Step
from summ_core.search.backpointers import Backpointers, Path
from summ_core.search.constraints import Constraint
from summ_core.search.own_rules import OwnRules
from summ_core.search.selection import selection_for
from summ_core.search.settings import SearchSettings

_SHARE_DONE = 0.2  # finished documents leave the batch once they are this much of it


@dataclass(frozen=True)
class Hypothesis:
    actions: tuple[int, ...]  # with the end action, unless it was cut
    log_prob: float  # as forcing gives it
    score: float  # normalised by length
    cut: bool  # stopped by the length limit, or because every action was banned
    path: Path = field(compare=False, repr=False)
    group: int = 0


class BeamStep(NamedTuple):
    """This holds the extensions that one step of beam search considered, and which it kept.

    They are [B, G, C], by document, group and rank, with each group's first choice first.
    """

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
    watch: Callable[[BeamStep], None] | None = None,
    rules: OwnRules | None = None,
) -> list[list[Hypothesis]]:
    """Run beam search, and return each document's hypotheses, best first.

    `memory` comes from `model.encode`, `previous` [B, 1] holds the start action, and `end` is the
    action that ends a summary. `watch` is called with each step's record.

    The beam's slots form one group, or several in a search such as diverse beam search. A group is
    done once it has as many finished hypotheses as slots, unless the model's own `rules` say
    otherwise.
    """
    select, device = selection_for(settings, end, len(rules.ends) if rules else 1), previous.device
    groups, width = select.groups, select.width  # G and W, so K = G W
    finished, backpointers = _FinishedPool(len(previous), groups, settings), Backpointers()
    documents = torch.arange(len(previous), device=device)  # [B] those still in the batch
    history = previous.new_zeros(len(previous), 1, 0)  # [B, K, steps]
    totals = torch.zeros(previous.shape, device=device)  # [B, K]; -inf in an empty place
    state, origins = model.start(memory), torch.zeros_like(previous)

    for number in range(settings.max_length):
        # Score every next action.
        step = model.step(memory, state, previous)
        log_probs = _allowed(step, constraints, history, documents)  # [B, K, actions]
        if rules:
            rules.steer(step, history)
        backpointers.record(documents.tolist(), totals, origins, step)

        # Choose each group's C best extensions. At first, all share the one empty hypothesis.
        places = torch.arange(totals.shape[1], device=device)
        places = places.view(groups, -1) if number else places.expand(groups, 1)  # [G, W]
        grouped = _by_group(totals, places), _by_group(log_probs, places)
        best, parents, actions = select(*grouped, number)  # [B, G, C]
        parents = parents + places[:, :1]
        extended = history.take_along_dim(parents.flatten(1)[..., None], 1)
        extended = torch.cat([extended, actions.flatten(1)[..., None]], 2)  # [B, G C, steps + 1]

        # Set aside those that end, and those for which every action is banned.
        ended, going_on = torch.isin(actions, rules.ends) if rules else actions == end, best
        if (ended | (best == -inf)).any():
            going_on = best.masked_fill(ended, -inf)
            ended[..., width:] = False
            finished.add(documents, extended, parents, best.where(ended, -inf), cut=False)
            is_stuck = (best[..., :1] == -inf) & (finished.counts(documents) == 0)
            stuck = totals[:, places].where(is_stuck, -inf)
            finished.add(documents, history[:, places.flatten()], origins[:, places], stuck, True)
            if not rules or width == 1:
                going_on.masked_fill_(finished.counts(documents) >= width, -inf)
        if rules and width > 1:
            leading, worst = going_on.amax(2, keepdim=True), finished.worst(documents, width)
            is_done = rules.is_done(leading, worst, number + 1, settings)
            going_on = going_on.masked_fill(is_done, -inf)

        # Refill the beam with the best of the others.
        kept = (going_on == -inf).byte().argsort(stable=True)[..., :width]  # [B, G, W]
        totals, previous, origins = (
            x.gather(2, kept).flatten(1) for x in (going_on, actions, parents)
        )
        history = (
            extended.unflatten(1, (groups, -1)).take_along_dim(kept[..., None], 2).flatten(1, 2)
        )
        if watch:
            filled = kept.where(totals.view_as(kept) > -inf, -1)
            watch(BeamStep(best, parents, actions, ended, filled))

        # Reorder the state, and drop the documents that are done.
        (live,) = (totals.amax(1) > -inf).nonzero(as_tuple=True)
        if len(live) == 0:
            break
        state = step.state.select(origins)
        if len(live) <= (1 - _SHARE_DONE) * len(documents):
            memory, state = model.narrow(memory, state, live)
            rows = (documents, history, totals, previous, origins)
            documents, history, totals, previous, origins = (x[live] for x in rows)

    finished.add(documents, history, origins, totals.unflatten(1, (groups, -1)), cut=True)
    return finished.ranked(backpointers)


def _allowed(
    step: Step, constraints: Sequence[Constraint], history: Tensor, documents: Tensor
) -> Tensor:
    for constrain in constraints:
        constrain(step.log_probs, history, documents)
    if step.fallback is None:
        return step.log_probs
    wanted = step.log_probs.masked_fill(step.fallback, -inf)
    return wanted.where(wanted.amax(-1, keepdim=True) > -inf, step.log_probs)


def _by_group(values: Tensor, places: Tensor) -> Tensor:
    """Split the beam axis of `values` into G groups of W. [B, K, ...] -> [B, G, W, ...]

    `places` [G, W] gives only the shape. At the first step, every group gets the one hypothesis.
    """
    grouped = values.unflatten(1, (-1, places.shape[1]))
    return grouped.expand(-1, len(places), *grouped.shape[2:])


class _Finished(NamedTuple):
    actions: tuple[int, ...]
    total: float
    cut: bool
    parent: int  # the place in the beam that its last action extended
    group: int


class _FinishedPool:
    """This pool collects each document's finished or cut hypotheses during beam search."""

    def __init__(self, documents: int, groups: int, settings: SearchSettings) -> None:
        self.by_document: list[list[_Finished]] = [[] for _ in range(documents)]
        self.by_group = torch.zeros(documents, groups, 1, dtype=torch.long)
        self.settings = settings

    def add(
        self, documents: Tensor, history: Tensor, parents: Tensor, totals: Tensor, cut: bool
    ) -> None:
        """Add to the pool each hypothesis whose log-probability in `totals` [B, G, any] is finite.

        `documents` [B] numbers each row's document. `history` holds each hypothesis's actions, with
        the groups joined into one axis, and `parents` the beam slot that it extended. `cut` says
        that these hypotheses were stopped before they ended.
        """
        for row, group, rank in (totals > -inf).nonzero().tolist():
            place, document = group * totals.shape[2] + rank, int(documents[row])
            actions, parent = history[row, place].tolist(), int(parents.flatten(1)[row, place])
            total = totals[row, group, rank].item()
            self.by_document[document].append(_Finished(tuple(actions), total, cut, parent, group))
            self.by_group[document, group] += 1

    def counts(self, documents: Tensor) -> Tensor:
        """Count each group's finished hypotheses. [B, G, 1]"""
        return self.by_group.to(documents.device)[documents]

    def worst(self, documents: Tensor, width: int) -> Tensor:
        """Return the lowest of each group's `width` best scores, or -inf if fewer. [B, G, 1]"""

        def lowest(pool: list[_Finished], group: int) -> list[float]:
            scores = [self._score(found) for found in pool if found.group == group]
            return [sorted(scores)[-width] if len(scores) >= width else -inf]

        pools, groups = (self.by_document[x] for x in documents.tolist()), self.by_group.shape[1]
        rows = [[lowest(pool, group) for group in range(groups)] for pool in pools]
        return torch.tensor(rows, device=documents.device)

    def _score(self, found: _Finished) -> float:
        return normalise(found.total, len(found.actions), self.settings)

    def ranked(self, backpointers: Backpointers) -> list[list[Hypothesis]]:
        score = self._score

        def rank(found: _Finished) -> tuple[bool, float]:
            return found.cut and self.settings.whole_sentences, -score(found)

        def followed(document: int, found: _Finished) -> Hypothesis:
            path = backpointers.path(document, len(found.actions), found.parent, found.total)
            return Hypothesis(
                found.actions, found.total, score(found), found.cut, path, found.group
            )

        def best(pool: list[_Finished]) -> list[_Finished]:
            distinct: dict[tuple[int, ...], _Finished] = {}
            for found in sorted(pool, key=rank):
                distinct.setdefault(found.actions, found)  # groups may agree
            return list(distinct.values())[: min(self.settings.n_best, self.settings.beam_size)]

        return [
            [followed(i, found) for found in best(pool)] for i, pool in enumerate(self.by_document)
        ]


def normalise(log_prob: float, length: int, settings: SearchSettings) -> float:
    return log_prob / max(length, 1) ** settings.length_penalty
