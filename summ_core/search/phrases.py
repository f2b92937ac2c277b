"""The `whole_phrases` constraint: a story's headline is its sentence, less some harmless phrases.

Left free, a small model starts, skips and stops inside a phrase, or joins two of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

import torch
from torch import Tensor

from summ_core.models.source import Source, Tokenized
from summ_core.search.constraints import LOWEST_LOG_PROB, Constraint
from summ_core.text.document import Document
from summ_core.text.headline import START, capitals_of, headlines_of, sentences_of

_ROOM = 11  # tokens, within which the model chooses what to keep


@dataclass(frozen=True)
class WholePhrases:
    """This constraint makes a headline copy a story's sentence, dropping only whole phrases.

    A story is a text of several sentences. The constraints `others` apply instead to a text of one
    sentence, and to a hypothesis whose forced opening words cannot be continued in this way.
    """

    steps: Tensor  # [B, S + 1, S + 1] from each position or the start, to each or the end
    actions: Tensor  # [B, S + 1] the action that writes each position, and then the end
    fewest: Tensor  # [B, S + 1] the tokens that must be written from each position on
    min_lengths: Tensor  # [B] which give way where the sentence runs out
    others: Sequence[Constraint]  # for the free ones alone: a sentence may well repeat itself

    def __call__(self, log_probs: Tensor, history: Tensor, documents: Tensor) -> None:
        steps, actions = self.steps[documents], self.actions[documents, None]
        ahead = steps[:, -1:]
        for action in history.unbind(-1):
            ahead = (ahead * (actions == action[..., None])) @ steps
        ahead = ahead.expand(*history.shape[:2], -1) > 0  # [B, K, S + 1] where each may go next

        # Each way on leads to a shortest headline. If none has room, the shortest of all is taken.
        lengths = (history.shape[-1] + self.fewest[documents, None]).where(ahead, inf)
        least = self.min_lengths[documents, None, None]
        room = lengths.amin(-1, keepdim=True).maximum((2 * least).clamp(min=_ROOM))
        ahead = ahead & (lengths <= room)
        ahead[..., -1:] &= (history.shape[-1] >= least) | ~ahead[..., :-1].any(-1, keepdim=True)
        allowed = torch.zeros_like(log_probs)
        allowed.scatter_add_(-1, actions.expand_as(ahead), ahead.to(allowed))

        kept = log_probs.clamp(min=LOWEST_LOG_PROB).masked_fill(allowed == 0, -inf)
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
    """Return the constraints that keep phrases whole, to use in place of `others`.

    `parts` are the texts that `source` batches, `end` is the action that ends a summary, and
    `min_lengths` [B] are the summaries' minimum lengths. If every text is one sentence, it returns
    `others`.
    """
    stories = {row: part for row, part in enumerate(parts) if part.sentence_of[-1] > 0}
    if not stories:
        return others
    last = max(len(part.words) for part in stories.values())
    steps, fewest = torch.zeros(len(parts), last + 1, last + 1), torch.zeros(len(parts), last + 1)
    for row, part in stories.items():
        capitals = capitals_of(part) if isinstance(part, Document) else [False] * len(part.words)
        headlines = headlines_of(sentences_of(part.words, part.sentence_of), capitals)
        for here, onward in headlines.moves.items():
            steps[row, here, [x if x < len(part.words) else last for x in onward]] = 1
            if here != START:
                fewest[row, here] = 1 + headlines.fewest[here]
    actions = torch.nn.functional.pad(source.copy_ids[:, :last], (0, 1), value=end)
    device = actions.device
    return [WholePhrases(steps.to(device), actions, fewest.to(device), min_lengths, others)]
