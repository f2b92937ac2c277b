"""Which line breaks their author meant, and which only wrap a paragraph."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from summ_core.text.english import FUNCTION_WORDS

BULLETS = "•◦▪▫‣⁃●○■□◆➢➤►✓\uf0b7\uf0a7\uf0d8\uf0fc"  # the last four are Word's symbol fonts
MARKER = re.compile(
    rf"""
    (?: (?:[{BULLETS}][ ]?(?=\d))?
        \(?(?P<number>\d{{1,3}}|[a-zA-Z]|[ivx]{{2,4}}|[IVX]{{2,4}})(?:\.\)|[.)])[ \t]++
      | (?P<bullet>[{BULLETS}][ \t]*+ | [-*+·–][ \t]++)
    )(?=\S)
    """,
    re.VERBOSE,
)

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_LINE_END = re.compile(r"\r\n|\r|\n")
_SENTENCE_END = re.compile(r"""[.!?…]["”’')\]]{0,3}(?:\[[\w, –-]{1,20}\]|[\d¹²³⁰-⁹]{1,2})*+\Z""")
_WIDEST_WRAP = 130
_LONGEST_GREETING = 40  # characters, as in "Dear parents and carers,"
_FILLED = 0.7  # of the width, with the word that had to go on the next line
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()


class Line(NamedTuple):
    start: int
    end: int
    marker: str  # a list item's bullet or number, with the space after it
    ends_paragraph: bool


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-40:]))


def comes_next(number: str, following: str) -> bool:
    """Tell whether `following` is the list number after `number`, as in 3, 4 or c, d or iv, v."""
    number, following = number.lower(), following.lower()
    if number.isdecimal() and following.isdecimal():
        return int(following) == int(number) + 1
    if len(number) == len(following) == 1 and ord(following) == ord(number) + 1:
        return True
    return number in _ROMAN[:-1] and _ROMAN[_ROMAN.index(number) + 1] == following


def paragraph_ends(text: str) -> set[int]:
    return {line.end for line in read_lines(text)[:-1] if line.ends_paragraph}


def read_lines(text: str) -> list[Line]:
    lines = list(_LINE.finditer(text))
    if len(lines) < 2:
        return [Line(*line.span(), "", True) for line in lines]
    lengths = sorted(len(line[0]) for line in lines)
    totals = list(accumulate(lengths))
    width = lengths[bisect_left(totals, totals[-1] / 2)]  # of the line that a typical word is in
    ends = [_is_meant(line, following, width) for line, following in pairwise(lines)]
    markers = list(_markers([line[0] for line in lines], [True, *ends]))
    ends = [end or bool(marker) for end, marker in zip(ends, markers[1:], strict=True)]
    found = zip(lines, markers, [*ends, True], strict=True)
    return [Line(line.start(), line.end(), marker, end) for line, marker, end in found]


def _is_meant(line: re.Match[str], following: re.Match[str], width: int) -> bool:
    is_apart = len(_LINE_END.findall(line.string, line.end(), following.start())) > 1
    word, last = following[0].split(maxsplit=1)[0], line[0].rsplit(maxsplit=1)[-1]
    is_filled = width <= _WIDEST_WRAP and len(line[0]) + len(word) > _FILLED * width
    if last[-1] == "," and is_apart and word[0].isupper() and len(line[0]) <= _LONGEST_GREETING:
        return True
    if last[-1] in ",\u00ad" or (last[-1] in "-\u2010" and last[-2:-1].isalnum()):
        return False
    if word.islower():  # a page may end within a sentence, and leave a blank line
        return is_apart and not is_filled and (width <= _WIDEST_WRAP or len(line[0]) < _WIDEST_WRAP)
    return is_apart or not (is_filled or last in FUNCTION_WORDS)


def _markers(lines: list[str], opens_paragraph: list[bool]) -> Iterator[str]:
    """Yield each line's bullet or number, or "" if it is no list item.

    `opens_paragraph` is true for each line that starts a paragraph. Any other line may only happen
    to begin with a dash, an age or an initial, and so needs more evidence.
    """
    found = [MARKER.match(line) for line in lines]
    numbers = [(match and match["number"]) or "" for match in found]
    following = [""] * len(lines)
    for i in reversed(range(len(lines) - 1)):
        following[i] = numbers[i + 1] or following[i + 1]
    last = ""  # the bullet or the number of the latest item
    for i, match in enumerate(found):
        if not match:
            yield ""
            continue
        sign = numbers[i] or match[0][0]
        is_free = opens_paragraph[i] or lines[i - 1][-1] in ":;" or ends_sentence(lines[i - 1])
        if match["bullet"]:
            is_item = is_free or sign in BULLETS or sign == last
        else:
            opens_list = sign in "1aAiI" and comes_next(sign, following[i])
            is_item = (
                comes_next(last, sign) or opens_list or (is_free and not match[0][0].isalpha())
            )
        last = sign if is_item else last
        yield match[0] if is_item else ""
