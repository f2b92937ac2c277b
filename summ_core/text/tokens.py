"""One tokenizer for raw prose, Penn Treebank tokens and space-separated tokens.

Weights depend on these rules: a change to the words they give needs a new TOKENIZER_VERSION.
"""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

TOKENIZER_VERSION = 1
UNKNOWN_WORD = "<unk>"
CURRENCY = "¤"
STOPS = frozenset({".", "!", "?"})
QUOTES = frozenset({'"', "'"})
BRACKETS = {"(": ")", "[": "]", "{": "}"}


class Token(NamedTuple):
    """A token is a normalised, lower-case word or mark, with its character offsets in the text.

    A full stop that was added, as after a heading, has `start` equal to `end`.
    """

    word: str
    start: int
    end: int


ALWAYS_ABBREVIATED = (
    "mr|mrs|ms|dr|prof|st|jr|sr|sen|sens|rep|reps|gov|gen|lt|col|sgt|cpl|pvt|spc|pfc|maj|capt|adm|"
    "cmdr|brig|det|supt|insp|rev|mt|ave|blvd|inc|corp|co|cos|ltd|bros|bhd|dept|vs|etc|approx|ph\\.d|"
    "jan|feb|apr|aug|sep|sept|oct|nov|dec|calif|fla|ariz|colo|conn|mich|minn|okla|tenn|wis|va|ky"
)
# Also ordinary words or units, so they are abbreviations only where the sentence goes on.
_SOMETIMES_ABBREVIATED = "mass|miss|ill|wash|ore|pa|la|ga|md|mo|ala|ark|ind|neb|nev|del|ft|rd|i"
# Abbreviations before a number, as in "Fig. 3". Their stops are tokens of their own.
BEFORE_NUMBERS = (
    "figs?|nos?|vols?|pp|arts?|sect?|ch|chap|eqs?|eqn|refs?|rs|ver|tab|para|ca|ed|est|mar|ju[nl]"
)
_INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff"
_LETTER = f"[\\w#\u0300-\u036f{_INVISIBLE}]"  # Gigaword writes each digit as #
_CLITIC = r"(?:s|re|ve|m|ll|d)\b"

_TOKEN = re.compile(
    rf"""
      (?:can(?=not\b)|gon(?=na\b)|wan(?=na\b)|got(?=ta\b))
    | [a-z]++(?=[ ])                                        # most words: spare them the rest
    | -[lr][rsc]b- | <unk> | &amp; | \\/ | `` | ''          # corpus escapes
    | (?P<pound>\#(?=[ ]\d))                                # the Treebank's pound sign
    | https?://[^\s<>"]*[\w/]
    | [a-z](?:\.[a-z])+\b\.?                                # U.S., p.m.
    | (?:{ALWAYS_ABBREVIATED}|(?<!\d)[a-hj-z])\.(?![.\w])
    | (?:{_SOMETIMES_ABBREVIATED})\.(?=[ ]?[,)]|\s(?-i:[a-z]))
    | nos?\.(?=\s?[\d\#])
    | n['’]t\b | ['’]{_CLITIC} | [a-z]+?(?=n['’]t\b)
    | [\d\#]++(?:[.,:][\d\#]+)+                             # 3.5, 10,000, 9:30
    | [\w\#]{_LETTER}*+(?:['’](?!{_CLITIC})[a-z]+)*(?:\.(?-i:com|org|net|gov|edu|co|uk|au)\b)*
    | \.{{2,}} | -{{2,}}
    | [^\s\x00-\x1f\x7f-\x9f{_INVISIBLE}]
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ESCAPES = {
    "-lrb-": "(",
    "-rrb-": ")",
    "-lsb-": "[",
    "-rsb-": "]",
    "-lcb-": "{",
    "-rcb-": "}",
    "&amp;": "&",
    "\\/": "/",
    "``": '"',
    "''": '"',
    "`": "'",
}
_SAME_MARK = (
    dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("–—―_", "--")
    | dict.fromkeys("‐‑−", "-")
    | {"‘": "'", "UNK": UNKNOWN_WORD}
)
_INVISIBLES = re.compile(f"[{_INVISIBLE}]")
_INITIALISM = re.compile(r"[a-z](?:\.[a-z])+")
_EMOJI_PART = r"[\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]|\u200d[^\w\s]"
_WHOLE = re.compile(
    rf"""
      (?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+  # an e-mail address
    | [\U0001f1e6-\U0001f1ff]{{2}}                 # a flag
    | \S(?:{_EMOJI_PART})+
    """,
    re.VERBOSE,
)


def split_tokens(text: str) -> list[Token]:
    return [
        Token("£" if match.lastgroup else _normalise(match[0]), *match.span())
        for match in _TOKEN.finditer(text)
    ]


def keep_whole(text: str, tokens: list[Token]) -> list[Token]:
    """Make one token of each e-mail address or joined emoji, so that no model copies half of it."""
    if text.isascii() and "@" not in text:
        return tokens
    inner = {place for x in _WHOLE.finditer(text) for place in range(x.start() + 1, x.end())}
    whole: list[Token] = []
    for token in tokens:
        if whole and token.start in inner:
            whole[-1] = Token(whole[-1].word + token.word, whole[-1].start, token.end)
        else:
            whole.append(token)
    return whole


@lru_cache(maxsize=1 << 17)
def _normalise(piece: str) -> str:
    if piece in _SAME_MARK:
        return _SAME_MARK[piece]
    word = unicodedata.normalize("NFKC", _INVISIBLES.sub("", piece)).lower().replace("’", "'")
    word = "".join(word.split()) or piece  # NFKC writes a lone accent as a space and a mark
    if word.startswith(".."):
        return "..."
    if word.startswith("--"):
        return "--"
    if _INITIALISM.fullmatch(word):
        return word + "."
    return _ESCAPES.get(word, word)


def surface(text: str, token: Token) -> str:
    """Return the token as it is written in `text`, but with an escape such as -LRB- read as "("."""
    piece = text[token.start : token.end]
    if not (piece.isascii() or _WHOLE.match(piece)):  # an emoji needs its joiners
        piece = _INVISIBLES.sub("", piece)
    if not piece or token.word == "£":
        return token.word
    return _ESCAPES.get(piece.lower(), piece)


@lru_cache(maxsize=1 << 17)
def fold(word: str) -> str:
    """Return the form of a word that has an embedding: digits as #, currencies as ¤, no accents."""
    if len(word) == 1 and unicodedata.category(word) == "Sc":
        return CURRENCY
    letters = unicodedata.normalize("NFD", word)
    plain = "".join("#" if c.isdigit() else c for c in letters if not unicodedata.combining(c))
    return plain or word


def is_shape(folded: str) -> bool:
    """Tell whether a result of `fold` is a number or currency placeholder, such as "##" or "¤"."""
    return "#" in folded or folded == CURRENCY


def is_word(word: str) -> bool:
    """Tell whether a token is a word or a number, and neither punctuation nor `<unk>`."""
    return word != UNKNOWN_WORD and any(c.isalnum() or c == "#" for c in word)
