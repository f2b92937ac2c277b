"""Keeps the table, summaries and labels in the visitor's browser, which a server cannot lose."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import streamlit as st
from pydantic import BaseModel, ValidationError

from app.batch import stored
from app.batch.download import labels_left_out
from app.batch.labels import digest, given
from app.batch.restoring import Kept, restore, take_labels, take_summaries
from app.batch.state import EXAMPLES_ID, Batch, current
from app.components.messages import show_warning
from app.components.scripts import draw_script

_SCRIPT = Path(__file__).with_suffix(".js")
_MORE_JS = "export default ({ data }) => void window.summscopeBatch.keep(data.table, data.parts);"
_KEY = "batch-storage"
_SHARE_OF_A_MESSAGE = 0.8  # for the parts, which come back in one message with the labels


class _Changes(BaseModel):
    """This is the browser's message about the visitor's changes to the summaries' labels.

    Streamlit sends the message again with every click, so it is not lost when a click interrupts a
    run of the page.
    """

    batch: str
    number: int
    labels: dict[str, str]
    has_forgotten: bool


class _Parts(BaseModel):
    table: str
    lacking: list[str] = []
    found: dict[str, str] = {}  # summaries from an earlier time that this table was open


def open_batch() -> Batch:
    """Return the visitor's batch, updated with the browser's latest message."""
    batch, said = current(), st.session_state.get(_KEY) or {}
    if said.get("kept") and not batch.is_restored:
        _restore(batch, said["kept"])
    with suppress(ValidationError):
        changes = _Changes.model_validate(said.get("changes"))
        if changes.batch == batch.id and changes.has_forgotten:
            batch.stop_checking()
            batch = st.session_state["batch"] = Batch()
        elif changes.batch == batch.id and changes.number > batch.labels_heard:
            take_labels(batch, changes.labels)
            batch.labels_heard = changes.number
    with suppress(ValidationError):
        parts = _Parts.model_validate(said.get("parts"))
        if parts.table == batch.table_id:
            batch.parts.sent.difference_update(parts.lacking)
            take_summaries(batch, parts.found)
    if st.context.url is None:  # there is no browser to wait for
        batch.is_restored = True
    batch.runs += 1
    return batch


def show_storage(batch: Batch) -> None:
    """Send the batch to browser storage, and draw a note on what is kept and a Forget button.

    The browser itself writes that note, so that it stays true with no connection to the server.
    """
    data: dict[str, Any] = {
        "batch": batch.id,
        "run": batch.runs,  # the script runs only when its data change
        "isRestored": batch.is_restored,
        "mostCharacters": _most_characters(),
    }
    if batch.is_restored:
        data |= {
            "heard": batch.labels_heard,
            "forget": batch.is_forgetting,
            "desk": stored.write_desk(batch.table_id, batch.choices, batch.view),
            "table": batch.table_id,
            "isExamples": batch.table_id == EXAMPLES_ID,
            "parts": _unsent(batch),
            "allParts": list(_fitting(batch)),
        }
    with st.container(horizontal=True, vertical_alignment="center"):
        draw_script(
            _SCRIPT,
            _KEY,
            data,
            width="content",
            on_changes_change=lambda: None,
            on_kept_change=lambda: None,
            on_parts_change=lambda: None,
        )
        if batch.is_restored:
            ask = {"is_asked_to_forget": True}
            st.button("Forget them…", type="tertiary", on_click=vars(batch).update, args=[ask])
    with st.container():
        for warning in batch.warnings:
            show_warning(warning)
        if batch.is_asked_to_forget:
            _ask_to_forget(batch)


def send_summaries(batch: Batch) -> None:
    """Send the browser's storage the summaries that it lacks, while the page is still running."""
    if parts := _unsent(batch):
        data = {"table": batch.table_id, "parts": parts}
        st.components.v2.component("batch_parts", js=_MORE_JS)(data=data, height=0)


def _restore(batch: Batch, message: object) -> None:
    try:
        kept = Kept.model_validate(message)
    except ValidationError:
        kept = Kept(batch=batch.id)
        batch.warnings.append("What this browser kept cannot be opened: it is damaged.")
    if kept.batch == batch.id:
        restore(batch, kept)
        batch.is_restored = True


def _unsent(batch: Batch) -> dict[str, str]:
    parts = batch.parts
    if new := {key: x for key, x in list(batch.summaries.items()) if parts.summaries.get(key) != x}:
        packed = stored.pack_summaries(new)
        parts.packed[digest(packed)] = packed
        parts.summaries.update(new)
    unsent = {name: packed for name, packed in _fitting(batch).items() if name not in parts.sent}
    parts.sent.update(unsent)  # the browser asks for any that never reach it
    return unsent


def _fitting(batch: Batch) -> dict[str, str]:
    """Return the packed pieces of table and summaries that fit in one message from the browser.

    The pieces are keyed by their hashes, and the table comes first.
    """
    room, fitting = _most_characters(), {}
    for name, packed in list(batch.parts.packed.items()):
        room -= len(packed)
        if room >= 0:
            fitting[name] = packed
    return fitting


def _most_characters() -> int:
    return int(_SHARE_OF_A_MESSAGE * 1e6 * st.get_option("server.maxMessageSize"))


def _ask_to_forget(batch: Batch) -> None:
    def answer(is_forgetting: bool) -> None:
        batch.is_asked_to_forget, batch.is_forgetting = False, is_forgetting

    labels = given(batch.labels)
    question = "Forget the tables and summaries that this browser keeps, in all its tabs?"
    if labels:
        question += f" **Your labels go too, {len(labels):,} in all, and cannot be brought back.**"
    if labels and batch.report:
        others = labels_left_out(batch.report, labels)
        question += (
            f" A download of this table would lack {others:,} of them, which are of other tables."
            if others
            else " To have a copy, download the table first."
        )
    with st.container(border=True):
        st.markdown(question)
        with st.container(horizontal=True):
            st.button("Keep them", type="primary", on_click=answer, args=[False])
            st.button("Forget everything", on_click=answer, args=[True])
