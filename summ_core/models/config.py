"""What an RNN model is made of, and the ids that name the papers' variants."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from summ_core.models.methods import NAMED_VARIANTS, TITLES
from summ_core.schema import Schema

Width = Annotated[int, Field(ge=1, le=4096)]
Feature = Literal["position", "sentence", "count"]
Head = Literal["softmax", "pointer-generator", "pointer-softmax", "switch-pointer", "copynet"]
ChunkAttention = Literal["hierarchical", "discourse", "coarse-to-fine", "graph"]

_ATTENTION_LETTERS = {"G": "general", "D": "dot", "C": "concat"}
_NATS_ID = re.compile(r"([GDC])([01]{5})(-gru)?(-gate)?")
_SEASS_ID = re.compile(r"(seass|s2s-att)(-pointer)?")


class ModelConfig(Schema):
    """A `variant` id may stand in for the switches; settings beside it take precedence."""

    family: Literal["nats", "seass"] = "nats"  # whose decoder cell, start and readout
    rnn: Literal["lstm", "gru"] = "lstm"
    attention: Literal["dot", "general", "concat"] = "concat"
    head: Head = "softmax"
    temporal: bool = False
    intra_decoder: bool = False
    weight_sharing: bool = False
    coverage: bool = False
    gate: bool = False
    distraction: bool = False
    read_again: bool = False
    drgd: bool = False
    chunk_attention: ChunkAttention | None = None
    extractor: bool = False
    keywords: bool = False
    rewrite: bool = False

    # Additions that neither paper has.
    features: tuple[Feature, ...] = ()
    importance: bool = False
    copy_feedback: bool = False
    copy_bias: bool = False

    embedding_size: Width = 128
    encoder_size: Width = 128  # for each direction
    decoder_size: Width = 256
    attention_size: Width = 256
    readout_size: Width = 256
    dropout: float = Field(0.0, ge=0, lt=1)

    @model_validator(mode="before")
    @classmethod
    def _expand_variant(cls, values: Any) -> Any:
        if not isinstance(values, dict) or "variant" not in values:
            return values
        given = dict(values)
        return _switches_of(str(given.pop("variant"))) | given

    @model_validator(mode="after")
    def _refuse_impossible(self) -> Self:
        if self.family == "seass" and self.rnn != "gru":
            raise ValueError("the seass family needs rnn = gru")
        if 2 * self.encoder_size != self.decoder_size:
            if self.attention == "dot":
                raise ValueError("dot attention needs decoder_size to be twice encoder_size")
            if self.rnn == "lstm":
                raise ValueError("an lstm needs decoder_size to be twice encoder_size")
        if (self.copy_feedback or self.copy_bias) and self.head != "pointer-generator":
            raise ValueError("copy_feedback and copy_bias need the pointer-generator head")
        if self.keywords and self.attention != "concat":
            raise ValueError("keywords need concat attention")
        if self.read_again and self.chunk_attention:
            raise ValueError("read_again and chunk_attention each need an encoder of their own")
        beside = set(self.mechanisms) - {"attention", "coverage", "weight_sharing", "rewrite"}
        if self.rewrite and (beside != {"pointer"} or self.parts["additions"]):
            raise ValueError(
                "rewrite needs a plain pointer-generator, with at most coverage and weight_sharing"
            )
        return self

    @property
    def can_copy(self) -> bool:
        return self.head != "softmax"

    @property
    def parts(self) -> dict[str, Any]:
        """What tells one variant from another, beside its mechanisms."""
        additions = self.features or self.importance or self.copy_feedback or self.copy_bias
        kind = {"family": self.family, "rnn": self.rnn, "attention": self.attention}
        return kind | {"additions": bool(additions)}

    @property
    def mechanisms(self) -> tuple[str, ...]:
        """Attention, and the names in the catalogue of methods of its further parts."""
        on = {name for name, value in self if value is True} | (
            {"pointer"} if self.can_copy else set()
        )
        on |= {str(kind).replace("-", "_") for kind in (self.head, self.chunk_attention)}
        return ("attention", *(name for name in TITLES if name in on))

    @property
    def description(self) -> str:
        family = "SEASS" if self.family == "seass" else "NATS"
        parts = [f"{self.attention} attention", *(TITLES[name] for name in self.mechanisms[1:])]
        return f"{family}'s {self.rnn.upper()} model with {', '.join(parts)}."


def _switches_of(variant: str) -> dict[str, Any]:
    if variant in NAMED_VARIANTS:
        base, change = NAMED_VARIANTS[variant]
        return _switches_of(base) | change
    if match := _NATS_ID.fullmatch(variant):
        pointer, temporal, intra_decoder, weight_sharing, coverage = (b == "1" for b in match[2])
        return {
            "attention": _ATTENTION_LETTERS[match[1]],
            "head": "pointer-generator" if pointer else "softmax",
            "temporal": temporal,
            "intra_decoder": intra_decoder,
            "weight_sharing": weight_sharing,
            "coverage": coverage,
            "rnn": "gru" if match[3] else "lstm",
            "gate": bool(match[4]),
        }
    if match := _SEASS_ID.fullmatch(variant):
        head = "pointer-generator" if match[2] else "softmax"
        return {"family": "seass", "rnn": "gru", "gate": match[1] == "seass", "head": head}
    raise ValueError(
        f"{variant!r} is not a variant; ids look like C10101, G11000-gru, C10001-gate, "
        f"seass or s2s-att-pointer, and the survey's names are {', '.join(NAMED_VARIANTS)}"
    )
