"""A corpus is read from a table, as texts with their reference summaries."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.io.files import read_text
from summ_core.io.tables.native import lines_of
from summ_core.io.tables.records import HUB_PREFIX
from summ_core.io.tables.table import (
    SUMMARY_NAMES,
    TEXT_NAMES,
    TITLE_NAMES,
    filled,
    is_missing,
    join_synonyms,
    plain_name,
)
from summ_core.io.tables.table_formats import open_table
from summ_core.locations import OWN_DATA

OWN_PREFIX = "summscope:"  # before a data file that comes with Summscope


class Example(NamedTuple):
    text: str
    references: tuple[str, ...]


def read_corpus(
    path: Path,
    task: str = "article",
    text_column: str | None = None,
    reference_column: str | None = None,
    sheet: str | None = None,
    output_columns: Sequence[str] = (),
    drops_marks: bool = False,
) -> list[Example]:
    """Read a table as examples, each a text with its reference summaries.

    `task` "headline" takes titles as the references, if the table has both summaries and titles.
    `output_columns` hold a system's summaries, so they are never taken for the references.
    `drops_marks` reads a cell such as #N/A as empty. Training and studies leave it off, since a
    stored run must find the data that it began with.
    """
    table = filled(*open_table(path, None, sheet, limits.CORPUS_BYTES, limits.CORPUS_ROWS))
    for index, problem in table.problems.items():
        raise SummscopeError(f"{path}, {table.places[index]}: {problem}.")
    set_aside = set(map(plain_name, output_columns)) - {plain_name(reference_column or "")}
    table.columns = [column for column in table.columns if plain_name(column) not in set_aside]
    if not (text_column or reference_column):
        for tiers in (TEXT_NAMES, SUMMARY_NAMES, TITLE_NAMES):
            join_synonyms(table, tiers)
    texts = table.text_column(text_column)
    references = table.reference_column(reference_column, task, texts)
    references = references or table.reference_column(None, "headline", texts)
    if references is None:
        raise SummscopeError(
            f"{path} has no column of summaries among {', '.join(table.columns[:12])}; "
            "name it with --reference-column."
        )
    for note in table.notes:
        logging.getLogger(__name__).warning("%s: %s", table.name, note)
    examples = []
    for row, place in zip(table.rows, table.places, strict=True):
        text, cell = row.get(texts), row.get(references)
        parts = (text, *(cell if isinstance(cell, list) else [cell]))
        if any(isinstance(part, list | dict) for part in parts):
            raise SummscopeError(f"{path}, {place}: the text and its references must be strings.")
        text, *written = (None if drops_marks and is_missing(part) else part for part in parts)
        given = tuple(str(reference) for reference in written if reference is not None)
        examples.append(Example("" if text is None else str(text), given or ("",)))
    return examples


def read_outputs(path: Path) -> list[str]:
    """Read another system's summaries, one a line. A blank line is an empty summary."""
    return lines_of(read_text(path))


def check_data_folder(folder: Path) -> None:
    if not folder.is_dir():
        cause = "is a file; give the folder that holds it" if folder.exists() else "does not exist"
        raise SummscopeError(f"The data folder {folder} {cause}.")


def find_files(folder: Path, patterns: Sequence[str]) -> list[Path]:
    check_data_folder(folder)
    files = []
    for pattern in patterns:
        if pattern.startswith(HUB_PREFIX):
            matches = [Path(pattern)]
        elif pattern.startswith(OWN_PREFIX):
            matches = sorted(OWN_DATA.glob(pattern.removeprefix(OWN_PREFIX)))
        else:
            matches = sorted(folder.glob(pattern))
        if not matches:
            raise SummscopeError(f"No file in {folder} matches {pattern}.")
        files += matches
    return files
