"""The digests by which a stored run is matched with its recipe."""

from hashlib import sha256
from typing import Any

from pydantic_core import to_json

from summ_core.schema import Schema

# Stored digests were taken with a model's and a stage's settings in this order.
_FORMAT_1_ORDER = """
    family rnn attention head temporal intra_decoder weight_sharing coverage gate distraction
    read_again drgd chunk_attention extractor keywords rewrite features importance copy_feedback
    copy_bias embedding_size encoder_size decoder_size attention_size readout_size dropout
    steps epochs warm_start batch_size source_tokens coverage_weight importance_weight kl_weight
    choice_weight extractor_weight inconsistency_weight strategy
""".split()


def digest(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:12]


def identity_of(settings: Schema, *more: object) -> str:
    """Hash a recipe or a config, together with any further values in `more`.

    Defaults are left out, so that a new setting changes no hash.
    """
    values = settings.model_dump(exclude={"card", "vocabulary_sha256"}, exclude_defaults=True)
    values["model"] = _in_order(values["model"])
    if "stages" in values:
        values["stages"] = list(map(_in_order, values["stages"]))
    return digest(to_json(values).decode(), *more)


def _in_order(values: dict[str, Any]) -> dict[str, Any]:
    return {name: values[name] for name in [*_FORMAT_1_ORDER, *sorted(values)] if name in values}
