"""Choosing a variant by flipping its mechanisms."""

import re
from typing import NamedTuple

import streamlit as st

from app import workspace
from app.components.messages import literal
from app.models import METHODS, catalogue, sentence_case
from summ_core import ModelInfo

_PAPERS_ID = re.compile(r"([GDC][01]{5}|seass|s2s-att)(-gru|-gate|-pointer)*")
_LETTERS = {"general": "G", "dot": "D", "concat": "C"}
_BITS = ("pointer", "temporal", "intra_decoder", "weight_sharing", "coverage")
_SWITCHES = (*_BITS, "gate")


class Switches(NamedTuple):
    task: str
    attention: str
    rnn: str
    on: frozenset[str]

    @classmethod
    def of(cls, info: ModelInfo) -> "Switches":
        attention, rnn = info.parts.get("attention", "concat"), info.parts.get("rnn", "lstm")
        return cls(info.task, attention, rnn, frozenset(info.mechanisms[1:]))

    def distance(self, other: "Switches") -> int:
        return (
            len(self.on ^ other.on) + (self.attention != other.attention) + (self.rnn != other.rnn)
        )

    @property
    def variant(self) -> str:
        bits = "".join(str(int(name in self.on)) for name in _BITS)
        return (
            _LETTERS[self.attention]
            + bits
            + "-gru" * (self.rnn == "gru")
            + "-gate" * ("gate" in self.on)
        )


def nearest(wanted: Switches) -> tuple[int, str] | None:
    """Among the papers' own variants for this task, and how many switches away it is."""
    infos = (
        i
        for i in catalogue().values()
        if i.task == wanted.task and i.parts.get("additions") is False
    )
    found = ((wanted.distance(Switches.of(info)), info.name) for info in infos)
    # A fine-tuned model has the parts of the one that it started from.
    return min(found, key=lambda each: (each[0], not _PAPERS_ID.fullmatch(each[1])), default=None)


def switches_popover() -> None:
    state = st.session_state
    own = Switches.of(catalogue()[state.model])
    if nearest(own) is None:
        return
    if state.get("switches_of") != state.model or "switch-rnn" not in state:
        state.switches_of = state.model
        state["switch-attention"], state["switch-rnn"] = own.attention, own.rnn
        state.update({f"switch-{name}": name in own.on for name in _SWITCHES})

    def wanted() -> Switches:
        on = frozenset(name for name in _SWITCHES if state[f"switch-{name}"])
        return Switches(own.task, state["switch-attention"], state["switch-rnn"], on)

    def follow() -> None:
        if own.task != "article":  # these share all their other parts
            state.update(
                {"switch-rnn": "gru", "switch-weight_sharing": True, "switch-coverage": False}
            )
        distance, name = nearest(wanted()) or (1, "")
        if distance == 0:
            workspace.use_model(name)

    state.update({key: state[key] for key in state if str(key).startswith("switch-")})  # keep them
    with st.popover("Parts", icon=":material/toggle_on:", key="switches"):
        for name in _SWITCHES if own.task == "article" else ("pointer", "gate"):
            st.toggle(sentence_case(METHODS[name].title), key=f"switch-{name}", on_change=follow)
        if own.task == "article":
            for label, options in (("Attention", list(_LETTERS)), ("RNN", ["lstm", "gru"])):
                key = f"switch-{label.lower()}"
                st.segmented_control(label, options, required=True, key=key, on_change=follow)
        distance, name = nearest(wanted()) or (0, "")
        if distance:
            st.button(
                f"Not trained. Use the nearest: {literal(name)}",
                on_click=workspace.use_model,
                args=[name],
            )
            if own.task == "article":
                st.code(
                    f"summscope study nats --data DATA --only {wanted().variant}",
                    "sh",
                    wrap_lines=True,
                )
