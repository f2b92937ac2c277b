"""A table's first bytes and its suffix choose its reader. Add a new format to `_file_rows`."""

import io
import os
from pathlib import Path

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.io.documents.file_types import read_file_with_notes
from summ_core.io.files import File, FileOrBytes, open_file, plain_suffix, text_stream, zip_members
from summ_core.io.tables import native, records
from summ_core.io.tables.delimited import delimited_rows
from summ_core.io.tables.excel import excel_rows
from summ_core.io.tables.json_rows import json_rows
from summ_core.io.tables.table import Rows, Table, filled, surveyed

_TABLE_SUFFIXES = ".csv .tsv .tab .xlsx .xlsm .xls .ods .jsonl .ndjson .json .parquet".split()


def read_table(source: FileOrBytes, name: str | None = None, sheet: str | None = None) -> Table:
    """Read a table of texts from a path, or from bytes and their `name`. `sheet` is for Excel.

    A folder gives a row for each document in it, and hf:NAME a Hugging Face data set.
    """
    return filled(*open_table(source, name, sheet, limits.TABLE_BYTES, limits.TABLE_ROWS))


def open_table(
    source: FileOrBytes, name: str | None, sheet: str | None, most_bytes: int, most_rows: int
) -> tuple[Table, Rows]:
    """Return an empty `Table`, and an iterator that reads the rows of `source`.

    The table gains columns and notes as the rows are read.
    """
    path = None if isinstance(source, bytes) else Path(source)
    if path and (data_set := records.hub_name(path)):
        table, rows = Table(data_set), records.hub_rows(data_set)
    elif path and os.path.isdir(path):
        table = Table(str(path))
        rows = _folder_rows(path, table)
    else:
        file = open_file(source, name, most_bytes, most_bytes)
        table = Table(file.name)
        if any(member.startswith("xl/") for member in zip_members(file, most_bytes)):
            return table, surveyed(table, excel_rows(file, table, sheet), most_rows)
        rows = _file_rows(file, table, path, most_bytes)
    if sheet is not None:
        raise SummscopeError(f"{table.name} is no Excel file, so it has no sheets.")
    return table, surveyed(table, rows, most_rows)


def is_table(path: Path) -> bool:
    """Tell whether a path names many texts (a table, folder or data set), and not one document."""
    is_named = records.hub_name(path) is not None
    return is_named or os.path.isdir(path) or plain_suffix(path.name) in _TABLE_SUFFIXES


def _file_rows(file: File, table: Table, path: Path | None, limit: int) -> Rows:
    if file.data.startswith(b"PAR1"):
        return records.parquet_rows(file, limit)
    if zip_members(file, limit):
        raise SummscopeError(
            f"Cannot read {file.name}: it is no .xlsx file; unpack it, or save it as one."
        )
    if file.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise SummscopeError(
            f"Cannot read {file.name}: it is an old or locked Excel file; save it as .xlsx."
        )
    if file.data.startswith(b"%PDF-"):
        raise SummscopeError(f"Cannot read {file.name}: it is a PDF, and not a table.")
    text, notes = text_stream(file.data, file.name)
    table.notes += notes
    opening = text.read(limits.CHARACTERS).lstrip()
    text.seek(0)
    first = io.StringIO(opening, newline="").readline().strip()
    is_text = file.suffix not in _TABLE_SUFFIXES
    if file.suffix in (".jsonl", ".ndjson", ".json") or (
        is_text and first.startswith(('{"', "[{"))
    ):
        return json_rows(text, opening, table)
    if native.is_nats(first):
        return native.nats_rows(text)
    if native.is_msr(first):
        return native.msr_rows(text)
    if file.suffix == ".story":
        return iter([("line 1", dict(native.story_cells(text.read())), None)])
    if is_text and path and native.reference_files(path):
        return native.parallel_rows(text.read(), path)
    return delimited_rows(text, opening, table, "," if file.suffix == ".csv" else "\t")


def _folder_rows(folder: Path, table: Table) -> Rows:
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if not path.is_file() or any(part.startswith((".", "~$")) for part in name.parts):
            continue
        if _is_part_of_page(path):
            continue
        place = name.as_posix()
        try:
            if is_table(path):
                raise SummscopeError("it is a table, and not a document; give it on its own")
            text, notes = read_file_with_notes(path, place)
        except SummscopeError as error:
            yield place, {"file": place, "text": ""}, str(error).removesuffix(".")
            continue
        table.notes += [note for note in notes if note not in table.notes]
        cells = native.story_cells(text) if plain_suffix(place) == ".story" else {"text": text}
        yield place, {"file": place, **cells}, None


def _is_part_of_page(path: Path) -> bool:
    """Tell whether a file is in NAME_files, where a browser saves the parts of NAME.html."""
    pages = (str(x).removesuffix("_files") for x in path.parents if x.name.endswith("_files"))
    return any(os.path.isfile(f"{page}{suffix}") for page in pages for suffix in (".html", ".htm"))
