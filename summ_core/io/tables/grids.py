"""CSV and Excel files give lines of cells, which become rows once their header is found."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.io.tables.table import (
    DOUBTFUL_HEADER,
    KNOWN_NAMES,
    LONGEST_NAME,
    Rows,
    Table,
    plain_name,
)

ROWS_ABOVE_HEADER = 30
BLANKS = " \t\r\n\xa0\x1a"

_NAME = re.compile(r"(?![\d.]+$)(?:\S+ ){0,3}\S*[^\s.:]")
_SENTENCE = re.compile(r"(?:\S+ ){2,}\S+\.")


class Line(NamedTuple):
    place: str
    cells: Sequence[Any]
    problem: str | None = None


def known_names(cells: Iterable[Any]) -> int:
    """Count the cells that are common column names, or return 0 if any cell looks like data.

    So a row of data in which one cell happens to say "Article" is not taken for the header.
    """
    names = [str(cell).strip()[:LONGEST_NAME] for cell in cells if is_filled(cell)]
    can_name = all(map(_NAME.fullmatch, names))
    return sum(plain_name(name) in KNOWN_NAMES for name in names) if can_name else 0


def header_index(lines: Sequence[Line]) -> int:
    """Return the index of the line that is likeliest to be the header."""
    usual = Counter(len(line.cells) for line in lines).most_common(1)[0][0]
    merits = []
    for line in lines:
        is_wide = 2 * sum(map(is_filled, line.cells)) > usual
        merits.append(
            (known_names(line.cells), len(line.cells) == usual) if is_wide else (0, False)
        )
    return merits.index(max(merits))


def under_header(lines: Iterator[Line], table: Table, is_padded: bool) -> Rows:
    opening = list(islice(lines, ROWS_ABOVE_HEADER))
    if not opening:
        return
    header = opening[start := header_index(opening)]
    limits.check(table.name, len(header.cells), limits.TABLE_COLUMNS, "columns")
    _check_header(header, table)
    if start:
        table.notes.append(f"The header is on {header.place}; what is above it was left out.")
    names = distinct(header.cells)
    named = max(number for number, cell in enumerate(header.cells, start=1) if is_filled(cell))
    for place, cells, problem in chain(opening[start + 1 :], lines):
        if cells == header.cells:
            continue  # two files were joined
        if not is_padded and (len(cells) < named or any(map(is_filled, cells[len(names) :]))):
            mismatch = f"it has {len(cells)} cells where the header has {named}"
            problem = (
                problem or f"{mismatch}; quote any text that holds a separator or a line break"
            )
        row = {
            names[i] if i < len(names) else f"column {i + 1}": cell
            for i, cell in enumerate(cells)
            if i < named or is_filled(cell)
        }
        yield place, row, problem


def _check_header(header: Line, table: Table) -> None:
    given = [str(cell).strip() for cell in header.cells if is_filled(cell)]
    if max(map(len, given)) > LONGEST_NAME or all(map(_SENTENCE.fullmatch, given)):
        raise SummscopeError(f"{table.name}, {header.place}: the first row must name the columns.")
    is_known = any(plain_name(name) in KNOWN_NAMES for name in given)
    if not is_known and any(map(_reads_like_text, given)):
        table.notes.append(DOUBTFUL_HEADER)


def _reads_like_text(name: str) -> bool:
    """Tell whether a header cell reads like a text rather than a column's name.

    "Rain closed park" does, and "Customer review text" does not.
    """
    words = name.split()
    is_label = len(words) == 3 and any(plain_name(word) in KNOWN_NAMES for word in words)
    return (len(words) > 2 and not is_label) or (len(words) > 1 and name[-1] in ".!?")


def distinct(cells: Sequence[Any]) -> list[str]:
    """Turn header cells into unique column names. A second "text" becomes "text'"."""
    names, repeats = dict[str, None](), Counter[str]()
    for number, cell in enumerate(cells, start=1):
        name = given = str(cell).strip().lstrip("\ufeff") if is_filled(cell) else f"column {number}"
        while name in names:
            repeats[given] += 1
            name = given + ("'" * repeats[given] if repeats[given] < 4 else f"'{repeats[given]}")
        names[name] = None
    return list(names)


def is_filled(cell: Any) -> bool:
    return cell is not None and bool(str(cell).strip(BLANKS))
