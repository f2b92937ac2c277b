"""A checked summary and its text as HTML, in which the user's words are only ever text."""

from html import escape
from itertools import pairwise
from pathlib import Path

from summ_core import Check

STYLE = f"<style>{Path(__file__).with_suffix('.css').read_text(encoding='utf-8')}</style>"

_LONGEST_GAP = 200  # characters between two pieces of evidence; more are folded away

Span = tuple[int, int]


def heading(place: str, system: str, check: Check | None) -> str:
    parts = [f"<b>{_text(place)}</b>", _text(system)]
    if check:
        parts.append(f"support {check.score:.2f}" + ", doubtful" * check.doubtful)
        kinds = dict.fromkeys(finding.kind for finding in check.findings)
        parts += (f'<span class="kind">{Check.KINDS[kind]}</span>' for kind in kinds)
    return f'<p class="batch-heading">{"".join(f"<span>{part}</span>" for part in parts)}</p>'


def paragraph(text: str, style: str = "batch-summary") -> str:
    return f'<p class="{style}">{_text(text)}</p>'


def marked_summary(check: Check) -> str:
    wrong = [span for finding in check.findings for span in finding.spans]
    marked = _marked(check.summary, (0, len(check.summary)), {"finding": wrong})
    return f'<p class="batch-summary">{marked}</p>'


def evidence(check: Check, kind: str | None = None) -> str:
    """The findings, and the whole text. Lit is the evidence of the sentences that have any."""
    findings = [x for x in check.findings if kind in (None, x.kind)]
    sentences = [x for x in check.sentences if set(x.findings) & set(findings)] or check.sentences
    lit = sorted({span for sentence in sentences for span in sentence.evidence})
    concerned = [span for finding in findings for span in finding.source_spans]
    styles = {"finding": concerned, "evidence": lit}
    parts, done, size = [], 0, len(check.text)
    for start, end in [*sorted([*lit, *concerned]), (size, size)]:
        gap = check.text[done:start]
        if len(gap) > _LONGEST_GAP:
            words = f"{len(gap.split()):,} more words"
            parts.append(f"<details><summary>{words}</summary>{_text(gap.strip())}</details>")
            done = start
        parts.append(_marked(check.text, (done, max(done, end)), styles))
        done = max(done, end)
    items = "".join(f"<li>{_text(finding.message)}</li>" for finding in findings)
    listed = f"<ul>{items}</ul>" if items else "<p>The check found nothing here.</p>"
    source = f'<div class="source" tabindex="0">{"".join(parts)}</div>'
    return f'<div class="batch-evidence">{listed}{source}</div>'


def _marked(text: str, part: Span, styles: dict[str, list[Span]]) -> str:
    edges = {edge for spans in styles.values() for span in spans for edge in span}
    pieces = []
    for start, end in pairwise(sorted({*part, *(x for x in edges if part[0] < x < part[1])})):
        names = [name for name, spans in styles.items() if any(a <= start < b for a, b in spans)]
        piece = _text(text[start:end])
        pieces.append(f'<mark class="{" ".join(names)}">{piece}</mark>' if names else piece)
    return "".join(pieces)


def _text(text: str) -> str:
    """Streamlit would take the indents off a line, and cannot send half a surrogate pair."""
    return escape(text.encode(errors="replace").decode()).replace("\n", "&#10;")
