"""The edits that leave what a mail's sender wrote, without headers, signature or quoted mail.

A quotation stays unless a mail program's own lines mark it as an earlier message.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from summ_core.layout.blocks import Role
from summ_core.layout.edits import Edit, every_line

_FIELD = re.compile(
    r"[>\s]*\*{0,2}(from|sent|date|to|cc|bcc|reply-to|subject|importance|attachments):\*{0,2}(.*)",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"\w@[\w-]+\.\w")
_TIME = re.compile(r"\d:\d\d\b")
_YEAR = re.compile(r"\b20\d\d\b|\d/\d\d?/\d\d")
_WROTE = re.compile(r"\b(?:wrote|writes):\Z")
_RULE = re.compile(r"[-_>\s]*(?:Original Message[-\s]*)?", re.IGNORECASE)
_FORWARDED = re.compile(r"[->\s]*(?:Begin )?forwarded message[-:\s]*", re.IGNORECASE)
_FORWARD_SUBJECT = re.compile(r"\s*fwd?:", re.IGNORECASE)
_PASSES_ON = re.compile(r"\b(?:FYI|see below|forwarding)\b", re.IGNORECASE)
_SENTENCE_START = re.compile(r"[a-z]{5}[.!?] [A-Z]")
_SIGN_OF_MAIL = re.compile(r"(?:wrote|writes):|(?i:from):|:\s*>")
_LONGEST_ATTRIBUTION = 250  # characters
_FEWEST_WORDS = 2  # of a reply, in lower case, as a letterhead's are not
_MOST_SIGNATURE_LINES = 8

_Roles = list[Role | None]  # for each line; None for one that stays


def may_be_mail(text: str) -> bool:
    return bool(_SIGN_OF_MAIL.search(text))


def mail_edits(text: str, subject: str | None = None) -> Iterator[Edit]:
    """Yield the edits that remove a mail's headers, signature and quoted mail.

    `subject` is given where the text is known to be a mail's body.
    """
    found = every_line(text)
    lines = [line[0].strip() for line in found]
    roles = _roles(lines, subject or "")
    if any(roles) or subject is not None:
        _mark_signature(lines, roles)
    if not any(line and not role for line, role in zip(lines, roles, strict=True)):
        return
    for role, group in groupby(zip(found, roles, strict=True), key=lambda pair: pair[1]):
        run = [line for line, _ in group]
        if role:
            yield Edit(run[0].start(), run[-1].end(), role=role)


def _roles(lines: list[str], subject: str) -> _Roles:
    roles: _Roles = [None] * len(lines)
    is_forward, own_words, index = bool(_FORWARD_SUBJECT.match(subject)), 0, 0
    passes_on = False
    while index < len(lines):
        is_reply = own_words >= _FEWEST_WORDS and not (is_forward or passes_on)
        end, fields = _header(lines, index)
        if _FORWARDED.fullmatch(lines[index]):
            roles[index], is_forward, end = "mail header", True, index + 1
        elif fields:
            while index and not roles[index - 1] and _RULE.fullmatch(lines[index - 1]):
                index -= 1
            is_named = "original message" in "".join(lines[index:end]).lower()
            is_mailed = is_named or "sent" in fields or _ADDRESS.search(fields["from"])  # no memo
            if is_reply and is_mailed:
                return _quoted_from(index, roles)
            if is_mailed or ("subject" in fields and not own_words):
                roles[index:end] = ["mail header"] * (end - index)
            is_forward = is_forward or bool(_FORWARD_SUBJECT.match(fields.get("subject", "")))
        elif not is_forward and (end := _attribution_end(lines, index)):
            if _is_quoted(lines, end):
                roles[index:end] = ["quoted mail"] * (end - index)
            elif is_reply:  # it was copied from a screen, which shows no marks
                return _quoted_from(index, roles)
            else:
                roles[index:end] = ["mail header"] * (end - index)
        else:
            end = index + 1
            own_words += sum(word[0].islower() for word in lines[index].split())
            passes_on = passes_on or bool(_PASSES_ON.search(lines[index]))
        index = end
    if "quoted mail" in roles:  # the sender may answer between the quoted lines
        first = roles.index("quoted mail")
        for index in range(first, len(lines)):
            if lines[index].startswith(">"):
                roles[index] = "quoted mail"
    return roles


def _quoted_from(first: int, roles: _Roles) -> _Roles:
    return [role if index < first else "quoted mail" for index, role in enumerate(roles)]


def _header(lines: list[str], first: int) -> tuple[int, dict[str, str]]:
    """Return the end index and the fields of a mail header that starts at `lines[first]`.

    The fields are empty if no header starts there.
    """
    fields: dict[str, str] = {}
    end, name = first, ""
    for index, line in enumerate(lines[first : first + 20], start=first):
        if (field := _FIELD.match(line)) and field[1].lower() not in fields:
            name, end = field[1].lower(), index + 1
            fields[name] = field[2]
        elif not fields or "subject" in fields or (line and name not in ("to", "cc")):
            break  # only a list of addresses wraps
    return end, fields if "from" in fields and len(fields) > 2 else {}


def _attribution_end(lines: list[str], first: int) -> int:
    """Return the index of the line after an "On …, Ann wrote:" at `lines[first]`, or else 0.

    Such an attribution may wrap once.
    """
    end = first + 1
    line = lines[first].lstrip("> ")
    if line.startswith("On ") and not line.endswith((":", ".")) and end < len(lines):
        line, end = f"{line} {lines[end].lstrip('> ')}", end + 1
    if not line.endswith(":") or len(line) > _LONGEST_ATTRIBUTION or _SENTENCE_START.search(line):
        return 0
    has_address, has_time = _ADDRESS.search(line), _TIME.search(line)
    is_dated = line.startswith("On ") and _WROTE.search(line) and _YEAR.search(line)
    if not _is_quoted(lines, end):
        return end if is_dated and has_address and has_time else 0
    if has_address and (has_time or _WROTE.search(line)):
        return end
    # A story may say as much of a post that it quotes, but seldom at its very start or end.
    is_outermost = not any(lines[:first]) or all(x[:1] in ">" for x in lines[end : end + 1000])
    is_glued = _WROTE.search(line) and lines[end]  # Markdown would leave a blank line
    return end if (is_dated and has_time) or (is_outermost and (is_dated or is_glued)) else 0


def _is_quoted(lines: list[str], first: int) -> bool:
    return next(filter(None, lines[first : first + 4]), "").startswith(">")


def _mark_signature(lines: list[str], roles: _Roles) -> None:
    """Mark the sender's last few lines as "signature" in `roles`, if they follow a "--" line."""
    own = [index for index, line in enumerate(lines) if line and not roles[index]]
    for index in own[1:][-_MOST_SIGNATURE_LINES - 1 :]:
        if lines[index] == "--":
            roles[index:] = [role or "signature" for role in roles[index:]]
            return
