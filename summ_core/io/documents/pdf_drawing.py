"""What each page of a PDF draws, by a pdfminer that stops at our limits."""

import io
import time
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from pdfminer.ascii85 import ascii85decode
from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTPage
from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import (
    LITERALS_ASCII85_DECODE,
    LITERALS_FLATE_DECODE,
    PDFStream,
    stream_value,
)

from summ_core import limits
from summ_core.io.files import File

_MOST_BULLET_STROKES = 64


class Drawing:
    """One file's pages, and how much of each limit reading them has spent."""

    def __init__(self, file: File) -> None:
        self.name, self.started, self.unpacked, self.characters = file.name, time.monotonic(), 0, 0
        pages = PDFPage.create_pages(PDFDocument(_Parser(file.data, self)))
        self.pages = list(islice(pages, limits.PAGES + 1))
        limits.check(self.name, len(self.pages), limits.PAGES, "pages")
        self._device = _Device(self)

    def draw(self, page: PDFPage) -> LTPage:
        size = sum(len(stream_value(stream).get_data()) for stream in page.contents)
        limits.check(f"A page of {self.name}", size, limits.PAGE_BYTES, "bytes")
        _Interpreter(self._device.rsrcmgr, self._device).process_page(page)
        return self._device.get_result()

    def check_time(self) -> None:
        seconds = int(time.monotonic() - self.started)
        limits.check(f"Reading {self.name}", seconds, limits.PDF_SECONDS, "seconds")


class _Stream(PDFStream):
    drawing: Drawing

    def decode(self) -> None:
        """pdfminer would unpack any amount, so it is measured first."""
        data, drawing, limit = self.rawdata or b"", self.drawing, limits.UNPACKED_DOCUMENT_BYTES
        if self.decipher:
            data = self.decipher(self.objid or 0, self.genno or 0, data, self.attrs)
        for method, _ in self.get_filters():
            if method in LITERALS_ASCII85_DECODE:
                data = ascii85decode(data)
            elif method in LITERALS_FLATE_DECODE:
                data = b"".join(_inflated(data, limit))
        drawing.unpacked += len(data)
        limits.check(f"Unpacked, {drawing.name}", drawing.unpacked, limit, "bytes")
        super().decode()


def _inflated(data: bytes, limit: int) -> Iterator[bytes]:
    """As far as it is sound, which pdfminer reads too, and no further than just past `limit`."""
    inflater = zlib.decompressobj()
    for start in range(0, len(data), 1024):
        try:
            yield (part := inflater.decompress(data[start : start + 1024]))
        except zlib.error:
            return
        if (limit := limit - len(part)) < 0:
            return


class _Parser(PDFParser):
    def __init__(self, data: bytes, drawing: Drawing) -> None:
        super().__init__(io.BytesIO(data))
        self.drawing = drawing

    def push(self, *entries: Any) -> None:
        self.drawing.check_time()
        for place, item in entries:
            if isinstance(item, PDFStream):
                item = _Stream(item.attrs, item.rawdata or b"", item.decipher)
                item.drawing = self.drawing
            super().push((place, item))


class _Device(PDFPageAggregator):
    def __init__(self, drawing: Drawing) -> None:
        super().__init__(PDFResourceManager())
        self.drawing = drawing

    def render_char(self, *arguments: Any) -> float:
        self.drawing.characters += 1
        if self.drawing.characters > limits.CHARACTERS:
            what = f"The text of {self.drawing.name}"
            limits.check(what, self.drawing.characters, limits.CHARACTERS, "characters")
        return super().render_char(*arguments)

    def paint_path(self, *arguments: Any) -> None:
        if len(arguments[-1]) <= _MOST_BULLET_STROKES:
            super().paint_path(*arguments)

    def handle_undefined_char(self, font: Any, cid: int) -> str:
        return ""


class _Interpreter(PDFPageInterpreter):
    device: _Device

    def execute(self, streams: Sequence[object]) -> None:
        """Commands that draw no text, or more than any page may, are a picture's."""
        self.device.drawing.check_time()
        commands = b"".join(stream_value(stream).get_data() for stream in streams)
        if len(commands) <= limits.PAGE_BYTES and (b"BT" in commands or b"Do" in commands):
            super().execute(streams)

    def pop(self, n: int) -> Any:
        self.device.drawing.check_time()
        taken = self.argstack[-n:] if n else []
        del self.argstack[len(self.argstack) - len(taken) :]  # pdfminer would copy the rest
        return taken
