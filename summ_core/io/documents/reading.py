"""Telling what kind of document a file is."""

import re
from collections.abc import Iterable

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.io.documents.markdown import markdown_blocks
from summ_core.io.documents.pdf import pdf_blocks
from summ_core.io.documents.web import web_archive_blocks, web_page_blocks
from summ_core.io.documents.word import word_blocks
from summ_core.io.documents.writing import write_blocks
from summ_core.io.files import File, FileOrBytes, decode, open_file, zip_members
from summ_core.text.blocks import Block
from summ_core.text.intake import check_size

_WEB_PAGE = re.compile(
    r"\s*+(?><\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(?:!doctype html|html)", re.I | re.S
)
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "it is an old Word file or one with a password; save it as a plain .docx",
    b"{\\rtf": "it is Rich Text; save it as .docx or as plain text",
    b"PK\x03\x04": "it is an archive, a spreadsheet or slides, and not a Word document",
    b"\x89PNG": "it is a picture, and Summscope does not recognise text in pictures",
    b"\xff\xd8\xff": "it is a picture, and Summscope does not recognise text in pictures",
}


def read_file(source: FileOrBytes, name: str | None = None) -> str:
    """A document's text, from its path, or from its bytes and its `name`."""
    file = open_file(source, name, limits.DOCUMENT_BYTES, limits.UNPACKED_DOCUMENT_BYTES)
    found = _text_or_blocks(file)
    text = found if isinstance(found, str) else write_blocks(found, file.name)
    check_size(text, f"The text of {file.name}")
    return text


def _text_or_blocks(file: File) -> str | Iterable[Block]:
    members = zip_members(file, limits.UNPACKED_DOCUMENT_BYTES)
    if any(name.startswith("word/") for name in members):
        return word_blocks(file, members)
    if "content.xml" in members:
        raise SummscopeError(f"Cannot read {file.name}: it is OpenDocument; save it as .docx.")
    if file.data.lstrip()[:5] == b"%PDF-" or (
        file.suffix == ".pdf" and b"%PDF-" in file.data[:1024]
    ):
        return pdf_blocks(file)
    for magic, cause in _UNREADABLE.items():
        if file.data.startswith(magic):
            raise SummscopeError(f"Cannot read {file.name}: {cause}.")
    if file.suffix in (".mhtml", ".mht"):
        return web_archive_blocks(file.data, file.name)
    text = decode(file.data, file.name)
    if file.suffix in (".html", ".htm", ".xhtml") or _WEB_PAGE.match(text[:2000]):
        return web_page_blocks(text, file.name)
    return markdown_blocks(text, file.name) if file.suffix in (".md", ".markdown") else text
