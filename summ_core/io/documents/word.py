"""A Word document's XML is read into blocks, whose roles come from its styles.

Namespaces are ignored, so that macro-enabled files, templates and Strict files all read alike.
"""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.io.documents.writing import grid_block, is_data
from summ_core.io.files import File
from summ_core.layout.blocks import Block, Role
from summ_core.layout.marks import raised
from summ_core.text.lines import ends_sentence

# A file holds a built-in style's English name, whatever language Word shows it in.
_BUILT_IN: dict[Role, re.Pattern[str]] = {
    "front matter": re.compile(r"title|subtitle|author|date"),
    "heading": re.compile(r"heading \d"),
    "caption": re.compile(r"caption|toc \d|toc heading|table of figures|index \d"),
    "note": re.compile(r"(?:foot|end)note text"),
    "references": re.compile(r"bibliography"),
    "list item": re.compile(r"list (?:bullet|number)(?: \d)?"),
}
_STATED = (
    "name basedOn pStyle rStyle outlineLvl numPr framePr vanish vertAlign strike dstrike".split()
)
_BODY_LEVEL = "9"
_LONGEST_HEADING = 30  # words; contracts set whole clauses in a heading's style
_DEEPEST_STYLE = 20
_MOST_COLUMNS = 63  # as in Word
_OFF = ("0", "false", "off")
_BESIDE_TEXT = ("txbxContent", "moveFrom", "del", "Fallback", "rt")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}

_Properties = dict[str, str]


def word_blocks(file: File, members: Mapping[str, int]) -> list[Block]:
    """Return the document's blocks, without hidden text, text boxes or a table of contents.

    `members` gives the unpacked size of each file in the document's zip archive, by its name.
    """
    markup = sum(size for name, size in members.items() if name.endswith((".xml", ".rels")))
    limits.check(f"Unpacked, the text of {file.name}", markup, limits.MARKUP_BYTES, "bytes")
    try:
        archive = zipfile.ZipFile(io.BytesIO(file.data))
        relations = _parse(archive, "_rels/.rels")
        (main,) = relations.xpath(
            "*[contains(@Type, '/officeDocument') and contains(@Target, 'word/')]/@Target"
        )
        body = _parse(archive, main.lstrip("/")).find("body")
        styles = _styles(_parse(archive, "word/styles.xml")) if "word/styles.xml" in members else {}
        found = list(_paragraphs(body, styles))
    except Exception:  # zipfile, zlib and lxml have no one kind of error for a bad file
        raise SummscopeError(f"Cannot read {file.name}: it is a damaged Word file.") from None
    in_tables = sum(len(block.text) for block, cell in found if cell is not None)
    is_mostly_tables = 2 * in_tables > sum(len(block.text) for block, _ in found)
    blocks = [block for block, _ in found if block.role == "struck out"]
    shown = (pair for pair in found if pair[0].role != "struck out")
    for table, group in groupby(shown, lambda pair: _table_of(pair[1])):
        own = list(group)
        rows = [] if table is None else _rows(own)
        is_layout = is_mostly_tables and not is_data(rows)
        blocks += [block for block, _ in own] if table is None or is_layout else [grid_block(rows)]
    return blocks


def _table_of(cell: Any) -> Any:
    return None if cell is None else next(cell.iterancestors("tbl"), None)


def _rows(paragraphs: list[tuple[Block, Any]]) -> list[list[str]]:
    """Group a table's paragraphs into rows of cell texts, padding a merged cell with empty cells.

    Each paragraph comes paired with the XML element of its cell.
    """
    rows = []
    for _, in_row in groupby(paragraphs, lambda pair: next(pair[1].iterancestors("tr"), None)):
        row: list[str] = []
        for cell, in_cell in groupby(in_row, lambda pair: pair[1]):
            span = cell.find("tcPr/gridSpan")
            columns = "" if span is None else _attribute(span, "val")
            more = min(int(columns[:3]), _MOST_COLUMNS) - 1 if columns.isdecimal() else 0
            row += [" ".join(block.text for block, _ in in_cell), *[""] * more]
        rows.append(row)
    return rows


def _parse(archive: zipfile.ZipFile, member: str) -> Any:
    from lxml import etree

    root = etree.fromstring(archive.read(member), etree.XMLParser(resolve_entities=False))
    for element in root.iter("*"):
        element.tag = element.tag.rpartition("}")[2]
    return root


def _attribute(element: Any, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith("}" + name)), "")


def _properties(*holders: Any) -> _Properties:
    found: _Properties = {}
    for element in (
        x for holder in holders if holder is not None for x in holder.iterchildren(*_STATED)
    ):
        value = element.find("numId") if element.tag == "numPr" else element
        name = "dropCap" if element.tag == "framePr" else "val"
        found[element.tag] = "" if value is None else _attribute(value, name)
    return found


def _styles(root: Any) -> dict[str, _Properties]:
    """Return each style's properties, inherited ones too, with the role that its name implies."""
    stated = {}
    for style in root.iter("style"):
        found = _properties(style, style.find("pPr"), style.find("rPr"))
        name = found.get("name", "").lower()
        if role := next((role for role, names in _BUILT_IN.items() if names.fullmatch(name)), ""):
            found["role"] = role
        stated[_attribute(style, "styleId")] = found
    resolved: dict[str, _Properties] = {}
    for key, found in stated.items():
        parent = found
        for _ in range(_DEEPEST_STYLE):
            parent = stated.get(parent.get("basedOn", ""), {}) if "basedOn" in parent else {}
            found = parent | found
        resolved[key] = found
    return resolved


def _paragraphs(body: Any, styles: Mapping[str, _Properties]) -> Iterator[tuple[Block, Any]]:
    """Yield each paragraph with the table cell that holds it, or with None outside a table."""
    for element in list(body.iter(*_BESIDE_TEXT)):
        element.clear()
    for gallery in body.xpath(".//sdt[sdtPr//docPartGallery/@*[. = 'Table of Contents']]"):
        gallery.clear()
    drop_cap = ""
    for paragraph in body.iter("p"):
        stated = _properties(paragraph.find("pPr"))
        style = styles.get(stated.get("pStyle", ""), {})
        text, follows_struck = drop_cap, False
        for run in (_run(run, style, styles) for run in paragraph.iter("r")):
            if run.role == "struck out":
                yield run, None
                follows_struck = True
            elif run.text:
                if follows_struck and run.text[0] in " .,;:!?)":
                    text = text.rstrip(" ")
                text, follows_struck = text + run.text, False
        drop_cap = text if stated.get("framePr") in ("drop", "margin") else ""
        if not drop_cap:
            cell = next(paragraph.iterancestors("tc"), None)
            yield Block(_role(style | stated, text), text), cell


def _run(run: Any, inherited: _Properties, styles: Mapping[str, _Properties]) -> Block:
    stated = _properties(run.find("rPr"))
    found = inherited | styles.get(stated.get("rStyle", ""), {}) | stated
    if found.get("vanish", "0") not in _OFF:
        return Block("paragraph", "")
    text = "".join((x.text or "") if x.tag == "t" else _CHARACTERS.get(x.tag, "") for x in run)
    if any(found.get(name, "0") not in _OFF for name in ("strike", "dstrike")):
        return Block("struck out", text)
    return Block("paragraph", raised(text) if found.get("vertAlign") == "superscript" else text)


def _role(found: _Properties, text: str) -> Role:
    role: Role = next((x for x in _BUILT_IN if x == found.get("role")), "paragraph")
    if level := found.get("outlineLvl"):
        is_demoted = level == _BODY_LEVEL and role == "heading"
        role = "heading" if level != _BODY_LEVEL else "paragraph" if is_demoted else role
    if role == "heading" and len(text.split()) > _LONGEST_HEADING and ends_sentence(text.strip()):
        role = "paragraph"
    return "list item" if role == "paragraph" and found.get("numPr", "0") != "0" else role
