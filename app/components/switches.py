"""Choosing a variant by flipping its mechanisms."""

from typing import NamedTuple

import streamlit as st

from app import workspace
from app.components.messages import literal
from app.models import METHODS, catalogue, sentence_case
from summ_core import ModelInfo, variant_id

_CHOICES = {"Attention": ["general", "dot", "concat"], "RNN": ["lstm", "gru"]}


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
        """The mechanisms that the ids of this task's variants can say."""
        plain = self._replace(on=frozenset())
        return [x for x in METHODS if plain._replace(on=frozenset([x])).variant != plain.variant]

    @property
    def _family(self) -> str:
        return "nats" if self.task == "article" else "seass"


def nearest(wanted: Switches) -> tuple[int, str] | None:
    """Among the papers' own variants for this task, and how many switches away it is."""
    infos = (
        i
        for i in catalogue().values()
        if i.task == wanted.task
        and i.parts.get("additions") is False
        and i.parts["attention"] in _CHOICES["Attention"]
    )
    found = {info.name: Switches.of(info) for info in infos}
    # A fine-tuned model has the parts of the one that it started from.
    ranked = [(wanted.distance(x), x.variant != name, name) for name, x in found.items()]
    return min(ranked)[::2] if ranked else None


def switches() -> None:
    state, model = st.session_state, workspace.current().model
    current = Switches.of(catalogue()[model])
    if nearest(current) is None or current.attention not in _CHOICES["Attention"]:
        return
    if state.get("switches_of") != model or "switch-rnn" not in state:
        state.switches_of = model
        state["switch-attention"], state["switch-rnn"] = current.attention, current.rnn
        state.update({f"switch-{name}": name in current.on for name in current.offered})

    def wanted() -> Switches:
        on = frozenset(name for name in current.offered if state[f"switch-{name}"])
        if current.task != "article":  # these share all their other parts
            return Switches(current.task, "concat", "gru", on | {"weight_sharing"})
        return Switches(current.task, state["switch-attention"], state["switch-rnn"], on)

    def follow() -> None:
        distance, name = nearest(wanted()) or (1, "")
        if distance == 0:
            workspace.use_model(name)

    state.update({key: state[key] for key in state if str(key).startswith("switch-")})  # keep them
    st.caption("Or choose one of the papers' variants by its parts:")
    for name in current.offered:
        st.toggle(sentence_case(METHODS[name].title), key=f"switch-{name}", on_change=follow)
    for label, options in _CHOICES.items() if current.task == "article" else ():
        st.segmented_control(
            label, options, required=True, key=f"switch-{label.lower()}", on_change=follow
        )
    distance, name = nearest(wanted()) or (0, "")
    if distance:
        st.button(
            f"Not trained. Use the nearest: {literal(name)}",
            on_click=workspace.use_model,
            args=[name],
        )
    if distance and current.task == "article":
        st.code(
            f"summscope study nats --data DATA --only {wanted().variant}", "sh", wrap_lines=True
        )
