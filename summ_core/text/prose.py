"""A summary's tokens as prose, with the article's own spelling and spacing."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from summ_core.text.casing import Casing, capitalise
from summ_core.text.document import BRACKETS, QUOTES, STOPS, Document
from summ_core.text.summary import Origin, Word
from summ_core.text.tokens import CURRENCY, fold, surface

_JOINS_LEFT = STOPS | set(", ; : % ... n't 's 're 've 'm 'll 'd".split())
_JOINERS = frozenset({"-", "/"})
_SPLIT_WORDS = {("can", "not"), ("gon", "na"), ("wan", "na"), ("got", "ta")}
_OPENER_OF = {closer: opener for opener, closer in BRACKETS.items()}
_CURLY = {'"': "“”", "'": "‘’"}
_CLOSING_FORM = BRACKETS | {"“": "”", "‘": "’", '"': '"', "'": "'"}
# After an apostrophe: 80s, or 99 where the sentence has no quote that would close it.
_SHORT_YEAR = re.compile(r"\d0s\b|\d\d(?![\w'’-])(?![^.\n]*\S['’](?!\w))")
_ENCLOSING = "".join([*_CLOSING_FORM, *_CLOSING_FORM.values()])


class Choice(NamedTuple):
    """A token of the summary, and the source position that holds it, if any does."""

    word: str
    position: int | None
    origin: Origin
    typed: str = ""  # the user's own spelling


def write_prose(
    choices: Sequence[Choice],
    document: Document,
    usual_spellings: Mapping[str, str],
    with_stop: bool = False,
) -> tuple[Word, ...]:
    writer = _Writer(document, Casing(document, usual_spellings))
    for choice in choices:
        writer.add(choice)
    if with_stop:
        writer.stop()
    return writer.finish()


class _Writer:
    def __init__(self, document: Document, casing: Casing) -> None:
        self.document = document
        self.casing = casing
        self.words: list[Word] = []
        self.last = Choice("", None, "generated")
        self.last_in_run = False
        self.unclosed: dict[str, int] = {}  # each open quote or bracket, and its place in `words`
        self.sentence = 0
        self.sentence_ended = False
        self.runs_on: set[int] = set()  # sentences that the next one follows in the article too
        self.capital_due = True
        self.joins_next = True

    def add(self, choice: Choice) -> None:
        word, position = choice.word, choice.position
        in_run = position is not None and self.last.position == position - 1
        is_single = self._has_no_partner(choice, in_run)
        closes = not is_single and self._closes(choice, in_run)
        opens = not (is_single or closes) and (word in QUOTES or word in BRACKETS)
        self._track_sentence(choice, in_run, closes)

        text = self._written(choice) if is_single else self._spell(choice, in_run, closes)
        if self.capital_due and text and not opens and word != "--":
            text, self.capital_due = capitalise(text), False
        if opens:
            self.unclosed[word] = len(self.words)
        elif closes and self.unclosed.pop(_OPENER_OF.get(word, word), None) is None:
            text = text if self._is_apostrophe(choice, in_run) else ""

        span = None if position is None else self.document.tokens[position][1:]
        space = self._space_before(choice, in_run, closes)
        self.words.append(Word(text, space, self.sentence, choice.origin, span))
        self.joins_next = opens or fold(word) == CURRENCY or (word in _JOINERS and not space)
        self.last, self.last_in_run = choice, in_run

    def stop(self) -> None:
        """News highlights that end on a quote have no full stop, and models learn that."""
        places = [i for i, word in enumerate(self.words) if word.text.strip(_ENCLOSING)]
        if places and not (last := self.words[places[-1]]).text.endswith((*STOPS, "…")):
            text = last.text.rstrip(",;:")
            self.words[places[-1]] = replace(last, text=f"{text}.")

    def finish(self) -> tuple[Word, ...]:
        """Close what was left open, at the end of the passage that opened it."""
        for place in reversed(self.unclosed.values()):
            opener = self.words[place]
            last = next(each for each in count(opener.sentence) if each not in self.runs_on)
            own = (i for i, word in enumerate(self.words) if word.sentence <= last and word.text)
            end = max(own, default=place)
            closer = _CLOSING_FORM.get(opener.text, "")
            text = self.words[end].text + closer if end > place else ""
            self.words[end] = replace(self.words[end], text=text)
        return tuple(self.words)

    def _has_no_partner(self, choice: Choice, in_run: bool) -> bool:
        """As the marks do in '99, in 5'11" and in 1)."""
        word, position, document = choice.word, choice.position, self.document
        if position is None or word not in QUOTES | {")"}:
            return False
        _, start, end = document.tokens[position]
        if word == "'" and _SHORT_YEAR.match(document.text, end):
            return True
        opener = _OPENER_OF.get(word, word)
        follows_number = in_run and document.text[start - 1].isdigit()
        if not follows_number or opener in self.unclosed:
            return False
        return not any(
            document.words[i] == opener and i not in document.closers
            for i in range(position)
            if document.sentence_of[i] == document.sentence_of[position]
        )

    def _written(self, choice: Choice) -> str:
        return surface(self.document.text, self.document.tokens[choice.position or 0])

    def _closes(self, choice: Choice, in_run: bool) -> bool:
        if choice.word not in QUOTES:
            return choice.word in _OPENER_OF
        if in_run and self.words[-1].text not in STOPS:
            return choice.position in self.document.closers
        return choice.word in self.unclosed or (in_run and choice.position in self.document.closers)

    def _is_apostrophe(self, choice: Choice, in_run: bool) -> bool:
        return choice.word == "'" and in_run and self.last.word.endswith(("s", "in"))

    def _track_sentence(self, choice: Choice, in_run: bool, closes: bool) -> None:
        if self.sentence_ended and not closes and choice.word not in STOPS:
            numbers, position = self.document.sentence_of, choice.position or 0
            if not (in_run and numbers[position] == numbers[position - 1]):
                self.runs_on |= {self.sentence} if in_run and self.last_in_run else set()
                self.sentence += 1
                self.capital_due = True
            self.sentence_ended = False
        self.sentence_ended |= choice.word in STOPS

    def _spell(self, choice: Choice, in_run: bool, closes: bool) -> str:
        word, position = choice.word, choice.position
        if word == "." and self.last.word.endswith("."):
            return ""  # "in the U.S." takes no second stop
        if word in QUOTES:
            opener = self.words[self.unclosed[word]].text if word in self.unclosed else None
            if closes and opener:
                return _CLOSING_FORM[opener]
            curly = position is not None and self._written(choice) in _CURLY[word]
            return _CURLY[word][closes] if curly else word
        if choice.typed:
            return choice.typed
        if position is None:
            return self.casing.of_generated(word)
        return self.casing.of_copied(position, in_run)

    def _space_before(self, choice: Choice, in_run: bool, closes: bool) -> bool:
        word, position = choice.word, choice.position
        touches = position is not None and self._touches_previous(position)
        if in_run and (touches or self.document.is_prose):
            return not touches
        if word in _JOINERS:
            return position is not None and not touches
        joins_left = closes or word in _JOINS_LEFT or (self.last.word, word) in _SPLIT_WORDS
        return not (joins_left or self.joins_next)

    def _touches_previous(self, position: int) -> bool:
        tokens = self.document.tokens
        return position > 0 and tokens[position - 1].end == tokens[position].start
