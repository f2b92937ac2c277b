"""Inputs of awkward shapes, each made at any size, for timing the readers and the tokenizer."""

import io
import zipfile
from collections.abc import Callable

SENTENCE = "The harbour at Pellwick reopened on Tuesday after a storm closed it for nine days. "
Shape = Callable[[int], bytes]


def repeated(unit: str, before: str = "", after: str = "") -> Shape:
    """Repeat `unit` to about 40 bytes for each step in size. Any {} in it counts up."""

    def make(size: int) -> bytes:
        units = (unit.replace("{}", str(n)) for n in range(max(1, 40 * size // len(unit))))
        return f"{before}{''.join(units)}{after}".encode()

    return make


def page(unit: str) -> Shape:
    return repeated(unit, f"<html><body><article><p>{SENTENCE * 4}</p>", "</article></body></html>")


def word(unit: str) -> Shape:
    def make(size: int) -> bytes:
        main = '<r><r Type="x/officeDocument" Target="word/document.xml"/></r>'
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as archive:
            archive.writestr("_rels/.rels", main)
            archive.writestr("word/document.xml", repeated(unit, "<d><body>", "</body></d>")(size))
        return data.getvalue()

    return make


def pdf(commands: Callable[[int], str]) -> Shape:
    """Make a PDF of one page, on which `commands` draws each numbered part."""

    def make(size: int) -> bytes:
        stream = "BT /F 10 Tf " + " ".join(map(commands, range(size))) + " ET"
        font = "<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
        objects = [
            "<< /Type /Catalog /Pages 2 0 R >>",
            "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
            f"<< /Type /Page /MediaBox [0 0 99999 99999] /Contents 4 0 R /Resources {font} >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
        body = "".join(f"{n} 0 obj\n{x}\nendobj\n" for n, x in enumerate(objects, start=1))
        return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF\n".encode()

    return make


def _at(x: int, y: int) -> str:
    return f"1 0 0 1 {x} {y} Tm (The harbour reopened on Tuesday.) Tj"


DOCUMENTS: dict[str, Shape] = {
    "prose.txt": repeated(SENTENCE),
    "one-sentence.txt": repeated("and boats ", "The quay held "),
    "comments.txt": repeated("<!----> ", after=SENTENCE),
    "enumeration.txt": repeated("{}) apples, ", "Items: "),
    "numbered-lines.txt": repeated("{}. Apples\n"),
    "short-years.txt": repeated("'99 and ", "In "),
    "open-brackets.txt": repeated("(a [b ", "See "),
    "quotes.txt": repeated("\"A 'b ", "See "),
    "stops.txt": repeated(". ", SENTENCE),
    "initials.txt": repeated("U.S. A. "),
    "spaces.txt": repeated(" ", "A", "b."),
    "blank-lines.txt": repeated("\n", SENTENCE, SENTENCE),
    "hyphens.txt": repeated("Har-\nbour "),
    "note-marks.txt": repeated("It rained.{} [1] "),
    "headings.txt": repeated(f"Part {{}}\n\n{SENTENCE}\n\n"),
    "references.txt": repeated("References\n\nLee, A. (1990). Walls.\n\n", f"{SENTENCE}\n\n"),
    "emoji.txt": repeated("👨‍👩‍👧 a@b.c ", "See "),
    "stars.txt": repeated("*a **b _c ", "See "),
    "headers.txt": repeated("From: Ann\nTo: Bo\nSubject: Boats\n\n"),
    "replies.txt": repeated(f"On 4 May 2031, Ann wrote:\n> {SENTENCE}\n", after=SENTENCE),
    "reply.eml": repeated(f"<p>{SENTENCE}</p>", "From: a@b.c\nContent-Type: text/html\n\n"),
    "cues.vtt": repeated("00:01.000 --> 00:02.000\n<v Ann>Boat {} sank.\n\n", "WEBVTT\n\n"),
    "paragraphs.md": repeated(f"*{SENTENCE}*\n\n"),
    "brackets.md": repeated("[a ![b ", "See "),
    "quotes.md": repeated("> - a\n"),
    "paragraphs.html": page(f"<p>{{}} {SENTENCE}</p>"),
    "links.html": page('<p><a href="/{}">Other news</a></p>'),
    "spans.html": page("<span>Boat {} <sup>1</sup></span> "),
    "items.html": page("<ul><li>Boat {}</li></ul>"),
    "cells.html": page("<table><tr><td>Boat {}</td></tr></table>"),
    "nested.html": page("<div>Boat {} "),
    "paragraphs.docx": word(f"<p><r><t>{SENTENCE}</t></r></p>"),
    "tables.docx": word("<tbl><p><r><t>Boat {}</t></r></p></tbl>"),
    "lines.pdf": pdf(lambda n: _at(10, 99000 - 12 * n)),
    "columns.pdf": pdf(lambda n: _at(10 + 170 * (n // 5), 900 - 12 * (n % 5))),
    "stairs.pdf": pdf(lambda n: _at(10 + 170 * (n % 500), 99000 - 12 * n)),
    "heap.pdf": pdf(lambda n: _at(10, 500)),
    "operands.pdf": pdf(lambda n: "1 2 3 4 5 6 7 8 9 0 Tc"),
}
