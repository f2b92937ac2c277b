"""Choosing among a model's attention heads, on a grid of their maps."""

from base64 import b64encode

import numpy as np
import streamlit as st

from app import traces, workspace
from app.components.trace_view import mount, view_of
from app.traces import Traced
from app.widgets import bound, item

_ROWS, _COLUMNS, _RANKED = 16, 32, 5
_FAINTEST = 0.1  # a head whose largest weight is under this is not stretched to full colour


def with_chosen_head(found: Traced, key: str) -> Traced:
    """The heads are worked out only once a visitor asks for them."""
    if not found.trace.heads:
        return found
    label = "Attention by layer and head"
    if not bound(st.toggle, label, to=item(workspace.current().switched_on, f"{key}-shown", False)):
        return found
    picked = head_grid(found, key)
    return found._replace(trace=traces.heads_of(found, key).trace(*picked[0])) if picked else found


def head_grid(found: Traced, key: str, several: bool = False) -> list[tuple[int, int]]:
    """The layers and heads that are picked."""
    heads = traces.heads_of(found, key)
    picked = [(layer, head) for layer, head in view_of(key, found.id).get("picked", ())]
    maps = heads.maps(_ROWS, _COLUMNS)
    strengths = np.sqrt(maps / maps.max((2, 3), keepdims=True).clip(_FAINTEST))
    data = {
        "id": found.id,
        "candidate": found.trace.candidate,
        "shape": maps.shape,
        "maps": b64encode((255 * strengths).astype(np.uint8).tobytes()).decode(),
        "copying": heads.copying.tolist(),
        "ranked": heads.ranked()[:_RANKED],
        "picked": picked,
        "several": several,
    }
    mount("head_grid", key, data)
    return picked
