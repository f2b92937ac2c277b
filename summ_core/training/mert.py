"""Minimum error rate training (Och 2003), of the few weights that a model keeps as `tuned`.

Och's line search reranks stored candidates. This one decodes afresh at each point, since a model
here renormalises at every word, and so its score is not linear in the weights.
"""

from collections.abc import Callable, Sequence
from statistics import fmean

import torch
from torch import Tensor

from summ_core.api.neural import NeuralSummarizer
from summ_core.engine.engine import Engine
from summ_core.errors import SummscopeError
from summ_core.evaluation.corpus import evaluate
from summ_core.io.corpus import Example
from summ_core.metrics.rouge import ROUGES
from summ_core.training.objectives import PLAIN, Losses, Seq2SeqObjective
from summ_core.training.pairs import Pair
from summ_core.training.recipe import Stage
from summ_core.training.rewards import as_lines
from summ_core.training.strategies import Mert

_MOST_STRIDES = 4  # along one weight, in one round


class MertObjective(Seq2SeqObjective):
    """This objective tunes feature weights for ROUGE by minimum error rate training (MERT).

    Each batch is one round of `climb`, and no parameter gets a gradient.
    """

    def forward(self, pairs: Sequence[Pair], stage: Stage = PLAIN, step: int = 0) -> Losses:
        if not isinstance(stage.strategy, Mert):
            return super().forward(pairs, stage, step)
        weights = [x for name, x in self.model.named_buffers() if name.endswith("tuned")]
        if not weights:
            raise SummscopeError("mert needs a model with feature weights to tune, such as abs.")
        engine = Engine(self.model.eval(), self.codec, weights[0].device)
        summarizer = NeuralSummarizer("", engine, self.recipe.search)
        examples = [Example(" ".join(x.words), (as_lines(x.summary),)) for x in pairs]

        def merit() -> float:
            return fmean(map(evaluate(summarizer, examples).mean, ROUGES)) / 100

        best = climb(weights[0], merit, stage.strategy.stride / 2**step)
        with torch.no_grad():
            loss = super().forward(pairs[: self.recipe.training.batch_size]).cross_entropy
        return Losses(loss.clone().requires_grad_(), loss, loss.new_tensor(best))


def climb(weights: Tensor, merit: Callable[[], float], stride: float) -> float:
    """Tune `weights` in place by coordinate ascent on `merit()`, and return the best merit.

    Each weight in turn moves up or down in steps of `stride` while the merit rises.
    """
    best = merit()
    for weight in weights:
        for move in (stride, -stride):
            start = best
            for _ in range(_MOST_STRIDES):
                weight += move
                if (tried := merit()) <= best:
                    weight -= move
                    break
                best = tried
            if best > start:
                break
    return best
