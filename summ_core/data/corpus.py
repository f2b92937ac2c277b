"""Corpora: JSON Lines files of texts and their reference summaries."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from summ_core.data.files import read_text
from summ_core.errors import SummscopeError

_TEXT_FIELDS = ("article", "source", "text")
_REFERENCE_FIELDS = ("highlights", "references", "summary")


class Example(NamedTuple):
    text: str
    references: tuple[str, ...]


def read_corpus(path: Path) -> list[Example]:
    examples = [_example(row, place) for row, place in _rows(path)]
    if not examples:
        raise SummscopeError(f"{path} holds no examples.")
    return examples


def read_outputs(path: Path) -> list[str]:
    """Another system's summaries, one a line. A blank line is an empty summary."""
    lines = re.split(r"\r\n|\r|\n", read_text(path))
    return lines if lines[-1] else lines[:-1]


def check_data_folder(folder: Path) -> None:
    if not folder.is_dir():
        cause = "is a file; give the folder that holds it" if folder.exists() else "does not exist"
        raise SummscopeError(f"The data folder {folder} {cause}.")


def find_files(folder: Path, patterns: Sequence[str]) -> list[Path]:
    check_data_folder(folder)
    files = []
    for pattern in patterns:
        matches = sorted(folder.glob(pattern))
        if not matches:
            raise SummscopeError(f"No file in {folder} matches {pattern}.")
        files += matches
    return files


def _rows(path: Path) -> Iterator[tuple[dict[str, Any], str]]:
    # Not splitlines: JSON strings may hold U+2028 and its kin unescaped.
    for number, line in enumerate(re.split(r"\r\n|\r|\n", read_text(path)), start=1):
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise SummscopeError(f"{place} is not a JSON object; a corpus has one on each line.")
        yield {name.strip().lower(): value for name, value in row.items()}, place


def _example(row: dict[str, Any], place: str) -> Example:
    text = _field(row, _TEXT_FIELDS, place)
    references = _field(row, _REFERENCE_FIELDS, place)
    if not isinstance(references, list):
        references = [references]
    if not references or not all(isinstance(value, str) for value in [text, *references]):
        raise SummscopeError(f"{place}: the text and its references must be strings.")
    return Example(text, tuple(references))


def _field(row: dict[str, Any], names: Sequence[str], place: str) -> Any:
    for name in names:
        if name in row:
            return row[name]
    raise SummscopeError(f"{place} has none of the fields {', '.join(names)}.")
