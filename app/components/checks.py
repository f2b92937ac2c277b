"""A page's checks of its summaries. The page runs again as the checker's verdicts arrive."""

from dataclasses import replace
from functools import cached_property

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import summ_core
from app import models
from app.components.messages import reporting_errors, show_warning
from app.components.ticker import keep_running
from app.computing.checker_queue import QUEUE, Order, Pair
from app.computing.cpu_queue import presence
from app.computing.jobs import checking
from app.visitor import session
from summ_core import Check, Trace, recorded_check

NO_CHECKER = "There is no verdict, since the checker is not on this machine."
LOADING = "Loading the checker's model. Only the first verdicts wait for that."

_CHECKS_KEPT = 32


class Checks:
    """This checks a page's summaries against their texts, with verdicts made in the background.

    Make an instance in each run of the page, and call `await_verdicts` last.
    """

    def __init__(self) -> None:
        self._visit = session.visit()
        self._steps_seen = self._visit.order.steps if self._visit.order else 0
        self._lacking: list[Pair] = []

    def of(self, text: str, summary: str) -> Check:
        check = self._known(text, summary) or session.done(checking(text, summary), "Checking…")
        if check.has_verdict:
            return check
        self._lacking.append((text, summary))
        return replace(check, note=self._why_none((text, summary)))

    def on(self, trace: Trace) -> Trace:
        if trace.check is None or trace.check.get("has_verdict"):
            return trace
        return trace.model_copy(update={"check": self.of(trace.text, trace.summary).to_dict()})

    def await_verdicts(self, place: DeltaGenerator, by_sentence: bool = False) -> None:
        """Queue the missing verdicts, and rerun the page once they have all come.

        With `by_sentence`, the page reruns as each sentence's verdict comes. In the container
        `place` goes a note that the checker is loading, or an offer of a download or a retry if no
        verdicts will come.
        """
        visit, order = self._visit, self._visit.order
        for old in list(visit.checks)[:-_CHECKS_KEPT]:
            del visit.checks[old]
        if not self._lacking:
            return
        if not self._has_checker:
            with place:
                offer_checker()
        elif order and any(map(self._has_failed, self._lacking)):
            with place:
                show_warning(str(order.problem))
                st.button("Try again", on_click=setattr, args=[visit, "order", None])
        else:
            if not QUEUE.has_loaded:
                place.markdown(f":material/hourglass_top: :shimmer[{LOADING}]")
            _watch(self._order(), self._steps_seen if by_sentence else None)

    def _order(self) -> Order:
        """Return an `Order` for the missing verdicts, queuing it unless it is already running."""
        order = self._visit.order
        if order and not order.is_over and set(self._lacking) <= set(order.pairs):
            return order
        if order:
            order.stop()
        pairs = sorted(set(self._lacking))  # a text's summaries come together
        self._visit.order, self._steps_seen = Order(pairs, self._visit.checks, presence()), 0
        QUEUE.add(self._visit.order)
        return self._visit.order

    def _known(self, text: str, summary: str) -> Check | None:
        return self._visit.checks.get((text, summary)) or recorded_check(text, summary)

    def _has_failed(self, pair: Pair) -> bool:
        order = self._visit.order
        return bool(order and order.problem and pair in order.pairs)

    def _why_none(self, pair: Pair) -> str | None:
        """Say why a pair has no verdict, or return None if the verdict is on its way."""
        if not self._has_checker:
            return NO_CHECKER
        return "There is no verdict." if self._has_failed(pair) else None

    @cached_property
    def _has_checker(self) -> bool:
        return summ_core.checker_is_ready()


@st.fragment
def _watch(order: Order, steps_seen: int | None) -> None:
    if order.is_over or steps_seen not in (None, order.steps):
        st.rerun()
    keep_running("checks")


def offer_checker() -> None:
    """Offer to download the checker, if the visitor is the app's owner."""
    if not models.IS_PRIVATE:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        is_asked = st.button("Download the checker", icon=":material/download:")
        st.caption("Verdicts need it. It comes once from Hugging Face, and is about 380 MB.")
    if is_asked:
        bar = st.progress(0.0, "Connecting…")

        def show(share: float) -> None:
            bar.progress(share, f"{share:.0%}")

        with reporting_errors():
            summ_core.download("checker", show)
            st.rerun()
        bar.empty()
