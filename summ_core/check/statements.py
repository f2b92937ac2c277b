"""A text as the statements that can be evidence: its sentences, and its tables' rows."""

import re
from collections.abc import Iterator
from itertools import groupby, zip_longest
from typing import NamedTuple

from summ_core.check.result import Span
from summ_core.layout.tidying import tidy
from summ_core.text.document import read_document
from summ_core.text.tokens import is_word

_MOST_TOKENS = 150  # a longer sentence is taken in parts, which keeps the work linear
_TABLE = re.compile(
    r"^(?P<head>.*\|.*)\r?\n(?=.*\|)[ |:]*-[ |:-]*\r?\n(?P<rows>(?:.*\|.*(?:\n|\Z))+)", re.MULTILINE
)


class Statement(NamedTuple):
    span: Span  # in the text as it was given
    prose: str  # without markup, as a model reads it


def statements_in(text: str) -> list[Statement]:
    """Split the text into its sentences and table rows, in order.

    A title or caption, which summarizers skip, counts too.
    """
    found: list[Statement] = []
    done = 0
    for table in _TABLE.finditer(text):
        found += _sentences(text[done : table.start()], done)
        found += _rows(table)
        done = table.end()
    return [*found, *_sentences(text[done:], done)]


def _sentences(text: str, offset: int) -> Iterator[Statement]:
    tidied = tidy(text, keep_all=True)
    document = read_document(tidied.text, tidied.breaks)
    for _, group in groupby(
        zip(document.sentence_of, document.tokens, strict=True), lambda x: x[0]
    ):
        tokens = [token for _, token in group if token.start < token.end]
        for first in range(0, len(tokens), _MOST_TOKENS):
            part = tokens[first : first + _MOST_TOKENS]
            if any(is_word(token.word) for token in part):
                start, end = tidied.span(part[0].start, part[-1].end)
                prose = " ".join(tidied.text[part[0].start : part[-1].end].split())
                yield Statement((offset + start, offset + end), prose)


def _rows(table: re.Match[str]) -> Iterator[Statement]:
    """Yield each table row as a statement of "column: cell" pairs, so that it is clear alone."""
    names, offset = _cells(table["head"]), table.start("rows")
    for row in re.finditer(r"\S(?:.*\S)?", table["rows"]):
        cells = zip_longest(names, _cells(row[0]), fillvalue="")
        if parts := [f"{name}: {cell}" if name else cell for name, cell in cells if cell]:
            yield Statement((offset + row.start(), offset + row.end()), "; ".join(parts) + ".")


def _cells(row: str) -> list[str]:
    inner = row.strip().removeprefix("|").removesuffix("|")
    return [cell.strip(" \t*") for cell in re.split(r"(?<!\\)\|", inner)]
