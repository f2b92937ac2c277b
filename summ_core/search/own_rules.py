"""What a pretrained model's generation config asks of a search, beyond its settings."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

import torch
from torch import Tensor

from summ_core.models.protocol import Step
from summ_core.search.settings import SearchSettings


@dataclass(frozen=True)
class OwnRules:
    ends: Tensor  # every action that ends a summary
    early_stopping: bool | str  # as Hugging Face's `generate` takes it
    steer: Callable[[Step, Tensor], None]  # changes a step's log-probabilities, given the history
    has_penalties: bool  # it does more than ban, so a total is no longer a log-probability
    forces_end: bool  # at the length limit

    def is_done(self, best: Tensor, worst: Tensor, length: int, settings: SearchSettings) -> Tensor:
        """Tell for each group of the beam whether its search may stop, as `early_stopping` rules.

        `best` is the group's best running total. `worst` is the score that a finished hypothesis
        must beat to be kept, which is -inf while the group has too few.
        """
        if length == settings.max_length:  # those that the limit cuts compete too
            return torch.zeros_like(best, dtype=torch.bool)
        if self.early_stopping is True:
            return worst > -inf
        length = settings.max_length if self.early_stopping == "never" else length
        return best / length**settings.length_penalty <= worst
