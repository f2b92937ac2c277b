"""A `Table` holds a file's rows, and finds the columns of its texts and its references."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from summ_core import limits
from summ_core.errors import SummscopeError

# Within a tier, two names are ambiguous. `source` is as often a newspaper's name.
TEXT_NAMES = (
    "article text content document body story articles texts articletext fulltext".split(),
    "source src input sentence description".split(),
)
SUMMARY_NAMES = (
    "highlights references reference referencesummary summary summaries target tgt".split(),
    "abstract output".split(),
)
TITLE_NAMES = ("title headline".split(),)
KNOWN_NAMES = {name for names in (*TEXT_NAMES, *SUMMARY_NAMES, *TITLE_NAMES) for name in names}
LONGEST_NAME = 100

DOUBTFUL_HEADER = "The first row reads like a text, but was taken as the header."

# Each row's place in its file, its cells, and any reason why it could not be read.
Rows = Iterator[tuple[str, dict[str, Any], str | None]]

# What spreadsheets, databases, R and pandas write where they have no value.
_MISSING = set(
    "#N/A #REF! #VALUE! #NAME? #DIV/0! #NUM! #NULL! #SPILL! #CALC! #ERROR! #GETTING_DATA "
    "#NV #WERT! #BEZUG! #N/D #N/B N/A NA <NA> NaN NULL \\N".split()
)


@dataclass
class Table:
    """This holds a table's columns and rows, with notes on any problems in reading its file.

    A row is a dict by column name, and has no key for a cell that the file does not give.
    """

    name: str
    columns: list[str] = field(default_factory=list)
    rows: list[dict[str, Any]] = field(default_factory=list)
    places: list[str] = field(default_factory=list)  # where each row is in the file
    problems: dict[int, str] = field(default_factory=dict)  # why a row, by index, is unreadable
    notes: list[str] = field(default_factory=list)  # what a reader should be told of the file
    sheets: list[str] = field(default_factory=list)  # a workbook's, with the one in `rows` first

    def text_column(self, given: str | None = None) -> str:
        """Return the name of the column that holds the texts to summarize.

        That is `given`, or else a column with a usual name such as "article", or else the only
        column.
        """
        found = self._find(given, TEXT_NAMES, "--text-column")
        if found is None and DOUBTFUL_HEADER in self.notes:
            raise SummscopeError(
                f"{self._has()}, so it may have no header. Add a first row that names the columns, "
                "such as 'text', or say which holds the texts with --text-column."
            )
        if found is None and len(self.columns) != 1:
            raise SummscopeError(f"{self._has()}. Say which holds the texts with --text-column.")
        return found or self.columns[0]

    def reference_column(
        self, given: str | None = None, task: str = "article", text_column: str | None = None
    ) -> str | None:
        """Return the name of the column of reference summaries, or None if there is no such column.

        That is `given`, or else a column with a usual name such as "summary", but never
        `text_column`. The "headline" task prefers a column of titles.
        """
        tiers = (*TITLE_NAMES, *SUMMARY_NAMES) if task == "headline" else SUMMARY_NAMES
        taken = plain_name(text_column or "")
        others = ([name for name in names if name != taken] for names in tiers)
        found = self._find(given, others, "--reference-column")
        if found and found == text_column:
            raise SummscopeError(f"The column {found} cannot hold both texts and references.")
        return found

    def _find(self, given: str | None, tiers: Iterable[Sequence[str]], flag: str) -> str | None:
        if given in self.columns:
            return given
        for names in [[plain_name(given)]] if given else tiers:
            found = [column for column in self.columns if plain_name(column) in names]
            if len(found) > 1:
                raise SummscopeError(f"{self.name} has {' and '.join(found)}; choose with {flag}.")
            if found:
                return found[0]
        if given:
            raise SummscopeError(f"{self._has()}, and none named {given}.")
        return None

    def _has(self) -> str:
        names = ", ".join(repr(column[:30]) for column in self.columns[:12])
        return f"{self.name} has the columns {names}"


def plain_name(column: str) -> str:
    return "".join(filter(str.isalnum, column.lower()))


def surveyed(table: Table, rows: Rows, most: int) -> Rows:
    """Yield `rows` unchanged, and add each new column's name to `table`.

    A table is refused if it is empty, or has more than `most` rows or too many columns.
    """
    seen, count, first = set[str](), 0, ""
    for count, (place, row, problem) in enumerate(rows, start=1):
        table.columns += (column for column in row if column not in seen)
        seen.update(row)
        limits.check(table.name, count, most, "rows")
        limits.check(table.name, len(seen), limits.TABLE_COLUMNS, "columns")
        first = first or f"{place}: {problem or 'it is empty'}"
        yield place, row, problem
    if not count:
        raise SummscopeError(f"{table.name} holds no examples.")
    if not seen:
        raise SummscopeError(f"{table.name}, {first}.")


def filled(table: Table, rows: Rows) -> Table:
    for place, row, problem in rows:
        if problem:
            table.problems[len(table.rows)] = problem
        table.rows.append(row)
        table.places.append(place)
    return table


def join_synonyms(table: Table, tiers: Iterable[Sequence[str]]) -> None:
    """Merge, in place, columns such as "article" and "text" if no row has more than one of them.

    Two joined files give such a table. `tiers` holds lists of names, which all count as synonyms.
    """
    names = {name for tier in tiers for name in tier}
    found = [column for column in table.columns if plain_name(column) in names]
    if len(found) < 2 or any(len(row.keys() & found) > 1 for row in table.rows):
        return
    for row in table.rows:
        for column in row.keys() & found:
            row[found[0]] = row.pop(column)
    table.columns = [column for column in table.columns if column not in found[1:]]


def is_missing(cell: Any) -> bool:
    """Tell whether a cell is absent, or holds only a mark that says so, such as #N/A."""
    return cell is None or cell != cell or (isinstance(cell, str) and cell.strip() in _MISSING)


def references_in(cell: Any) -> tuple[str, ...]:
    """Return the reference summaries in a cell, which may hold one value, a list or nothing."""
    values = cell if isinstance(cell, list) else [cell]
    return tuple(str(value) for value in values if not is_missing(value))
