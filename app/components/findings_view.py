"""The core's findings viewer, which also draws the saved pages, as a Streamlit component."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from app.components.scripts import draw_script
from app.widgets import on_report
from summ_core import Check

_SCRIPT = Path(__file__).with_suffix(".js")


def findings_view(
    check: Check, key: str, compact: bool = False, repair: Callable[[Any], object] | None = None
) -> None:
    """Draw a checked summary with its findings and their evidence in the text.

    When drawn again under the same `key` with more verdicts, only the new parts change. A sentence
    without a verdict is shown as waiting, unless the check's `note` says why it has none. `compact`
    is for a list of summaries: the view is smaller, shows no sentence as waiting, and leaves the
    caveat about the checker to the page. When the visitor accepts a suggested edit of a doubtful
    sentence, `repair` is called with that edit.
    """
    data = {"text": check.text, "check": check.to_dict(), "compact": compact}
    heard = {"on_repair_change": on_report(key, "repair", repair)} if repair else {}
    draw_script(_SCRIPT, key, data | {"repairs": bool(repair)}, ["summary"], **heard)
