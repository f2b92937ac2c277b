"""Telling what layout a table is in."""

import os
from pathlib import Path

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.io.documents.reading import read_file
from summ_core.io.files import File, FileOrBytes, decode, open_file, plain_suffix, zip_members
from summ_core.io.tables import grids, native, records
from summ_core.io.tables.grids import Rows
from summ_core.io.tables.table import Table, table_of

_TABLE_SUFFIXES = ".csv .tsv .tab .xlsx .xlsm .xls .ods .jsonl .ndjson .json .parquet".split()


def read_table(source: FileOrBytes, name: str | None = None) -> Table:
    """A table of texts, from a path or from bytes and their `name`.

    A folder gives a row for each document in it, and hf:NAME a Hugging Face data set.
    """
    return table_within(source, name, limits.TABLE_BYTES, limits.TABLE_ROWS)


def table_within(source: FileOrBytes, name: str | None, most_bytes: int, most_rows: int) -> Table:
    path = None if isinstance(source, bytes) else Path(source)
    if path and str(path).startswith(records.HUB_PREFIX):
        return table_of(str(path), records.hub_rows(str(path)), most_rows)
    if path and os.path.isdir(path):
        return table_of(str(path), _folder_rows(path), most_rows)
    file = open_file(source, name, most_bytes, most_bytes)
    return table_of(file.name, _file_rows(file, path, most_bytes), most_rows)


def is_table(path: Path) -> bool:
    """As against one document."""
    is_named = str(path).startswith(records.HUB_PREFIX)
    return is_named or os.path.isdir(path) or plain_suffix(path.name) in _TABLE_SUFFIXES


def _file_rows(file: File, path: Path | None, limit: int) -> Rows:
    if file.data.startswith(b"PAR1"):
        return records.parquet_rows(file, limit)
    if members := zip_members(file, limit):
        if any(name.startswith("xl/") for name in members):
            return grids.excel_rows(file)
        raise SummscopeError(
            f"Cannot read {file.name}: it is no .xlsx file; unpack it, or save it as one."
        )
    if file.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise SummscopeError(
            f"Cannot read {file.name}: it is an old or locked Excel file; save it as .xlsx."
        )
    text = decode(file.data, file.name)
    _, first = next(records.numbered_lines(text[: limits.CHARACTERS]), ("", ""))
    is_text = file.suffix not in _TABLE_SUFFIXES
    if file.suffix in (".jsonl", ".ndjson", ".json") or (
        is_text and first.startswith(('{"', "[{"))
    ):
        return records.json_rows(text)
    if native.is_nats(first):
        return native.nats_rows(text)
    if native.is_msr(first):
        return native.msr_rows(text)
    if file.suffix == ".story":
        return iter([("line 1", dict(native.story_cells(text)), None)])
    if is_text and path and native.reference_files(path):
        return native.parallel_rows(text, path)
    return grids.delimited_rows(text, file)


def _folder_rows(folder: Path) -> Rows:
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
            text = read_file(path, place)
        except SummscopeError as error:
            yield place, {"file": place, "text": ""}, str(error).removesuffix(".")
            continue
        cells = native.story_cells(text) if plain_suffix(place) == ".story" else {"text": text}
        yield place, {"file": place, **cells}, None


def _is_part_of_page(path: Path) -> bool:
    """A browser saves a page's scripts and pictures in NAME_files, beside NAME.html."""
    pages = (str(x).removesuffix("_files") for x in path.parents if x.name.endswith("_files"))
    return any(os.path.isfile(f"{page}{suffix}") for page in pages for suffix in (".html", ".htm"))
