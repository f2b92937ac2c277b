"""The `whole_phrases` constraint: a story's headline is its sentence, less some whole phrases.

Left free, a small model starts, skips and stops inside a phrase, or joins two of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

import torch
from torch import Tensor

from summ_core.models.source import Source, Tokenized
from summ_core.search.constraints import Constraint
from summ_core.text.phrases import moves

_LONG = 11  # actions, after which a headline ends as soon as it may
_REMEMBERED = 4  # actions, which are enough to tell a place in a sentence


@dataclass(frozen=True)
class WholePhrases:
    """A lone sentence is free of it, and so is a hypothesis that a prefix has led off the text."""

    steps: Tensor  # [B, S + 1, S + 1] from each position or the start, to each or the end
    actions: Tensor  # [B, S + 1] the action that writes each position, and then the end
    min_lengths: Tensor  # [B] which give way where the sentence runs out
    others: Sequence[Constraint]  # for the free ones alone: a sentence may well repeat itself

    def __call__(self, log_probs: Tensor, history: Tensor, documents: Tensor) -> None:
        steps, actions = self.steps[documents], self.actions[documents, None]
        length = history.shape[-1]
        ahead = steps[:, -1:] if length <= _REMEMBERED else steps.amax(1, keepdim=True)
        for action in history[..., -_REMEMBERED:].unbind(-1):
            ahead = (ahead * (actions == action[..., None])) @ steps
        ahead = ahead.expand(*history.shape[:2], -1) > 0  # [B, K, S + 1] where each may go next

        words, may_end = ahead[..., :-1], ahead[..., -1:]
        is_short = length < self.min_lengths[documents, None, None]
        may_end = may_end & ~(is_short & words.any(-1, keepdim=True))
        ahead = torch.cat([words & ~(may_end & (length >= _LONG)), may_end], -1)
        allowed = torch.zeros_like(log_probs)
        allowed.scatter_add_(-1, actions.expand_as(ahead), ahead.to(allowed))

        kept = log_probs.masked_fill(allowed == 0, -inf)
        for constrain in self.others:
            constrain(log_probs, history, documents)
        log_probs.copy_(kept.where(ahead.any(-1, keepdim=True), log_probs))


def whole_phrases(
    parts: Sequence[Tokenized],
    source: Source,
    end: int,
    min_lengths: Tensor,
    others: Sequence[Constraint],
) -> Sequence[Constraint]:
    """The constraints to use in place of `others`."""
    lengths = [part.sentence_of.count(0) if part.sentence_of[-1] else 0 for part in parts]
    if not (last := max(lengths)):
        return others
    steps = torch.zeros(len(parts), last + 1, last + 1)
    for row, (part, length) in enumerate(zip(parts, lengths, strict=True)):
        if length:
            here, following = torch.tensor(list(moves(part.words[:length]))).T
            steps[row, here, following.where(following < length, last)] = 1
    actions = torch.nn.functional.pad(source.copy_ids[:, :last], (0, 1), value=end)
    return [WholePhrases(steps.to(actions.device), actions, min_lengths, others)]
