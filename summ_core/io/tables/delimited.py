"""The `csv` module reads CSV and TSV files, with the separator that their header shows."""

import csv
import re
from collections.abc import Iterator
from itertools import islice, tee
from typing import TextIO

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.io.tables.grids import (
    BLANKS,
    ROWS_ABOVE_HEADER,
    Line,
    is_filled,
    known_names,
    under_header,
)
from summ_core.io.tables.table import Rows, Table

_FIX = 'Put that cell between quotes, and write each quote within it as "".'
_CLOSING_QUOTE = re.compile(r'(?<!\d)"\Z')  # after a digit, it stands for inches
_SEPARATORS = "\t;|,"  # the least likely within a column's name first
_NO_SEPARATOR = "\x1f"
_SEPARATOR = re.compile(f"[{_SEPARATORS}]")
# In prose, a space follows the comma.
_OPENS_WITH_CELL = re.compile(rf'(?:"[^"]*"|[^"{_SEPARATORS}]*)[{_SEPARATORS}](?! )')
_FENCE = re.compile(r"```\w*\s*")  # it comes with a table copied from Markdown
_SAMPLE = 1000


def delimited_rows(text: TextIO, opening: str, table: Table, usual_separator: str) -> Rows:
    csv.field_size_limit(limits.CELL_CHARACTERS)
    stated = re.match(r'"?sep=([^" \r\n])"?[\r\n]', opening)
    lines = re.finditer(r"[^\r\n]+", opening[stated.end() if stated else 0 :])
    filled = (line[0] for line in lines if line[0].strip(BLANKS + _SEPARATORS))
    header = max(islice(filled, ROWS_ABOVE_HEADER), key=_header_merit, default="")
    separator = stated[1] if stated else _separator_of(header)
    is_tsv = separator == "\t" or (separator == _NO_SEPARATOR and usual_separator == "\t")
    width = len(next(csv.reader([header[: limits.CELL_CHARACTERS]], delimiter=separator)))
    records = _records(text, separator, width, is_tsv, table.name)
    rows = (record for record in records if any(map(is_filled, record.cells)))
    return under_header(islice(rows, 1, None) if stated else rows, table, is_padded=False)


def _header_merit(line: str) -> tuple[int, bool]:
    names = _SEPARATOR.split(line[:_SAMPLE].replace('"', ""))
    return known_names(names), bool(_OPENS_WITH_CELL.match(line))


def _separator_of(header: str) -> str:
    """Guess a table's separator from its header line, or return `_NO_SEPARATOR`.

    Only the header is used, since the texts under it are full of commas.
    """
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    try:
        return sniffer.sniff(header[:_SAMPLE], _SEPARATORS).delimiter
    except csv.Error:
        return _NO_SEPARATOR


def _records(text: TextIO, separator: str, width: int, is_tsv: bool, name: str) -> Iterator[Line]:
    """Yield each CSV or TSV record, or raise an error if a stray quote hides a record's end.

    `width` is the number of cells in the header, and `name` is what errors call the file.
    """
    follows_quotes = follows_tsv_rows = False
    for start, lines, cells in _parsed(text, separator):
        place, written = f"line {start}", "".join(lines)
        if not written.strip(BLANKS + separator) or _FENCE.fullmatch(written):
            continue
        is_paired = written.count('"') % 2 == 0
        is_one_row = is_paired and len(lines) == 1
        # TSV is often written without quoting, and then a quote at a text's start opens no cell.
        are_tsv_rows = is_tsv and all(x.count(separator) == width - 1 for x in lines if x.strip())
        if cells is not None and not (are_tsv_rows and width > 1 and len(lines) > 1):
            # A stray quote at a line's end closes its cell early, so the rest passes for rows.
            may_be_rest = follows_quotes and not (are_tsv_rows and follows_tsv_rows)
            if may_be_rest and not is_paired and any(map(_CLOSING_QUOTE.search, cells)):
                raise SummscopeError(f"{name}, {place}: a quote closes no open cell. {_FIX}")
            yield Line(place, cells)
        elif are_tsv_rows or (is_one_row and (is_tsv or width == 1)):
            for number, line in enumerate(lines, start):
                yield Line(f"line {number}", line.rstrip("\r\n").split(separator))
        elif is_one_row:
            yield Line(place, written.rstrip("\r\n").split(separator, width - 1), _fault(lines))
        else:
            raise SummscopeError(f"{name}, {place}: {_fault(lines)}. {_FIX}")
        follows_quotes = follows_quotes or (is_paired and '"' in written)
        follows_tsv_rows = are_tsv_rows


def _parsed(text: TextIO, separator: str) -> Iterator[tuple[int, list[str], list[str] | None]]:
    """Yield each record's first line number, its lines, and its cells (None if it is malformed)."""
    source, copy = tee(text)
    reader = csv.reader(source, delimiter=separator, strict=True, skipinitialspace=True)
    while True:
        lines_before = reader.line_num
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        if cells == []:
            next(copy)  # a blank line
        else:
            yield lines_before + 1, list(islice(copy, reader.line_num - lines_before)), cells


def _fault(lines: list[str]) -> str:
    if len(lines[0]) > limits.CELL_CHARACTERS:
        return f"a cell is past the limit of {limits.CELL_CHARACTERS:,} characters"
    return "a quote is not closed, or is not doubled"
