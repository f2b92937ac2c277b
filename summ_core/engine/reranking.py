"""Ranking a finished beam again."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import torch

from summ_core.checkpoint.finding import find_checkpoint
from summ_core.checkpoint.records import read_config
from summ_core.checkpoint.store import load_checkpoint
from summ_core.engine.engine import Decoded, Engine
from summ_core.engine.marginal_relevance import by_marginal_relevance
from summ_core.engine.word_codec import WordCodec
from summ_core.errors import SummscopeError
from summ_core.locations import REVERSE_MODEL
from summ_core.processes import find_device
from summ_core.search.settings import MAX_LENGTH, SearchSettings
from summ_core.text.document import Document, read_document
from summ_core.text.tokens import UNKNOWN_WORD

_LONGEST_FOR_THE_SHIPPED_MODEL = 80


def reranked(
    engine: Engine, decoded: Sequence[Decoded], part: Document, settings: SearchSettings
) -> list[Decoded]:
    rerankers = {"mmi_weight": _by_mutual_information, "mmr_weight": by_marginal_relevance}
    (rerank,) = (each for name, each in rerankers.items() if getattr(settings, name))
    return rerank(engine, decoded, part, settings)


def _by_mutual_information(
    engine: Engine, decoded: Sequence[Decoded], part: Document, settings: SearchSettings
) -> list[Decoded]:
    """Sort the `decoded` summaries by maximum mutual information (Li et al. 2016), best first.

    The score is log P(summary | text) + λ log P(text | summary) + β length, which is Eq. 47 of the
    NATS survey (Shi et al.). λ is the setting `mmi_weight`, and β is `mmi_length_weight`.
    """
    if not settings.reverse_model and len(part.tokens) > _LONGEST_FOR_THE_SHIPPED_MODEL:
        raise SummscopeError(
            "The shipped reverse model knows only sentences and their headlines: "
            "use MMI with a headline model, or give a reverse_model of your own."
        )
    folder = find_checkpoint(settings.reverse_model or REVERSE_MODEL)
    backwards = _reverse_engine(folder, read_config(folder).weights_sha256)
    reverse = reverse_log_probs(backwards, [row.candidate.text for row in decoded], part)
    scored = []
    for rank, ((candidate, actions), log_prob) in enumerate(zip(decoded, reverse, strict=True)):
        score = (candidate.log_prob or 0) + settings.mmi_weight * log_prob
        score += settings.mmi_length_weight * len(candidate.words)
        candidate = replace(candidate, score=score, reverse_log_prob=log_prob, first_rank=rank)
        scored.append(Decoded(candidate, actions))
    return sorted(scored, key=lambda x: -(x.candidate.score or 0))


@torch.no_grad()
def reverse_log_probs(engine: Engine, summaries: Sequence[str], part: Document) -> list[float]:
    codec, text = engine.codec, part.text[part.tokens[0].start : part.tokens[-1].end]
    sources = [codec.part_of(read_document(row or UNKNOWN_WORD)) for row in summaries]
    rows = [[*codec.actions(text, row, engine.model.can_copy), codec.end] for row in sources]
    forced = engine.force(engine.encode(sources).memory, [row[:MAX_LENGTH] for row in rows])
    return forced.log_probs.sum(1).tolist()


@lru_cache(maxsize=2)
@torch.inference_mode(False)
def _reverse_engine(folder: Path, checksum: str) -> Engine:
    """Load the model of P(text | summary) in `folder`, for reranking.

    `checksum` only keys the cache, so that a retrained model is reloaded.
    """
    config, vocabulary, model = load_checkpoint(folder)
    device = find_device()
    return Engine(model.to(device), WordCodec(vocabulary, config.reading), device)
