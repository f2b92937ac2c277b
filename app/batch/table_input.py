"""The visitor's files as a table, or the examples until there are any."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

import summ_core
from app.batch import stored
from app.batch.labels import digest
from app.batch.roles import first_choices
from app.batch.state import EXAMPLES_ID, MOST_ROWS, Batch, Parts, Source, Upload
from app.components.messages import literal, show_notes
from app.computing.cpu_queue import turn
from app.examples import NEWS, SYSTEMS
from app.uploads import Reader
from app.widgets import Binding, bound
from summ_core import SummscopeError, Table

_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".jsonl", ".json", ".parquet")
_EXAMPLES = "Until you upload: fictional articles and two made-up systems, one with planted errors."


def choose_table(batch: Batch) -> None:
    """Draw the uploader, and load its files as the batch's table.

    A file that cannot be read leaves the table as it was.
    """

    def use_uploads() -> None:
        if "batch-files" not in st.session_state:  # it has gone with a run that was cut short
            return
        files = [x for x in st.session_state["batch-files"] if isinstance(x, UploadedFile)]
        if files or not batch.error:
            batch.use_files([Upload(x.name, x.getvalue()) for x in files])

    # It comes back empty from another page, while the table stays.
    uploads = st.file_uploader(
        "One table (CSV, TSV, Excel, JSON Lines or Parquet), or several documents",
        accept_multiple_files=True,
        key="batch-files",
        on_change=use_uploads,
    )
    with st.container():
        if not uploads:
            batch.error = None
        if not batch.table_id:
            _use_source(batch, Source([]))
        if batch.unread:
            _read_source(batch, batch.unread)
        if batch.error:
            st.error(literal(batch.error), icon=":material/error:")
        show_notes(tuple(batch.table.notes))
    _show_table(batch, can_close=not uploads)


def example_table() -> Table:
    rows = [
        {"name": example.title, "text": example.text, "reference": example.reference}
        | {system: summaries[name] for system, summaries in SYSTEMS.items()}
        for name, example in NEWS.items()
    ]
    return Table("The examples", list(rows[0]), rows, list(NEWS))


def _show_table(batch: Batch, can_close: bool) -> None:
    def use_sheet(sheet: str) -> None:
        batch.unread = Source(batch.source.files, sheet)

    table, is_own = batch.table, batch.table_id != EXAMPLES_ID
    name = table.name
    with st.container(horizontal=True, vertical_alignment="center"):
        if table.sheets[1:] and batch.source.files:
            sheet = Binding("sheet", table.sheets[0], use_sheet)
            bound(st.selectbox, "Sheet", sorted(table.sheets), to=sheet, width=320)
        elif table.sheets[1:]:
            name += f", sheet {table.sheets[0]} (upload it again for another)"
        size = f"{len(table.rows):,} {'rows' if table.rows[1:] else 'row'}"
        st.caption(f"{literal(name)}: {size}." if is_own else _EXAMPLES, width="content")
        if is_own and can_close:
            st.button("Close the file", type="tertiary", on_click=batch.use_files, args=[[]])


def _read_source(batch: Batch, source: Source) -> None:
    """Read the uploaded files into the batch's table, or record the error in `batch.error`.

    This is not done in a callback, since a click stops the reading and the next run must take it up
    again.
    """
    try:
        with st.spinner("Reading…"):
            _use_source(batch, source)
        batch.error, batch.warnings = None, []
    except SummscopeError as error:
        batch.error = str(error)
    if batch.unread is source:
        batch.unread = None


def _use_source(batch: Batch, source: Source) -> None:
    if source.files:
        table = _read(*source)
        packed = stored.pack_table(table)
        table_id = digest(packed)
        parts = Parts({table_id: packed})
    else:
        table, table_id, parts = example_table(), EXAMPLES_ID, Parts()
    if table_id != batch.table_id:
        batch.use_table(table, table_id, parts, first_choices(table, batch.choices.models))
    batch.source = source


def _read(files: list[Upload], sheet: str | None) -> Table:
    tables = [file for file in files if any(x in file.name.lower()[-12:] for x in _TABLES)]
    if tables and files[1:]:
        raise SummscopeError(
            f"{tables[-1].name} is a table: to open it, remove the other files from the box above."
        )
    table = Table("Your documents", ["file", "text"])
    with turn() as give_way, Reader() as reader:
        if tables:
            table = reader.read(summ_core.read_table, files[0].data, files[0].name, sheet=sheet)
        if max(len(table.rows), len(files)) > MOST_ROWS:
            raise SummscopeError(
                f"The app takes {MOST_ROWS:,} rows at a time; "
                "summscope summarize and summscope check take more."
            )
        if tables:
            return table
        for index, (name, data) in enumerate(files):
            table.places.append(name)
            table.rows.append({"file": name, "text": ""})
            try:
                text, notes = reader.read(summ_core.read_file_with_notes, data, name)
                table.rows[index]["text"] = text
                table.notes += [note for note in notes if note not in table.notes]
            except SummscopeError as error:
                table.problems[index] = str(error).removesuffix(".")
            give_way()
    return table
