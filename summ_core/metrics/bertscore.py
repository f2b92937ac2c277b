"""BERTScore (Zhang et al. 2020): F1 with the best reference, with no idf and no rescaling."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from summ_core.metrics.pretrained import Pretrained

DEFAULT_ENCODER = "FacebookAI/roberta-base"

# The layers that the authors chose. Any other model gives its last.
_LAYERS = {
    "roberta-base": 10,
    "roberta-large": 17,
    "bert-base-uncased": 9,
    "distilbert-base-uncased": 5,
}


def bertscore(
    summary: str, text: str, references: Sequence[str], model: str = DEFAULT_ENCODER
) -> float:
    ours = _vectors(summary, model)
    return 100 * max(_f1(ours, _vectors(reference, model)) for reference in references)


def _f1(ours: Any, theirs: Any) -> float:
    """Each piece takes its closest. The opening and closing marks can be taken, but don't count."""
    if min(len(ours), len(theirs)) <= 2:
        return 0.0
    similarity = ours @ theirs.T  # [summary pieces, reference pieces]
    precision, recall = (float(similarity.amax(axis)[1:-1].mean()) for axis in (1, 0))
    return 2 * precision * recall / (precision + recall)


def _vectors(text: str, model: str) -> Any:
    encoder, text = _encoder(model), " ".join(text.split())
    if text and encoder.network.config.model_type == "roberta":
        text = f" {text}"  # its pieces hold the space before a word
    layers = encoder.run(text, output_hidden_states=True).hidden_states
    states = layers[_LAYERS.get(model.rsplit("/")[-1], -1)][0]  # [pieces, width]
    return states / states.norm(dim=-1, keepdim=True)


@lru_cache(maxsize=1)
def _encoder(model: str) -> Pretrained:
    return Pretrained(model, "AutoModel", "an encoder for BERTScore")
