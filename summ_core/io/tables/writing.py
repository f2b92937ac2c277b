"""A table is written so that no cell can run as a spreadsheet formula."""

import codecs
import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from datetime import date, time
from itertools import chain
from math import isfinite
from typing import IO, Any

from summ_core.errors import SummscopeError
from summ_core.io.tables.table import Table

FORMATS = ("csv", "tsv", "xlsx", "jsonl")

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d[\d.,]*(?:[eE][+-]?\d+)?%?")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_EXCEL_CELL = 32_767
_EXCEL_DIGITS = 15


def write_table(table: Table, format: str = "csv") -> bytes:
    """Return the table as the bytes of a csv, tsv, xlsx or jsonl file."""
    check_format(format)
    data = io.BytesIO()
    write_rows(data, table.columns, table.rows, format)
    return data.getvalue()


def write_rows(
    file: IO[bytes], columns: Sequence[str], rows: Iterable[dict[str, Any]], format: str
) -> None:
    if format == "xlsx":
        _write_workbook(file, _grid(columns, rows))
        return
    # Excel needs the BOM.
    text = codecs.getwriter("utf-8" if format == "jsonl" else "utf-8-sig")(file, "replace")
    write_text(text, columns, rows, format)


def write_text(
    text: Any, columns: Sequence[str], rows: Iterable[dict[str, Any]], format: str
) -> None:
    if format == "jsonl":
        for row in rows:
            text.write(json.dumps(row, ensure_ascii=False, default=str) + "\n")
        return
    separator = "," if format == "csv" else "\t"
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_defused, row) for row in _grid(columns, rows))


def _grid(columns: Sequence[str], rows: Iterable[dict[str, Any]]) -> Iterable[Sequence[Any]]:
    return chain([columns], ([_scalar(row.get(name)) for name in columns] for row in rows))


def check_format(format: str) -> None:
    if format not in FORMATS:
        raise SummscopeError(f"Tables are written as {', '.join(FORMATS)}; not as {format!r}.")


def _defused(cell: Any) -> Any:
    runs = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if runs else cell


def _scalar(cell: Any) -> Any:
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    is_plain = cell is None or isinstance(cell, int | float | date | time)
    return cell if is_plain and getattr(cell, "tzinfo", None) is None else str(cell)


def _fits_excel(value: Any) -> bool:
    """Tell whether Excel can hold a value as a number or date. It keeps only 15 digits."""
    if isinstance(value, int):
        return abs(value) < 10**_EXCEL_DIGITS
    return isfinite(value) if isinstance(value, float) else not isinstance(value, str)


def _write_workbook(file: IO[bytes], grid: Iterable[Sequence[Any]]) -> None:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Summaries")

    def cell_of(value: Any) -> Any:
        if _fits_excel(value):
            return value
        fits = str(value)
        if len(fits) > _EXCEL_CELL:
            fits = fits[: _EXCEL_CELL - 20] + " [cut to fit Excel]"
        cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub(" ", fits))
        cell.data_type = "s"  # whatever it starts with
        return cell

    try:
        for row in grid:
            sheet.append(list(map(cell_of, row)))
    finally:
        sheet.close()  # or openpyxl prints a traceback at exit, after a stop
    book.save(file)
