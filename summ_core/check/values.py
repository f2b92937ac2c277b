"""Numbers as values, so that "four thousand dollars" and "USD 4k" are one thing."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_UNITS += " fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_WORDS = {word: n for n, word in enumerate(_UNITS.split())}
_WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), start=2)}
_WORDS |= {word: n for n, word in enumerate(_ORDINALS.split(), start=1)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6}
_SCALES |= {"crore": 10**7, "billion": 10**9, "trillion": 10**12}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}
_CODES = dict.fromkeys(("usd", "cad", "aud", "nzd", "us$", "$"), "$")
_CODES |= {"gbp": "£", "eur": "€", "jpy": "¥", "cny": "¥", "inr": "₹", "chf": "chf"}
_CODES |= {sign: sign for sign in "£€¥₹"}
_UNIT_OF = _CODES | {"dollar": "$", "pound": "£", "euro": "€", "yen": "¥", "rupee": "₹"}
_UNIT_OF |= dict.fromkeys(("%", "percent", "pct"), "%")

_CODE = "|".join(map(re.escape, _CODES))
_SCALE = f"(?:{'|'.join(_SCALES)})"
_SMALL = rf"""(?:(?:{_TENS.replace(" ", "|")})[ -](?:{"|".join(_UNITS.split()[1:10])}
    |{"|".join(_ORDINALS.split()[:9])})|{"|".join(_WORDS)})\b"""
_VALUE = re.compile(
    rf"""
    (?<![\w.])
    (?: (?<![^\s(\[:=|~"“])(?P<sign>[-+−]|–(?=[\d$£€])(?<=\s–)|minus[ ]|negative[ ]) )?
    (?: (?P<before>{_CODE})[ ]?(?P<inner_sign>[-−])? )?
    (?: (?P<digits>(?:\d{{1,3}}(?:,\d{{3}}){{1,6}}(?!\d)|\d++)(?:\.\d+)?|\.\d+)
        (?: (?::00|st|nd|rd|th)\b
          | (?P<scales>(?:[ -]?{_SCALE}\b){{1,2}})
          | [ ]?(?P<short>{"|".join(_SHORT_SCALES)})\b )?
      | (?P<words>(?:{_SMALL}|(?:half[ ])?a(?=[ ]{_SCALE}\b))
          (?:[ -]{_SCALE}\b(?:(?:[ ]and)?[ ]{_SMALL})?){{0,6}}) )
    (?: [ -]?(?P<after>%|(?:per[ ]?cent|pct|dollars?|pounds?|euros?|yen|rupees?
        |{"|".join(filter(str.isalpha, _CODES))})\b|[£€](?![ ]?\d)) )?
    """,
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_RANGE = re.compile(r" ?(?:[-–]|to|and|or) ?")


class Value(NamedTuple):
    start: int
    end: int
    amounts: tuple[Decimal, ...]  # without the sign; "5m" and the 5 of "5 to 6 million" have two
    sign: str  # "+", "-", or "" if none is written
    unit: str  # a currency's sign, "%", or ""
    scale: int = 1

    @property
    def key(self) -> str:
        """Return a string that is the same for every notation of this value, such as "$4000"."""
        return f"{self.sign.strip('+')}{self.unit}{self.amounts[0].normalize():f}"


def values_in(prose: str) -> list[Value]:
    values = list(map(_value, _VALUE.finditer(prose)))
    for place, (low, high) in enumerate(pairwise(values)):
        if low.scale == 1 < high.scale and _RANGE.fullmatch(prose, low.end, high.start):
            values[place] = low._replace(amounts=(*low.amounts, low.amounts[0] * high.scale))
    return values


def _value(match: re.Match[str]) -> Value:
    written = (match["before"] or match["after"] or "").lower().replace(" ", "")
    unit = _UNIT_OF.get(written) or _UNIT_OF.get(written.removesuffix("s"), "")
    sign = match["sign"] or match["inner_sign"] or ""
    sign = sign if sign in ("", "+") else "-"
    if match["words"]:
        return Value(*match.span(), (_spelt(match["words"]),), sign, unit)
    number = Decimal(match["digits"].replace(",", ""))
    scale = _SHORT_SCALES.get((match["short"] or "").lower(), 1)
    for word in _words(match["scales"] or ""):
        scale *= _SCALES[word]
    may_be_measure = match["short"] and not unit
    amounts = (number * scale, number) if may_be_measure else (number * scale,)
    return Value(*match.span(), amounts, sign, unit, scale)


def _spelt(words: str) -> Decimal:
    total = group = Decimal(0)
    for word in _words(words):
        if word not in _SCALES:
            group += Decimal("0.5") if word == "half" else _WORDS.get(word, 0)
        elif _SCALES[word] < 1000:
            group = (group or Decimal(1)) * _SCALES[word]
        elif group or not total:
            total, group = total + (group or 1) * _SCALES[word], Decimal(0)
        else:
            total *= _SCALES[word]  # as in "two thousand million"
    return total + group


def _words(text: str) -> Iterator[str]:
    return (word[0] for word in re.finditer("[a-z]+", text.lower()))
