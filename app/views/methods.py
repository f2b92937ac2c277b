"""The Methods page: the course's reference part."""

import streamlit as st

from app.columns import Column
from app.components.messages import literal
from app.examples import EXAMPLES
from app.models import catalogue, sentence_case
from app.studies import method_cards, study_key
from app.views import learn
from app.visitor import session
from app.widgets import Binding, bound
from summ_core import LACKING_SYSTEMS, SYMBOLS, MethodCard, method_outline


def show() -> None:
    groups: dict[str, list[MethodCard]] = {}
    for card in method_cards():
        groups.setdefault(card.method.group, []).append(card)
    st.title("Methods")
    st.caption(MethodCard.ABOUT)
    with st.container(horizontal=True):
        if st.button("Take the five-minute course", icon=":material/school:"):
            session.go_to("learn")
        with st.popover("Symbols", icon=":material/function:"):
            st.markdown("\n".join(f"- ${name}$: {meaning}" for name, meaning in SYMBOLS.items()))
    work = session.current()
    shown = work.method_group if work.method_group in groups else None
    chosen = Binding("group", shown, lambda name: setattr(work, "method_group", name or ""))
    group = bound(st.pills, "Group", list(groups), to=chosen, label_visibility="collapsed")
    for name in [group] if group else groups:
        st.subheader(name, anchor=False)
        for start in range(0, len(groups[name]), 2):
            for place, card in zip(st.columns(2), groups[name][start:], strict=False):
                with place.container(border=True, height="stretch"):
                    _show_card(card)
    if not group:
        st.subheader("Not here", anchor=False)
        st.caption("The other systems of the survey's Tables 1 and 2.")
        st.markdown("\n".join(f"- **{name}.** {why}" for name, why in LACKING_SYSTEMS.items()))


def _show_card(card: MethodCard) -> None:
    method, key = card.method, f"open-{card.method.name}"
    st.markdown(f"**{sentence_case(method.title)}** :gray[· {method.paper}]")
    st.markdown(_outline(method.name), unsafe_allow_html=True)
    st.markdown(method.problem)
    st.latex(method.equation)
    st.html(card.to_html())
    if missing := [name for name in (method.model, method.baseline) if name not in catalogue()]:
        st.caption(
            f"No weights of {literal(' or '.join(missing))} are shipped, so it has no example."
        )
        if card.effects and st.button("Open its scores and curves", key=key):
            session.current().switched_on["findings"] = False  # so that the table is in view
            session.open_results(study_key(card.effects[0].study, card.effects[0].is_own))
        return
    has_text = card.example and card.example.text
    with st.container(horizontal=True):
        if st.button("Open this in Compare" if has_text else "Open beside its baseline", key=key):
            _open_compare(card)
        if method.name in learn.LESSONS and st.button("Its lesson", key=f"lesson-of-{method.name}"):
            learn.open_step(method.name)
            session.go_to("learn")


@st.cache_data(show_spinner=False)
def _outline(name: str) -> str:
    return method_outline(name)


def _open_compare(card: MethodCard) -> None:
    """Open a method's example in Compare, on the current text if the method's card has none."""
    method, example = card.method, card.example
    columns = [Column(method.baseline, {}), Column(method.model, method.settings)]
    if example:
        columns = [Column(side.model, side.settings) for side in (example.before, example.after)]
    if example and (shown := example.text):
        if shown.name in EXAMPLES and EXAMPLES[shown.name].text == shown.text:
            session.show_text(shown.name)
        else:
            session.open_text(shown.text, shown.reference)
    session.open_compare(columns)
