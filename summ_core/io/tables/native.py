"""These functions read research corpora, such as Gigaword, in their published file formats."""

import re
from collections.abc import Iterable
from pathlib import Path

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.io.files import decode, open_file
from summ_core.io.tables.records import numbered_lines
from summ_core.io.tables.table import Rows

# A file of texts, and the pattern of its references' files.
_PARALLEL = {
    r"(.*)article(.*)": r"\1title\2",
    r"(.*)\.source(.*)": r"\1.target\2",
    r"(.*)src(.*)": r"\1tgt\2",
    r"input(\.txt.*)": r"task1_ref*\1",
}


def is_nats(line: str) -> bool:
    return line.startswith("<s>") and "<sec>" in line


def nats_rows(text: Iterable[str]) -> Rows:
    """Yield a row for each line of the form `<s> summary sentence </s><sec>article`.

    This is the format of NATS, the summarization toolkit of Shi et al. A title and a `<sec>` may
    come first.
    """
    for place, line in numbered_lines(text):
        *summaries, article = line.split("<sec>")
        lines = [[x.strip() for x in re.split(r"</?s>", each) if x.strip()] for each in summaries]
        cells = dict(zip(("summary", "title"), map("\n".join, reversed(lines)), strict=False))
        yield place, {"article": article.strip(), **cells}, None if cells else "it has no <sec>"


def is_msr(line: str) -> bool:
    return " ||| " in line and line.split(" ||| ")[0].count("\t") >= 2


def msr_rows(text: Iterable[str]) -> Rows:
    """Yield a row for each line in the format of MSR-ATC, Microsoft's text compression corpus.

    A line is `id<TAB>domain<TAB>source`, followed by each summary after ` ||| `.
    """
    for place, line in numbered_lines(text):
        first, *summaries = line.split(" ||| ")
        cells = dict(zip(("id", "domain", "source"), first.split("\t", 2), strict=False))
        references = [each.split("\t")[0].strip() for each in summaries]
        problem = None if "source" in cells else "it does not open with an id, a domain and a text"
        yield place, {**cells, "references": references}, problem


def story_cells(text: str) -> dict[str, str]:
    """Split a CNN/Daily Mail .story file into its "text" and its "highlights".

    The file has "@highlight" before each sentence of its summary.
    """
    article, *highlights = text.split("@highlight")
    return {
        "text": article.strip(),
        "highlights": "\n".join(" ".join(x.split()) for x in highlights),
    }


def reference_files(path: Path) -> list[Path]:
    """Find the files of references that go line by line with a file of texts, as in Gigaword."""
    for texts, others in _PARALLEL.items():
        if match := re.fullmatch(texts, path.name):
            pattern = re.sub(r"[\[?]", r"[\g<0>]", match.expand(others))
            if found := sorted(path.parent.glob(pattern)):
                return found
    return []


def parallel_rows(text: str, path: Path) -> Rows:
    texts, references = lines_of(text), []
    for other in reference_files(path):
        file = open_file(other, None, limits.CORPUS_BYTES, limits.CORPUS_BYTES)
        references.append(lines_of(decode(file.data, file.name)))
        if len(references[-1]) != len(texts):
            counts = f"{len(texts):,} lines, and {other.name} has {len(references[-1]):,}"
            raise SummscopeError(f"{path} has {counts}.")
    for number, (source, *own) in enumerate(zip(texts, *references, strict=True), start=1):
        yield f"line {number}", {"source": source, "references": own}, None


def lines_of(text: str) -> list[str]:
    """Split a text into lines. Blank ones stay, so that parallel files keep in step."""
    lines = re.split(r"\r\n|\r|\n", text)
    return lines if lines[-1] else lines[:-1]
