"""Choosing among a model's attention heads, on a grid of their maps."""

from base64 import b64encode
from typing import TYPE_CHECKING, Any

import numpy as np

from app import traces
from app.components.trace_view import mount, view_of
from app.traces import Traced

if TYPE_CHECKING:  # it needs torch
    from summ_core import Heads

_ROWS, _COLUMNS, _RANKED = 16, 32, 5
_FAINTEST = 0.1  # a head whose largest weight is under this is not stretched to full colour


def with_chosen_head(
    found: Traced, view: dict[str, Any], key: str
) -> tuple[Traced, dict[str, Any] | None]:
    """Return `found` with the chosen head's attention, and the viewer's data for the head grid.

    The viewer's stored state, `view`, says which attention head is chosen. `key` names the grid in
    the cache of heads. Until the visitor asks for the heads, they are not computed, and the grid is
    None.
    """
    if not (found.trace.heads and view.get("showsHeads")):
        return found, None
    heads, head = traces.heads_of(found, key), view.get("head")
    grid = _grid_of(heads, [head] if head else [])
    return found._replace(trace=heads.trace(*head)) if head else found, grid


def head_grid(found: Traced, key: str) -> list[tuple[int, int]]:
    """Draw a grid of the attention heads' maps, and return the picked (layer, head) pairs."""
    picked = [(layer, head) for layer, head in view_of(key, found.id).get("picked", ())]
    about = {"id": found.id, "candidate": found.trace.candidate, "several": True}
    mount("head_grid", key, _grid_of(traces.heads_of(found, key), picked) | about)
    return picked


def _grid_of(heads: "Heads", picked: list[tuple[int, int]]) -> dict[str, Any]:
    maps = heads.maps(_ROWS, _COLUMNS)
    strengths = np.sqrt(maps / maps.max((2, 3), keepdims=True).clip(_FAINTEST))
    return {
        "shape": maps.shape,
        "maps": b64encode((255 * strengths).astype(np.uint8).tobytes()).decode(),
        "copying": heads.copying.tolist(),
        "ranked": heads.ranked()[:_RANKED],
        "picked": picked,
    }
