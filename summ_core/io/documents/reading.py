"""Telling what kind of document a file is."""

import re

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.io.documents.markup import markdown_text, web_archive_text, web_page_text
from summ_core.io.documents.pdf import pdf_text
from summ_core.io.documents.word import word_text
from summ_core.io.files import File, FileOrBytes, decode, open_file, zip_members
from summ_core.text.intake import check_size

_WEB_PAGE = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*){0,5}<(?:!doctype html|html)", re.I | re.S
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
    text = _text_of(file)
    check_size(text, f"The text of {file.name}")
    return text


def _text_of(file: File) -> str:
    members = zip_members(file, limits.UNPACKED_DOCUMENT_BYTES)
    if any(name.startswith("word/") for name in members):
        return word_text(file, members)
    if file.data.lstrip()[:5] == b"%PDF-" or (
        file.suffix == ".pdf" and b"%PDF-" in file.data[:1024]
    ):
        return pdf_text(file)
    for magic, cause in _UNREADABLE.items():
        if file.data.startswith(magic):
            raise SummscopeError(f"Cannot read {file.name}: {cause}.")
    if file.suffix in (".mhtml", ".mht"):
        return web_archive_text(file.data, file.name)
    text = decode(file.data, file.name)
    if file.suffix in (".html", ".htm", ".xhtml") or _WEB_PAGE.match(text[:2000]):
        return web_page_text(text, file.name)
    return markdown_text(text, file.name) if file.suffix in (".md", ".markdown") else text
