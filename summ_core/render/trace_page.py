"""A trace as one HTML file, drawn by the same viewer as the app's."""

from html import escape
from typing import Any

from summ_core.render.page import as_script, html_page, viewer_assets

_CSS = """:root { color-scheme: light dark; }
body { max-width: 1500px; margin: auto; padding: 1rem; font-family: var(--sans); }
body { background: var(--paper); color: var(--text); }
h1, h2 { font: 600 var(--type-large) var(--serif); }
"""
_BODY = """<h1>Summscope: inside {model}</h1>
<main></main>
<script type="application/json" id="trace">{trace}</script>
<script type="module">
{js}
const trace = JSON.parse(document.getElementById("trace").textContent);
new Viewer(document.querySelector("main"), trace, {options});
</script>"""


def offline_page(model: str, trace: dict[str, Any], pinned: int | None, method: str | None) -> str:
    body = _BODY.format(
        model=escape(model),
        trace=as_script(trace),
        js=viewer_assets(".js", "trace"),
        options=as_script({"notes": True, "diagram": {}, "pinned": pinned, "method": method}),
    )
    return html_page(model, _CSS + viewer_assets(".css", "trace"), body)
