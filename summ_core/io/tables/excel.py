"""openpyxl reads the rows of one sheet of an Excel workbook."""

import io
import re
import warnings
from collections.abc import Iterator
from itertools import islice
from math import inf
from typing import Any

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.io.files import File
from summ_core.io.tables.grids import ROWS_ABOVE_HEADER, Line, header_index, is_filled, under_header
from summ_core.io.tables.table import LONGEST_NAME, TEXT_NAMES, Rows, Table, plain_name

_EXCEL_ROWS = 1 << 20
_SHEETS_NAMED = 12
# A number format of zeros and literal marks, such as 00000, 000\-0000 or "No. "000.
_FORMAT_PART = re.compile(r'0|"[^"]*"|\\.|[- ()]')


def excel_rows(file: File, table: Table, sheet: str | None) -> Rows:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
            book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
            chosen = _choose_sheet(book.worksheets, table, sheet)
        yield from under_header(_lines(chosen), table, is_padded=True)
    except SummscopeError:
        raise
    except Exception:  # openpyxl has no one kind of error for a bad file
        raise SummscopeError(f"Cannot read {file.name}: it is a damaged Excel file.") from None


def _choose_sheet(sheets: list[Any], table: Table, wanted: str | None) -> Any:
    """Return the sheet named `wanted`, or else the visible sheet that is likeliest to hold texts.

    The likeliest is the first with a column such as "text" or "article", or else the fullest.
    `table` is given the sheets' names, and a note if the guess passed over other sheets.
    """
    merits = {sheet: _merit(sheet) for sheet in sheets}
    visible = [sheet for sheet in sheets if merits[sheet] and sheet.sheet_state == "visible"]
    if wanted is not None:
        chosen = next((x for x in sheets if x.title.casefold() == wanted.casefold()), None)
        if chosen is None:
            raise SummscopeError(f"{table.name} has {_named(sheets)}, and none named {wanted!r}.")
    elif not visible and (hidden := [sheet for sheet in sheets if merits[sheet]]):
        raise SummscopeError(
            f"All that {table.name} holds is hidden, in {_named(hidden)}; unhide it in Excel."
        )
    else:
        chosen = max(visible or sheets, key=merits.__getitem__)
    others = [sheet for sheet in visible if sheet is not chosen]
    table.sheets = [sheet.title for sheet in (chosen, *others)]
    if others and wanted is None:
        table.notes.append(f"The sheet {chosen.title!r} was read, and not {_named(others)}.")
    return chosen


def _named(sheets: list[Any]) -> str:
    names = ", ".join(repr(sheet.title) for sheet in sheets[:_SHEETS_NAMED])
    more = f" and {len(sheets) - _SHEETS_NAMED:,} more" if sheets[_SHEETS_NAMED:] else ""
    return f"the sheets {names}{more}" if len(sheets) > 1 else f"the sheet {names}"


def _merit(sheet: Any) -> float:
    opening = list(islice(_lines(sheet), ROWS_ABOVE_HEADER))
    header = opening[header_index(opening)].cells if opening[1:] else ()
    if any(plain_name(str(cell)[:LONGEST_NAME]) in TEXT_NAMES[0] for cell in header):
        return inf
    return sum(len(str(cell or "")) for line in opening for cell in line.cells)


def _lines(sheet: Any) -> Iterator[Line]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # a file's own can be wrong
    for number, row in enumerate(islice(sheet.iter_rows(), _EXCEL_ROWS), start=1):
        cells = [
            unescape(cell.value) if isinstance(cell.value, str) else _with_zeros(cell)
            for cell in row[: limits.TABLE_COLUMNS + 1]
        ]
        if any(map(is_filled, cells)):
            yield Line(f"row {number}", cells)


def _with_zeros(cell: Any) -> Any:
    """Return a cell's value with its leading zeros, since Excel stores the id 00123 as 123."""
    if type(cell.value) is not int or cell.value < 0:
        return cell.value
    pattern = cell.number_format[:255].split(";")[0]
    parts = _FORMAT_PART.findall(pattern)
    if "".join(parts) != pattern or len(str(cell.value)) > parts.count("0") or parts == ["0"]:
        return cell.value
    digits = iter(str(cell.value).zfill(parts.count("0")))
    return "".join(next(digits) if part == "0" else part.strip('"\\') for part in parts)
