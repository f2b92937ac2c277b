"""Saved mails and web archives are both MIME messages, which the `email` module parses."""

import email
import email.policy
import re
from collections.abc import Iterator
from email.message import EmailMessage
from typing import Any

from summ_core.errors import SummscopeError
from summ_core.io.documents.html_page import parse_page
from summ_core.io.documents.writing import FileText, left_out_notes
from summ_core.io.files import File, decode
from summ_core.layout.edits import Edited
from summ_core.layout.mail import mail_edits
from summ_core.layout.roles import HEADING_MARK
from summ_core.summary.intake import check_size

_HEADER = re.compile(rb"(?:From .*\n)?(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*+)++")
_MIME_FIELD = re.compile(rb"(?im)^(?:mime-version|message-id|received):")
_PARAGRAPH_TAGS = frozenset("p blockquote table ul ol pre hr h1 h2 h3 h4 h5 h6".split())
_LINE_TAGS = frozenset("div li tr dt dd".split())
_HIDDEN = re.compile(r"display:\s*none", re.IGNORECASE)


def is_mail(file: File) -> bool:
    header = _HEADER.match(file.data[:100_000])
    return file.suffix == ".eml" or bool(header and _MIME_FIELD.search(header[0]))


def archived_page(file: File) -> str:
    pages = [part for part in _parse(file).walk() if part.get_content_type() == "text/html"]
    if not pages:
        raise SummscopeError(f"Cannot read {file.name}: it holds no web page.")
    return _content(pages[0], file.name)


def mail_text(file: File) -> FileText:
    """Return the sender's own text from a saved mail, with the subject as its title."""
    message = _parse(file)
    body = message.get_body(("html", "plain"))  # only HTML shows what is struck out
    text = _content(body, file.name) if body else ""
    notes: tuple[str, ...] = ()
    if body and body.get_content_type() == "text/html" and text.strip():
        page, struck = parse_page(text, file.name)
        text = "\n".join(_lines(page))
        notes = left_out_notes({block.role for block in struck})
    if not text.strip():
        raise SummscopeError(
            f"{file.name} holds no text of its own. If it has an attachment, save and open that."
        )
    check_size(text, f"The text of {file.name}")
    subject = " ".join(str(message.get("subject", "")).split())
    own = Edited(text, mail_edits(text, subject))
    notes += left_out_notes(own.left_out)
    if any(part.is_attachment() for part in message.walk()):
        notes += ("Attachments were not read.",)
    title = f"{HEADING_MARK}{subject}\n\n" if subject else ""
    return FileText(title + own.text.strip(), notes)


def _parse(file: File) -> EmailMessage:
    data = file.data.removeprefix(b"\xef\xbb\xbf").lstrip()
    try:
        message = email.message_from_bytes(data, policy=email.policy.default)
        for part in message.walk():
            part.values()  # headers are parsed only when they are asked for
    except Exception:  # email has no one kind of error for a bad header
        raise SummscopeError(f"Cannot read {file.name}: it is a damaged message.") from None
    return message


def _content(part: Any, name: str) -> str:
    if not part.get_content_charset():
        return decode(part.get_payload(decode=True), name)
    try:
        return part.get_content()
    except (LookupError, ValueError):
        cause = f"its encoding, {part.get_content_charset()!r}, is unknown"
        raise SummscopeError(f"Cannot read {name}: {cause}. Paste the text.") from None


def _lines(page: Any) -> Iterator[str]:
    """Yield an HTML mail as lines of plain text, with ">" before each quoted line."""
    from lxml.etree import iterwalk

    for element in page.xpath("//head | //script | //body//*[@style]"):
        if element.tag in ("head", "script") or _HIDDEN.search(element.get("style")):
            element.drop_tree()
    line, depths = "", {"blockquote": 0, "pre": 0}
    for event, element in iterwalk(page, ("start", "end")):
        tag, is_start = element.tag, event == "start"
        mark = "> " if depths["blockquote"] else ""
        is_edge = tag in _PARAGRAPH_TAGS or tag in _LINE_TAGS
        if (tag == "br" and is_start) or (is_edge and line.strip("• ")):
            yield from (mark + " ".join(part.split()) for part in line.split("\n"))
            line = ""
        if tag in _PARAGRAPH_TAGS:
            yield mark
        if tag in depths:
            depths[tag] += 1 if is_start else -1
        if is_start:
            line += {"li": "• ", "td": " ", "th": " "}.get(tag, "")
        text = (element.text if is_start else element.tail) or ""
        line += text if depths["pre"] else re.sub(r"\s+", " ", text)
    yield " ".join(line.split())
