"""The Methods page."""

from typing import Any

import streamlit as st

from app import workspace
from app.columns import Column
from app.components.messages import literal
from app.models import METHODS, catalogue, sentence_case
from app.studies import measured_effects
from summ_core import MethodInfo

_EFFECTS_SHOWN = 4
# A hard switch copies only unknown words, and most examples' headlines need none.
_BEST_EXAMPLES = {"pointer_softmax": "factory", "switch_pointer": "factory"}
_VARIETY = {
    "best_rouge1": "The best candidate goes from {:.1f} to {:.1f}.",
    "distinct_2grams": "Distinct word pairs go from {:.0f}% to {:.0f}%.",
}


def show() -> None:
    groups: dict[str, list[MethodInfo]] = {}
    for method in METHODS.values():
        groups.setdefault(method.group, []).append(method)
    st.title("Methods")
    st.caption(
        "What each idea is for, and what it did to ROUGE-1 in our small runs. The intervals cover "
        "the choice of test examples, not of training seeds. A grey figure may be chance."
    )
    group = st.pills(
        "Group", list(groups), key="group", label_visibility="collapsed", persist_state="session"
    )
    for name in [group] if group else groups:
        st.subheader(name, anchor=False)
        for start in range(0, len(groups[name]), 2):
            for place, method in zip(st.columns(2), groups[name][start:], strict=False):
                with place.container(border=True, height="stretch"):
                    _show_method(method)


def _show_method(method: MethodInfo) -> None:
    st.markdown(f"**{sentence_case(method.title)}** :gray[· {method.paper}]")
    st.markdown(method.problem)
    st.latex(method.equation)
    effects = measured_effects().get(method.name, [])
    lines = [_describe(each) for each in effects[:_EFFECTS_SHOWN]]
    if len(effects) > _EFFECTS_SHOWN:
        lines.append(f"- Results has {len(effects) - _EFFECTS_SHOWN} more.")
    st.caption("\n".join(lines) or "No study here has measured it.")

    key = f"open-{method.name}"
    if missing := [name for name in (method.model, method.baseline) if name not in catalogue()]:
        if effects and st.button("Open its scores and curves", key=key):
            workspace.open_results(effects[0]["study"])
        st.caption(f"No weights of {literal(' or '.join(missing))} are shipped.")
    elif st.button("Open beside its baseline", key=key):
        if workspace.current().example and method.name in _BEST_EXAMPLES:
            workspace.choose_example(_BEST_EXAMPLES[method.name])
        columns = [Column(method.baseline, {}), Column(method.model, dict(method.settings))]
        workspace.open_compare(columns)


def _describe(effect: dict[str, Any]) -> str:
    hue = "green" if effect["low"] > 0 else "red" if effect["high"] < 0 else "gray"
    text = "{model} against {baseline} (test: {test}).".format(**effect)
    if hue != "gray" and effect["may_be_seeds"]:
        hue, text = "gray", f"{text} Seeds alone can differ as much."
    for name, title in _VARIETY.items():
        before, after = (row.get(name) for row in effect["rows"])
        if before is not None and after is not None:
            text += " " + title.format(before, after)
    change = ":{}[**{mean:+.2f}**] ({low:+.2f} to {high:+.2f})".format(hue, **effect)
    return f"- {change}: {literal(text)}"
