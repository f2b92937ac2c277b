"""The visitor's files as a table, or the examples until there are any."""

import streamlit as st

import summ_core
from app.batch.choices import first_choices
from app.batch.state import Batch, Upload, bound
from app.components.messages import literal, show_notes
from app.examples import EXAMPLES, SYSTEMS
from app.turns import turn
from app.uploads import Reader
from summ_core import SummscopeError, Table

MOST_ROWS = 2000

_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".jsonl", ".json", ".parquet")
_EXAMPLES = "Until you upload: fictional articles and two made-up systems, one with planted errors."


def choose_table(batch: Batch) -> Table:
    def use_uploads() -> None:
        batch.use_files([Upload(x.name, x.getvalue()) for x in st.session_state["batch-files"]])

    # It comes back empty from another page, while the table stays.
    uploads = st.file_uploader(
        "One table (CSV, TSV, Excel, JSON Lines or Parquet), or several documents",
        accept_multiple_files=True,
        key="batch-files",
        on_change=use_uploads,
    )
    if batch.error and not uploads and not batch.sheets[1:]:
        batch.use_files([])
    if not (batch.table or batch.error):
        _read_files(batch)
    with st.container(horizontal=True, vertical_alignment="center"):
        if batch.sheets[1:]:
            sheet = bound(batch, "sheet", table=None, error=None)
            st.selectbox("Sheet", batch.sheets, width=320, **sheet)
        if table := batch.table:
            size = f"{len(table.rows):,} {'rows' if table.rows[1:] else 'row'}"
            about = f"{literal(table.name)}: {size}." if batch.files else _EXAMPLES
            st.caption(about, width="content")
        if batch.files and not uploads:
            st.button("Close the file", type="tertiary", on_click=batch.use_files, args=[[]])
    if not table:
        raise SummscopeError(batch.error)
    show_notes(tuple(table.notes))
    return table


def _read_files(batch: Batch) -> None:
    """Not in a callback: a click stops the reading, and the next run must take it up again."""
    batch.forget_table()
    try:
        with st.spinner("Reading…"):
            table = _read(batch.files, batch.sheet) if batch.files else _examples()
            batch.choices = first_choices(table, batch.choices)
            batch.table, batch.sheets = table, batch.sheets or table.sheets
            batch.sheet = next(iter(table.sheets), None)
    except SummscopeError as error:
        batch.error = str(error)


def _read(files: list[Upload], sheet: str | None) -> Table:
    tables = [file for file in files if any(x in file.name.lower()[-12:] for x in _TABLES)]
    if tables and files[1:]:
        raise SummscopeError(f"{tables[0].name} is a table: upload it on its own.")
    table = Table("Your documents", ["file", "text"])
    with turn() as give_way, Reader() as reader:
        if tables:
            table = reader.read(summ_core.read_table, files[0].data, files[0].name, sheet=sheet)
        if max(len(table.rows), len(files)) > MOST_ROWS:
            raise SummscopeError(
                f"The app takes {MOST_ROWS:,} rows at a time; "
                "summscope summarize and summscope check take more."
            )
        for index, (name, data) in enumerate(() if tables else files):
            table.places.append(name)
            table.rows.append({"file": name, "text": ""})
            try:
                table.rows[index]["text"] = reader.read(summ_core.read_file, data, name)
            except SummscopeError as error:
                table.problems[index] = str(error).removesuffix(".")
            give_way()
    return table


def _examples() -> Table:
    rows = [
        {"name": example.title, "text": example.text, "reference": example.reference}
        | {system: summaries[name] for system, summaries in SYSTEMS.items()}
        for name, example in EXAMPLES.items()
    ]
    return Table("The examples", list(rows[0]), rows, list(EXAMPLES))
