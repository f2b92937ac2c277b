"""Passes in which the decoder is fed its own words (survey §3)."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from summ_core.models.protocol import Forced, Seq2Seq, Signals, Trainable, join_steps
from summ_core.models.source import Source
from summ_core.search.constraints import Constraint
from summ_core.search.selection import draw
from summ_core.text.vocabulary import END, PAD, START
from summ_core.training.strategies import EndToEnd, ScheduledSampling


def force_partly(
    model: Trainable,
    source: Source,
    memory: Any,
    actions: Tensor,
    strategy: ScheduledSampling | EndToEnd,
    truth_rate: float,
) -> Forced:
    """Score the reference `actions` [B, T] under partial teacher forcing.

    The decoder is fed each reference action with probability `truth_rate`, and otherwise its own
    prediction.
    """
    state, previous = model.start(memory), torch.full_like(actions[:, :1], START)
    fed, log_probs = None, []
    signals: list[Signals] = []
    for action in actions.split(1, 1):
        step = model.step(memory, state, previous, fed)
        log_probs.append(step.log_probs[:, 0].gather(1, action))
        signals.append(step.signals)
        is_true = torch.rand(action.shape, device=action.device) < truth_rate
        if isinstance(strategy, EndToEnd):
            predicted, blend = fuse_best(model, source, step.log_probs[:, 0], strategy.top_k)
            fed = model.embed_actions(source, action).where(is_true[..., None], blend)
        else:
            predicted = _sample(step.log_probs)
        state, previous = step.state, action.where(is_true, predicted)
    return Forced(torch.cat(log_probs, 1), join_steps(signals))


def fuse_best(
    model: Trainable, source: Source, log_probs: Tensor, count: int
) -> tuple[Tensor, ...]:
    """Return the best action [B, 1] and the top `count` actions' blended embedding [B, 1, E].

    The blend is weighted by probability, as in Eq. 32 of the NATS survey (Shi et al.).
    """
    best, actions = log_probs.topk(min(count, log_probs.shape[1]))
    return actions[:, :1], best.softmax(1)[:, None] @ model.embed_actions(source, actions)


class Rollout(NamedTuple):
    actions: Tensor  # [B, K, T], padded after the end
    log_probs: Tensor  # [B, K] the sum over the actions that the policy chose


class Policy(NamedTuple):
    """A policy says how to sample summaries: the constraints, length limit and temperature."""

    constraints: Sequence[Constraint]
    max_length: int
    temperature: float = 1.0


def roll_out(
    model: Seq2Seq[Any, Any],
    memory: Any,
    openings: Tensor,
    policy: Policy,
    samples: int,
    with_greedy: bool = False,
) -> Rollout:
    """Sample `samples` summaries of each text and, if `with_greedy`, add the greedy summary last.

    Each summary is forced to start with its text's row of the padded `openings`.
    """
    count = samples + 1 if with_greedy else samples
    previous = openings.new_full((len(openings), count), START)
    state = model.start(memory).select(torch.zeros_like(previous))
    documents = torch.arange(len(openings), device=openings.device)
    history, ended = previous[..., None][..., :0], torch.zeros_like(previous, dtype=torch.bool)
    totals = torch.zeros(previous.shape, device=openings.device)
    for given in functional.pad(openings, (0, policy.max_length))[:, : policy.max_length].split(
        1, 1
    ):
        step = model.step(memory, state, previous)
        bans = torch.zeros_like(step.log_probs)
        for constrain in policy.constraints:
            constrain(bans, history, documents)
        log_probs = bans.add_(step.log_probs, alpha=1 / policy.temperature).log_softmax(-1)
        chosen = _sample(log_probs)
        if with_greedy:
            chosen[:, -1] = log_probs[:, -1].argmax(-1)
        is_free = ~ended & (given == PAD)
        totals = totals + log_probs.gather(-1, chosen[..., None])[..., 0].where(is_free, 0.0)
        state, previous = step.state, chosen.where(is_free, given.masked_fill(ended, PAD))
        history, ended = torch.cat([history, previous[..., None]], 2), ended | (previous == END)
        if ended.all():
            break
    return Rollout(history, totals)


def _sample(log_probs: Tensor) -> Tensor:
    return draw(log_probs.detach().exp(), torch.rand(log_probs.shape[:-1], device=log_probs.device))
