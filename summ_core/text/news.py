"""Which of a story's first sentences holds its news. Many stories open on a teaser."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import log1p

from summ_core.text.document import QUOTES
from summ_core.text.english import is_content_word
from summ_core.text.qualifiers import denials, may_frame
from summ_core.text.tokens import is_word

_CANDIDATES = 5
SHORT = 12  # words
_LONG = 12  # tokens in a headline, past which each costs its sentence `_LENGTH_COST`
_LENGTH_COST = 0.2
_STEM = 5  # letters

DAYS = frozenset(f"{day}day" for day in "mon tues wednes thurs fri satur sun".split())
REPORTS = frozenset("said says say according announced reported told warned".split())
PERSONAL = frozenset("i me my we our you your".split())
PRONOUNS = frozenset("he she it they his her its their this that these those".split())


def news_sentence(sentences: Sequence[list[str]], length_of: Callable[[int], int]) -> int:
    """The number of the likeliest of the first few. It is not the last, unless there is one.

    `length_of` counts the tokens in a sentence's shortest headline.
    """
    stems = list(map(stems_of, sentences))
    counts = Counter(stem for each in stems for stem in each)

    def score(number: int) -> float:
        # The news names what the rest of the story keeps coming back to.
        recurrence = sum(log1p(counts[stem] - 1) for stem in sorted(stems[number]))
        return 2 * log1p(recurrence) + _cues(sentences[number], number)

    def merit(number: int) -> float:
        return score(number) - _LENGTH_COST * max(0, length_of(number) - _LONG)

    candidates = sentences[:-1][:_CANDIDATES]
    last = next((n for n, words in enumerate(candidates) if may_frame(words)), len(candidates) - 1)
    likeliest, best = (max(range(last + 1), key=key, default=0) for key in (score, merit))
    # A denial makes its claim's headline long, but says nothing without it.
    return likeliest if best - likeliest - 1 in denials(sentences[likeliest + 1 :]) else best


def stems_of(words: Sequence[str]) -> set[str]:
    return {word[:_STEM] for word in words if is_content_word(word)}


def _cues(sentence: list[str], number: int) -> float:
    """The weights were set on about 200 CNN stories whose news sentences a model had labelled."""
    words = list(filter(is_word, sentence))
    return (
        2.5 * (number == 0)
        - 0.25 * number
        + 2 * (not DAYS.isdisjoint(words))
        + 1 * (not REPORTS.isdisjoint(words))
        - 0.4 * max(0, SHORT - len(words))
        - 3 * ("?" in sentence)
        - 1 * (sentence[0] in QUOTES)
        - 2.5 * (not PERSONAL.isdisjoint(words))
        - 2.5 * (not PRONOUNS.isdisjoint(words[:2]))
        - 1.5 * (number > 0 and words[:1] == ["the"])  # "The law" leans on an earlier sentence
    )
