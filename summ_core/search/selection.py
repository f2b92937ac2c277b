"""Selections: which extensions of its hypotheses each group of a beam weighs (survey §4).

A selection takes totals [B, G, W] and log-probabilities [B, G, W, actions], for G groups of W.
Its penalties steer the choice and never enter a total, which stays what forcing gives.
"""

from dataclasses import dataclass
from math import inf
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from summ_core.search.settings import MAX_LENGTH, SearchSettings


class Extensions(NamedTuple):
    """This holds the one-action extensions of a beam's hypotheses that a step considers.

    Each tensor is [B, G, C], by document, group and rank, with each group's first choice first.
    """

    totals: Tensor
    parents: Tensor  # places in the group
    actions: Tensor


class Selection(Protocol):
    @property
    def groups(self) -> int: ...

    @property
    def width(self) -> int: ...

    def __call__(self, totals: Tensor, log_probs: Tensor, step: int) -> Extensions: ...


def selection_for(settings: SearchSettings, end: int, ends: int = 1) -> Selection:
    if settings.samples:
        seeded = torch.Generator().manual_seed(settings.seed)
        uniforms = torch.rand(settings.beam_size, MAX_LENGTH, generator=seeded)
        return Sampling(settings.top_k, settings.top_p, uniforms)
    best = Best(settings.beam_size // settings.groups, settings.sibling_penalty, ends)
    return (
        best
        if settings.groups == 1
        else Diverse(best, settings.groups, settings.group_penalty, end)
    )


@dataclass(frozen=True)
class Best:
    """This selection takes the likeliest extensions, as beam search does.

    With a `sibling_penalty` γ, each hypothesis's k-th best extension loses γ k when they are
    ranked, so that more hypotheses survive (Li et al.; the NATS survey's Eq. 46).
    """

    width: int
    sibling_penalty: float = 0
    ends: int = 1  # how many actions end a summary
    groups = 1

    def __call__(self, totals: Tensor, log_probs: Tensor, step: int) -> Extensions:
        count = (1 + self.ends) * self.width  # so that a full beam goes on even if all could end
        best, actions = log_probs.topk(min(count, log_probs.shape[-1]))
        extended = merits = totals[..., None] + best
        if self.sibling_penalty:
            merits = merits - self.sibling_penalty * torch.arange(best.shape[-1]).to(best)
        places = merits.flatten(2).argsort(descending=True, stable=True)[..., :count]
        totals, actions = (part.flatten(2).gather(2, places) for part in (extended, actions))
        return Extensions(totals, places // best.shape[-1], actions)


@dataclass(frozen=True)
class Diverse:
    """This selection does diverse beam search (Vijayakumar et al. 2016; the NATS survey's Eq. 48).

    The beam's groups choose in turn, and a word's score loses `penalty` for each earlier group that
    chose it at this step.
    """

    best: Best
    groups: int
    penalty: float
    end: int

    @property
    def width(self) -> int:
        return self.best.width

    def __call__(self, totals: Tensor, log_probs: Tensor, step: int) -> Extensions:
        costs, found = torch.zeros_like(log_probs[:, :1, 0]), []  # [B, 1, actions]
        for group_totals, group in zip(totals.split(1, 1), log_probs.split(1, 1), strict=True):
            merits, parents, actions = self.best(group_totals, group - costs[:, :, None], step)
            unpenalised = group.flatten(2).gather(2, parents * group.shape[-1] + actions)
            found.append((group_totals.gather(2, parents) + unpenalised, parents, actions))
            goes_on = (merits > -inf) & (actions != self.end)
            is_kept = goes_on & (goes_on.cumsum(2) <= self.width)
            chosen = torch.zeros_like(costs).scatter_add(2, actions, is_kept.to(costs.dtype))
            costs = costs + self.penalty * chosen.clamp(max=1)
        return Extensions(*(torch.cat(parts, 1) for parts in zip(*found, strict=True)))


@dataclass(frozen=True)
class Sampling:
    """This selection samples each hypothesis's next word, by top-k and nucleus sampling.

    It draws from the k likeliest words (Fan et al. 2018), and among them from the fewest that hold
    a share p (Holtzman et al. 2020).
    """

    top_k: int
    top_p: float
    uniforms: Tensor  # [G, steps] the same for every text, so that batching changes nothing
    width = 1

    @property
    def groups(self) -> int:
        return len(self.uniforms)

    def __call__(self, totals: Tensor, log_probs: Tensor, step: int) -> Extensions:
        size = log_probs.shape[-1]
        best, actions = log_probs[:, :, 0].topk(min(self.top_k or size, size))
        shares = best.softmax(-1).nan_to_num()
        shares = shares * (shares.cumsum(-1) - shares < self.top_p)
        places = draw(shares, self.uniforms[:, step].to(shares).expand(shares.shape[:2]))[..., None]
        totals = totals + best.gather(2, places)
        return Extensions(totals, torch.zeros_like(places), actions.gather(2, places))


def draw(weights: Tensor, uniforms: Tensor) -> Tensor:
    """Draw an index for each row of `weights` [..., n], given a uniform number for each [...]."""
    # A GPU sums out of order, so in single precision a weight of 0 could add a little and be drawn.
    running = weights.cumsum(-1, dtype=torch.float64 if weights.is_cuda else torch.float32)
    wanted = uniforms[..., None] * running[..., -1:] * (1 - 1e-6)
    return torch.searchsorted(running, wanted, right=True)[..., 0].clamp(max=weights.shape[-1] - 1)
