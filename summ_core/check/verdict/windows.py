"""A text as word pieces in windows, and which parts of it bear on a claim."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

Pieces = tuple[int, ...]

MOST_WINDOWS = 4  # that one claim is set against
LONGEST_RUN = 6

_WORD = re.compile(r"\w+")
_STEM_LETTERS = 5
_LEAST_GAIN = 0.05  # of a claim's words, by weight, for a further window of a long text to be read
_SEEN_AGAIN = 0.3  # what a word is still worth once a chosen window has it


class Windows:
    """This splits a text into windows of whole statements, each of at most `size` word pieces."""

    def __init__(
        self, statements: Sequence[str], encode: Callable[[str], Sequence[int]], size: int
    ) -> None:
        self.statements = statements
        self.pieces = [tuple(encode(statement))[:size] for statement in statements]
        self.windows = list(_packed(list(map(len, self.pieces)), size))  # of statements' numbers
        self._window_of = [n for n, window in enumerate(self.windows) for _ in window]
        self._holders: dict[str, list[int]] = defaultdict(list)
        for number, statement in enumerate(statements):
            for stem in _stems(statement):
                self._holders[stem].append(number)
        forms = Counter(word for text in statements for word in _WORD.findall(text))
        self._forms = {word.lower(): word for word, _ in reversed(forms.most_common())}

    def pieces_of(self, window: int) -> Pieces:
        return tuple(piece for n in self.windows[window] for piece in self.pieces[n])

    def with_capitals(self, claim: str) -> str:
        """Restore the capitals of an all-lower-case claim, by the way the text writes each word.

        The models learned from prose with capitals.
        """

        def as_in_text(word: re.Match[str]) -> str:
            form = self._forms.get(word[0], word[0])
            return form if len(form) == len(word[0]) else word[0]

        return _WORD.sub(as_in_text, claim) if claim.islower() else claim

    def relevance(self, claim: str) -> dict[int, float]:
        """Rate each statement, by index, from 0 to 1 for the rare words it shares with `claim`.

        Statements that share no word are left out.
        """
        shares: dict[int, float] = defaultdict(float)
        for holders in self._holders_of(claim):
            for number in holders:
                shares[number] += 1 / len(holders)
        most = max(shares.values(), default=1)
        return {number: math.sqrt(share / most) for number, share in shares.items()}

    def has_stems(self, claim: str, spans: Sequence[tuple[int, int]]) -> list[bool]:
        """Tell for each word piece of `claim` whether the text has the stem of that piece's word.

        `spans` are the pieces' character spans in `claim`.
        """
        words = (x for x in _WORD.finditer(claim) if _stem(x[0]) not in self._holders)
        lacking = {place for word in words for place in range(*word.span())}
        return [end - 1 not in lacking for _, end in spans]

    def chosen(self, claim: str, most: int = MOST_WINDOWS) -> tuple[int, ...]:
        """Return the indices of up to `most` windows that best cover the claim's words.

        All the windows of a short text are chosen.
        """
        if len(self.windows) <= most:
            return tuple(range(len(self.windows)))
        places = [{self._window_of[n] for n in holders} for holders in self._holders_of(claim)]
        weights = [1 / len(windows) for windows in places]
        least, chosen = _LEAST_GAIN * sum(weights), list[int]()
        while len(chosen) < most:
            gains: dict[int, float] = defaultdict(float)
            for windows, weight in zip(places, weights, strict=True):
                for window in windows.difference(chosen):
                    gains[window] += weight
            best = max(sorted(gains), key=gains.__getitem__, default=0)
            if chosen and gains[best] <= least:
                break
            chosen.append(best)
            pairs = zip(places, weights, strict=True)
            weights = [weight * _SEEN_AGAIN if best in x else weight for x, weight in pairs]
        return tuple(sorted(chosen))

    def _holders_of(self, claim: str) -> list[list[int]]:
        return [self._holders[stem] for stem in sorted(_stems(claim)) if stem in self._holders]


def shared_runs(claim: Pieces, text: Pieces) -> list[tuple[int, int]]:
    """Measure, at each piece of `claim`, the longest runs of its pieces that `text` also has.

    Each pair has the lengths of the run that ends at that piece and of the run that starts at it,
    up to `LONGEST_RUN`.
    """
    whole, own = ("".join(map(chr, pieces)) for pieces in (text, claim))
    sizes = range(1, LONGEST_RUN + 1)
    return [
        (
            sum(own[i + 1 - n : i + 1] in whole for n in sizes if n <= i + 1),
            sum(own[i : i + n] in whole for n in sizes if i + n <= len(own)),
        )
        for i in range(len(own))
    ]


def _stems(text: str) -> set[str]:
    return set(map(_stem, _WORD.findall(text)))


def _stem(word: str) -> str:
    return word.lower()[:_STEM_LETTERS]


def _packed(lengths: list[int], size: int) -> Iterator[range]:
    """Group statements of these `lengths` into even windows, and yield each one's index range."""
    even = sum(lengths) / max(1, math.ceil(sum(lengths) / (0.9 * size)))
    first = held = 0
    for number, length in enumerate(lengths):
        if held and (held + length > size or held >= even):
            yield range(first, number)
            first, held = number, 0
        held += length
    yield range(first, len(lengths))
