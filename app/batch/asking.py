"""Asking for a table's verdicts. They come in the background, and stopping keeps those done."""

from math import ceil

import streamlit as st

import summ_core
from app.batch.report import Report
from app.batch.state import Batch
from app.components.checks import NO_CHECKER, offer_checker
from app.components.messages import show_warning
from app.components.ticker import keep_running
from app.computing.checker_queue import QUEUE, Order
from app.computing.cpu_queue import presence


def ask_for_verdicts(batch: Batch, report: Report) -> None:
    order, lacking = batch.order, report.lacking_verdicts
    if order and not order.is_over:
        with st.container(border=True):
            _watch(order)
    elif lacking:
        with st.container(border=True):
            if order and order.problem:
                show_warning(f"The checker stopped. {order.problem}")
            _offer(batch, report)


def in_words(seconds: float) -> str:
    minutes = ceil(seconds / 60)
    if minutes <= 1:
        return "under a minute"
    return f"about {minutes} minutes" if minutes < 90 else f"about {minutes / 60:.1f} hours"


def _offer(batch: Batch, report: Report) -> None:
    def start() -> None:
        batch.stop_checking()
        batch.order = Order(report.lacking_verdicts, batch.verdicts, presence())
        QUEUE.add(batch.order)

    count = len(report.lacking_verdicts)
    lack = "1 summary has" if count == 1 else f"{count:,} summaries have"
    lack = f"**{lack} no verdict.** A system gets its support once all of its summaries have one."
    if not summ_core.checker_is_ready():
        st.markdown(f"{NO_CHECKER} The findings below are the exact ones.")
        offer_checker()
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"{lack} The checker needs {in_words(report.seconds_of_verdicts)}.")
        st.button("Get the verdicts", type="primary", icon=":material/fact_check:", on_click=start)


@st.fragment
def _watch(order: Order) -> None:
    """Show the checker's progress with a Stop button, and rerun the page once `order` is over.

    The report stays as it is meanwhile, so that no summary moves while it is being read.
    """
    if order.is_over:
        st.rerun()
    done, count = order.finished, len(order.pairs)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(done / count, f"Verdicts: {done:,} of {count:,}. You can go on working.")
        st.button("Stop", help="The verdicts so far are kept.", on_click=order.stop)
    keep_running("batch")
