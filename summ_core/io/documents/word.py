"""The text of a Word document."""

import io
from collections.abc import Mapping
from typing import Any

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.io.files import File

# Also inside links and tracked insertions, which python-docx's own `text` leaves out.
_RUNS = ".//w:r[not(ancestor::w:txbxContent or ancestor::w:moveFrom)]"
_OUTSIDE_TABLES = "./w:p | ./w:sdt/w:sdtContent/w:p"
_NOT_PROSE = ("caption", "toc")


def word_text(file: File, members: Mapping[str, int]) -> str:
    """Its paragraphs, without captions or a table of contents; tables if they hold the most."""
    import docx

    markup = sum(size for name, size in members.items() if name.endswith((".xml", ".rels")))
    limits.check(f"Unpacked, the text of {file.name}", markup, limits.MARKUP_BYTES, "bytes")
    try:
        body = docx.Document(io.BytesIO(file.data)).element.body
        texts = {each: _prose(each) for each in body.xpath(f"{_OUTSIDE_TABLES} | ./w:tbl//w:p")}
        outside = [texts[each] for each in body.xpath(_OUTSIDE_TABLES)]
    except Exception:  # python-docx has no one kind of error for a bad file
        raise SummscopeError(f"Cannot read {file.name}: it is a damaged Word file.") from None
    is_mostly_tables = sum(map(len, texts.values())) > 2 * sum(map(len, outside))
    return "\n\n".join(filter(None, texts.values() if is_mostly_tables else outside))


def _prose(paragraph: Any) -> str:
    if (paragraph.style or "").lower().startswith(_NOT_PROSE):
        return ""
    return "".join(run.text for run in paragraph.xpath(_RUNS)).strip()
