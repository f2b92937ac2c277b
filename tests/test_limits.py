"""Each limit in force stands in its own row under Limits, in docs/files.md."""

import re
from pathlib import Path

import pytest

from summ_core import limits
from summ_core.search.settings import MAX_BEAM_SIZE, MAX_LENGTH, MAX_WORDS

PAGE = (Path(__file__).parent.parent / "docs/files.md").read_text("utf-8").split("## Limits")[1]
STATED = dict(re.findall(r"(?m)^\| (.+?) \| (.+) \|$", PAGE)[2:])
LIMITS = {name: value for name, value in vars(limits).items() if name.isupper()}
SPELT = {
    name: f"{value // limits.MEGABYTE:,} MB" if name.endswith("BYTES") else f"{value:,}"
    for name, value in LIMITS.items()
    if name != "MEGABYTE"
} | {"MATRIX_NUMBERS": f"2^{limits.MATRIX_NUMBERS.bit_length() - 1}"}
ROWS = {
    "a document's file": "{DOCUMENT_BYTES}, and {UNPACKED_DOCUMENT_BYTES} unpacked",
    "a web page": "{MARKUP_BYTES} and {ELEMENTS} elements",
    "the XML in a Word file, or a file of subtitles": "{MARKUP_BYTES}",
    "a PDF": "{PAGES} pages, and {PAGE_BYTES} of drawing commands and {PAGE_LINES} lines on a page",
    "a text": "{WORDS} words and {CHARACTERS} characters",
    "a word": "{WORD_CHARACTERS} characters",
    "a text that ROUGE scores": "{CHARACTERS} characters",
    "a batch": "{TABLE_BYTES} packed or unpacked, {TABLE_ROWS} rows and {TABLE_COLUMNS} columns",
    "a cell in CSV": "{CELL_CHARACTERS} characters",
    "a corpus's file": "{CORPUS_BYTES} and {CORPUS_ROWS} rows",
    "a search": f"a beam of {MAX_BEAM_SIZE}, and {MAX_LENGTH} tokens; for a sentence selector, "
    f"also 100 sentences or {MAX_WORDS:,} words",
    "a trace of a sentence selector": "a text of {TRACED_TOKENS} tokens",
    "a checkpoint": "{CHECKPOINT_FILE_BYTES} of weights; widths of 4,096; {MATRIX_NUMBERS} numbers",
}


@pytest.mark.parametrize("row", ROWS)
def test_a_row_opens_with_the_limits_in_force(row):
    assert STATED[row].startswith(ROWS[row].format(**SPELT))


def test_every_limit_has_a_row_and_every_row_is_checked():
    assert set(re.findall(r"{(\w+)}", "".join(ROWS.values()))) == set(SPELT)
    assert set(STATED) == set(ROWS)
