"""CSV and TSV files, in which a stray quote costs its own row and no other."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import TextIO

from summ_core import limits
from summ_core.io.tables.grids import (
    BLANKS,
    ROWS_ABOVE_HEADER,
    Line,
    is_filled,
    known_names,
    under_header,
)
from summ_core.io.tables.table import Rows, Table

_STRAY_QUOTE = "a quote is not closed, or is not doubled"
_SEPARATORS = "\t;|,"  # the least likely within a column's name first
_NO_SEPARATOR = "\x1f"
_SEPARATOR = re.compile(f"[{_SEPARATORS}]")
_OPENS_WITH_CELL = re.compile(
    rf'(?:"[^"]*"|[^"{_SEPARATORS}]*)[{_SEPARATORS}](?! )'
)  # prose has spaces
_FENCE = re.compile(r"```\w*\s*")  # it comes with a table copied from Markdown
_SAMPLE = 1000


def delimited_rows(text: TextIO, opening: str, table: Table, usual_separator: str) -> Rows:
    csv.field_size_limit(limits.CELL_CHARACTERS)
    stated = re.match(r'"?sep=([^" \r\n])"?[\r\n]', opening)
    lines = re.finditer(r"[^\r\n]+", opening[stated.end() if stated else 0 :])
    filled = (line[0] for line in lines if line[0].strip(BLANKS + _SEPARATORS))
    header = max(islice(filled, ROWS_ABOVE_HEADER), key=_header_merit, default="")
    separator = stated[1] if stated else _separator_of(header)
    is_tsv = "\t" in (separator, usual_separator if separator == _NO_SEPARATOR else "")
    records = iter(_Records(text, separator, header, is_tsv))
    return under_header(islice(records, bool(stated), None), table, is_padded=False)


def _header_merit(line: str) -> tuple[int, bool]:
    names = _SEPARATOR.split(line[:_SAMPLE].replace('"', ""))
    return known_names(names), bool(_OPENS_WITH_CELL.match(line))


def _separator_of(header: str) -> str:
    """From the header alone, since the texts under it are full of commas."""
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    try:
        return sniffer.sniff(header[:_SAMPLE], _SEPARATORS).delimiter
    except csv.Error:
        return _NO_SEPARATOR


class _Records:
    """The `csv` module reads each record. This finds where one with a stray quote ends.

    Every line is looked at a fixed number of times.
    """

    def __init__(self, lines: Iterable[str], separator: str, header: str, is_tsv: bool) -> None:
        self._lines, self._ahead = iter(lines), dict[int, str]()  # by number
        self._separator, self._is_tsv = separator, is_tsv
        self._width = len(next(csv.reader([header[: limits.CELL_CHARACTERS]], delimiter=separator)))
        self._has_spaces = ", " in header
        self._number = 1  # of the next line
        self._failed_until = 0  # a quote that is open before this line is known to end badly
        self._searched_until = 0  # no line before this one is the end of an earlier cell
        mark = re.escape(separator)
        # What the csv module takes as a quoted cell; then what is surely no quotation in prose.
        self._quoted = re.compile(rf'(?:^|{mark}) *+"(?:"")*+(?!"[^{mark}\r\n])')
        self._opening = re.compile(rf'(?:^|{mark})"(?:"")*+(?!["{mark}\r\n]|$)')
        self._closing = re.compile(rf'(?<!")"(?:"")*+ *(?:{mark}(?! )|[\r\n]|$)')
        quoted_cell = rf'"(.*?)(?:"(?={mark}(?! )|\Z)|\Z)'
        self._loose_cell = re.compile(rf"(?s)(?:{quoted_cell}|([^{mark}]*)){mark}?")

    def __iter__(self) -> Iterator[Line]:
        blank = BLANKS + self._separator
        while line := self._ahead.pop(self._number, "") or next(self._lines, ""):
            start = self._number
            if not line.strip(blank) or _FENCE.fullmatch(line):
                self._number += 1
                continue
            self._ahead[start] = line
            cells, length, problem = self._record()
            for number in range(start, start + length):
                del self._ahead[number]
            self._number += length
            is_long = problem and length > 1
            place = f"lines {start} to {self._number - 1}" if is_long else f"line {start}"
            if any(map(is_filled, cells)):
                yield Line(place, cells, problem)

    def _record(self) -> tuple[list[str], int, str | None]:
        """Its cells, how many lines it takes, and what is wrong with it."""
        lines = self._from(0, 1 if self._number < self._failed_until else None)
        reader = csv.reader(lines, delimiter=self._separator, strict=True, skipinitialspace=True)
        first, problem = self._ahead[self._number], _STRAY_QUOTE
        try:
            cells, length = next(reader), reader.line_num
            if self._is_tsv and any("\t" in cell and "\n" in cell for cell in cells):
                raise csv.Error  # TSV is often unquoted, so those were rows of their own
            rest = self._rest_of_cell(length, self._quoted) if self._quoted.search(first) else 0
            if not rest:
                return cells, length, None
            length += rest
        except csv.Error as error:
            self._failed_until = max(self._failed_until, self._number + reader.line_num - 1)
            if "field limit" in str(error) and reader.line_num == 1:
                problem = f"a cell is past the limit of {limits.CELL_CHARACTERS:,} characters"
            is_open = first.count('"') % 2 == 1
            length = 1 + self._rest_of_cell(1, self._opening, is_open)
            is_unquoted = self._is_tsv or (self._width == 1 and not is_open)
            if length == 1 and is_unquoted:
                return first.rstrip("\r\n").split(self._separator), 1, None
        text = "".join(self._from(0, length)).rstrip("\r\n")
        found = [quoted or plain for quoted, plain in self._loose_cell.findall(text)[:-1]]
        last = self._width - 1
        return [*found[:last], self._separator.join(found[last:])], length, problem

    def _rest_of_cell(self, start: int, next_record: re.Pattern[str], is_open: bool = False) -> int:
        """How many lines from `start` belong to a cell before them, to judge by their quotes."""
        lines = self._lines_before(next_record, start, is_open)
        closing = [n for n, line in enumerate(lines, start=1) if self._closing.search(line)]
        unmatched = [n for n in closing if lines[n - 1].count('"') % 2]
        if ends := unmatched[-1:] or closing[:is_open]:
            has_cells = self._width > 1 or self._is_tsv
            are_rows = has_cells and all(map(self._is_whole, filter(str.strip, lines[: ends[0]])))
            return 0 if are_rows and not (is_open and lines[0].isspace()) else ends[0]
        if not is_open or self._closing.search(self._ahead[self._number]):
            return 0
        # The closing quote is lost, so the cell goes on until a line looks like a row.
        rows = (n for n, x in enumerate(lines) if self._is_whole(x) or self._quoted.search(x))
        return next(rows, len(lines))

    def _lines_before(self, next_record: re.Pattern[str], start: int, is_open: bool) -> list[str]:
        if self._number < self._searched_until:
            return []
        lines, size = list[str](), 0
        for line in self._from(start, None):
            size += len(line)
            is_quotation = is_open and line[0] == '"' and lines and lines[-1].isspace()
            if size > limits.CHARACTERS or (next_record.search(line) and not is_quotation):
                break
            is_open = is_open and not self._closing.search(line)
            lines.append(line)
        self._searched_until = self._number + start + len(lines)
        return lines

    def _is_whole(self, line: str) -> bool:
        """Whether it looks like a row without quotes. A comma before a space is a sentence's."""
        is_prose = self._separator == "," and ", " in line and not self._has_spaces
        return not (line.isspace() or is_prose) and line.count(self._separator) == self._width - 1

    def _from(self, start: int, end: int | None) -> Iterator[str]:
        """Lines ahead, which stay there."""
        for index in count(start) if end is None else range(start, end):
            if (number := self._number + index) not in self._ahead:
                if not (line := next(self._lines, "")):
                    return
                self._ahead[number] = line
            yield self._ahead[number]
