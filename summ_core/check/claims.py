"""Splitting a summary into the sentences to check, without citations or a model's reasoning."""

import re
from collections.abc import Iterator

from summ_core.check.result import Span
from summ_core.check.statements import Statement, statements_in
from summ_core.check.wording import Wording
from summ_core.layout.edits import Edit, Edited
from summ_core.text.lines import MARKER, ends_sentence

_THOUGHT = "(?:think|thinking|reasoning)>"
# A server may cut the block short, or its template may have opened it already.
_THINKING = re.compile(
    rf"<{_THOUGHT}.*?(?:</{_THOUGHT}|\Z)|\A(?:(?!<{_THOUGHT}).)*?</{_THOUGHT}",
    re.DOTALL | re.IGNORECASE,
)
_NO_AUTHOR = "Jan|Feb|March|April|May|June|July|August|Sept|Oct|Nov|Dec|Spring|Summer|Autumn|Fall"
_NO_AUTHOR += r"|Winter|Since|Until|Born|Died|FY|(?:In|By|From)\b"
_AUTHOR = rf"(?!{_NO_AUTHOR})[A-Z][^\W\d]{{1,30}}(?:[-'’][^\W\d]{{1,30}})?"
_PAGE = r"(?:pp?\.|pages?|para\.|paragraphs?)[ ]?\d{1,4}(?:[-–]\d{1,4})?"
_CITED = rf"""(?:
      {_AUTHOR}(?:(?:,|,?[ ]and|,?[ ]&)[ ]{_AUTHOR}){{0,3}}(?:[ ]et[ ]al\.?)?
        ,?[ ](?:19|20)\d\d[a-z]?
    | (?i:sources?|doc(?:ument)?s?|ref(?:erence)?s?|passages?|chunks?|cite|citation)
        [ _:.\#-]{{0,2}}\d{{1,3}}(?:(?:[-–,]|[ ]and)[ ]?\d{{1,3}}){{0,9}}
    | {_PAGE}
)(?:,[ ]{_PAGE})?"""
CITATION = re.compile(
    rf"""[ ]?(?:
      [(\[](?:see[ ])?{_CITED}(?:[;,][ ]?{_CITED}){{0,9}}[)\]]
    | \[\^?\d{{1,3}}(?:[-–,;][ ]?\d{{1,3}}){{0,20}}\]
    | 【[^【】\n]{{1,60}}】
    )(?:\(https?://[^\s()]{{1,500}}\))?""",
    re.VERBOSE,
)
_LONE_RETURN = re.compile(r"\r(?!\n)")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_EMPHASIS = "*_`"


def with_line_feeds(text: str) -> str:
    """Replace each lone carriage return by a line feed, which keeps every character's offset."""
    return _LONE_RETURN.sub("\n", text)


def without_thinking(reply: str) -> str:
    return _THINKING.sub("", reply)


def claims_in(summary: str) -> list[Wording]:
    thoughts = (Edit(*x.span(), "\n\n") for x in _THINKING.finditer(summary))
    said = Edited(with_line_feeds(summary), thoughts)
    plain = Edited(said.text, (Edit(*x.span()) for x in CITATION.finditer(said.text)))
    claims = []
    for first, last in _items(plain.text):
        for (start, end), prose in statements_in(plain.text[first:last]):
            start = said.start_before(plain.start_before(first + start))
            end = said.end_before(plain.end_before(first + end))
            claims.append(Wording(summary, Statement(_with_emphasis(summary, start, end), prose)))
    return claims


def _items(summary: str) -> Iterator[Span]:
    """Yield the spans of the summary's paragraphs, lines and list items.

    A wrapped line stays with the one before it, and so does a table's row.
    """
    is_list = not ends_sentence(summary.rstrip())
    start = end = 0
    last = ""
    for line in _LINE.finditer(summary):
        words, marker = line[0], MARKER.match(line[0])
        if marker and marker[0][0].isalpha():  # an initial
            marker = None
        is_table = "|" in last and "|" in words
        is_new = is_list and not words[0].islower() and not last.endswith(",")
        is_apart = summary.count("\n", end, line.start()) > 1 or last.startswith("# ")
        is_ended = ends_sentence(last) or last.rstrip(_EMPHASIS).endswith(":")
        if not last or (not is_table and (marker or is_new or is_apart or is_ended)):
            if last:
                yield start, end
            start = line.start() + (marker.end() if marker else 0)
        end, last = line.end(), re.sub("^#+", "#", words)
    if last:
        yield start, end


def _with_emphasis(summary: str, start: int, end: int) -> Span:
    """Widen the span over any emphasis marks at its ends, so that its Markdown stays whole."""
    while start and summary[start - 1] in _EMPHASIS:
        start -= 1
    while end < len(summary) and summary[end] in _EMPHASIS:
        end += 1
    return start, end
