"""Draws one of our own browser scripts as a Streamlit component."""

import pickle
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from summ_core import viewer_assets

_IN_ORDER = Path(__file__).with_name("in_order.js").read_text("utf-8")


def draw_script(
    script: Path, key: str, data: dict[str, Any], bundles: Sequence[Any] | None = None, **more: Any
) -> Any:
    """Have the browser call the function `render` of the file `script`, with `data`.

    A style sheet of the same name is included, and so are summ_core's scripts and styles if
    `bundles` is given, as `viewer_assets` takes them. `more` goes to the Streamlit component.
    """
    js, css = _read(script)
    if bundles is not None:
        js, css = viewer_assets(".js", *bundles) + js, viewer_assets(".css", *bundles) + css
    component = st.components.v2.component(script.stem, js=js + _IN_ORDER, css=css or None)
    return component(data=data | {"changedAt": _changed_at(key, data)}, key=key, **more)


@cache
def _read(script: Path) -> tuple[str, str]:
    sheet = script.with_suffix(".css")
    return script.read_text("utf-8"), sheet.read_text("utf-8") if sheet.exists() else ""


def _changed_at(key: str, data: dict[str, Any]) -> float:
    """Return when the component's data last changed. Unchanged data must not redraw it."""
    known, digest = st.session_state.setdefault("components", {}), hash(pickle.dumps(data))
    if key not in known or known[key][0] != digest:
        known[key] = digest, time.time()
    return float(known[key][1])
