"""Rows of cells under a header: CSV, TSV and Excel."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from math import inf
from typing import Any, NamedTuple

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.io.files import File
from summ_core.io.tables.table import SUMMARY_NAMES, TEXT_NAMES, TITLE_NAMES, plain_name

Rows = Iterator[tuple[str, dict[str, Any], str | None]]

_ROWS_ABOVE_HEADER = 30
_KNOWN = {name for names in (*TEXT_NAMES, *SUMMARY_NAMES, *TITLE_NAMES) for name in names}
_LONGEST_NAME = 100
_NAME = re.compile(r"(?![\d.]+$)(?:\S+ ){0,3}\S*[^\s.:]")
_SENTENCE = re.compile(r"(?:\S+ ){2,}\S+\.")
_EXCEL_ROWS = 1 << 20


class Line(NamedTuple):
    place: str
    cells: Sequence[Any]
    problem: str | None = None


def delimited_rows(text: str, file: File) -> Rows:
    csv.field_size_limit(2**31 - 1)
    lines = io.StringIO(text, newline="").readlines()
    separators: Iterable[str] = "\t,;|" if file.suffix != ".csv" else ",;\t|"
    if stated := re.match(r"sep=(.)[\r\n]", text):
        separators, lines[0] = stated[1], "\n"
    openings = {
        each: list(islice(_records(lines, each), _ROWS_ABOVE_HEADER)) for each in separators
    }
    separator = max(openings, key=lambda each: _header(openings[each])[0])
    return _under_header(_records(lines, separator), file.name, is_padded=False)


def excel_rows(file: File) -> Rows:
    """From the first sheet with a usual name for texts, or else from the one with the most."""
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
            book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
            openings = [list(islice(_cells(x), _ROWS_ABOVE_HEADER)) for x in book.worksheets]
            merits = list(map(_sheet_merit, openings))
            yield from _under_header(
                _cells(book.worksheets[merits.index(max(merits))]), file.name, True
            )
    except SummscopeError:
        raise
    except Exception:  # openpyxl has no one kind of error for a bad file
        raise SummscopeError(f"Cannot read {file.name}: it is a damaged Excel file.") from None


def _sheet_merit(opening: list[Line]) -> float:
    header = opening[_header(opening)[1]].cells if opening[1:] else ()
    if any(plain_name(str(cell)[:_LONGEST_NAME]) in TEXT_NAMES[0] for cell in header):
        return inf
    return sum(len(str(cell or "")) for line in opening for cell in line.cells)


def _cells(sheet: Any) -> Iterator[Line]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # a file's own can be wrong
    for number, row in enumerate(islice(sheet.iter_rows(values_only=True), _EXCEL_ROWS), start=1):
        cells = [unescape(x) if isinstance(x, str) else x for x in row[: limits.TABLE_COLUMNS + 1]]
        if any(map(_is_filled, cells)):
            yield Line(f"row {number}", cells)


def _records(lines: list[str], separator: str) -> Iterator[Line]:
    """A record with a stray quote costs its own line alone."""
    start = 0
    while start < len(lines):
        following = (lines[number] for number in range(start, len(lines)))
        reader = csv.reader(following, delimiter=separator, strict=True, skipinitialspace=True)
        try:
            cells, problem, length = next(reader), None, reader.line_num
            if separator == "\t" and any("\t" in cell and "\n" in cell for cell in cells):
                raise csv.Error  # TSV is often unquoted, so those were rows of their own
        except csv.Error:
            cells, length = lines[start].rstrip("\r\n").split(separator), 1
            problem = None if separator == "\t" else "a quote is not closed, or is not doubled"
        if any(map(_is_filled, cells)):
            yield Line(f"line {start + 1}", cells, problem)
        start += length


def _header(lines: Sequence[Line]) -> tuple[tuple[int, int], int]:
    """How much the likeliest header looks like one, and where it is. Above it is a title."""
    usual = Counter(len(line.cells) for line in lines).most_common(1)[0][0] if lines else 0
    merits = []
    for line in lines:
        names = [str(cell) for cell in line.cells if _is_filled(cell)]
        is_wide = 2 * len(names) > usual
        # A text may be a single word, and a note above the header may say "Source:".
        can_name = is_wide and all(_NAME.fullmatch(name.strip()[:_LONGEST_NAME]) for name in names)
        known = sum(plain_name(name) in _KNOWN for name in names) if can_name else 0
        is_full = is_wide and len(line.cells) == usual
        merits.append((known, usual if is_full else 0))
    best = max(merits, default=(0, 0))
    return best, merits.index(best) if merits else 0


def _under_header(lines: Iterator[Line], name: str, is_padded: bool) -> Rows:
    opening = list(islice(lines, _ROWS_ABOVE_HEADER))
    if not opening:
        return
    header = opening[start := _header(opening)[1]]
    given = [str(cell).strip() for cell in header.cells]
    if max(map(len, given)) > _LONGEST_NAME or all(map(_SENTENCE.fullmatch, given)):
        raise SummscopeError(f"{name}, {header.place}: the first row must name the columns.")
    limits.check(name, len(header.cells), limits.TABLE_COLUMNS, "columns")
    names = _distinct(header.cells)
    named = max(number for number, cell in enumerate(header.cells, start=1) if _is_filled(cell))
    for place, cells, problem in chain(opening[start + 1 :], lines):
        if list(cells) == list(header.cells):
            continue  # two files were joined
        if not is_padded and (len(cells) < named or any(map(_is_filled, cells[len(names) :]))):
            mismatch = f"it has {len(cells)} cells where the header has {named}"
            problem = (
                problem or f"{mismatch}; quote any text that holds a separator or a line break"
            )
        own = names + [f"column {number + 1}" for number in range(len(names), len(cells))]
        yield place, {own[i]: x for i, x in enumerate(cells) if i < named or _is_filled(x)}, problem


def _distinct(cells: Sequence[Any]) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(cells, start=1):
        name = str(cell).strip().lstrip("\ufeff") if _is_filled(cell) else f"column {number}"
        while name in names:
            name += "'"  # which leaves it ambiguous, if it is wanted
        names.append(name)
    return names


def _is_filled(cell: Any) -> bool:
    return cell is not None and bool(str(cell).strip(" \t\r\n\xa0\x1a"))
