"""The engine for one of our own models."""

from functools import cache

import torch

from summ_core.checkpoint.finding import DEFAULT_MODEL
from summ_core.checkpoint.store import Checkpoint, load_checkpoint
from summ_core.engine.engine import Engine
from summ_core.engine.reranking import reranked
from summ_core.engine.selector_engine import SelectorEngine
from summ_core.engine.sentence_codec import SentenceCodec
from summ_core.engine.word_codec import WordCodec
from summ_core.locations import CHECKPOINTS
from summ_core.models.selector.model import Selector
from summ_core.text.document import Document


def engine_for(checkpoint: Checkpoint, device: torch.device) -> Engine:
    config, vocabulary, model = checkpoint
    if isinstance(model, Selector):
        return SelectorEngine(model.to(device), SentenceCodec(vocabulary), device, reranked)
    codec = WordCodec(vocabulary, config.reading, main_point_chances)
    return Engine(model.to(device), codec, device, reranked)


@cache
@torch.inference_mode(False)
def default_checkpoint() -> Checkpoint:
    """Load the default model on the CPU, once.

    All callers share this copy, since besides summarizing, the default model picks the sentence
    that the `headline` model reads.
    """
    return load_checkpoint(CHECKPOINTS / DEFAULT_MODEL)


@torch.no_grad()
def default_ratings(document: Document) -> dict[str, list[float]]:
    """Rate the document with the default model, and return each kind of rating by its name.

    Some, such as "main_point", are a probability for each sentence. "gate_openness" says how much
    of each token the model's selective gate lets through.
    """
    _, vocabulary, model = default_checkpoint()
    rated = model.source_signals(model.encode(SentenceCodec(vocabulary).source([document])))
    return {name: values[0].tolist() for name, values in rated.items()}


def main_point_chances(document: Document) -> list[float]:
    """Return each sentence's probability of stating the main point and standing alone."""
    rated = default_ratings(document)
    chances = zip(rated["main_point"], rated["stands_alone"], rated["debris"], strict=True)
    return [main * alone * (1 - debris) for main, alone, debris in chances]
