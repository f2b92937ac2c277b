"""The text of a Word document."""

import io
from collections.abc import Mapping
from typing import Any

from summ_core import limits
from summ_core.data.files import File
from summ_core.errors import SummscopeError

# Also inside links and tracked insertions, which python-docx's own `text` leaves out.
_RUNS = ".//w:r[not(ancestor::w:txbxContent or ancestor::w:moveFrom)]"
_NOT_PROSE = ("caption", "toc")


def word_text(file: File, members: Mapping[str, int]) -> str:
    """Its paragraphs, without captions or a table of contents; tables if they hold the most."""
    import docx

    markup = sum(size for name, size in members.items() if name.endswith((".xml", ".rels")))
    limits.check(f"Unpacked, the text of {file.name}", markup, limits.MARKUP_BYTES, "bytes")
    try:
        body = docx.Document(io.BytesIO(file.data)).element.body
        outside_tables = _prose(body.xpath("./w:p | ./w:sdt/w:sdtContent/w:p"))
        every = _prose(body.xpath("./w:p | ./w:sdt/w:sdtContent/w:p | ./w:tbl//w:p"))
        return every if len(every) > 2 * len(outside_tables) else outside_tables
    except Exception:  # python-docx has no one kind of error for a bad file
        raise SummscopeError(f"Cannot read {file.name}: it is a damaged Word file.") from None


def _prose(paragraphs: list[Any]) -> str:
    kept = (each for each in paragraphs if not (each.style or "").lower().startswith(_NOT_PROSE))
    texts = ("".join(run.text for run in each.xpath(_RUNS)).strip() for each in kept)
    return "\n\n".join(filter(None, texts))
