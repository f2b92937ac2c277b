"""The text of a PDF."""

import io
import logging
import re
import time
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, takewhile
from math import hypot
from statistics import median
from typing import NamedTuple

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.io.files import File

_EDGE_LINES = 2
_PAGE_NUMBER = re.compile(r"\W*(?:page )?\d{1,3}(?: ?(?:of|/) ?\d+)?\W*", re.IGNORECASE)
_TITLE_SCALE = 1.15


class _Piece(NamedTuple):
    characters: int  # spaces aside
    height: float


def pdf_text(file: File) -> str:
    logging.getLogger("pypdf").setLevel(logging.CRITICAL + 1)  # its remarks quote the file
    try:
        pages = [[line.strip() for line in page.strip().splitlines()] for page in _pages(file)]
    except SummscopeError:
        raise
    except Exception:  # pypdf has no one kind of error for a bad file
        raise SummscopeError(f"Cannot read {file.name}: it is a damaged PDF.") from None
    text = "\n".join(_without_running_heads(pages))
    if not re.search(r"[^\W\d]", text):
        raise SummscopeError(
            f"{file.name} holds no text. If it is a scan, run it through text recognition first."
        )
    return text


def _pages(file: File) -> Iterator[str]:
    import pypdf

    reader, started, length = pypdf.PdfReader(io.BytesIO(file.data)), time.monotonic(), 0
    if reader.is_encrypted and not reader.decrypt(""):
        raise SummscopeError(f"{file.name} is encrypted; save a copy without its password.")
    limits.check(file.name, len(reader.pages), limits.PAGES, "pages")

    def check_time(*_: object) -> None:
        seconds = int(time.monotonic() - started)
        limits.check(f"Reading {file.name}", seconds, limits.PDF_SECONDS, "seconds")

    pieces: list[_Piece] = []

    def note_size(
        text: str, outer: list[float], inner: list[float], _: object, size: float
    ) -> None:
        height = size * hypot(*outer[2:4]) * hypot(*inner[2:4])
        pieces.append(_Piece(len("".join(text.split())), height))

    for number, page in enumerate(reader.pages, start=1):
        if (content := page.get_contents()) is not None:
            size = len(content.get_data())
            limits.check(f"Page {number} of {file.name}", size, limits.PAGE_BYTES, "bytes")
        if number == 1:
            text = page.extract_text(visitor_operand_before=check_time, visitor_text=note_size)
            text = _with_title_apart(text, pieces)
        else:
            text = page.extract_text(visitor_operand_before=check_time)
        length += len(text)
        limits.check(f"The text of {file.name}", length, limits.CHARACTERS, "characters")
        yield text


def _with_title_apart(text: str, pieces: list[_Piece]) -> str:
    """Opening lines in larger type become one line with a blank one under it."""
    sizes = [piece.height for piece in pieces for _ in range(piece.characters)]
    usual = median(sizes or [0])
    left = sum(1 for _ in takewhile(lambda size: size > _TITLE_SCALE * usual, sizes))
    lines = text.strip().splitlines()
    count = sum(total <= left for total in accumulate(len("".join(x.split())) for x in lines))
    return " ".join(lines[:count]) + "\n\n" + "\n".join(lines[count:]) if count else text


def _without_running_heads(pages: list[list[str]]) -> Iterator[str]:
    """Drops page numbers, and lines that most pages have at their top or bottom."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "#", line)

    edges = (lines[:_EDGE_LINES] + lines[-_EDGE_LINES:] for lines in pages)
    counts = Counter(each for edge in edges for each in set(map(shape, edge)))
    for lines in pages:
        for number, line in enumerate(lines):
            from_edge = min(number, len(lines) - 1 - number)
            runs = counts[shape(line)] > max(1, len(pages) / 2) and len(lines) > 2 * _EDGE_LINES
            if not (
                (from_edge < _EDGE_LINES and runs)
                or (from_edge == 0 and _PAGE_NUMBER.fullmatch(line))
            ):
                yield line
