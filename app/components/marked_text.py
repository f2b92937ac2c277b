"""The highlights under the article's text box, and the summaries whose sources they show."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import streamlit as st

from app.components.scripts import draw_script
from app.widgets import on_report
from summ_core import Check, Summary


def marks_key() -> None:
    """Draw the legend of the article's highlights. The style sheet hides the entries not in use."""
    st.html(
        '<p class="marks-key">'
        '<span class="hint"><b>Point at any word of a summary</b> to see its source</span>'
        '<span class="keys"><span class="is-quoted">quoted</span>'
        '<span class="is-copied">copied</span><span class="is-evidence">evidence</span>'
        '<span class="is-unread">not read</span></span></p>'
    )


def text_marks(article: str) -> None:
    """Draw the layer that highlights the summaries' sources in the article's text box.

    Call this beside that box, in a container with the key "text".
    """
    draw_script(Path(__file__).with_name("text_marks.js"), "marks", {"text": article}, bundles=[])


def marked_summary(
    article: str,
    summary: Summary,
    check: Check | None,
    key: str,
    repair: Callable[[Any], object],
    **options: Any,
) -> int | None:
    """Draw a summary with the findings of `check` marked in it.

    If a finding was just pressed, return the index of its word in the summary, else None. `repair`
    is called when the visitor asks for a repair. `options` are listed at the top of
    marked_summary.js.
    """
    words = [
        {
            "text": word.text,
            "space": word.space_before,
            "newLine": is_new_line,
            "section": word.section,
            "sentence": word.sentence,
            "origin": word.origin,
            "span": word.span if word.origin != "generated" else None,
        }
        for word, is_new_line in zip(summary.words, _new_lines(summary), strict=True)
    ]
    data = {
        "text": article,
        "words": words,
        "read": (summary.characters_skipped, summary.characters_read),
        "check": check and check.to_dict(),
        "repairs": [asdict(repair) for repair in summary.repairs],
        "options": options,
    }
    mounted = draw_script(
        Path(__file__).with_name("marked_summary.js"),
        key,
        data,
        ["summary"],
        on_picked_change=lambda: None,
        on_repair_change=on_report(key, "repair", repair),
    )
    return mounted.picked


def _new_lines(summary: Summary) -> Iterator[bool]:
    """Yield for each summary word whether it starts a new line, as in a served model's list."""
    text, end = summary.text, 0
    for word in summary.words:
        start = max(end, text.find(word.text, end))
        yield "\n" in text[end:start]
        end = start + len(word.text)
