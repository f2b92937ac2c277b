"""Scoring a summary that the user wrote, so that the same words always get the same score."""

from collections.abc import Sequence
from math import log

import torch
from torch import Tensor

from summ_core.engine.engine import Encoded, Engine
from summ_core.explain.interventions import copying_actions
from summ_core.text.document import read_document
from summ_core.text.tokens import UNKNOWN_WORD

_LETTER_COST = log(27)  # of a letter or the word's end, drawn at random


def likeliest_actions(engine: Engine, encoded: Encoded, actions: Sequence[int]) -> tuple[int, ...]:
    """Replace each action by the likeliest way to write its word: generating it, or a copy.

    Only a pointer model with a hard switch has several ways: that switch chooses between generating
    and copying, where a soft one mixes them.
    """
    model, (part,), memory = engine.model, encoded.parts, encoded.memory
    if not model.can_copy:
        return tuple(actions)
    state, chosen = model.start(memory), [engine.codec.start]
    for action in actions:
        step = model.step(memory, state, torch.tensor([chosen[-1:]], device=engine.device))
        if step.copying is not None:  # a soft switch adds them up into one action
            return tuple(actions)
        options = [action, *copying_actions(engine, part, action)]
        merits = step.log_probs[0, 0, options].exp()
        if step.fallback is not None:
            merits = merits + ~step.fallback[0, 0, options]
        state = step.state
        chosen.append(options[int(merits.argmax())])
    return tuple(chosen[1:])


def spelling_costs(engine: Engine, encoded: Encoded, actions: Sequence[int], text: str) -> Tensor:
    """Return each action's log-probability penalty for spelling out a word that is <unk>. [T]

    `text` is the user's summary, which `actions` encode. Without the penalty, gibberish, which is
    all <unk>, would be likelier than English.
    """
    costs = torch.zeros(len(actions), device=engine.device)
    if engine.codec.is_heavy:
        return costs
    for step, word in enumerate(read_document(text).words):
        if engine.codec.label(actions[step], encoded.parts[0]) == UNKNOWN_WORD != word:
            costs[step] = spelling_cost(word)
    return costs


def spelling_cost(word: str) -> float:
    return _LETTER_COST * (len(word) + 1)
