"""What every saved page shares. Each is whole in one file, so it opens offline."""

import json
from functools import cache
from html import escape
from pathlib import Path
from typing import Any, Literal

Bundle = Literal["theme", "findings", "summary", "trace", "lesson", "equations", "cards", "site"]

# Files are joined in this order, and by name within a pattern.
_BUNDLES: dict[Bundle, tuple[str, ...]] = {
    "theme": ("viewer/theme.css",),
    "findings": (
        "viewer/dom.js",
        "viewer/theme.css",
        "viewer/findings_markup.js",
        "viewer/findings.*",
    ),
    "summary": (
        "viewer/dom.js",
        "viewer/findings*",
        "viewer/theme.css",
        "viewer/tints.js",
        "viewer/viewer.css",
    ),
    "trace": ("viewer/*",),
    "lesson": ("viewer/*", "lesson/*"),
    "equations": ("viewer/diagram_marks.js", "viewer/latex.js"),
    "cards": ("site/cards.css",),
    "site": ("site/*",),
}

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Summscope: {title}</title>
<style>
{css}
</style>
{body}
</html>
"""


def html_page(title: str, css: str, body: str) -> str:
    return _PAGE.format(title=escape(title), css=css, body=body)


@cache
def viewer_assets(suffix: Literal[".css", ".js"], *bundles: Bundle) -> str:
    """Join the styles or the scripts of these bundles, to put inside a page."""
    patterns = (pattern for bundle in bundles for pattern in _BUNDLES[bundle])
    paths = (path for x in patterns for path in sorted(Path(__file__).parent.glob(x)))
    return "\n".join(path.read_text("utf-8") for path in paths if path.suffix == suffix)


def as_script(values: Any) -> str:
    """Write `values` as JSON that is safe inside a <script> element, by escaping each "<"."""
    return json.dumps(values, separators=(",", ":")).replace("<", "\\u003c")
