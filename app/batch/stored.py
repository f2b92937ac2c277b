"""The format in which the browser keeps a batch. Whatever comes back may have been altered.

A desk, which is small, names a table and holds the choices. The table and its summaries are
packed in parts. Each label is a record of its own, so that two tabs never write over each other.
"""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping
from datetime import date, datetime, time
from decimal import Decimal
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, Field, FiniteFloat, InstanceOf, model_validator

from app.batch.labels import Label, Verdict, digest
from app.batch.state import MOST_ROWS, Choices, View
from summ_core import SummscopeError, Table

FORMAT_VERSION = 1

_MOST_UNPACKED = 250_000_000  # bytes, a little more than the largest table that can be read
_MOST_COLUMNS = 1000
_NOT_IN_JSON: dict[str, Any] = {
    "datetime": datetime.fromisoformat,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "Decimal": Decimal,
}
_Text = InstanceOf[
    str
]  # pydantic's own string refuses half a surrogate pair, which a cell may hold
_Stored = TypeVar("_Stored", bound="_Record")


class _Record(BaseModel):
    format_version: Literal[1]


class Desk(_Record):
    table: str
    choices: Choices
    view: View


class _Label(_Record):
    verdict: Verdict | None
    model: str = ""
    summary: _Text = ""


class Summaries(_Record):
    made: FiniteFloat  # a time, since a retrained model's take the place of its earlier ones
    # As `summarize_table` has them: the text, its sentences, a note, any error, and their maker.
    entries: dict[str, tuple[_Text, list[_Text], _Text, _Text | None, str]]


class _Table(_Record):
    name: str
    columns: Annotated[list[str], Field(min_length=1, max_length=_MOST_COLUMNS)]
    rows: Annotated[list[dict[str, Any]], Field(min_length=1, max_length=MOST_ROWS)]
    places: list[str]
    problems: dict[int, _Text]
    notes: list[str]
    sheets: list[str]
    types: list[tuple[int, str, str]]  # the row, column and type of each cell that JSON lacks

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        if len(self.places) != len(self.rows) or len(set(self.columns)) != len(self.columns):
            raise ValueError("the rows or the columns are out of step")
        if not all(0 <= index < len(self.rows) for index in self.problems):
            raise ValueError("a problem has no row")
        for index, column, kind in self.types:
            self.rows[index][column] = _NOT_IN_JSON[kind](self.rows[index][column])
        return self


def write_desk(table_id: str, choices: Choices, view: View) -> str:
    return Desk(format_version=1, table=table_id, choices=choices, view=view).model_dump_json()


def read_desk(text: str) -> Desk:
    return _read(Desk, text)


def blank_label(model: str, summary: str) -> dict[str, Any]:
    """Return a summary's label record, to which the browser adds the visitor's verdict on a click.

    `model` is the model that wrote the summary, or "" for a summary from the table.
    """
    of_model = {"model": model, "summary": summary} if model else {}
    return {"format_version": FORMAT_VERSION, **of_model}


def read_label(key: str, text: str) -> Label:
    record = _read(_Label, text)
    if record.model and not key.endswith(f"-{digest(record.summary)}"):
        raise SummscopeError("it is damaged")
    return Label(record.verdict, record.model, record.summary)


def pack_table(table: Table) -> str:
    types = [
        (index, column, type(cell).__name__)
        for index, row in enumerate(table.rows)
        for column, cell in row.items()
        if type(cell).__name__ in _NOT_IN_JSON
    ]
    fields = ("name", "columns", "rows", "places", "problems", "notes", "sheets")
    return _pack({name: getattr(table, name) for name in fields} | {"types": types})


def unpack_table(packed: str) -> Table:
    x = _read(_Table, packed, is_packed=True)
    return Table(x.name, x.columns, x.rows, x.places, x.problems, x.notes, x.sheets)


def pack_summaries(entries: Mapping[str, list[Any]]) -> str:
    return _pack({"made": datetime.now().timestamp(), "entries": entries})


def unpack_summaries(packed: str) -> Summaries:
    return _read(Summaries, packed, is_packed=True)


def _pack(values: dict[str, Any]) -> str:
    text = json.dumps({"format_version": FORMAT_VERSION} | values, default=str, ensure_ascii=False)
    data = text.encode(errors="surrogatepass")
    return b64encode(zlib.compress(data, level=1)).decode()


def _read(kind: type[_Stored], text: str, is_packed: bool = False) -> _Stored:
    try:
        data = (
            zlib.decompressobj().decompress(b64decode(text), _MOST_UNPACKED) if is_packed else text
        )
        values = json.loads(data)
        if values["format_version"] > FORMAT_VERSION:
            raise SummscopeError("it needs a newer Summscope")
        return kind.model_validate(values)
    except (ValueError, LookupError, TypeError, ArithmeticError, RecursionError, zlib.error):
        raise SummscopeError("it is damaged") from None
