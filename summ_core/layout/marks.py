"""These functions find footnote marks and datelines, which are no part of a text's sentences."""

import re
from collections.abc import Iterator

from summ_core.text.english import FUNCTION_WORDS
from summ_core.text.tokens import ALWAYS_ABBREVIATED, BEFORE_NUMBERS

_RAISED = "¹²³⁰⁴-⁹"
_RAISE = str.maketrans("0123456789-–−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻", " ")
_NUMBERS = r"\d{1,3}(?:[-–,]\d{1,3}){0,9}"
_MARK = re.compile(
    rf"""
      (?P<bracketed>[ ]?\[(?:\^?[1-9]\d{{0,2}}(?:[-–,;][ ]?\d{{1,3}}){{0,20}}
        |(?:note|nb?)[ ]\d{{1,3}}|[a-z ]{{1,20}}[ ]needed|edit|(?<=[^\w\s\[]\[)[a-z])\](?![a-z(]))
    | (?P<raised>[{_RAISED}]++(?:[,⁻–-][{_RAISED}]++)*+)
    | (?P<sign>(?<=[a-z]{{2}})[†‡]
        |(?<=[a-z][.,])[†‡*]{{1,2}}(?=\s+[A-Z]|\s*\Z)|(?<=[a-z]{{3}}\.)\({_NUMBERS}\))
    | (?P<spaced>(?<=[a-z]{{3}}\.)[ ]\d{{1,2}}(?=\s+[A-Z]))
    | (?P<plain>(?<=[^\s\d]){_NUMBERS}(?=[.,;]?(?:\s|\Z)))
    """,
    re.VERBOSE,
)
_WORD_BEFORE = re.compile(r"""(?<![\w./@=-])([^\W_]+(?:[-'’]\w+)*)([)%"”’']*[.,;:!?]?["”’')]*)\Z""")
_OPENS_SENTENCE = re.compile(r"""\s+["“‘(]?[A-Z]|\s*\Z""")
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_TAKES_NUMBER = re.compile(rf"{ALWAYS_ABBREVIATED}|{BEFORE_NUMBERS}|[a-z]", re.IGNORECASE)
_TAKES_POWER = re.compile(r"[\d.]*(?:[kcmµμn]?m|ft|yd|mi|mc|sin|cos|[^\W\d])|[\d.]+")
_PREPOSITIONS = frozenset("in of by from see to and or with cf ref refs reference".split())

_PLACE = r"[A-Z][\w.'’-]*+(?:(?:[,/][ ]?|[ ])(?:[A-Z][\w.'’-]*+|\d{1,4}|de|el|al|es|on|of)){0,8}"
_AGENCIES = r"CNN|Reuters|REUTERS|AP|AFP|UPI|PTI|ANI|IANS|AAP|dpa|Xinhua|Bloomberg|BBC"
_DASH = r"(?:--+|[—–―_]|-(?=\s))"
_DATELINE = re.compile(
    rf"""
    (?: (?:{_PLACE},?\s{{1,3}})?\((?:{_AGENCIES})(?:[ ][A-Z][a-z]+)?\)\s*+(?:{_DASH}|[-:])?
      | (?P<doubtful>(?:{_PLACE},?\s{{0,3}})?(?:\([A-Z][\w .&/'-]{{1,30}}\)|/PRNewswire[\w-]*/)
          | (?P<place>{_PLACE})
        )\s*+{_DASH}
    )\s*+(?=["“‘'$£€]?(?:[A-Z\d]|[a-z][A-Z]))
    """,
    re.VERBOSE,
)
_ASIDE = re.compile(rf"[^.!?]{{1,100}}?{_DASH}\s*[a-z]")


def raised(text: str) -> str:
    """Write a number in Unicode superscript digits, and return any other text unchanged.

    This keeps a footnote's mark from being read as a quantity.
    """
    inner = text.strip()
    is_number = inner and not inner.strip("0123456789-–−, ")
    if not is_number:
        return text
    return inner.translate(_RAISE) + (" " if text[-1].isspace() else "")


def dateline_length(paragraph: str, is_first: bool) -> int:
    """Count the characters of an opening dateline such as "LONDON (Reuters) - ", or return 0.

    A doubtful dateline counts only if `is_first` says that this is the body's first paragraph.
    """
    match = _DATELINE.match(paragraph)
    if not match or not match["doubtful"]:
        return match.end() if match else 0
    word = paragraph[match.end() :].split(maxsplit=1)[0]
    opens_sentence = word.istitle() and word.lower() in FUNCTION_WORDS
    is_aside = _ASIDE.match(paragraph, match.end())  # NASA — America's space agency — said
    place = match["place"] or ""
    is_place = not place or "," in place or (len(place) > 2 and place.split()[0].isupper())
    return match.end() if is_first and (opens_sentence or (is_place and not is_aside)) else 0


def note_marks(text: str) -> Iterator[tuple[int, int]]:
    """Yield the spans of the marks that refer to footnotes.

    A number that might be a quantity or part of a name counts only if it is in sequence with the
    possible mark before or after it, as 4 is with 3 or 5.
    """
    found = [(match, *_judge(match)) for match in _MARK.finditer(text)]
    found = [(match, word, is_sure) for match, word, is_sure in found if is_sure is not None]
    numbers = [[int(x) for x in re.findall(r"\d+", match[0])] or [-9] for match, _, _ in found]
    counts_on = [
        numbers[i][-1] + 1 == numbers[i + 1][0] and found[i][1] != found[i + 1][1]
        for i in range(len(found) - 1)
    ]
    counts_on = [False, *counts_on, False]
    for index, (match, _, is_sure) in enumerate(found):
        if is_sure or counts_on[index] or counts_on[index + 1]:
            yield match.span()


def _judge(match: re.Match[str]) -> tuple[str, bool | None]:
    """Return the word before a possible note mark, and a verdict on the mark.

    The verdict is True if it surely is one, False if it may be one, and None if it is not.
    """
    text, start = match.string, match.start()
    before = _WORD_BEFORE.search(text, max(0, start - 40), start)
    word, marks = before.groups() if before else ("", "")
    follows_text = bool(text[start - 1 : start].strip()) or text[start] == " "
    if not marks and word and text[start] != " " and text[match.end() : match.end() + 1].isalnum():
        return word, None  # within a word
    if match["bracketed"]:
        is_named = word.lower() in _PREPOSITIONS and not marks  # as shown in [3]
        is_index = len(word) == 1 and not marks and text[start] == "["  # x[1]
        return word, (follows_text and not (is_named or is_index)) or None
    if match["raised"]:
        is_power = not marks and _TAKES_POWER.fullmatch(word) and not _YEAR.fullmatch(word)
        is_power = is_power or text[start - 1 : start] == "⁻" or (marks == ")" and word.isdigit())
        return word, (follows_text and not is_power) or None
    if match["sign"] or match["spaced"]:
        return word, None if _TAKES_NUMBER.fullmatch(word) else bool(match["sign"])
    if not word or match[0][0] == "0" or _TAKES_NUMBER.fullmatch(word):
        return word, None
    if word[-1].isdigit() and marks in ("", ".", ",", ":"):  # a decimal, unless it is a year
        return word, False if marks == "." and _YEAR.fullmatch(word) else None
    if set(marks) & set(".!?") and _OPENS_SENTENCE.match(text, match.end()):
        return word, True
    return word, False if marks or (word.islower() and len(word) > 3) else None
