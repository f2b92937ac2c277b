"""A table as a file in which no cell runs as a spreadsheet formula."""

import csv
import io
import json
import re
from datetime import date, time
from typing import Any

from summ_core.errors import SummscopeError
from summ_core.io.tables.table import Table

FORMATS = ("csv", "tsv", "xlsx", "jsonl")

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d[\d.,]*(?:[eE][+-]?\d+)?%?")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_EXCEL_CELL = 32_767


def write_table(table: Table, format: str = "csv") -> bytes:
    """The bytes of a csv, tsv, xlsx or jsonl file."""
    check_format(format)
    if format == "jsonl":
        lines = (json.dumps(row, ensure_ascii=False, default=str) + "\n" for row in table.rows)
        return "".join(lines).encode(errors="replace")
    grid: list[list[Any]] = [table.columns]
    grid += ([row.get(name) for name in table.columns] for row in table.rows)
    if format == "xlsx":
        return _workbook(grid)
    text = io.StringIO()
    writer = csv.writer(
        text, delimiter="," if format == "csv" else "\t", quoting=csv.QUOTE_NONNUMERIC
    )
    writer.writerows([_defused(_scalar(cell)) for cell in row] for row in grid)
    return text.getvalue().encode("utf-8-sig", errors="replace")  # Excel needs the BOM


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


def _workbook(grid: list[list[Any]]) -> bytes:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Summaries")

    def cell_of(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        fits = (
            value
            if len(value) <= _EXCEL_CELL
            else value[: _EXCEL_CELL - 20] + " [cut to fit Excel]"
        )
        cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub(" ", fits))
        cell.data_type = "s"  # whatever it starts with
        return cell

    for row in grid:
        sheet.append([cell_of(_scalar(value)) for value in row])
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()
