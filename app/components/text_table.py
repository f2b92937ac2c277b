"""A small table in Markdown, since Streamlit's own send the browser a megabyte of script."""

from collections.abc import Iterable, Sequence

import streamlit as st

from app.components.messages import literal


def text_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], of_figures: bool = True
) -> None:
    """Draw a table. With `of_figures`, all columns but the first are aligned to the right."""
    lines = [[literal(" ".join(str(cell).split())) for cell in row] for row in [header, *rows]]
    lines.insert(1, ["---", *["--:" if of_figures else "---"] * (len(header) - 1)])
    st.markdown("\n".join(f"| {' | '.join(line)} |" for line in lines))
