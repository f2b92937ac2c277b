"""A summary's tokens as prose, with the article's own spelling and spacing."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from summ_core.summary.result import Origin, Word
from summ_core.text.casing import Casing, capitalise
from summ_core.text.document import BRACKETS, QUOTES, STOPS, Document
from summ_core.text.tokens import CURRENCY, fold, surface

_JOINS_LEFT = STOPS | set(", ; : % ... n't 's 're 've 'm 'll 'd".split())
_JOINERS = frozenset({"-", "/"})
_SPLIT_WORDS = {("can", "not"), ("gon", "na"), ("wan", "na"), ("got", "ta")}
_OPENER_OF = {closer: opener for opener, closer in BRACKETS.items()}
_CURLY = {'"': "“”", "'": "‘’"}
_CLOSING_FORM = BRACKETS | {"“": "”", "‘": "’", '"': '"', "'": "'"}
# After an apostrophe: 80s, or 99 where the sentence has no quote that would close it.
_SHORT_YEAR = re.compile(r"\d0s\b|\d\d(?![\w'’-])(?![^.\n]{0,300}\S['’](?!\w))")
_ITEM = re.compile(r"(?<!\S)(?:[a-z]|\d{1,3}\.)\)\Z")
_PAUSES = frozenset({",", ";", ":"})
_AT_THE_END = ".!?([{"
_ENCLOSING = "".join([*_CLOSING_FORM, *_CLOSING_FORM.values()])


class Choice(NamedTuple):
    """This is a token chosen for the summary, with its position in the source if it is there."""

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
        self.quotes: dict[str, int] = {}  # each open quote, and its place in `words`
        self.brackets: list[int] = []  # the places of those that are open in this sentence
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
        if opens and word in BRACKETS:
            self.brackets.append(len(self.words))
        elif opens:
            self.quotes[word] = len(self.words)
        elif closes and not self._finds_opener(word):
            text = text if self._is_apostrophe(choice, in_run) else ""
        elif word == "." and self.last.word in _PAUSES:
            text = self._stop_after_pause(in_run)

        span = None if position is None else self.document.tokens[position][1:]
        space = self._space_before(choice, in_run, closes)
        self.words.append(Word(text, space, self.sentence, choice.origin, span))
        self.joins_next = opens or fold(word) == CURRENCY or (word in _JOINERS and not space)
        self.last, self.last_in_run = choice, in_run

    def stop(self) -> None:
        """Add a full stop if the summary lacks one.

        News highlights that end on a quote have no full stop, and models learn that.
        """
        self._close_brackets()
        places = [i for i, word in enumerate(self.words) if word.text.strip(_ENCLOSING)]
        if places and not (last := self.words[places[-1]]).text.endswith((*STOPS, "…")):
            text = last.text.rstrip(",;:")
            self.words[places[-1]] = replace(last, text=f"{text}.")

    def finish(self) -> tuple[Word, ...]:
        """Close any open brackets and quotes, and return the summary's words.

        A quote closes at the end of the sentence that opened it, or of the last sentence that
        follows on from that one in the article too.
        """
        self._close_brackets()
        for place in reversed(self.quotes.values()):
            last = self.words[place].sentence
            while last in self.runs_on:
                last += 1
            inside = (i for i, word in enumerate(self.words) if word.sentence <= last and word.text)
            self._close(place, max(inside, default=place))
        return tuple(self.words)

    def _close_brackets(self) -> None:
        """Close the open brackets within their sentence.

        They close before its stop, unless they hold the whole sentence.
        """
        end = last = len(self.words) - 1
        while self.brackets and end > 0 and not self.words[end].text.strip(_AT_THE_END):
            end -= 1
        while self.brackets:
            place = self.brackets.pop()
            holds_all = place == 0 or self.words[place - 1].sentence < self.sentence
            self._close(place, last if holds_all and end > place else end)

    def _close(self, place: int, end: int) -> None:
        """Close the quote or bracket at `words[place]` after `words[end]`.

        If it would enclose nothing, the opening mark is erased instead.
        """
        closer, text = _CLOSING_FORM.get(self.words[place].text, ""), self.words[end].text
        if end > place:
            self.words[end] = replace(self.words[end], text=text + closer)
        else:
            self.words[place] = replace(self.words[place], text="", space_before=False)

    def _finds_opener(self, closer: str) -> bool:
        """Tell whether `closer` matches an open quote or bracket, and if so, mark it as closed."""
        if closer in QUOTES:
            return self.quotes.pop(closer, None) is not None
        if not self._is_open(_OPENER_OF[closer]):
            return False
        self.brackets.pop()
        return True

    def _is_open(self, opener: str) -> bool:
        innermost = self.words[self.brackets[-1]].text if self.brackets else ""
        return opener in self.quotes or opener == innermost

    def _stop_after_pause(self, in_run: bool) -> str:
        """Erase the comma, semicolon or colon just written, and return the "." that replaces it.

        `in_run` says that the stop comes right after that mark in the article too. A colon then
        ends a line of the article, so it stays and "" is returned.
        """
        if self.last.word == ":" and in_run:
            return ""
        self.words[-1] = replace(self.words[-1], text="")
        return "."

    def _has_no_partner(self, choice: Choice, in_run: bool) -> bool:
        """Tell whether a quote or bracket stands alone, as in '99, in 5'11" and in 1).

        `in_run` says that `choice` comes right after the summary's last token in the article too.
        """
        word, position, document = choice.word, choice.position, self.document
        if position is None or (word not in QUOTES and word != ")"):
            return False
        _, start, end = document.tokens[position]
        if word == "'" and _SHORT_YEAR.match(document.text, end):
            return True
        opener = _OPENER_OF.get(word, word)
        follows_number = in_run and document.text[start - 1].isdigit()
        is_item = in_run and word == ")" and _ITEM.search(document.text, max(0, start - 4), end)
        if not (follows_number or is_item) or self._is_open(opener):
            return False
        return (
            self._first_openers.get((document.sentence_of[position], opener), position) >= position
        )

    @cached_property
    def _first_openers(self) -> dict[tuple[int, str], int]:
        """Map (sentence number, opening quote or bracket) to that mark's first position there."""
        document = self.document
        return {
            (document.sentence_of[position], word): position
            for position, word in reversed(list(enumerate(document.words)))
            if (word in QUOTES or word in BRACKETS) and position not in document.closers
        }

    def _written(self, choice: Choice) -> str:
        return surface(self.document.text, self.document.tokens[choice.position or 0])

    def _closes(self, choice: Choice, in_run: bool) -> bool:
        if choice.word not in QUOTES:
            return choice.word in _OPENER_OF
        if in_run and self.words[-1].text not in STOPS:
            return choice.position in self.document.closers
        return choice.word in self.quotes or (in_run and choice.position in self.document.closers)

    def _is_apostrophe(self, choice: Choice, in_run: bool) -> bool:
        return choice.word == "'" and in_run and self.last.word.endswith(("s", "in"))

    def _track_sentence(self, choice: Choice, in_run: bool, closes: bool) -> None:
        if not closes and choice.word not in STOPS:
            numbers, position = self.document.sentence_of, choice.position or 0
            is_new = numbers[position] > numbers[position - 1] if in_run else self.sentence_ended
            # A closing quote that was copied from afar may precede a new sentence of the article.
            if is_new and (self.sentence_ended or self.last_in_run):
                self._close_brackets()
                if in_run and self.last_in_run:
                    self.runs_on.add(self.sentence)
                self.sentence += 1
                self.capital_due = True
            self.sentence_ended = False
        if choice.word in STOPS and not (in_run and self._goes_on(choice)):
            self.sentence_ended = True

    def _goes_on(self, stop: Choice) -> bool:
        """Tell whether the article's sentence goes on after this stop, as after "et al."."""
        document, here = self.document, stop.position or 0
        numbers = document.sentence_of[here : here + 2]
        is_inside = len(numbers) == 2 and numbers[0] == numbers[1]
        return document.is_prose and is_inside and document.words[here + 1].isalpha()

    def _spell(self, choice: Choice, in_run: bool, closes: bool) -> str:
        word, position = choice.word, choice.position
        is_ellipsis = in_run and self.last.word == "." and self.document.is_prose
        if word == "." and self.last.word.endswith(".") and not is_ellipsis:
            return ""  # "in the U.S." takes no second stop
        if word in QUOTES:
            opener = self.words[self.quotes[word]].text if word in self.quotes else None
            if closes and opener:
                return _CLOSING_FORM[opener]
            if position is None or self._written(choice) not in _CURLY[word]:
                return word
            return _CURLY[word][1] if closes else _CURLY[word][0]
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
