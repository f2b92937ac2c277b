"""Rewards: what each of a batch of sampled summaries earns."""

import importlib
import runpy
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from math import isfinite
from statistics import fmean
from typing import NamedTuple

from summ_core.check.judges import other_judge
from summ_core.errors import SummscopeError
from summ_core.metrics.rouge import ROUGES, rouge_scorer
from summ_core.text.document import STOPS
from summ_core.training.strategies import reward_terms

_NOVEL_RUN = 3  # words

ENTAILMENT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"


class Attempt(NamedTuple):
    """An attempt is a sampled summary with its reference and its text.

    Each is written as tokens between spaces, one sentence a line.
    """

    summary: str
    reference: str
    text: str = ""

    @property
    def relative_length(self) -> float:
        """Divide the summary's length in words by the reference's, and cap the result at 1.

        Rewards are scaled by this, so without the cap mere length would earn more than good
        wording.
        """
        return min(1, len(_words(self.summary)) / max(len(_words(self.reference)), 1))


Reward = Callable[[Sequence[Attempt]], list[float]]


@cache
def load_reward(name: str) -> Reward:
    """Return the reward function called `name`, which is built in or a user's `module:function`.

    A sum such as 9*rougeL+novelty gives the weighted mean of those rewards.
    """
    if not (terms := reward_terms(name)):
        return _users_reward(name)
    parts, weights = [_built_in(term) for term, _ in terms], [weight for _, weight in terms]
    return lambda batch: [fmean(x, weights) for x in zip(*(f(batch) for f in parts), strict=True)]


def rouge(kind: str, summary: str, reference: str) -> float:
    """Return one kind of ROUGE F1, from 0 to 1."""
    (score,) = rouge_scorer(kind).score(reference, summary).values()
    return float(score.fmeasure)


def novelty(attempt: Attempt) -> float:
    """Return the share of a summary's distinct trigrams that the text lacks.

    The measure is that of Kryściński et al. 2018. It is scaled down if the summary is shorter than
    the reference. Otherwise, a summary of one new trigram would get the full reward.
    """
    written, read = _runs(attempt.summary), _runs(attempt.text)
    return len(written - read) / max(len(written), 1) * attempt.relative_length


def entailment(batch: Sequence[Attempt], model: str = ENTAILMENT_MODEL) -> list[float]:
    """Reward each summary by the mean probability that its reference entails its sentences.

    The reward is that of Pasunuru and Bansal 2018. It is scaled by length as novelty is, since a
    summary that says little is easily implied.
    """
    claims = [[(x.reference, line) for line in x.summary.splitlines()] for x in batch]
    distinct = list(dict.fromkeys(claim for each in claims for claim in each))
    chance = dict(zip(distinct, other_judge(model).probabilities(distinct), strict=True))
    return [
        fmean([chance[claim] for claim in each] or [0]) * attempt.relative_length
        for attempt, each in zip(batch, claims, strict=True)
    ]


def opening_reward(summary: str, opening: str) -> float:
    """Score the summary's first line against `opening`, the text's first sentence.

    The score is twice their ROUGE-2, at most 1, so that a shortened sentence can still earn it all.
    This reward exists because news references stand under a headline and often skip the main event,
    which a reader needs.
    """
    return min(1, 2 * rouge("rouge2", summary.split("\n")[0], opening))


def as_lines(words: Iterable[str]) -> str:
    return "".join(word + ("\n" if word in STOPS else " ") for word in words).strip()


def _built_in(name: str) -> Reward:
    if name in ROUGES:
        return lambda batch: [rouge(name, x.summary, x.reference) for x in batch]
    others: dict[str, Reward] = {
        "novelty": lambda batch: list(map(novelty, batch)),
        "entailment": entailment,
    }
    return others[name]


def _words(text: str) -> list[str]:
    """List a text's words without punctuation, which could pad a summary for free."""
    return [token for token in text.split() if any(map(str.isalnum, token))]


def _runs(text: str) -> set[tuple[str, ...]]:
    words = _words(text)
    return set(zip(*(words[start:] for start in range(_NOVEL_RUN)), strict=False))


def _users_reward(name: str) -> Reward:
    module, _, function = name.rpartition(":")
    try:
        is_file = module.endswith(".py")
        found = (runpy.run_path(module) if is_file else vars(importlib.import_module(module)))[
            function
        ]
    except Exception as error:  # the user's code may raise anything
        raise SummscopeError(f"Cannot load the reward {name}: {error!r}.") from None

    def checked(attempt: Attempt) -> float:
        try:
            value = float(found(attempt.summary, attempt.reference))
        except Exception as error:
            raise SummscopeError(f"The reward {name} failed: {error!r}.") from None
        if not isfinite(value):
            raise SummscopeError(f"The reward {name} gave {value}.")
        return value

    return lambda batch: list(map(checked, batch))
