"""The buttons that label a summary. They write to the browser, so they work with no connection."""

from pathlib import Path

import streamlit as st

from app.batch import stored
from app.batch.labels import LABELS, Labels
from app.batch.report import Report

_JS = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_CSS = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")


def label_buttons(report: Report, labels: Labels, index: int, system: str) -> None:
    key, summary = report.label_key(index, system), report.comparison.rows[system][index].summary
    data = {
        "key": key,
        "verdicts": LABELS,
        "verdict": report.label(labels, index, system),
        "record": stored.blank_label(report.models.get(system, ""), summary),
    }
    st.components.v2.component("label_buttons", js=_JS, css=_CSS)(
        data=data, key=f"batch-label-{index}-{report.systems.index(system)}-{key}", width="content"
    )
