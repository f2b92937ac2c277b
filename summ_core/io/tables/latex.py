"""A table is written as LaTeX that fits A4 paper, in the standard classes at 10 to 12 points."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from anyascii import anyascii

_OPENING = r"""% Needs \usepackage{booktabs} and \usepackage{amssymb}.
% A table that is too large for a page comes in parts, and a page may break between them.
\begingroup\footnotesize\setlength{\tabcolsep}{0.4em}\renewcommand{\arraystretch}{0.9}"""
_PAGE_WIDTH, _GAP, _CELL_WIDTH, _NAME_WIDTH = 38, 0.8, 11, 14  # in ems
_PAGE_LINES, _CELL_LINES = 44, 12

_ACCENTS = {
    unicodedata.normalize("NFD", letter)[1]: command
    for letter, command in zip("àáâãāăȧäåőǎç", "`'^~=u.\"rHvc", strict=True)
}
_SYMBOLS = r"- \pm \times \geq \leq \neq \approx \to \gets \infty \cdot \mu \checkmark"
_GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
}
_MATHS = {
    **{x: "\\" + (name.title() if x.isupper() else name) for x, name in _GREEK.items()},
    **{mark: mark for mark in "<>|"},
    **dict(zip("−±×≥≤≠≈→←∞·µ✓", _SYMBOLS.split(), strict=True)),
}
_COMMANDS = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},  # at a row's start, they would be read as options
    **{mark: f"${command}$" for mark, command in _MATHS.items()},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
}
# In ems, and no less than Computer Modern's. Any other character gets the widest.
_WIDTHS = {
    character: width
    for characters, width in {
        " .,:;!'fijl()[]-Irst": 0.4,
        "0123456789acegz_/": 0.5,
        "bdhknopquvxyJS": 0.56,
        "ABCDEFGHKLNOPQRTUVXYZw": 0.8,
        "✓": 0.84,
    }.items()
    for character in characters
}
_WIDEST = 1.05

Cell = list[str]  # its lines


class Column(NamedTuple):
    title: str
    cells: Sequence[str]
    is_numeric: bool


class _Wrapped(NamedTuple):
    cells: list[Cell]  # the title comes first
    width: float
    alignment: str


def latex_table(columns: Sequence[Column]) -> str:
    """Return a table as LaTeX, split into parts that each fit a page.

    Each part repeats the first column, which names the rows.
    """
    first, *rest = columns
    rest.sort(key=lambda column: not re.search(r"\d", "".join(column.cells)))
    rest, legend = _with_lettered_ticks(rest)
    names = _wrapped_column(first, _NAME_WIDTH)
    parts = [
        _tabular([names, *beside], rows)
        for beside in _side_by_side([_wrapped_column(x, _CELL_WIDTH) for x in rest], names.width)
        for rows in _pages([names, *beside])
    ]
    if legend:
        parts.append(rf"\noindent\raggedright {_escaped(_printable(legend))}")
    return "\n".join([_OPENING, "\n\\par\\medskip\n".join(parts), r"\par\endgroup", ""])


def _with_lettered_ticks(columns: list[Column]) -> tuple[list[Column], str]:
    """Retitle the columns of check marks a, b, c..., and return all the columns and a legend.

    This saves width. A lone column of check marks keeps its title.
    """
    ticks = [column.title for column in columns if set(column.cells) - {""} == {"✓"}]
    letters = dict(zip(ticks, ascii_lowercase, strict=False)) if ticks[1:] else {}
    lettered = [
        column._replace(title=letters.get(column.title, column.title)) for column in columns
    ]
    return lettered, "; ".join(f"{letter}: {title}" for title, letter in letters.items())


def _side_by_side(columns: list[_Wrapped], taken: float) -> list[list[_Wrapped]]:
    groups: list[list[_Wrapped]] = [[]]
    for column in columns:
        if taken + sum(_GAP + each.width for each in [*groups[-1], column]) > _PAGE_WIDTH:
            groups.append([])
        groups[-1].append(column)
    return groups


def _pages(columns: list[_Wrapped]) -> list[list[int]]:
    """Split the rows into pages, and return each page's row indexes. The header is row 0."""
    heights = [max(map(len, row)) for row in zip(*(x.cells for x in columns), strict=True)]
    pages: list[list[int]] = [[]]
    for row in range(1, len(heights)):
        if sum(heights[each] for each in [0, *pages[-1], row]) > _PAGE_LINES:
            pages.append([])
        pages[-1].append(row)
    return pages


def _tabular(columns: list[_Wrapped], rows: list[int]) -> str:
    def line(row: int) -> str:
        cells = (_stacked(x.cells[row], x.alignment, "t" if row else "b") for x in columns)
        return " & ".join(cells) + r" \\"

    alignment = "".join(column.alignment for column in columns)
    opening = rf"\noindent\begin{{tabular}}{{@{{}}{alignment}@{{}}}}"
    body = [line(0), r"\midrule", *map(line, rows)]
    return "\n".join([opening, r"\toprule", *body, r"\bottomrule", r"\end{tabular}"])


def _stacked(cell: Cell, alignment: str, edge: str) -> str:
    lines = r"\\".join(map(_escaped, cell))
    if len(cell) == 1:
        return lines
    return rf"\begin{{tabular}}[{edge}]{{@{{}}{alignment}@{{}}}}{lines}\end{{tabular}}"


def _wrapped_column(column: Column, most: float) -> _Wrapped:
    """Wrap a column's title and cells, so that it is at most `most` ems wide."""
    title, cells = _printable(column.title), [_wrapped(_printable(x), most) for x in column.cells]
    width = max(map(_width, [*title.split(), *(line for cell in cells for line in cell), ""]))
    width = min(most, max(width, _width(title) / 2))
    return _Wrapped([_wrapped(title, width), *cells], width, "r" if column.is_numeric else "l")


def _wrapped(text: str, width: float) -> Cell:
    lines = [""]
    for piece in _pieces(text, width):
        if _width((lines[-1] + piece).rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    if len(lines) > _CELL_LINES:  # no row may be higher than a page
        lines[_CELL_LINES - 1 :] = ["..."]
    return [line.strip() for line in lines]


def _pieces(text: str, width: float) -> Iterator[str]:
    """Yield each word with the space after it, or letter by letter if it is too wide."""
    for word in re.findall(r"\S+ ?", text):
        yield from [word] if _width(word.rstrip()) <= width else word


def _width(text: str) -> float:
    return sum(_WIDTHS.get(character, _WIDEST) for character in text)


def _printable(text: str) -> str:
    """Transliterate to ASCII the characters that LaTeX's usual fonts lack, such as Cyrillic."""
    kept = (
        x if x in _COMMANDS or _accented(x) else anyascii(x)
        for x in unicodedata.normalize("NFC", " ".join(text.split()))
    )
    return " ".join("".join(filter(str.isprintable, "".join(kept))).split())


def _accented(character: str) -> str | None:
    letter, mark = (parts := unicodedata.normalize("NFD", character))[0], parts[1:]
    if letter.isascii() and letter.isalpha() and mark in _ACCENTS:
        return rf"\{_ACCENTS[mark]}{{{letter}}}"
    return None


def _escaped(line: str) -> str:
    if re.fullmatch(r"-[\d.]+", line):
        return f"${line}$"
    text = "".join(_COMMANDS.get(x) or _accented(x) or x for x in line)
    return re.sub(r"([-'])(?=\1)", r"\1{}", text)  # two in a row would be set as one mark
