"""Which sentence of a text could best stand in a summary, in place of a rejected one."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from summ_core.check.statements import Statement
from summ_core.check.wording import Wording
from summ_core.summary.intake import take_in
from summ_core.text.speakers import turns_in

_LEAST_FITNESS, _LEAST_FIT = 0.3, 0.15
_SOFTENING = 0.25  # the model rates a sentence as a whole summary, which a quotation need not be
_SAID_ALREADY = 0.6  # of a sentence's words


class _Quotable(NamedTuple):
    prose: str
    keys: frozenset[str]
    fitness: float  # from the chances that it can stand alone, and is no debris


def quotation_for(text: str, rejected: str, said: Sequence[str]) -> str:
    """Return the text's sentence that best replaces the summary's `rejected` one, or "".

    `said` are the summary's other sentences, of which the quotation must repeat none.
    """
    wanted, others = _keys(rejected), list(map(_keys, said))

    def fit(sentence: _Quotable) -> float:
        keys = sentence.keys
        if sentence.fitness < _LEAST_FITNESS:
            return 0
        if any(len(keys & x) >= _SAID_ALREADY * min(len(keys), len(x)) for x in others if x):
            return 0
        return sentence.fitness * 2 * len(keys & wanted) / max(len(keys) + len(wanted), 1)

    best = max(_sentences(text), key=fit)
    return best.prose if fit(best) >= _LEAST_FIT or not said else ""


@lru_cache(maxsize=4)
def _sentences(text: str) -> list[_Quotable]:
    from summ_core.engine.building import default_ratings  # late: torch is slow to load

    document, sentences = take_in(text).document, []
    rated, turns = default_ratings(document), turns_in(document.text)
    numbered = zip(document.sentence_of, document.tokens, strict=True)
    for number, group in groupby(numbered, lambda pair: pair[0]):
        tokens = [token for _, token in group]
        start = tokens[0].start
        speaker = [turn["label"] for turn, end in turns if turn.end() <= start < end]
        prose = " ".join([*speaker, *document.text[start : tokens[-1].end].split()])
        if tokens[-1].start == tokens[-1].end:  # an implied stop
            prose += "."
        fitness = rated["stands_alone"][number] ** _SOFTENING * (1 - rated["debris"][number])
        sentences.append(_Quotable(prose, _keys(prose), fitness))
    return sentences


def _keys(prose: str) -> frozenset[str]:
    terms = Wording(prose, Statement((0, len(prose)), prose)).terms
    return frozenset(term.key for term in terms if term.is_content)
