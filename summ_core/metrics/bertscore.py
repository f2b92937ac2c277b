"""BERTScore (Zhang et al. 2020): F1 with the best reference, with no idf and no rescaling."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from summ_core.metrics.pretrained import Pretrained

DEFAULT_ENCODER = "FacebookAI/roberta-base"

# The layers that the authors chose. Any other model gives its last.
_LAYERS = {
    "roberta-base": 10,
    "roberta-large": 17,
    "bert-base-uncased": 9,
    "distilbert-base-uncased": 5,
}


class _Pieces(NamedTuple):
    vectors: Any  # [pieces, width], each of length 1
    counts: Any  # [pieces] false for the marks that the tokenizer adds


def bertscore(
    summary: str, text: str, references: Sequence[str], model: str = DEFAULT_ENCODER
) -> float:
    ours, *others = (_pieces(each, model) for each in (summary, *references))
    return 100 * max(_f1(ours, theirs) if ours and theirs else 0.0 for theirs in others)


def _f1(ours: _Pieces, theirs: _Pieces) -> float:
    """Return BERTScore's F1, matching each subword with the most similar in the other text.

    The tokenizer's opening and closing marks can be matched, but don't count themselves.
    """
    similarity = ours.vectors @ theirs.vectors.T  # [summary pieces, reference pieces]
    precision = float(similarity.amax(1)[ours.counts].mean())
    recall = float(similarity.amax(0)[theirs.counts].mean())
    return 2 * precision * recall / (precision + recall)


def _pieces(text: str, model: str) -> _Pieces | None:
    """Embed a text's subwords, or return None if the tokenizer finds none."""
    encoder, text = _encoder(model), " ".join(text.split())
    if text and encoder.network.config.model_type == "roberta":
        text = f" {text}"  # its pieces hold the space before a word
    inputs = encoder.inputs([[text]], return_special_tokens_mask=True)
    counts = inputs.pop("special_tokens_mask")[0] == 0
    if not counts.any():
        return None
    layers = encoder.network(**inputs, output_hidden_states=True).hidden_states
    states = layers[_LAYERS.get(model.rsplit("/")[-1], -1)][0]
    return _Pieces(states / states.norm(dim=-1, keepdim=True), counts)


@lru_cache(maxsize=1)
def _encoder(model: str) -> Pretrained:
    return Pretrained(model, "AutoModel", "an encoder for BERTScore", only_encodes=True)
