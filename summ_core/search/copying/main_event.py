"""Which sentence holds the main event. A feature comes to it only after a scene or a teaser."""

from collections import Counter
from collections.abc import Sequence
from math import log1p

import numpy as np

from summ_core.search.copying import grammar
from summ_core.search.copying.sentences import Sentence
from summ_core.text.english import word_set
from summ_core.text.news import PERSONAL, PRONOUNS, SHORT, stems_of
from summ_core.text.tokens import is_word

_RECENT = word_set("now today yesterday week new latest recently")
_TURNS = word_set("but now yet")
_SETS_A_SCENE = word_set("when if while as for it")


def main_event_chances(sentences: Sequence[Sentence]) -> np.ndarray:
    """[M] a softmax, whose weights were set on 320 stories with model-labelled main events."""
    stems = [set() if x.is_debris else stems_of(x.words) for x in sentences]
    counts = Counter(stem for each in stems for stem in each)
    scores, number = [], 0
    for sentence, each in zip(sentences, stems, strict=True):
        recurrence = sum(log1p(counts[stem] - 1) for stem in sorted(each))
        score = 1.6 * log1p(recurrence) + 0.5 * log1p(len(each)) + _cues(sentence)
        scores.append(score + 1.5 * (number == 0) - 1.2 * log1p(number))
        number += not sentence.is_debris
    weights = np.exp(scores) * [1 if x.is_quotable else 1e-9 for x in sentences]
    return weights / weights.sum()


def _cues(sentence: Sentence) -> float:
    words = list(filter(is_word, sentence.words))
    spoken = (x for x, quoted in zip(sentence.words, sentence.quoted, strict=True) if not quoted)
    verbs = {x for x, finite in zip(sentence.words, sentence.finite, strict=True) if finite}
    return (
        1.7 * (not grammar.DAYS.isdisjoint(words))
        + 0.5 * (not _RECENT.isdisjoint(words))
        + 1.1 * ("has" in verbs or "have" in verbs)
        + 1.3 * (not _TURNS.isdisjoint(words[:1]))
        - 1.3 * (not _SETS_A_SCENE.isdisjoint(words[:1]))
        - 0.7 * (not PRONOUNS.isdisjoint(words[:2]))
        - 1.1 * (not PERSONAL.isdisjoint(spoken))
        - 1.2 * ("?" in sentence.words)
        - 1.3 * sentence.quoted[0]
        - 0.25 * max(0, SHORT - len(words))
    )
