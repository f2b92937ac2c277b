"""A table of numbers is rounded in the same way for the screen, for CSV and for LaTeX."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import isnan
from typing import Any

from summ_core.io.tables.latex import Column, latex_table
from summ_core.io.tables.table import Table
from summ_core.io.tables.writing import write_table

_PLACES = 2


@dataclass(frozen=True)
class Figures:
    """This is a table of numbers that can be shown, or exported as CSV or LaTeX.

    The first column names the rows. None and NaN are left blank.
    """

    columns: Sequence[str]
    rows: Sequence[Mapping[str, Any]]
    places: Mapping[str, int] = field(default_factory=dict)  # decimals by column, if not two

    def shown(self, column: str) -> list[str]:
        """Return a column's cells as strings for display, with floats rounded."""
        places = self.places.get(column, _PLACES)
        return [
            f"{x:.{places}f}" if isinstance(x, float) else "" if x is None else str(x)
            for x in self._values(column)
        ]

    def is_numeric(self, column: str) -> bool:
        return all(isinstance(x, int | float | None) for x in self._values(column))

    def to_csv(self) -> bytes:
        rows: list[dict[str, Any]] = [{} for _ in self.rows]
        for column in self.columns:
            for row, value, shown in zip(
                rows, self._values(column), self.shown(column), strict=True
            ):
                row[column] = float(shown) if isinstance(value, float) else value
        return write_table(Table("figures", list(self.columns), rows))

    def to_latex(self) -> str:
        return latex_table([Column(x, self.shown(x), self.is_numeric(x)) for x in self.columns])

    def _values(self, column: str) -> list[Any]:
        values = (row.get(column) for row in self.rows)
        return [None if isinstance(x, float) and isnan(x) else x for x in values]
