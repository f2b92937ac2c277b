"""A PDF is read in steps: characters form lines, then columns, then paragraphs."""

import logging
import re
from collections.abc import Iterator

from summ_core.errors import SummscopeError
from summ_core.io.documents.pdf_layout import Page
from summ_core.io.documents.pdf_paragraphs import blocks_of
from summ_core.io.files import File
from summ_core.layout.blocks import Block


def pdf_blocks(file: File) -> list[Block]:
    blocks = blocks_of(list(_pages(file)))
    if not any(
        re.search(r"[^\W\d]", block.text) for block in blocks if block.role != "running head"
    ):
        raise SummscopeError(
            f"{file.name} holds no text. If it is a scan, run it through text recognition first."
        )
    return blocks


def _pages(file: File) -> Iterator[Page]:
    from pdfminer.pdfdocument import PDFEncryptionError

    from summ_core.io.documents.pdf_lines import read_pages  # late, as it loads pdfminer

    logging.getLogger("pdfminer").setLevel(logging.CRITICAL + 1)  # its remarks quote the file
    try:
        yield from read_pages(file)
    except SummscopeError:
        raise
    except PDFEncryptionError:
        raise SummscopeError(
            f"{file.name} is encrypted; save a copy without its password."
        ) from None
    except Exception:  # pdfminer has no one kind of error for a bad file
        raise SummscopeError(f"Cannot read {file.name}: it is a damaged PDF.") from None
