"""Learning rates."""

from collections.abc import Sequence
from math import inf

from summ_core.training.recipe import TrainingSettings


def learning_rate(
    settings: TrainingSettings, step: int, total_steps: int, rouge2_history: Sequence[float]
) -> float:
    """Return the learning rate at `step`, counted from 0, given the validation scores so far."""
    rate = settings.learning_rate * min(1, (step + 1) / max(1, settings.warmup_steps))
    if settings.schedule == "linear":
        return rate * (1 - step / total_steps)
    if settings.schedule == "halving":
        return rate / 2 ** _halvings(rouge2_history, settings.patience)
    return rate


def _halvings(scores: Sequence[float], patience: int) -> int:
    """Count how many times to halve the learning rate, given the validation `scores`.

    It is halved for each `patience` scores in a row below the best so far. This is the schedule of
    the SEASS model (Zhou et al.).
    """
    best, short, halvings = -inf, 0, 0
    for score in scores:
        best, short = (best, short + 1) if score < best else (score, 0)
        if short == patience:
            short, halvings = 0, halvings + 1
    return halvings
