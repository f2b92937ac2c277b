"""The sentence selector's sizes, and what each of its ratings is worth."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from summ_core.models.architecture import Architecture, Width
from summ_core.schema import Schema
from summ_core.text.vocabulary import Vocabulary

_Points = Annotated[float, Field(ge=0, le=1000)]


class Worth(Schema):
    """These values say what each rating of a sentence adds to its score or costs, in ROUGE points.

    A rating is the selector's estimate that the sentence is, say, the main point or a caption.
    Training never reads these values, so they can be tuned afterwards.
    """

    main_point: _Points = 0  # earned by a summary that states it
    key_fact: _Points = 0  # earned by each
    dangling: _Points = 0  # lost for a sentence whose referent is missing
    debris: _Points = 0  # lost for a caption, a credit or link text
    token: float = Field(0, ge=-10, le=10)  # lost for each


class SelectorConfig(Architecture):
    architecture: Literal["selector"]
    encoder: str = ""  # a BERT on the Hub, whose pieces and first layers a new run starts from
    embedding_size: Width = 384
    layers: int = Field(4, ge=1, le=32)
    heads: int = Field(12, ge=1, le=64)
    hidden_size: Width = 192
    window: int = Field(160, ge=8, le=250)  # pieces, past which a new window begins
    dropout: float = Field(0.0, ge=0, lt=1)
    worth: Worth = Worth()

    @model_validator(mode="after")
    def _refuse_impossible(self) -> Self:
        if self.embedding_size % self.heads or self.hidden_size % 2:
            raise ValueError("heads must divide embedding_size, and hidden_size must be even")
        return self

    @property
    def mechanisms(self) -> tuple[str, ...]:
        return ("selector", "gate", "coverage")

    @property
    def selects_sentences(self) -> bool:
        return True

    @property
    def description(self) -> str:
        return "A sentence selector with a selective gate and coverage."

    def matrix_sizes(self, vocabulary: Vocabulary) -> tuple[int, int]:
        size = self.embedding_size
        largest = max(len(vocabulary.words), 4 * size) * size
        return largest, max(largest, 4 * self.layers * size * size)
