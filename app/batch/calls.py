"""A batch's calls to served models. No paid call is made without a press of a button."""

import streamlit as st

from app.batch.state import Batch
from app.components.messages import literal
from app.components.served import SENDING
from app.models import get_model, is_served, server_of


def show_calls(batch: Batch) -> None:
    if served := [name for name in batch.choices.models if is_served(name)]:
        st.caption(
            f"{SENDING} The texts are sent to {literal(server_of(served[0]))}. "
            f"That takes up to {len(served) * len(batch.table.rows):,} calls, one for each summary."
        )


def show_failures(batch: Batch) -> None:
    failed = [*batch.failures, *(key for key, entry in batch.summaries.items() if entry[3])]
    if failed and any(map(is_served, batch.choices.started_models)):
        st.button(
            f"Ask the server again for the {len(failed):,} that failed",
            icon=":material/refresh:",
            on_click=_forget_failures,
            args=[batch, failed],
        )


def wait_for_consent(batch: Batch) -> None:
    """Pause a restored batch's served models until the visitor starts them again.

    A model is not paused if its current `identity()`, which covers its server and Summscope's code,
    already wrote some of the batch's summaries.
    """
    makers = {entry[-1] for entry in batch.summaries.values()}
    for column, name in list(batch.choices.started):
        if is_served(name) and get_model(name).identity() not in makers:
            batch.choices.started.remove((column, name))


def _forget_failures(batch: Batch, keys: list[str]) -> None:
    for key in keys:
        batch.failures.pop(key, None)
        batch.summaries.pop(key, None)
    batch.report = None
