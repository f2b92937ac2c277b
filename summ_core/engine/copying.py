"""The copy constraint for a batch of documents."""

from collections.abc import Sequence

from torch import Tensor

from summ_core.engine.codec import Codec
from summ_core.models.source import Source, Tokenized
from summ_core.search.constraints import Constraint
from summ_core.search.copying.constraint import CopyConstraint
from summ_core.search.copying.shortlist import Shortlist, best_summaries
from summ_core.search.settings import SearchSettings


def copy_constraints(
    codec: Codec,
    parts: Sequence[Tokenized],
    source: Source,
    settings: SearchSettings,
    min_lengths: Tensor,
    importance: Tensor | None,
) -> list[Constraint]:
    """`importance` [B, S] is a content selector's, if the model has one."""
    limit = settings.max_length
    passages = [
        codec.passages(part).narrowed(visible, limit)
        for part, visible in zip(parts, source.visible.cpu().numpy(), strict=True)
    ]
    constraint = CopyConstraint(passages, source.copy_ids, min_lengths, limit, codec.end)
    if importance is None or not settings.shortlist:
        return [constraint]
    listed = source.copy_ids.new_full((len(parts), settings.shortlist, limit), codec.end)
    for row, (part, rates) in enumerate(zip(parts, importance.detach().cpu().numpy(), strict=True)):
        least, rates = int(min_lengths[row]), rates[: len(part.words)]
        best = best_summaries(passages[row], part.words, rates, settings.shortlist, least, limit)
        for place in range(settings.shortlist if best else 0):
            positions = best[place % len(best)]
            listed[row, place, : len(positions)] = source.copy_ids[row, positions]
    return [constraint, Shortlist(listed)]
