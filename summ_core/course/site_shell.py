"""What the static site's pages share. Each page is one self-contained file."""

from collections.abc import Mapping
from typing import Any

from summ_core.render.page import Bundle, html_page, viewer_assets

PAGES = {"Learn": "index.html", "Methods": "methods.html", "Results": "results.html"}


def site_page(title: str, body: str, viewer: Bundle = "theme") -> str:
    links = "".join(
        f'<a href="{file}"{" aria-current=page" if name == title else ""}>{name}</a>'
        for name, file in PAGES.items()
    )
    css = viewer_assets(".css", viewer, "site")
    return html_page(title, css, f"<nav><b>Summscope</b>{links}</nav>\n{body}")


def command(model: str, settings: Mapping[str, Any]) -> str:
    """Return the `summscope summarize` command line that runs `model` with `settings`."""
    flags = (f"--{name.replace('_', '-')} {value}" for name, value in settings.items())
    return " ".join(["summscope summarize text.txt --model", model, *flags])
