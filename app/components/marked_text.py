"""A summary above its article, with the copied words and the check's doubts marked in both."""

from itertools import pairwise
from typing import Any

from app.components.trace_view import viewer_component
from summ_core import Check, Summary


def marked_text(
    article: str, summary: Summary, check: Check | None, can_inspect: bool
) -> int | None:
    """The word at which a finding went wrong, if the visitor has just pressed one."""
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
    data = {
        "summary": words,
        "article": article_pieces(article, summary, check),
        "check": check and check.to_dict(),
        "canInspect": can_inspect,
    }
    mounted = viewer_component("marked_text")(
        data=data, key="marked", on_picked_change=lambda: None
    )
    return mounted.picked


def article_pieces(article: str, summary: Summary, check: Check | None) -> list[dict[str, Any]]:
    """The whole article, cut wherever a mark starts or ends."""
    copied = {word.span for word in summary.words if word.span and word.origin != "generated"}
    origins = {
        word.span[0]: word.origin for word in summary.words if word.span in copied and word.span
    }
    ends = {start: end for start, end in copied if start < end}
    lit = [span for sentence in (check.sentences if check else ()) for span in sentence.evidence]
    lit += [span for finding in (check.findings if check else ()) for span in finding.source_spans]
    first, last = read = summary.characters_skipped, summary.characters_read
    cuts = sorted({0, len(article), *(edge for span in (read, *copied, *lit) for edge in span)})
    pieces: list[dict[str, Any]] = []
    link = None
    for start, end in pairwise(cuts):
        is_gap = link is not None and article[start:end] == " " and end in ends
        link = start if start in ends else link if link is not None and start < ends[link] else None
        unmarked = "plain" if first <= start < last else "unread"
        kind = "copied" if is_gap else unmarked if link is None else origins[link]
        pieces.append(
            {"text": article[start:end], "span": (start, end), "kind": kind, "link": link}
        )
    return pieces
