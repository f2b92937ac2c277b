"""The optimizers of the survey's Tables 1 and 2, with the constants that its papers give them."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from torch import optim

from summ_core.training.recipe import TrainingSettings

_OPTIMIZERS: dict[str, Callable[..., optim.Optimizer]] = {
    "adam": partial(optim.AdamW, fused=True),
    "sgd": optim.SGD,
    "adagrad": partial(optim.Adagrad, initial_accumulator_value=0.1),  # See et al. 2017
    "adadelta": partial(optim.Adadelta, rho=0.95, eps=1e-6),  # Zeiler 2012
    "rmsprop": partial(optim.RMSprop, alpha=0.9, momentum=0.9),  # Lopyrev 2015
}


def optimizer_for(parameters: Iterable[Any], settings: TrainingSettings) -> optim.Optimizer:
    make = _OPTIMIZERS[settings.optimizer]
    return make(parameters, lr=settings.learning_rate, weight_decay=settings.weight_decay)
