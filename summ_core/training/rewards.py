"""Rewards: functions from a summary and its reference, each one sentence a line, to a number."""

import importlib
import runpy
from collections.abc import Callable, Iterable
from functools import cache
from math import isfinite
from statistics import fmean

from summ_core.errors import SummscopeError
from summ_core.metrics.rouge import rouge_scorer
from summ_core.text.document import STOPS

Reward = Callable[[str, str], float]


@cache
def load_reward(name: str) -> Reward:
    """ROUGE is F1, from 0 to 1, and a sum of several is divided by their count."""
    module, _, function = name.rpartition(":")
    if not module:
        scorer = rouge_scorer(*name.split("+"))
        return lambda summary, reference: fmean(
            score.fmeasure for score in scorer.score(reference, summary).values()
        )
    try:
        is_file = module.endswith(".py")
        found = (runpy.run_path(module) if is_file else vars(importlib.import_module(module)))[
            function
        ]
    except Exception as error:  # the user's code may raise anything
        raise SummscopeError(f"Cannot load the reward {name}: {error!r}.") from None

    def checked(summary: str, reference: str) -> float:
        try:
            value = float(found(summary, reference))
        except Exception as error:
            raise SummscopeError(f"The reward {name} failed: {error!r}.") from None
        if not isfinite(value):
            raise SummscopeError(f"The reward {name} gave {value}.")
        return value

    return checked


def opening_reward(summary: str, opening: str) -> float:
    """From 0 to 1, which a ROUGE-2 of one half reaches, so that the sentence may be shortened.

    Highlights stand under a headline and often skip the main event, which a reader needs.
    """
    return min(1, 2 * load_reward("rouge2")(summary.split("\n")[0], opening))


def as_lines(words: Iterable[str]) -> str:
    return "".join(word + ("\n" if word in STOPS else " ") for word in words).strip()
