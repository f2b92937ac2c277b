"""Parquet files and Hugging Face data sets give rows that already name their cells."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from importlib.util import find_spec

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.io.files import File
from summ_core.io.tables.table import Rows

HUB_PREFIX = "hf:"

_SPLITS = re.compile(r"train|test|validation|dev")


def numbered_lines(text: Iterable[str]) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(text, start=1):
        if line.strip():
            yield f"line {number}", line.strip().lstrip("\ufeff")


def parquet_rows(file: File, limit: int) -> Rows:
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(io.BytesIO(file.data))
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        limits.check(
            f"Unpacked, {file.name}", sum(x.total_byte_size for x in groups), limit, "bytes"
        )
        size = number = 0
        for batch in table.iter_batches(8):  # few, since a value stored once may fill every row
            size += batch.nbytes
            limits.check(f"Unpacked, {file.name}", size, limit, "bytes")
            for row in batch.to_pylist():
                number += 1
                yield f"row {number}", row, None
    except (pyarrow.ArrowException, OSError, ValueError):
        raise SummscopeError(f"Cannot read {file.name}: it is a damaged Parquet file.") from None


def hub_name(source: str | os.PathLike[str]) -> str | None:
    """Return `source` if it names a Hugging Face data set, as hf:owner/name does, or else None.

    Windows' backslashes are turned back into slashes.
    """
    name = os.fspath(source)
    return name.replace("\\", "/") if name.startswith(HUB_PREFIX) else None


def hub_rows(name: str) -> Rows:
    """Load the Hugging Face data set hf:NAME[:CONFIG][:SPLIT]. The default split is "train"."""
    if not find_spec("datasets"):
        raise SummscopeError(
            'Data sets need an extra: in the Summscope folder, pip install -e ".[datasets]".'
        )
    import datasets

    path, *parts = re.split(r":(?![\\/])(?![^[]*\])", name.removeprefix(HUB_PREFIX))
    split = parts.pop() if parts[1:] or (parts and _SPLITS.match(parts[-1])) else "train"
    try:
        rows = datasets.load_dataset(path, *parts[:1], split=split)
    except Exception as error:  # datasets has no one kind of error
        cause = (str(error).splitlines() or [type(error).__name__])[0]
        raise SummscopeError(f"Cannot load {name}: {cause}") from None
    return ((f"row {number}", row, None) for number, row in enumerate(rows, start=1))
