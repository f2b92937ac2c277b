"""A document's first bytes and its suffix choose its reader. Add a new file type to `_read`."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.io.documents.mail import archived_page, is_mail, mail_text
from summ_core.io.documents.pdf import pdf_blocks
from summ_core.io.documents.web import web_page_blocks
from summ_core.io.documents.word import word_blocks
from summ_core.io.documents.writing import FileText, left_out_notes, write_blocks
from summ_core.io.files import File, FileOrBytes, open_file, text_stream, zip_members
from summ_core.layout.edits import Edit, Edited
from summ_core.layout.markdown import markdown_edits
from summ_core.layout.subtitles import is_subtitles, subtitle_edits
from summ_core.summary.intake import check_size

_WEB_PAGE = re.compile(
    r"\s*+(?><\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(?:!doctype html|html)", re.I | re.S
)
_INLINE_PICTURE = re.compile(r"(?<=\()data:image/[\w+.-]+;base64,[\w+/=]+")
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "it is an old Word file or one with a password; save it as a plain .docx",
    b"{\\rtf": "it is Rich Text; save it as .docx or as plain text",
    b"PK\x03\x04": "it is an archive, a spreadsheet or slides, and not a Word document",
    b"\x89PNG": "it is a picture, and Summscope does not recognise text in pictures",
    b"\xff\xd8\xff": "it is a picture, and Summscope does not recognise text in pictures",
}


def read_file(source: FileOrBytes, name: str | None = None) -> str:
    """Return a document's text, given its path, or its bytes and its `name`."""
    return read_file_with_notes(source, name).text


def read_file_with_notes(source: FileOrBytes, name: str | None = None) -> FileText:
    """Return a document's text, with notes on its encoding and on what was left out of it."""
    file = open_file(source, name, limits.DOCUMENT_BYTES, limits.UNPACKED_DOCUMENT_BYTES)
    found = _read(file)
    check_size(found.text, f"The text of {file.name}")
    return found


def _read(file: File) -> FileText:
    members = zip_members(file, limits.UNPACKED_DOCUMENT_BYTES)
    if any(name.startswith("word/") for name in members):
        return write_blocks(word_blocks(file, members), file.name)
    if "content.xml" in members:
        raise SummscopeError(f"Cannot read {file.name}: it is OpenDocument; save it as .docx.")
    if file.data.lstrip()[:5] == b"%PDF-" or (
        file.suffix == ".pdf" and b"%PDF-" in file.data[:1024]
    ):
        return write_blocks(pdf_blocks(file), file.name)
    if file.suffix == ".msg" and file.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise SummscopeError(
            f"Cannot read {file.name}: it is Outlook's own format; save it as .eml, or paste it."
        )
    for magic, cause in _UNREADABLE.items():
        if file.data.startswith(magic):
            raise SummscopeError(f"Cannot read {file.name}: {cause}.")
    if file.suffix in (".mhtml", ".mht"):
        return write_blocks(web_page_blocks(archived_page(file), file.name), file.name)
    if is_mail(file):
        return mail_text(file)
    stream, notes = text_stream(file.data, file.name)
    found = _read_text(stream.read(), file)
    return FileText(found.text, notes + found.notes)


def _read_text(text: str, file: File) -> FileText:
    if file.suffix in (".html", ".htm", ".xhtml") or _WEB_PAGE.match(text[:2000]):
        return write_blocks(web_page_blocks(text, file.name), file.name)
    if file.suffix in (".md", ".markdown"):
        text = _INLINE_PICTURE.sub("", text)
        check_size(text, f"The text of {file.name}")
        return _edited(text, partial(markdown_edits, keep_tables=True))
    if file.suffix in (".vtt", ".srt") or is_subtitles(text):
        limits.check(file.name, len(text), limits.MARKUP_BYTES, "bytes")
        found = _edited(text, subtitle_edits)
        if not found.text:
            raise SummscopeError(f"Cannot read {file.name}: it holds no subtitles with words.")
        return found
    return FileText(text)


def _edited(text: str, edits: Callable[[str], Iterable[Edit]]) -> FileText:
    edited = Edited(text, edits(text))
    return FileText(edited.text, left_out_notes(edited.left_out))
