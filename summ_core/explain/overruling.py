"""Where the copy constraint or `whole_phrases` made a model write what it would not have."""

from collections.abc import Sequence
from typing import Any

import torch

from summ_core.engine.engine import Encoded, Engine
from summ_core.explain.trace import Alternative
from summ_core.search.copying import Quotable
from summ_core.search.settings import SearchSettings

LEFT_THE_TEXT = (
    "These first words are not ones that the copy constraint allows, "
    "so the model went on without it."
)


def keeps_to_text(encoded: Encoded, actions: Sequence[int]) -> bool:
    """Tell whether `actions` copy the text's sentences in order, as the copy constraint demands.

    Only then can a search under that constraint go on from them.
    """
    return Quotable(encoded.source, 0).locate(actions) is not None


def constraint_fields(
    engine: Engine,
    encoded: Encoded,
    actions: Sequence[int],
    alternatives: Sequence[Sequence[Alternative]],
    search: SearchSettings,
    given: int,
) -> dict[str, Any]:
    """Return the trace fields that say where a search constraint overruled the model.

    The field `forced` marks each word that was the only one allowed, and `overruled` has each
    step's first choice among its `alternatives` if that was banned. The user chose the first
    `given` words, so nothing overruled those. Both fields are None if the constraints ban one of
    `actions`, as can happen with a stored trace.
    """
    constraints = engine.constraints(encoded, search)
    history = torch.tensor([[actions]], device=engine.device)
    size = engine.codec.action_count(encoded.parts[0], can_copy=True)
    found: list[Alternative | None] = [None] * len(alternatives)
    forced = [False] * len(alternatives)
    for step, options in enumerate(alternatives):
        if step < given:
            continue
        bans = torch.zeros(1, 1, size, device=engine.device)
        for constrain in constraints:
            constrain(bans, history[..., :step], history.new_zeros(1))
        if bans[0, 0, actions[step]] < 0:
            return {"overruled": None, "forced": None}
        forced[step] = int((bans == 0).sum()) == 1
        if options and bans[0, 0, options[0].action] < 0:
            found[step] = options[0]
    return {"overruled": found, "forced": forced}
