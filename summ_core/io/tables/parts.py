"""A large table is read a few rows at a time, so that it never lies in memory whole."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import SpooledTemporaryFile, gettempdir
from typing import IO, NamedTuple

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.io.tables.table import Rows, Table, filled
from summ_core.io.tables.table_formats import open_table

_BYTES_IN_MEMORY = 20 * limits.MEGABYTE
_PART_ROWS = 256
_PART_BYTES = 2 * limits.MEGABYTE


class TableInParts(NamedTuple):
    outline: Table  # the columns and notes, without rows
    row_count: int
    parts: Iterator[Table]


@contextmanager
def read_in_parts(path: Path, sheet: str | None) -> Iterator[TableInParts]:
    """Open a table, and yield its columns, its row count and an iterator over batches of its rows.

    All rows go into a temporary file first, so that a bad table is refused before any work.
    """
    outline, rows = open_table(path, None, sheet, limits.TABLE_BYTES, limits.TABLE_ROWS)
    with SpooledTemporaryFile(_BYTES_IN_MEMORY) as spool:
        count = 0
        for row in rows:
            count += 1
            try:
                pickle.dump(row, spool)
            except RecursionError:
                pickle.dump((row[0], {}, "it is nested too deep"), spool)
            except OSError as error:
                raise SummscopeError(f"Cannot write in {gettempdir()}: {error.strerror}.") from None
        yield TableInParts(outline, count, _parts(outline, spool))


def _parts(outline: Table, spool: IO[bytes]) -> Iterator[Table]:
    def rows_until(end: int) -> Rows:
        for _ in range(_PART_ROWS):
            if spool.tell() < end:
                yield pickle.load(spool)

    size = spool.tell()
    spool.seek(0)
    while spool.tell() < size:
        empty = replace(outline, rows=[], places=[], problems={}, notes=[])
        yield filled(empty, rows_until(min(size, spool.tell() + _PART_BYTES)))
