"""What a search has seen, so that a hypothesis can be followed back to its start."""

from dataclasses import dataclass, field
from typing import NamedTuple

import torch
from torch import Tensor

from summ_core.models.protocol import Step


@dataclass(frozen=True)
class Path:
    """A path holds one hypothesis's log-probability, attention and copy weights at each step."""

    log_probs: list[float]  # [T]
    attention: Tensor | None  # [T, S]
    copying: Tensor | None  # [T, S]

    def head(self, length: int) -> "Path":
        tensors = (None if x is None else x[:length] for x in (self.attention, self.copying))
        return Path(self.log_probs[:length], *tensors)


class _StepRecord(NamedTuple):
    documents: list[int]
    totals: Tensor  # [B, K] as the step began
    origins: Tensor  # [B, K] each hypothesis's place in the step before
    attention: Tensor | None
    copying: Tensor | None


@dataclass
class Backpointers:
    steps: list[_StepRecord] = field(default_factory=list)

    def record(self, documents: list[int], totals: Tensor, origins: Tensor, step: Step) -> None:
        self.steps.append(
            _StepRecord(documents, totals, origins, step.signals.get("attention"), step.copying)
        )

    def path(self, document: int, length: int, place: int, total: float) -> Path:
        """Follow the backpointers from beam slot `place`, and return that hypothesis's `Path`.

        The hypothesis summarizes the batch's `document` in `length` steps, with log-probability
        `total`. `place` is the slot that its last action extended.
        """
        log_probs, attention, copying = [], [], []
        for record in reversed(self.steps[:length]):
            here = record.documents.index(document), place
            before = record.totals[here].item()
            log_probs.append(total - before)
            if record.attention is not None:
                attention.append(record.attention[here])
            if record.copying is not None:
                copying.append(record.copying[here])
            place, total = int(record.origins[here]), before
        return Path(log_probs[::-1], _in_order(attention), _in_order(copying))


def _in_order(backwards: list[Tensor]) -> Tensor | None:
    return torch.stack(backwards[::-1]) if backwards else None
