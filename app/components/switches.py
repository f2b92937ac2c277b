"""Choosing a variant by flipping its mechanisms."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import streamlit as st

from app.components.messages import literal
from app.models import METHODS, WRITER, catalogue, is_selector, sentence_case
from app.visitor import session
from app.widgets import Binding, bound
from summ_core import ModelInfo, variant_id

CHOICES = {"Attention": ["general", "dot", "concat"], "RNN": ["lstm", "gru"]}


class Switches(NamedTuple):
    task: str
    attention: str
    rnn: str
    on: frozenset[str]

    @classmethod
    def of(cls, info: ModelInfo) -> "Switches":
        attention, rnn = info.parts.get("attention", "concat"), info.parts.get("rnn", "lstm")
        attention = "concat" if attention == "none" else attention  # no id or switch says "none"
        return cls(info.task, attention, rnn, frozenset(info.mechanisms[1:]))

    def distance(self, other: "Switches") -> int:
        return (
            len(self.on ^ other.on) + (self.attention != other.attention) + (self.rnn != other.rnn)
        )

    @property
    def variant(self) -> str:
        return variant_id(self._family, self.attention, self.rnn, self.on)

    @property
    def offered(self) -> list[str]:
        """List the mechanisms that get a toggle, since they change this task's variant id."""
        plain = self._replace(on=frozenset())
        return [x for x in METHODS if plain._replace(on=frozenset([x])).variant != plain.variant]

    @property
    def wanted(self) -> "Switches":
        """Return a copy of these switches in the form in which trained variants are matched.

        Mechanisms that have no toggle are dropped. For tasks other than articles, the parts that
        all their variants share are filled in.
        """
        on = self.on & frozenset(self.offered)
        if self.task != "article":  # these share all their other parts
            return Switches(self.task, "concat", "gru", on | {"weight_sharing"})
        return self._replace(on=on)

    @property
    def _family(self) -> str:
        return "nats" if self.task == "article" else "seass"


def nearest(wanted: Switches, fits: Callable[[Switches], bool] = bool) -> tuple[int, str] | None:
    """Find the trained variant most like `wanted`, and return (count of differing parts, name).

    Only variants that add nothing to their paper's design, and that `fits` accepts, count. With
    none, the result is None.
    """
    infos = (
        i
        for i in catalogue().values()
        if i.task == wanted.task
        and i.parts.get("additions") is False
        and i.parts["attention"] in CHOICES["Attention"]
    )
    found = {info.name: Switches.of(info) for info in infos}
    # A fine-tuned model has the parts of the one that it started from.
    ranked = [(wanted.distance(x), x.variant != name, name) for name, x in found.items() if fits(x)]
    return min(ranked)[::2] if ranked else None


def switches() -> None:
    state, model = st.session_state, session.current().model
    # A selector has none of these parts, so the switches start from its stand-in.
    current = Switches.of(catalogue()[WRITER if is_selector(model) else model])
    if nearest(current) is None or current.attention not in CHOICES["Attention"]:
        return
    if state.get("switches", [None])[0] != model:
        state.switches = model, current
    shown: Switches = state.switches[1]  # they may name a variant that is not trained

    def change(part: str, value: object) -> None:
        changed = state.switches[1]._replace(**{part: value})
        state.switches = model, changed
        distance, name = nearest(changed.wanted) or (1, "")
        if distance == 0:
            session.use_model(name)

    def flip(name: str, is_on: bool) -> None:
        on = state.switches[1].on
        change("on", on | {name} if is_on else on - {name})

    st.caption("Or choose one of the papers' variants by its parts:")
    for name in current.offered:
        switch = Binding(f"switch-{name}", name in shown.on, partial(flip, name))
        bound(st.toggle, sentence_case(METHODS[name].title), to=switch)
    if current.task == "article":
        for label, options in CHOICES.items():
            part = label.lower()
            switch = Binding(f"switch-{part}", getattr(shown, part), partial(change, part))
            bound(st.segmented_control, label, options, to=switch, required=True)
    distance, name = (shown != current and nearest(shown.wanted)) or (0, "")
    if distance:
        st.button(
            f"Not trained. Use the nearest: {literal(name)}",
            on_click=session.use_model,
            args=[name],
        )
    if distance and current.task == "article":
        st.code(
            f"summscope study nats --data DATA --only {shown.wanted.variant}", "sh", wrap_lines=True
        )
