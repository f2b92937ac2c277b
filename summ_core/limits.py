"""Limits on the size of inputs, which docs/files.md also states."""

from summ_core.errors import SummscopeError

MEGABYTE = 1_000_000

DOCUMENT_BYTES = 50 * MEGABYTE
UNPACKED_DOCUMENT_BYTES = 100 * MEGABYTE
MARKUP_BYTES = 10 * MEGABYTE  # a web page, subtitles, or the XML of a Word file
ELEMENTS = 50_000  # of a web page
PAGES = 500
PAGE_LINES = 10_000
PAGE_BYTES = 3 * MEGABYTE  # the drawing commands of one PDF page

CHARACTERS = 1_000_000
WORDS = 100_000
WORD_CHARACTERS = 2_000
TRACED_TOKENS = 15_000  # of a model that reads a whole text

TABLE_BYTES = 200 * MEGABYTE  # packed or unpacked
TABLE_ROWS = 100_000
TABLE_COLUMNS = 1_000
CELL_CHARACTERS = 20_000_000  # in a CSV file, where an unclosed quote would take all the rest
CORPUS_BYTES = 8_000 * MEGABYTE
CORPUS_ROWS = 10_000_000

CHECKPOINT_FILE_BYTES = 2_000 * MEGABYTE
MATRIX_NUMBERS = 2**28


def check(what: str, count: int, limit: int, unit: str) -> None:
    if count > limit:
        amount = f"{limit // MEGABYTE:,} MB" if unit == "bytes" else f"{limit:,} {unit}"
        raise SummscopeError(f"{what} is past the limit of {amount}.")
