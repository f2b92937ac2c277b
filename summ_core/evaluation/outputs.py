"""Summaries that another system wrote, and whether they line up with their texts."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from summ_core.errors import SummscopeError
from summ_core.io.corpus import read_outputs
from summ_core.io.tables.table import Table, is_missing, plain_name
from summ_core.io.tables.table_formats import is_table, read_table
from summ_core.text.english import is_content_word

_OUTPUT_NAMES = (
    "output outputs prediction predictions hypothesis candidate generated generatedsummary".split(),
    "summary summaries".split(),
)
_ROWS_COMPARED = 40


def summary_column(table: Table, given: str | None, text_column: str | None = None) -> str:
    """Return the name of the table's column of summaries.

    It is `given`, or else a column with a usual name, or else the only one besides `text_column`.
    """
    others = [column for column in table.columns if column != text_column]
    if given in table.columns:
        return given
    for names in [[plain_name(given)]] if given else _OUTPUT_NAMES:
        found = [column for column in others if plain_name(column) in names]
        if len(found) == 1:
            return found[0]
    if not given and len(others) == 1:
        return others[0]
    listed = ", ".join(repr(column[:30]) for column in table.columns[:12])
    advice = (
        f", and none named {given}"
        if given
        else ". Say which holds the summaries with --summary-column"
    )
    raise SummscopeError(f"{table.name} has the columns {listed}{advice}.")


def cell_text(cell: Any) -> str:
    """Return a table cell as text, with a list's items on separate lines."""
    if isinstance(cell, list):
        return "\n".join(map(cell_text, cell))
    return "" if is_missing(cell) else str(cell)


def column_outputs(table: Table, column: str | None) -> list[str]:
    if table.problems:
        index, problem = next(iter(table.problems.items()))
        raise SummscopeError(f"{table.name}, {table.places[index]}: {problem}.")
    column = summary_column(table, column)
    return [cell_text(row.get(column)) for row in table.rows]


def file_outputs(path: Path, column: str | None, expected: int) -> list[str]:
    """Read summaries from a file that is either a table or one summary a line.

    A .csv file may be either, and the `expected` number of summaries tells which.
    """
    if not (column or is_table(path)):
        return read_outputs(path)
    if not column and path.suffix.lower() in (".csv", ".tsv"):
        lines = read_outputs(path)
        header = set(map(plain_name, re.split("[,;\t]", lines[0]))) if lines else set()
        is_header = any(header.intersection(names) for names in _OUTPUT_NAMES)
        if len(lines) == expected > 0 and not is_header and len(lines[0].split()) > 2:
            return lines
    return column_outputs(read_table(path), column)


def order_note(summaries: Sequence[str], texts: Sequence[str]) -> str | None:
    """Return a warning if many summaries match another row's text far better than their own."""
    sources = [_words(text) for text in texts[:_ROWS_COMPARED]]
    strays, compared = [], 0
    for row, words in enumerate(map(_words, summaries[: len(sources)])):
        shared = [len(words & source) for source in sources]
        if words:
            compared += 1
        if max(shared) > max(2 * shared[row], len(words) / 2):
            strays.append((row, shared.index(max(shared))))
    if len(strays) < 2 or 3 * len(strays) < compared:
        return None
    row, other = strays[0]
    return (
        "The summaries don't seem to line up with the texts: "
        f"summary {row + 1} reads like one of text {other + 1}, and others are astray too."
    )


def _words(text: str) -> set[str]:
    return set(filter(is_content_word, re.findall(r"\w+", text[:20_000].lower())))
