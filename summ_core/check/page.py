"""Checks as HTML with no script, for a file or a notebook."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

_STYLE = """<style>
.summ-check { font: 15px/1.5 system-ui, sans-serif; max-width: 52rem; overflow-wrap: anywhere; }
.summ-check h2 { font-size: 1.05em; margin: 1.6em 0 .4em; }
.summ-check small, .summ-check h2 span { opacity: .7; font-weight: normal; }
.summ-check details { border-left: 3px solid #8884; margin: .5em 0; padding: .1em 0 .1em .8em; }
.summ-check details.doubtful { border-color: #e08a00; }
.summ-check summary { cursor: pointer; }
.summ-check ul { margin: .4em 0; padding-left: 1.2em; }
.summ-check blockquote { margin: .4em 0; padding: .4em .7em; border: 0; background: #8881; }
.summ-check mark { color: inherit; background: #3b82f62e; border-radius: 2px; }
.summ-check mark.finding { background: #e08a0040; border-bottom: 2px solid #e08a00; }
</style>"""

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Summscope: check</title>
<style>
:root {{ color-scheme: light dark; }}
body {{ max-width: 52rem; margin: auto; padding: 1rem; font-family: system-ui, sans-serif; }}
h1 {{ font-size: 1.2rem; }}
</style>
<h1>Summscope: where a summary may go wrong</h1>
{body}
</html>
"""
_LEGEND = "Open a sentence for its evidence: shared words are blue, and findings are underlined."


def page(sections: Iterable[str], caveat: str) -> str:
    return _PAGE.format(body=fragment(sections, caveat))


def fragment(sections: Iterable[str], caveat: str) -> str:
    note = f"<p><small>{_LEGEND} {escape(caveat)}</small></p>"
    # The two further classes keep a notebook from setting "$5 to $6" as mathematics.
    classes = "summ-check tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}">{_STYLE}{note}{"".join(sections)}</div>'


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def section(check: dict[str, Any], text: str, title: str = "Summary") -> str:
    """From a check's `to_dict` and the text that it was checked against."""
    parts = [f"<h2>{escape(title)} <span>support {check['score']:.2f}</span></h2>"]
    for sentence in check["sentences"]:
        findings = sentence["findings"]
        wrong = [span for finding in findings for span in finding["spans"]]
        concerned = [span for finding in findings for span in finding["source_spans"]]
        shared = [source for _, source in sentence["matches"]]
        state = ' class="doubtful" open' if sentence["doubtful"] else ""
        note = f"{sentence['support']:.2f}" + ", doubtful" * sentence["doubtful"]
        marked = _marked(check["summary"], sentence["span"], wrong)
        parts.append(f"<details{state}><summary>{marked} <small>{note}</small></summary><ul>")
        parts += [f"<li>{escape(finding['message'])}</li>" for finding in findings]
        parts.append("</ul>")
        for span in sorted(sentence["evidence"]):
            parts.append(f"<blockquote>{_marked(text, span, concerned, shared)}</blockquote>")
        parts.append("</details>")
    return "".join(parts)


def _marked(
    text: str, span: list[int], findings: Sequence[list[int]], shared: Sequence[list[int]] = ()
) -> str:
    start, end = span
    inner = {edge for other in (*findings, *shared) for edge in other if start < edge < end}
    parts = []
    for edge in sorted(inner | {end}):
        piece = escape(text[start:edge].encode(errors="replace").decode())
        if any(a <= start < b for a, b in findings):
            piece = f'<mark class="finding">{piece}</mark>'
        elif any(a <= start < b for a, b in shared):
            piece = f"<mark>{piece}</mark>"
        parts.append(piece)
        start = edge
    return "".join(parts)
