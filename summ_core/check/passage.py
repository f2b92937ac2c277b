"""A text or a summary as the words that the check compares, each with its place."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from summ_core.check.lexicon import CALENDAR, ROLES, root, stem
from summ_core.check.result import Span
from summ_core.text.document import read_document
from summ_core.text.english import FUNCTION_WORDS, common_words, word_set
from summ_core.text.tidying import tidy
from summ_core.text.tokens import UNKNOWN_WORD, Token, is_word

_LONGEST_SENTENCE = 150  # words; a longer one is taken in parts, which keeps the work linear
_LONGEST_QUOTE = 80
MOST_PLACES = 100  # looked at, of any one word: a commoner word says little about where to look

_LINE = re.compile(r"(?P<bullet>(?:[-*•–]|\d{1,2}[.)])[ \t]+)?(?P<words>\S(?:[^\r\n]*\S)?)")
_DATELINE = re.compile(r"""(?:[A-Z(][\w.,()/'’]*+\s*+){1,8}(?:[-–—]+|(?<=\))|(?<=\)\s))[\s"“‘']*""")
_ENDS_SENTENCE = re.compile(r"""[.!?:][ "”’')*]*$""")

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_UNITS += " fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_VALUES = {word: n for n, word in enumerate(_UNITS.split())}
_VALUES |= {word: 10 * n for n, word in enumerate(_TENS.split(), start=2)}
_VALUES |= {word: n for n, word in enumerate(_ORDINALS.split(), start=2) if n > 2}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_SCALES |= {"trillion": 1e12, "bn": 1e9}
_MONEY_SCALES = {"k": 1e3, "m": 1e6, "b": 1e9}  # after a currency sign; or else m is metres
_DIGITS = re.compile(r"(\d{1,3}(?:,\d{3}){1,6}|\d{1,18})(\.\d+)?(?:st|nd|rd|th)?([a-z]*)")
_PLAIN_ENDINGS = ("s", "ly", "ing", "ed", "al", "ion")
_CURRENCIES = word_set("$ £ €")
_SIGNS = _CURRENCIES | {"%", "&", UNKNOWN_WORD}
_PAUSES = word_set(", ; : -- ( ) [ ] ... . ! ? |")
_NEVER_NAMES = word_set(f"{UNKNOWN_WORD} i mr mrs ms mr. mrs. ms. dr. dr tv ceo am pm a.m. p.m.")
_BEFORE_THINGS = word_set("the a an in at near on across")
_MINOR_WORDS = FUNCTION_WORDS | word_set("n't 's 're 've 'm 'll 'd & itself")


@dataclass(slots=True)
class Term:
    """A word, or a number however many words spell it."""

    word: str  # in lower case
    key: str  # equal for terms that match
    start: int
    end: int
    sentence: int
    after_pause: bool  # it opens a sentence, or follows a comma, dash or bracket
    after_quote: bool
    value: float | None = None
    is_name: bool = False

    @property
    def is_content(self) -> bool:
        return self.word not in _MINOR_WORDS or self.value is not None or self.is_name


class Passage:
    def __init__(self, text: str, is_summary: bool = False) -> None:
        self.text = text
        self.terms: list[Term] = []
        self.sentences: list[range] = []  # of positions in `terms`
        self.spans: list[Span] = []
        parts = _items(text) if is_summary else [(0, len(text))]
        for tokens in (x for start, end in parts for x in _sentences(text[start:end], start)):
            terms = _with_numbers(list(_terms(text, tokens, len(self.sentences))))
            if terms:
                self.sentences.append(range(len(self.terms), len(self.terms) + len(terms)))
                self.spans.append((tokens[0].start, tokens[-1].end))
                self.terms += terms
        self._mark_names()

    def sentence_at(self, position: int) -> range:
        return self.sentences[self.terms[position].sentence]

    def span(self, first: int, last: int | None = None) -> Span:
        return self.terms[first].start, self.terms[first if last is None else last].end

    def quote(self, first: int, last: int | None = None) -> str:
        start, end = self.span(first, last)
        words = " ".join(self.text[start:end].encode(errors="replace").decode().split())
        return f"“{words if len(words) <= _LONGEST_QUOTE else words[:_LONGEST_QUOTE] + '…'}”"

    def keys(self, positions: Sequence[int]) -> set[str]:
        """Of the content words among them."""
        return {self.terms[i].key for i in positions if self.terms[i].is_content}

    def opens_sentence(self, position: int) -> bool:
        """Whether nothing but a dateline comes before it."""
        before = self.text[
            self.spans[self.terms[position].sentence][0] : self.terms[position].start
        ]
        return position == self.sentence_at(position)[0] or bool(_DATELINE.fullmatch(before))

    def name_at(self, position: int) -> range:
        """The whole name that a word is part of."""
        terms, first, last = self.terms, position, position
        while terms[first].is_name and not terms[first].after_pause and terms[first - 1].is_name:
            first -= 1
        while last + 1 < len(terms) and terms[last + 1].is_name and not terms[last + 1].after_pause:
            last += 1
        return range(first, last + 1)

    def other_names(self, key: str) -> set[str]:
        """The words that share a name with this one: Gary for Locke."""
        if key in ROLES:
            return set()
        places = (i for i in self.places.get(key, [])[:MOST_PLACES] if self.terms[i].is_name)
        return {self.terms[i].key for place in places for i in self.name_at(place)} - ROLES

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(term.word for term in self.terms)

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """The positions of each key."""
        places = defaultdict(list)
        for position, term in enumerate(self.terms):
            places[term.key].append(position)
        return dict(places)

    @cached_property
    def pairs(self) -> dict[tuple[str, str], list[int]]:
        """The positions of each pair of neighbouring keys."""
        pairs = defaultdict(list)
        for position, (first, second) in enumerate(pairwise(self.terms)):
            pairs[first.key, second.key].append(position)
        return dict(pairs)

    @cached_property
    def openings(self) -> dict[tuple[str, ...], int]:
        """Where each sentence first stands, by its keys."""
        return {tuple(self.terms[i].key for i in x): x[0] for x in reversed(self.sentences)}

    @cached_property
    def roots(self) -> frozenset[str]:
        return frozenset(map(root, self.places))

    @cached_property
    def names(self) -> frozenset[str]:
        """The keys that it writes only as names."""
        plain = {term.key for term in self.terms if not term.is_name}
        return frozenset(self.places.keys() - plain)

    @cached_property
    def people(self) -> frozenset[str]:
        """The keys of names that may be people's: those that seldom follow "the" or "in"."""
        votes: Counter[str] = Counter()
        is_thing = False
        for i, term in enumerate(self.terms):
            if term.is_name and term.key not in CALENDAR and term.key not in ROLES:
                before = self.terms[i - 1]
                if term.after_pause or not before.is_name:
                    is_thing = not term.after_pause and before.word in _BEFORE_THINGS
                votes[term.key] += -3 if is_thing or self.text[term.end - 1].isupper() else 1
        return frozenset(key for key, vote in votes.items() if vote > 0)

    @cached_property
    def initials(self) -> frozenset[str]:
        """Of its names of several words: "un" for United Nations."""
        terms = (t for t in self.terms if t.word not in ("of", "and", "for"))
        names = (list(run) for is_name, run in groupby(terms, lambda t: t.is_name) if is_name)
        letters = ["".join(term.word[0] for term in name) for name in names]
        return frozenset(x[i : i + n] for x in letters for n in range(2, 6) for i in range(len(x)))

    def _mark_names(self) -> None:
        """By their capitals. A capital that opens a sentence or a quote needs other grounds."""
        capitals = [self.text[term.start].isupper() for term in self.terms]
        lower = {t.word for t, capital in zip(self.terms, capitals, strict=True) if not capital}
        openers = []
        for sentence in self.sentences:
            content = [i for i in sentence if self.terms[i].is_content]
            is_title = len(content) > 3 and not any(
                self.text[self.terms[i].start].islower() for i in content
            )
            for i in sentence if not is_title else ():
                term = self.terms[i]
                is_acronym = term.end - term.start > 1 and self.text[slice(*self.span(i))].isupper()
                if not capitals[i] or term.value is not None or term.word in _NEVER_NAMES:
                    continue
                if is_acronym or (term.is_content and i > sentence[0] and not _opens(self, i)):
                    term.is_name = True
                elif term.is_content:
                    openers.append(i)
                elif term.word == "may" and i > sentence[0]:
                    term.is_name = True
        inner = {term.word for term in self.terms if term.is_name}
        for i in openers:
            term, following = self.terms[i], self.terms[i + 1 : i + 2]
            leads_name = any(t.is_name and not t.after_pause for t in following)
            leads_name = leads_name and not term.word.endswith(("ed", "ing", "ly"))
            is_rare = term.word not in common_words() and not term.word.endswith(_PLAIN_ENDINGS)
            term.is_name = term.word not in lower and (term.word in inner or leads_name or is_rare)


def _opens(passage: Passage, position: int) -> bool:
    term = passage.terms[position]
    between = passage.text[passage.terms[position - 1].end : term.start]
    return term.after_pause and (term.after_quote or ":" in between or "--" in between)


def _items(summary: str) -> list[Span]:
    """The parts of a summary that its layout sets apart: lines and bullets, but no wrapped line."""
    is_list = not _ENDS_SENTENCE.search(summary.rstrip()[-8:])
    items: list[Span] = []
    for line in _LINE.finditer(summary):
        start, end = line.span("words")
        last = summary[slice(*items[-1])][-8:] if items else "."
        is_new = not summary[start].islower() and is_list and not last.endswith(",")
        if line["bullet"] or is_new or _ENDS_SENTENCE.search(last):
            items.append((start, end))
        else:
            items[-1] = items[-1][0], end
    return items


def _sentences(text: str, offset: int) -> Iterator[list[Token]]:
    """Each sentence's tokens. A title or caption, which the models skip, is evidence too."""
    tidied = tidy(text, keep_all=True)
    document = read_document(tidied.text, tidied.breaks)
    tokens: Iterable[Token] = document.tokens
    if tidied.text != text:
        tokens = (Token(word, *tidied.span(start, end)) for word, start, end in tokens)
    for _, group in groupby(zip(document.sentence_of, tokens, strict=True), lambda pair: pair[0]):
        sentence = [Token(word, offset + a, offset + b) for _, (word, a, b) in group if a < b]
        for start in range(0, len(sentence), _LONGEST_SENTENCE):
            yield sentence[start : start + _LONGEST_SENTENCE]


def _terms(text: str, tokens: list[Token], sentence: int) -> Iterator[Term]:
    pause, quote = True, False
    for word, start, end in tokens:
        if not (word.isalpha() or word in _SIGNS or is_word(word)):
            is_dash = word == "-" and text[start - 1 : start].isspace()
            pause = pause or is_dash or word in _PAUSES
            quote = quote or word in ('"', "'")
            continue
        if digits := word[0].isdigit() and _DIGITS.fullmatch(word):
            value = float(digits[1].replace(",", "") + (digits[2] or ""))
            unit = digits[3] if end - start == len(word) else ""  # 3pm, 12ft, 330million
            yield Term(word, "", start, end - len(unit), sentence, pause, quote, value)
            if unit:
                yield Term(unit, stem(unit), end - len(unit), end, sentence, False, False)
        else:
            key = word.removesuffix(":00") if word[0].isdigit() else stem(word)
            yield Term(word, key, start, end, sentence, pause, quote, _VALUES.get(word))
        pause = quote = False


def _with_numbers(terms: list[Term]) -> list[Term]:
    """Make one term of "twenty-five", of "1.5 million" and of "per cent"."""
    joined: list[Term] = []
    for term in terms:
        last = joined[-1] if joined and not term.after_pause else None
        is_money = len(joined) > 1 and joined[-2].word in _CURRENCIES
        scale = _SCALES.get(term.word) or (is_money and _MONEY_SCALES.get(term.word))
        if last and scale and (last.value is not None or last.word == "a"):
            last.value, last.end = (last.value or 1) * scale, term.end
        elif last and last.value and last.word in _TENS.split() and 0 < (term.value or 0) < 10:
            last.value, last.end = last.value + (term.value or 0), term.end
        elif last and (last.word, term.word) == ("per", "cent"):
            last.word, last.key, last.end = "percent", stem("percent"), term.end
        else:
            joined.append(term)
    for term in joined:
        if term.value is not None:
            term.key = f"{term.value:.12g}"
            if term.word == "one" and term.value == 1:
                term.value = None  # as often a pronoun
    return joined
