"""Beam search (survey §4.1), batched over documents and beams. A beam of one is greedy search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

import torch
from torch import Tensor

from summ_core.models.protocol import Seq2Seq
from summ_core.search.constraints import Constraint
from summ_core.search.settings import SearchSettings


@dataclass(frozen=True)
class Hypothesis:
    actions: tuple[int, ...]  # with the end action, unless it was cut
    log_prob: float
    score: float  # normalised by length
    cut: bool  # stopped by the length limit, or because every action was banned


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
    width = settings.beam_size
    found = _Found(len(previous), settings)
    documents = torch.arange(len(previous), device=previous.device)[:, None]
    state = model.start(memory)
    history = previous.new_zeros(len(previous), 1, 0)  # [B, K, steps]
    totals = torch.zeros(previous.shape, device=previous.device)  # [B, K]; -inf in an empty place

    for _ in range(settings.max_length):
        step = model.step(memory, state, previous)
        for constrain in constraints:
            constrain(step.log_probs, history)
        # Twice the width, so that a full beam goes on even if every hypothesis could end.
        best, parents, actions = _best_extensions(totals, step.log_probs, 2 * width)
        extended = torch.cat([history[documents, parents], actions[..., None]], -1)
        ends = actions == end
        ended = ends & (torch.arange(ends.shape[1], device=ends.device) < width)
        found.add(extended, best.where(ended, -inf), cut=False)
        stuck = (best[:, :1] == -inf) & found.lacks_any(totals.device)
        found.add(history, totals.where(stuck, -inf), cut=True)

        going_on = best.masked_fill(ends | found.is_full(totals.device), -inf)
        totals, kept = going_on.sort(descending=True, stable=True)
        totals, kept = totals[:, :width], kept[:, :width]
        history, previous = extended[documents, kept], actions.gather(1, kept)
        if watch:
            watch(Round(best, parents, actions, ended, kept.where(totals > -inf, -1)))
        if (totals == -inf).all():
            break
        state = step.state.select(parents.gather(1, kept))

    found.add(history, totals, cut=True)
    return found.ranked()


def _best_extensions(
    totals: Tensor, log_probs: Tensor, count: int
) -> tuple[Tensor, Tensor, Tensor]:
    """The best totals over all hypotheses and actions, with the parent and action of each."""
    each, actions = log_probs.topk(min(count, log_probs.shape[-1]))
    extended = (totals[..., None] + each).flatten(1)
    best, places = extended.sort(descending=True, stable=True)
    best, places = best[:, :count], places[:, :count]
    return best, places // each.shape[-1], actions.flatten(1).gather(1, places)


class _Found:
    """The hypotheses that have left each document's beam."""

    def __init__(self, documents: int, settings: SearchSettings) -> None:
        self.hypotheses: list[list[Hypothesis]] = [[] for _ in range(documents)]
        self.settings = settings

    def add(self, history: Tensor, totals: Tensor, cut: bool) -> None:
        for document, place in (totals > -inf).nonzero().tolist():
            actions, total = (
                tuple(history[document, place].tolist()),
                totals[document, place].item(),
            )
            score = normalise(total, len(actions), self.settings)
            self.hypotheses[document].append(Hypothesis(actions, total, score, cut))

    def is_full(self, device: torch.device) -> Tensor:
        full = [[len(found) >= self.settings.beam_size] for found in self.hypotheses]
        return torch.tensor(full, device=device)

    def lacks_any(self, device: torch.device) -> Tensor:
        return torch.tensor([[not found] for found in self.hypotheses], device=device)

    def ranked(self) -> list[list[Hypothesis]]:
        def rank(hypothesis: Hypothesis) -> tuple[bool, float]:
            return hypothesis.cut and self.settings.whole_sentences, -hypothesis.score

        count = min(self.settings.n_best, self.settings.beam_size)
        return [sorted(found, key=rank)[:count] for found in self.hypotheses]


def normalise(log_prob: float, length: int, settings: SearchSettings) -> float:
    return log_prob / max(length, 1) ** settings.length_penalty
