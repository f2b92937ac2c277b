"""The buttons that label a summary. They write to the browser, so they work with no connection."""

from pathlib import Path

from app.batch import stored
from app.batch.labels import LABELS, Labels
from app.batch.report import Report
from app.components.scripts import draw_script

_SCRIPT = Path(__file__).with_suffix(".js")


def label_buttons(report: Report, labels: Labels, index: int, system: str) -> None:
    key, summary = report.label_key(index, system), report.comparison.rows[system][index].summary
    data = {
        "key": key,
        "verdicts": LABELS,
        "verdict": report.label(labels, index, system),
        "record": stored.blank_label(report.models.get(system, ""), summary),
    }
    name = f"batch-label-{index}-{report.systems.index(system)}-{key}"
    draw_script(_SCRIPT, name, data, width="content")
