"""Which of a story's first sentences holds its news. Many stories open on a teaser."""

from collections import Counter
from collections.abc import Sequence
from math import log1p

from summ_core.text.document import QUOTES
from summ_core.text.english import is_content_word
from summ_core.text.tokens import is_word

_CANDIDATES = 5
SHORT = 12  # words
_STEM = 5  # letters

DAYS = frozenset(f"{day}day" for day in "mon tues wednes thurs fri satur sun".split())
REPORTS = frozenset("said says say according announced reported told warned".split())
PERSONAL = frozenset("i me my we our you your".split())
PRONOUNS = frozenset("he she it they his her its their this that these those".split())


def news_sentence(sentences: Sequence[list[str]]) -> int:
    """The number of the likeliest of the first few. It is not the last, unless there is one."""
    stems = list(map(stems_of, sentences))
    counts = Counter(stem for each in stems for stem in each)

    def score(number: int) -> float:
        # The news names what the rest of the story keeps coming back to.
        recurrence = sum(log1p(counts[stem] - 1) for stem in sorted(stems[number]))
        return 2 * log1p(recurrence) + _cues(sentences[number], number)

    return max(range(min(_CANDIDATES, len(sentences) - 1)), key=score, default=0)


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
