"""The Methods page."""

import streamlit as st

from app import workspace
from app.columns import Column
from app.components.messages import literal
from app.models import METHODS, catalogue, sentence_case
from app.studies import measured_effects
from summ_core import MethodInfo

_EFFECTS_SHOWN = 4


def show() -> None:
    groups: dict[str, list[MethodInfo]] = {}
    for method in METHODS.values():
        groups.setdefault(method.group, []).append(method)
    st.title("Methods")
    st.caption(
        "What each idea is for, and what it did to ROUGE-1 in our small runs. The intervals cover "
        "the choice of test examples, not of training seeds."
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
    lines = [
        f"- :{'green' if each['low'] > 0 else 'red' if each['high'] < 0 else 'gray'}"
        f"[**{each['mean']:+.2f}**] ({each['low']:+.2f} to {each['high']:+.2f}): "
        + literal(f"{each['model']} against {each['baseline']}, on {each['test']}")
        for each in effects[:_EFFECTS_SHOWN]
    ]
    if len(effects) > _EFFECTS_SHOWN:
        lines.append(f"- Results has {len(effects) - _EFFECTS_SHOWN} more pairs.")
    st.caption("\n".join(lines) or "No study here has measured it.")

    missing = [name for name in (method.model, method.baseline) if name not in catalogue()]
    if st.button("Open beside its baseline", key=f"open-{method.name}", disabled=bool(missing)):
        columns = [Column(method.baseline, {}), Column(method.model, dict(method.settings))]
        workspace.open_compare(columns)
    if missing:
        st.caption(f"No weights of {literal(' or '.join(missing))} are shipped.")
