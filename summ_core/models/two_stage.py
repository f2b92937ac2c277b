"""What training knows about a model that picks sentences and then rewrites them."""

from collections.abc import Callable
from typing import NamedTuple

from torch import Tensor

from summ_core.models.protocol import Trainable
from summ_core.models.source import Source

MAX_PICKS = 5

PickPolicy = Callable[[int, Tensor], Tensor]  # a step and its log-probabilities [B, 1 + N] -> picks


class Extraction(NamedTuple):
    """This holds the sentence extractor's picks, log-probabilities and critic values by step."""

    picks: Tensor  # [B, steps]
    log_probs: Tensor  # [B, steps, 1 + N]
    values: Tensor  # [B, steps] the critic's guess at the reward to come


class TwoStage(Trainable):
    """In this kind of model, an extractor picks sentences, and an abstractor rewrites each.

    The two learn apart.
    """

    extractor: Callable[[Source, Tensor, PickPolicy], Extraction]  # also takes the embeddings
    abstractor: Trainable
