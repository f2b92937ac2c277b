"""pdfminer draws each page of a PDF, which gives its characters and shapes with their places."""

import io
import zlib
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTPage
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import stream_value

from summ_core import limits
from summ_core.io.files import File


class Drawing:
    """This class opens a PDF with pdfminer, and lays out its pages one at a time.

    The pages share their fonts.
    """

    def __init__(self, file: File) -> None:
        self.pages = list(islice(PDFPage.get_pages(io.BytesIO(file.data)), limits.PAGES + 1))
        limits.check(file.name, len(self.pages), limits.PAGES, "pages")
        self._name, self._device = file.name, PDFPageAggregator(PDFResourceManager())

    def draw(self, page: PDFPage) -> LTPage:
        size = sum(map(_unpacked_size, page.contents))
        limits.check(f"A page of {self._name}", size, limits.PAGE_BYTES, "bytes")
        _TextInterpreter(self._device.rsrcmgr, self._device).process_page(page)
        return self._device.get_result()


class _TextInterpreter(PDFPageInterpreter):
    def execute(self, streams: Sequence[object]) -> None:
        """Run the drawing commands in `streams`, unless they are huge or can hold no text.

        A figure such as a scatter plot takes long to draw.
        """
        if sum(map(_unpacked_size, streams)) > limits.PAGE_BYTES:
            return
        commands = b"".join(stream_value(stream).get_data() for stream in streams)
        if b"BT" in commands or b"Do" in commands:  # they begin text, and draw an inner figure
            super().execute(streams)


def _unpacked_size(reference: object) -> int:
    """Return a PDF stream's unpacked size in bytes, counting only to just past the limit.

    pdfminer itself would unpack any amount.
    """
    stream, too_many = stream_value(reference), limits.PAGE_BYTES + 1
    with suppress(zlib.error):  # it is not packed by zlib
        if len(zlib.decompressobj().decompress(stream.get_rawdata() or b"", too_many)) == too_many:
            return too_many
    return len(stream.get_data())
