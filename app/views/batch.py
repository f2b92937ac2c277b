"""The Batch page."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

import summ_core
from app import workspace
from app.columns import MOST, Column
from app.components.inputs import model_label
from app.components.messages import literal, show_notes, show_warning
from app.examples import EXAMPLES
from app.models import catalogue, get_model
from app.turns import turn
from app.uploads import Reader
from summ_core import SummscopeError, Table

MOST_ROWS = 2000

_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".jsonl", ".json", ".parquet")
_PROBLEMS_SHOWN = 3


@dataclass(frozen=True)
class Finished:
    table: Table
    text_column: str
    reference_column: str | None
    added: dict[str, list[str]]  # each model's columns: its summary, any scores, and its note


def show() -> None:
    state = st.session_state
    st.title("Batch")
    st.file_uploader(
        "One table of texts (CSV, TSV, Excel, JSON Lines or Parquet), or several documents",
        accept_multiple_files=True,
        key="batch-files",
        on_change=_use_files,
    )
    if state.get("batch_unread"):
        _read_files()
    if (sheets := state.get("batch_sheets", []))[1:] and state["batch-files"]:
        st.selectbox("Sheet", sheets, key="batch-sheet", on_change=_use_sheet, width=320)
    if state.get("batch_error"):
        raise SummscopeError(state.batch_error)
    table = state.get("batch_table") or _examples()
    st.caption(f"{literal(table.name)}: {len(table.rows):,} {'rows' if table.rows[1:] else 'row'}.")
    show_notes(tuple(table.notes))
    names, text_column, reference_column = _controls(table)
    if st.button("Summarize them", type="primary", disabled=not (names and text_column)):
        state.batch = _run(table, names, str(text_column), reference_column)
    if state.get("batch"):
        _show_results(state.batch)


def _use_files() -> None:
    st.session_state.batch_sheets = []
    st.session_state.pop("batch-sheet", None)
    _use_sheet()


def _use_sheet() -> None:
    state = st.session_state
    state.batch = state.batch_table = state.batch_error = None
    state.batch_done, state.batch_unread = {}, True


def _read_files() -> None:
    """Not in a callback: a click stops the reading, and the next run must take it up again."""
    state = st.session_state
    try:
        if files := state["batch-files"]:
            with st.spinner("Reading…"):
                state.batch_table = _read(files, state.get("batch-sheet"))
            state.batch_sheets = state.batch_sheets or state.batch_table.sheets
    except SummscopeError as error:
        state.batch_error = str(error)
    state.batch_unread = False


def _read(files: list[UploadedFile], sheet: str | None) -> Table:
    tables = [file for file in files if any(x in file.name.lower()[-12:] for x in _TABLES)]
    if tables and files[1:]:
        raise SummscopeError(f"{tables[0].name} is a table: upload it on its own.")
    table = Table("Your documents", ["file", "text"])
    with turn() as give_way, Reader() as reader:
        if tables:
            table = reader.read(
                summ_core.read_table, files[0].getvalue(), files[0].name, sheet=sheet
            )
        if max(len(table.rows), len(files)) > MOST_ROWS:
            raise SummscopeError(
                f"The app takes {MOST_ROWS:,} rows at a time; summscope summarize takes more."
            )
        for index, file in enumerate(() if tables else files):
            table.places.append(file.name)
            table.rows.append({"file": file.name, "text": ""})
            try:
                table.rows[index]["text"] = reader.read(
                    summ_core.read_file, file.getvalue(), file.name
                )
            except SummscopeError as error:
                table.problems[index] = str(error).removesuffix(".")
            give_way()
    return table


def _examples() -> Table:
    rows = [{"name": x.title, "text": x.text, "reference": x.reference} for x in EXAMPLES.values()]
    return Table("Until you upload, the fictional examples", list(rows[0]), rows, list(EXAMPLES))


def _controls(table: Table) -> tuple[list[str], str | None, str | None]:
    left, middle, right = st.columns([2, 1, 1])
    ready = [
        name for name, info in catalogue().items() if not (info.download_megabytes or info.needs)
    ]
    names = left.multiselect(
        "Models",
        ready,
        default=[summ_core.DEFAULT_MODEL],
        format_func=model_label,
        max_selections=MOST,
        key="batch-models",
        persist_state="session",
    )
    task = catalogue()[names[0]].task if names else "article"
    with middle:
        texts = _column_picker("Column of texts", table, table.text_column)
    with right:
        guess = partial(table.reference_column, task=task, text_column=texts)
        return names, texts, _column_picker("Column of references", table, guess)


def _column_picker(label: str, table: Table, guess: Callable[[], str | None]) -> str | None:
    try:
        guessed = guess()
    except SummscopeError:
        guessed = None
    options = [None, *table.columns]
    return st.selectbox(label, options, options.index(guessed), lambda name: name or "(none)")


def _run(
    table: Table, names: list[str], text_column: str, reference_column: str | None
) -> Finished:
    models, total = {name: get_model(name) for name in names}, len(names) * len(table.rows)
    bar = st.progress(0.0, f"0 of {total:,}")
    with turn() as give_way:

        def report(count: int) -> None:
            bar.progress(count / total, f"{count:,} of {total:,}")
            give_way()

        result = summ_core.summarize_table(
            table,
            models,
            text_column=text_column,
            reference_column=reference_column,
            done=st.session_state.setdefault("batch_done", {}),  # a stopped run goes on from there
            report=report,
        )
    bar.empty()
    show_notes(tuple(note for note in result.notes if note not in table.notes))
    added = result.columns[len(table.columns) :]
    each = len(added) // len(names)
    by_model = {name: added[each * i : each * (i + 1)] for i, name in enumerate(names)}
    return Finished(result, text_column, reference_column, by_model)


def _show_results(batch: Finished) -> None:
    table = batch.table
    if table.problems:
        shown = sorted(table.problems)[:_PROBLEMS_SHOWN]
        causes = " ".join(f"At {table.places[i]}: {table.problems[i]}." for i in shown)
        show_warning(f"No summary for {len(table.problems):,} of the rows. {causes}")
    for name, (_, *scores, _) in batch.added.items():
        if scored := [row for row in table.rows if scores and scores[0] in row]:
            means = " / ".join(f"{fmean(row[x] for row in scored):.1f}" for x in scores)
            st.markdown(f"**{literal(name)}**: ROUGE-1 / 2 / L {means} over {len(scored):,} rows")
    _show_table(batch)
    with st.container(horizontal=True):
        for label, format in (("CSV", "csv"), ("Excel", "xlsx"), ("JSON Lines", "jsonl")):
            st.download_button(
                label,
                partial(summ_core.write_table, table, format),
                f"summaries.{format}",
                icon=":material/download:",
                on_click="ignore",
            )


def _show_table(batch: Finished) -> None:
    """The summaries come first here; the downloads keep the file's own order."""
    rows, cells, config = batch.table.rows, dict[str, list[Any]](), dict[str, Any]()
    longest = max(len(row.get(own[0]) or "") for row in rows for own in batch.added.values())
    width = 640 if len(batch.added) == 1 and longest > 150 else 400  # pixels, 6.5 to a letter
    row_height = 16 + 20 * min(8, 1 + int(6.5 * longest / width))
    for name, (summary, *scores, _) in batch.added.items():
        key = f"inspect-{name}"
        cells[key] = ["Inspect" if row.get(summary) else None for row in rows]
        config[key] = st.column_config.ButtonColumn(
            " ", width="small", key=key, on_click=_use_row, args=[batch, name]
        )
        config[summary] = st.column_config.TextColumn(width=width)
        config |= {column: st.column_config.NumberColumn(format="%.1f") for column in scores}
        cells |= {column: [row.get(column) for row in rows] for column in (summary, *scores)}
    for column in (column for column in batch.table.columns if column not in cells):
        texts = ("" if row.get(column) is None else str(row[column]) for row in rows)
        cells[column] = [text[:80] + "…" * (len(text) > 80) for text in texts]
    st.dataframe(
        pd.DataFrame(cells),
        hide_index=True,
        column_config=config,
        placeholder="",
        row_height=row_height,
        height=min(720, 38 + row_height * len(rows)),
    )
    if model := st.session_state.pop("batch_opens", None):
        workspace.open_inspect(Column(model, {}))


def _use_row(batch: Finished, model: str) -> None:
    row = batch.table.rows[st.session_state[f"inspect-{model}"]["row"]]
    reference = row.get(batch.reference_column or "") or ""
    first = reference[0] if isinstance(reference, list) else reference
    workspace.use_text(row[batch.text_column], str(first))
    st.session_state.batch_opens = model
