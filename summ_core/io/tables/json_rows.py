"""Rows are read from JSON Lines, and from JSON in the shapes that programs save tables in."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from typing import Any, TextIO

from summ_core.errors import SummscopeError
from summ_core.io.tables.grids import distinct
from summ_core.io.tables.records import numbered_lines
from summ_core.io.tables.table import KNOWN_NAMES, TEXT_NAMES, Rows, Table, plain_name

_DECODER = json.JSONDecoder(strict=False)
# Also comments, and the fence that comes with JSON copied from Markdown.
_BETWEEN_VALUES = re.compile(r"(?:[\s,\ufeff\x1a]+|(?:#|//|```)[^\r\n]*[\r\n])*+")
_CHARACTERS_AT_ONCE = 1 << 20
_DEEPEST = 4
_NO_OBJECT = "it is not a JSON object"


def json_rows(text: TextIO, opening: str, table: Table) -> Rows:
    """Return the rows of a JSON or JSON Lines file.

    `opening` is a copy of the file's start, which shows its format. `table` gives the name for
    errors, and takes any notes. JSON Lines are parsed line by line, so a broken line spoils only
    its own row.
    """
    first, *rest = re.split(r"[\r\n]+", opening[_next_value(opening) :].strip(), maxsplit=1)
    goes_on = first.rstrip().endswith(("{", "[", ",")) or (rest and re.match(r'\s*["\]}]', rest[0]))
    if not first.startswith(("{", "[")) or (rest and first[0] == "{" and not goes_on):
        lines = numbered_lines(text)
        return (_line_row(place, x) for place, x in lines if _next_value(f"{x}\n") < len(x))
    values = _values(text, table.name, is_array=first[0] == "[")
    head = list(islice(values, 2))
    items = (
        _rows_within(head[0], table) if first[0] == "{" and len(head) == 1 else chain(head, values)
    )
    if items is None:
        return iter([("line 1", head[0], None)])
    return (_row(f"item {number}", item) for number, item in enumerate(items, start=1))


def _next_value(text: str, start: int = 0) -> int:
    return next(_BETWEEN_VALUES.finditer(text, start)).end()


def _line_row(place: str, line: str) -> tuple[str, dict[str, Any], str | None]:
    try:
        return _row(place, _DECODER.decode(line))
    except (ValueError, RecursionError) as error:
        return place, {}, f"{_NO_OBJECT} ({_cause(error)})"


def _row(place: str, value: Any) -> tuple[str, dict[str, Any], str | None]:
    if isinstance(value, str):
        return place, {"text": value}, None
    return (place, value, None) if isinstance(value, dict) else (place, {}, _NO_OBJECT)


def _values(text: TextIO, name: str, is_array: bool) -> Iterator[Any]:
    """Yield a JSON array's items, or successive JSON values, reading the file piece by piece."""
    held, at, lines_before, is_inside, has_ended = "", 0, 0, False, False
    while True:
        at = _next_value(held, at)
        if is_array and held[at : at + 1] == ("]" if is_inside else "["):
            at, is_inside = at + 1, not is_inside
            continue
        if has_ended and at == len(held) and not is_inside:
            return
        try:
            value, end = _DECODER.raw_decode(held, at)
            if end < len(held) or has_ended:  # a number may go on in the next piece
                at = end
                yield value
                continue
        except (ValueError, RecursionError) as error:
            if has_ended:
                line = lines_before + getattr(error, "lineno", 1)
                cause = "it is cut short" if at == len(held) else _cause(error)
                raise SummscopeError(
                    f"{name}, line {line}: {_NO_OBJECT} or array ({cause})."
                ) from None
        lines_before += held.count("\n", 0, at)
        more = text.read(max(_CHARACTERS_AT_ONCE, len(held) - at))
        has_ended = not more
        if has_ended and not held.endswith("\n"):
            more = "\n"  # it ends a comment on the last line
        held, at = held[at:] + more, 0


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg[0].lower()}{error.msg[1:].removesuffix(' at')} at column {error.colno}"
    return "it is nested too deep, or a number is too long"


def _rows_within(whole: dict[str, Any], table: Table) -> Iterable[Any] | None:
    """Return the rows of a table that is saved as one JSON object, or None if `whole` is one row.

    The object may wrap a list of rows, or hold the table column by column. If it wraps a list,
    `table` gets a note that says which list was read.
    """
    texts = {name for names in TEXT_NAMES for name in names}
    values = list(whole.values())
    lists = dict(_lists_of_rows(whole, ""))
    known = {path: rows for path, rows in lists.items() if _has_known_name(rows[0])}
    names = {plain_name(name) for name, value in whole.items() if isinstance(value, str)}
    if names & set(TEXT_NAMES[0]) or (names & texts and not known):
        return None
    if isinstance(whole.get("columns"), list) and _are(whole.get("data"), list):
        columns = distinct(whole["columns"])
        return [dict(zip(columns, row, strict=False)) for row in whole["data"]]
    if len(found := known or lists) > 1:
        paths = ", ".join(map(repr, islice(found, 12)))
        raise SummscopeError(
            f"{table.name} holds several lists of rows ({paths}); "
            "save the one that you want as a file of its own."
        )
    for path, rows in found.items():
        table.notes.append(f"The rows are those of {path!r}.")
        return rows
    if _are(values, list):
        return (dict(zip(whole, row, strict=True)) for row in zip_longest(*values))
    if not _are(values, dict):
        return None
    if _has_known_name(values[0]) or all(map(str.isdigit, whole)):
        return [{"key": key, **row} for key, row in whole.items()]
    by_index: dict[str, dict[str, Any]] = {}
    for name, column in whole.items():
        for index, cell in column.items():
            by_index.setdefault(index, {})[name] = cell
    return list(by_index.values())


def _lists_of_rows(whole: dict[str, Any], path: str, depth: int = 1) -> Iterator[tuple[str, Any]]:
    for key, value in whole.items():
        if isinstance(value, list) and _are(value[:1], dict):
            yield path + key, value
        elif isinstance(value, dict) and depth < _DEEPEST:
            yield from _lists_of_rows(value, f"{path}{key[:30]}.", depth + 1)


def _has_known_name(row: dict[str, Any]) -> bool:
    return any(plain_name(name) in KNOWN_NAMES for name in row)


def _are(values: Any, kind: type) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(x, kind) for x in values)
