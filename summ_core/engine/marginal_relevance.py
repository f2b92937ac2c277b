"""Choosing among candidates by maximal marginal relevance (Cibils et al. 2018; survey §1.4).

The paper ranks its candidates' sentences, by Sent2Vec. Here whole candidates are ranked, as the
survey tells it, and a text's vector is the mean of the model's own embeddings of its words.
"""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor
from torch.nn import functional

from summ_core.engine.engine import Decoded, Engine
from summ_core.search.settings import SearchSettings
from summ_core.text.document import Document, read_document
from summ_core.text.tokens import UNKNOWN_WORD


@torch.no_grad()
def by_marginal_relevance(
    engine: Engine, decoded: Sequence[Decoded], part: Document, settings: SearchSettings
) -> list[Decoded]:
    summaries = (read_document(each.candidate.text or UNKNOWN_WORD) for each in decoded)
    source = engine.codec.source([part, *map(engine.codec.part_of, summaries)]).to(engine.device)
    vectors = (engine.model.embed(source).float() * source.mask[..., None]).sum(1)
    return [
        Decoded(replace(decoded[i].candidate, score=score, first_rank=i), decoded[i].actions)
        for i, score in picks(vectors[0], vectors[1:], settings.mmr_weight)
    ]


def picks(text: Tensor, candidates: Tensor, weight: float) -> list[tuple[int, float]]:
    """Rank `candidates` by maximal marginal relevance to `text`, as (index, score) pairs.

    Each pick has the highest ν cos(pick, text) - (1 - ν) max cos(pick, an earlier pick), where ν is
    `weight`.
    """
    units = functional.normalize(candidates, dim=1)
    relevance = (units @ functional.normalize(text, dim=0)).tolist()
    likeness, picked = (units @ units.T).tolist(), dict[int, float]()

    def merit(i: int) -> float:
        nearest = max((likeness[i][j] for j in picked), default=0)
        return float(weight * relevance[i] - (1 - weight) * nearest)

    for _ in relevance:
        best = max((i for i in range(len(relevance)) if i not in picked), key=merit)
        picked[best] = merit(best)
    return list(picked.items())
