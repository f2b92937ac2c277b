"""Longest common subsequences, a whole column of the table at a time (Hyyrö 2004).

A column is an integer with a bit for each word of the first text, clear where the length grows.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

_MIRRORED_BYTES = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_COLUMNS_HELD = 1024


def common_length(first: Sequence[str], second: Sequence[str]) -> int:
    places, whole = _places(first, second), (1 << len(first)) - 1
    column = whole
    for word in second:
        column = _next_column(column, places.get(word, 0), whole)
    return len(first) - column.bit_count()


def union_words(reference: Sequence[Sequence[str]], summary: Sequence[Sequence[str]]) -> list[str]:
    """List the reference's words that summary-level ROUGE-L counts as matched (the "union LCS").

    A word is listed if it is in the longest common subsequence (LCS) of its own sentence and any
    summary sentence. Ties between subsequences are broken as ROUGE-1.5.5 and rouge-score break
    them. The reference's words are the bits of one integer, with a spare bit between sentences so
    that no addition carries from one sentence into the next.
    """
    words = [word for sentence in reference for word in ("", *sentence)] + [""]
    size = (len(words) + 7) // 8

    def mirrored(bits: int) -> int:
        return int.from_bytes(bits.to_bytes(size, "little").translate(_MIRRORED_BYTES), "big")

    places = _places(words, ["", *(word for sentence in summary for word in sentence)])
    whole = (1 << len(words)) - 1 ^ places[""]
    # The way back needs each sentence's last set bit. Subtraction finds the first, so we mirror.
    gaps, inside, union = mirrored(places[""]), mirrored(whole), 0
    ends = gaps << 1 & inside
    for sentence in set(map(tuple, summary)):
        unpassed = inside
        for matches, column in _columns_backwards([places.get(x, 0) for x in sentence], whole):
            stops = mirrored(matches | whole ^ column) & unpassed | gaps
            passed = stops - ends ^ stops  # up to and with the first stop
            taken = passed & stops & mirrored(matches) if matches else 0
            union |= taken
            unpassed = inside ^ inside & passed | passed & stops ^ taken
    bits = f"{union:0{8 * size}b}"
    return [word for word, bit in zip(words, bits, strict=False) if bit == "1"]


def _places(words: Sequence[str], wanted: Iterable[str]) -> dict[str, int]:
    places = dict.fromkeys(wanted, 0)
    for place, word in enumerate(words):
        if word in places:
            places[word] |= 1 << place
    return places


def _next_column(column: int, matches: int, whole: int) -> int:
    matches &= column
    return (column + matches | column - matches) & whole


def _columns_backwards(matches: list[int], whole: int) -> Iterator[tuple[int, int]]:
    """Yield (match bits, column of the LCS table) for each summary word, the last word first.

    `matches` has an integer for each word, with a bit set where the reference has that word.
    `whole` has a bit set for every reference word. A long sentence's columns are worked out twice,
    so that few are held at once.
    """

    def columns(start: int, before: int) -> list[int]:
        part = matches[start : start + _COLUMNS_HELD]
        return list(accumulate(part, lambda x, y: _next_column(x, y, whole), initial=before))[1:]

    starts, befores = range(0, len(matches), _COLUMNS_HELD), [whole]
    for start in starts[:-1]:
        befores.append(columns(start, befores[-1])[-1])
    for start in reversed(starts):
        part = matches[start : start + _COLUMNS_HELD]
        yield from zip(reversed(part), reversed(columns(start, befores.pop())), strict=True)
