"""A summary above its article, with the copied words marked in both."""

from pathlib import Path
from typing import Any

import streamlit as st

from summ_core import Summary

_HERE = Path(__file__).parent
_JS = (_HERE / "marked_text.js").read_text(encoding="utf-8")
_CSS = (_HERE / "marked_text.css").read_text(encoding="utf-8")


def marked_text(article: str, summary: Summary) -> None:
    words = [
        {
            "text": word.text,
            "space": word.space_before,
            "section": word.section,
            "sentence": word.sentence,
            "origin": word.origin,
            "link": word.span[0] if word.span and word.origin != "generated" else None,
        }
        for word in summary.words
    ]
    component = st.components.v2.component("marked_text", js=_JS, css=_CSS)
    component(data={"summary": words, "article": article_pieces(article, summary)}, key="marked")


def article_pieces(article: str, summary: Summary) -> list[dict[str, Any]]:
    """The whole article in order. It is cut here since JavaScript counts emoji differently."""
    spans = {word.span for word in summary.words if word.span and word.origin != "generated"}
    pieces: list[dict[str, Any]] = []
    done = 0
    for start, end in sorted(span for span in spans if span[0] < span[1]):
        gap = article[done:start]
        pieces.append({"text": gap, "kind": "copied" if done and gap == " " else "plain"})
        pieces.append({"text": article[start:end], "kind": "copied", "link": start})
        done = end
    read = max(done, summary.characters_read)
    pieces.append({"text": article[done:read], "kind": "plain"})
    pieces.append({"text": article[read:], "kind": "unread"})
    return [piece for piece in pieces if piece["text"]]
