"""The one way to draw a widget that holds a value.

The browser keeps its own copy of each widget's value, and sends all of them with every click. A
copy that missed a change, as one in a closed popover does, would come back as an edit. So the
server never sets a widget's value: when the value changes by other means, a new widget takes the
old one's place, and whatever a widget reports is the visitor's doing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from inspect import signature
from typing import Any, NamedTuple
from uuid import uuid4

import streamlit as st


class Binding(NamedTuple):
    """This ties a widget to app state: the value to show, and the callback for a visitor's edit."""

    name: str
    value: Any
    edit: Callable[[Any], object]


@dataclass
class _Drawn:
    key: str
    value: Any  # as the browser has it
    labels: list[str]


def attribute(owner: object, name: str) -> Binding:
    return Binding(name, getattr(owner, name), partial(setattr, owner, name))


def item(values: dict[str, Any], name: str, default: Any) -> Binding:
    return Binding(name, values.get(name, default), partial(values.__setitem__, name))


def bound(
    widget: Callable[..., Any],
    label: str,
    options: Sequence[Any] | None = None,
    *,
    to: Binding,
    **more: Any,
) -> Any:
    """Draw a Streamlit widget, such as `st.selectbox`, and return its value.

    The widget shows `to.value`, and calls `to.edit` when the visitor changes it. `more` is passed
    on to the widget.
    """
    labels = list(map(more.get("format_func", str), options or ()))
    drawn = _drawn().get(to.name)
    if not drawn or (drawn.value, drawn.labels) != (to.value, labels):
        drawn = _drawn()[to.name] = _Drawn(f"{to.name}-{uuid4().hex[:8]}", to.value, labels)

    def report() -> None:
        # After a run that a click cut short, Streamlit also calls this for widgets left alone.
        value = st.session_state.get(drawn.key, drawn.value)
        if value != drawn.value:
            drawn.value = value
            to.edit(value)

    if options is None:
        more["value"] = to.value
    elif "index" in signature(widget).parameters:
        more |= {"options": options, "index": None if to.value is None else options.index(to.value)}
    else:
        more |= {"options": options, "default": to.value}
    widget(label, key=drawn.key, on_change=report, **more)
    return to.value


def on_report(key: str, name: str, take: Callable[[Any], object]) -> Callable[[], None]:
    """Return a callback that passes the value `name` of the component `key` to `take`, if set.

    Nothing is passed if Streamlit dropped the component's state when a run was interrupted.
    """

    def report() -> None:
        if (value := st.session_state.get(key, {}).get(name)) is not None:
            take(value)

    return report


def key_of(name: str) -> str:
    """Return the key of the widget that was last drawn for the `Binding` called `name`."""
    return _drawn()[name].key


def _drawn() -> dict[str, _Drawn]:
    return st.session_state.setdefault("widgets", {})
