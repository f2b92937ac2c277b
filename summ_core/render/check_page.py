"""Checks as one HTML file or a notebook's frame, drawn by the same viewer as the app's."""

from collections.abc import Iterable
from html import escape
from typing import Any

from summ_core.render.page import as_script, html_page, viewer_assets

_CSS = """:root { color-scheme: light dark; background: var(--paper); color: var(--text); }
body { max-width: 64rem; margin: auto; padding: 1rem; font: 1rem/1.5 var(--sans); }
body > p { overflow-wrap: anywhere; }
h1 { font: 600 var(--type-large) var(--serif); }
section { margin: 2rem 0; }
section:first-child { margin-top: 0; }
footer { font-size: 0.85rem; opacity: 0.7; }
noscript { white-space: pre-wrap; }
"""
_BODY = """{body}
<footer>{caveat}</footer>
<script type="module">
{js}
for (const section of document.querySelectorAll("section")) {{
  const {{ check, text, title }} = JSON.parse(section.firstChild.textContent);
  new Findings(section, text, {{ title }}).show(check);
}}
</script>"""
_HEADING = "<h1>Summscope: a summary against its text</h1>"
_FRAME = 'sandbox="allow-scripts" style="width:100%;height:560px;border:0;resize:vertical"'


def page(sections: Iterable[str], caveat: str) -> str:
    return _document([_HEADING, *sections], caveat)


def fragment(sections: Iterable[str], caveat: str) -> str:
    """Return the checks' `sections` as an HTML iframe, for a notebook.

    `caveat` is the note on how often the checker is right. The iframe keeps a notebook from
    typesetting "$5 to $6" as mathematics.
    """
    return f'<iframe srcdoc="{escape(_document(sections, caveat))}" {_FRAME}></iframe>'


def paragraph(text: str) -> str:
    return f"<p>{_text(text)}</p>"


def section(check: dict[str, Any], text: str, title: str = "") -> str:
    """Return the HTML section that shows one check, given as its `to_dict`, against `text`."""
    data = as_script({"check": check | {"caveat": None}, "text": text, "title": title})
    script = f'<script type="application/json">{data}</script>'
    return f"<section>{script}<noscript>{_text(_plainly(check, title))}</noscript></section>"


def _plainly(check: dict[str, Any], title: str) -> str:
    """Write a check as plain text, for a mail's preview or any viewer that runs no script."""
    lines = [title, check.get("note")]
    for sentence in check["sentences"]:
        lines.append(f"Doubtful: {sentence['text']}" if sentence["doubtful"] else sentence["text"])
        lines += [f"    {finding['message']}" for finding in sentence["findings"]]
    return "\n".join(filter(None, lines))


def _document(parts: Iterable[str], caveat: str) -> str:
    js = viewer_assets(".js", "findings")
    body = _BODY.format(js=js, body="\n".join(parts), caveat=escape(caveat))
    return html_page("check", _CSS + viewer_assets(".css", "findings"), body)


def _text(text: str) -> str:
    """Escape `text` for HTML, and replace lone surrogates, which could not be written to a file."""
    return escape(text.encode(errors="replace").decode())
