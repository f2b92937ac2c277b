"""A text or a summary as the words that the check compares, each with its place."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from summ_core.check.lexicon import root, stem, word_set
from summ_core.check.result import Span
from summ_core.text.document import read_document
from summ_core.text.english import FUNCTION_WORDS
from summ_core.text.tidying import tidy
from summ_core.text.tokens import UNKNOWN_WORD, is_word

_LONGEST_SENTENCE = 150  # words; a longer one is taken in parts, which keeps the work linear
_LONGEST_QUOTE = 80
_MOST_PLACES = 50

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
_CURRENCIES = word_set("$ £ €")
_SIGNS = _CURRENCIES | {"%", "&", UNKNOWN_WORD}
_PAUSES = word_set(", ; : -- ( ) [ ] ... . ! ? |")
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
    after_hyphen: bool
    after_quote: bool
    value: float | None = None
    is_name: bool = False

    @property
    def is_content(self) -> bool:
        return self.word not in _MINOR_WORDS or self.value is not None or self.is_name


class Passage:
    def __init__(self, text: str) -> None:
        self.text = text
        self.terms: list[Term] = []
        self.sentences: list[range] = []  # of positions in `terms`
        self.spans: list[Span] = []
        for tokens in _sentences(text):
            terms = _with_numbers(list(_terms(text, tokens, len(self.sentences))))
            if terms:
                self.sentences.append(range(len(self.terms), len(self.terms) + len(terms)))
                self.spans.append((tokens[0][1], tokens[-1][2]))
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

    def name_at(self, position: int) -> range:
        """The whole name that a word is part of."""
        terms, first, last = self.terms, position, position
        while not terms[first].after_pause and terms[first - 1].is_name:
            first -= 1
        while last + 1 < len(terms) and terms[last + 1].is_name and not terms[last + 1].after_pause:
            last += 1
        return range(first, last + 1)

    def other_names(self, key: str) -> set[str]:
        """The words that share a name with this one: Gary for Locke."""
        places = (i for i in self.places.get(key, [])[:_MOST_PLACES] if self.terms[i].is_name)
        return {self.terms[i].key for place in places for i in self.name_at(place)}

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
                if not capitals[i] or term.value is not None or term.word == UNKNOWN_WORD:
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
            term.is_name = term.word not in lower and (term.word in inner or leads_name)


def _opens(passage: Passage, position: int) -> bool:
    term = passage.terms[position]
    between = passage.text[passage.terms[position - 1].end : term.start]
    return term.after_pause and (term.after_quote or ":" in between or "--" in between)


def _sentences(text: str) -> Iterator[list[tuple[str, int, int]]]:
    """Each sentence's tokens. A title or byline, which the models skip, is evidence too."""
    tidied = tidy(text)
    front = read_document(text[: tidied.span(0, 1)[0]] if tidied.skips_front_matter else "")
    story = read_document(tidied.text)
    moved = story.tokens
    if tidied.text != text:
        moved = tuple(token._make((token.word, *tidied.span(*token[1:]))) for token in moved)
    for document, tokens in ((front, front.tokens), (story, moved)):
        numbered = zip(document.sentence_of, tokens, strict=True)
        for _, group in groupby(numbered, lambda pair: pair[0]):
            sentence = [tuple(token) for _, token in group if token.start < token.end]
            for start in range(0, len(sentence), _LONGEST_SENTENCE):
                yield sentence[start : start + _LONGEST_SENTENCE]


def _terms(text: str, tokens: list[tuple[str, int, int]], sentence: int) -> Iterator[Term]:
    pause, hyphen, quote = True, False, False
    for word, start, end in tokens:
        if not (word.isalpha() or word in _SIGNS or is_word(word)):
            is_dash = word == "-" and text[start - 1 : start].isspace()
            pause = pause or is_dash or word in _PAUSES
            hyphen, quote = word == "-" and not is_dash, quote or word in ('"', "'")
            continue
        if digits := word[0].isdigit() and _DIGITS.fullmatch(word):
            value = float(digits[1].replace(",", "") + (digits[2] or ""))
            unit = digits[3] if end - start == len(word) else ""  # 3pm, 12ft, 330million
            yield Term(word, "", start, end - len(unit), sentence, pause, hyphen, quote, value)
            if unit:
                yield Term(unit, stem(unit), end - len(unit), end, sentence, False, False, False)
        else:
            key = word.removesuffix(":00") if word[0].isdigit() else stem(word)
            yield Term(word, key, start, end, sentence, pause, hyphen, quote, _VALUES.get(word))
        pause = hyphen = quote = False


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
