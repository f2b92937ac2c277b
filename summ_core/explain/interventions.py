"""A user's changes, as inputs to the model."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from summ_core.engine.engine import Engine
from summ_core.errors import SummscopeError
from summ_core.explain.trace import WhatIf
from summ_core.models.protocol import WithGateOfOnes, WithHeads
from summ_core.models.source import Source
from summ_core.search.settings import SearchSettings
from summ_core.text.document import Document


def altered_source(
    engine: Engine, part: Document, what_if: WhatIf, search: SearchSettings
) -> Source:
    shows_gate = "gate_openness" in [signal.name for signal in engine.model.signals]
    if what_if.close_gate and not (shows_gate or has_gate_of_ones(engine)):
        raise SummscopeError("This model has no selective gate to close; hide the words instead.")
    source, shares = engine.source([part], search), engine.codec.shares(part)
    visible = source.visible & ~_positions(what_if.hide, shares, len(part.tokens))
    if not (visible if shares is None else shares[visible[0]]).any():
        raise SummscopeError("Every word is hidden: leave the model at least one to attend to.")
    gate_open = source.gate_open & ~_positions(what_if.close_gate, shares, len(part.tokens))
    check_heads(head_counts(engine), what_if.heads_off)
    heads_off = tuple(sorted(set(what_if.heads_off)))
    altered = replace(source, visible=visible, gate_open=gate_open, heads_off=heads_off)
    return altered.to(engine.device)


def has_gate_of_ones(engine: Engine) -> bool:
    return isinstance(engine.model, WithGateOfOnes)


def head_counts(engine: Engine) -> tuple[int, int] | None:
    return engine.model.heads if isinstance(engine.model, WithHeads) else None


def check_heads(counts: tuple[int, int] | None, chosen: Sequence[tuple[int, int]]) -> None:
    for layer, head in chosen:
        if counts is None:
            raise SummscopeError("This model has one attention, and no heads to choose among.")
        if not (0 <= layer < counts[0] and 0 <= head < counts[1]):
            raise SummscopeError(
                f"The model has layers 0 to {counts[0] - 1}, with heads 0 to {counts[1] - 1}."
            )


def given_actions(engine: Engine, part: Document, given: str | Sequence[int]) -> tuple[int, ...]:
    """Turn a user's text, or an earlier trace's actions, into valid actions that open a summary."""
    codec, can_copy = engine.codec, engine.model.can_copy
    if isinstance(given, str):
        given = [*codec.opening, *codec.actions(given, part, can_copy)]
    if len(given) > codec.longest:
        raise SummscopeError(f"A summary can have {codec.longest} tokens; this has {len(given):,}.")
    if not all(0 <= action < codec.action_count(part, can_copy) for action in given):
        raise SummscopeError("These actions do not belong to this model and this text.")
    return tuple(given)


def _positions(tokens: Sequence[int], shares: Tensor | None, count: int) -> Tensor:
    """Return a mask of the model's input positions that hold any part of `tokens`. [S]

    `tokens` are indices among the `count` tokens that were read. `shares`, from `Codec.shares`,
    maps input positions to tokens.
    """
    if not all(0 <= token < count for token in tokens):
        raise SummscopeError(
            f"The model read {count} tokens, so positions run from 0 to {count - 1}."
        )
    if shares is None:
        return torch.isin(torch.arange(count), torch.tensor(tokens, dtype=torch.long))
    return shares[:, list(tokens)].sum(1) > 0


def copying_actions(engine: Engine, part: Document, action: int) -> list[int]:
    """List the actions that copy this action's word from each place where the text has it."""
    word = engine.codec.label(action, part)
    first_copy = engine.codec.action_count(part, can_copy=False)
    return [first_copy + place for place, x in enumerate(part.words) if x == word]
