"""The core's trace viewer, which also draws the offline pages, as Streamlit components."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from app.components.scripts import draw_script
from app.traces import is_too_long_for_saliency
from app.visitor import session
from app.widgets import on_report
from summ_core import Trace

Acts = Mapping[str, Callable[[Any], object]]


def trace_view(
    trace: Trace,
    trace_id: str,
    key: str,
    live: Sequence[str] = (),
    acts: Acts | None = None,
    **options: Any,
) -> None:
    """Draw a trace in the interactive viewer, passing `options` on to the viewer.

    The viewer offers only the requests, such as "pickHead", that `live` or `acts` names. The page
    answers those in `live` on its next run, by reading `view_of(key, trace_id)`. `acts` maps the
    others to callbacks that answer them at once.
    """
    if is_too_long_for_saliency(trace):
        options["tooLong"] = True
    values = _as_drawn(trace, has_diagram="diagram" in options).to_dict()
    data = {"id": trace_id, "trace": values, "options": options, "live": [*live, *(acts or ())]}
    mount("trace_view", key, data, acts)


def _as_drawn(trace: Trace, has_diagram: bool) -> Trace:
    """Return a lighter copy of the trace, without the large fields that the viewer never reads.

    The beam tree and the vocabulary are kept in full only if the viewer shows the network diagram
    (`has_diagram`).
    """
    if trace.decisions:
        return trace.model_copy(update={"attention": None, "coverage": None})
    # The viewer sums the coverage for itself, and no tint shows a sixth decimal.
    lighter: dict[str, Any] = {"coverage": None}
    if not has_diagram:
        lighter |= {"tree": trace.tree and trace.tree[:1], "vocabulary": None}
    for name in (signal.name for signal in trace.signals if len(signal.axes) == 2):
        lighter[name] = np.round(getattr(trace, name), 5).tolist()
    return trace.model_copy(update=lighter)


def word_picker(trace: Trace, key: str, by_sentence: bool) -> None:
    """Draw the source text so that the visitor can pick words, or with `by_sentence` sentences.

    The picked token positions are stored in the view state under `key`.
    """
    picked = view_of(key, key).get("picked", [])
    fields = {"text", "source_spans", "source_sentences"}
    if trace.decisions:
        tint, hue, name = trace.gate_openness, "saliency", "Gate openness"
    else:
        tint = [sum(column) for column in zip(*trace.attention or [], strict=True)]
        hue, name = "coverage", "Attention"
    data = {
        "id": key,
        "trace": trace.model_dump(include=fields),
        "tint": tint,
        "hue": hue,
        "tintName": name,
        "picked": picked,
        "bySentence": by_sentence,
    }
    mount("word_picker", key, data)


def view_of(key: str, trace_id: str) -> dict[str, Any]:
    """Return the stored state of the viewer `key` for this trace, such as its pinned word.

    If the stored state is of another trace, only the saliency method is carried over, unless it is
    ContextCite.
    """
    view = session.current().views.get(key) or {}
    if view.get("id") == trace_id:
        return view
    return {"method": None if view.get("method") == "contextcite" else view.get("method")}


def mount(name: str, key: str, data: dict[str, Any], acts: Acts | None = None) -> None:
    """Draw the viewer component `name`, and store the state it reports in the visitor's work.

    The state is stored under `key`, since Streamlit drops a component's own state on leaving the
    page. `data` is sent to the component, and `acts` maps its requests to callbacks.
    """
    heard: Acts = {"view": partial(session.current().keep_view, key), **(acts or {})}
    callbacks = {f"on_{each}_change": on_report(key, each, take) for each, take in heard.items()}
    script = Path(__file__).with_name(f"{name}.js")
    draw_script(script, key, data | {"visit": session.visit().drawing}, ["trace"], **callbacks)
