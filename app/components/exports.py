"""Downloads of a whole inspection."""

from collections.abc import Callable
from functools import partial
from html import escape

import plotly.graph_objects as go
import streamlit as st

from app.components.charts import charts_of
from summ_core import Trace


def export_buttons(trace: Trace, pinned: int | None = None, method: str | None = None) -> None:
    exports: list[tuple[str, Callable[[], str], str, str]] = [
        ("Offline page", partial(offline_page, trace, pinned, method), "html", "text/html"),
        ("JSON", trace.to_json, "json", "application/json"),
    ]
    with st.container(horizontal=True):
        for label, make, suffix, kind in exports:
            st.download_button(
                label,
                make,
                f"summscope-trace.{suffix}",
                kind,
                key=f"export-{suffix}",
                icon=":material/download:",
                on_click="ignore",
            )


def offline_page(trace: Trace, pinned: int | None, method: str | None) -> str:
    """Return a standalone HTML page with the trace viewer, and all the trace's charts under it.

    The viewer opens on the summary token at index `pinned`, and on the saliency method `method`.
    """
    parts, has_plotly = [], False
    for title, chart in charts_of(trace).items():
        drawn = chart.draw(trace, pinned)
        if isinstance(drawn, go.Figure):
            clear = {"paper_bgcolor": "rgba(0,0,0,0)", "plot_bgcolor": "rgba(0,0,0,0)"}
            drawn.update_layout(template="none", font_color="#808491", **clear)
            html = drawn.to_html(
                include_plotlyjs=not has_plotly, full_html=False, config={"displaylogo": False}
            )
            has_plotly = True
        else:
            html = drawn.to_html()
        parts.append(f"<h2>{escape(title)}</h2>\n{html}\n")
    return trace.to_html(pinned, method).removesuffix("</html>\n") + "".join(parts) + "</html>\n"
