"""The settings of a search."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from summ_core.schema import Schema

MAX_BEAM_SIZE = 32
MAX_LENGTH = 400


class SearchSettings(Schema):
    """Lengths count tokens: words and punctuation marks."""

    beam_size: int = Field(4, ge=1, le=MAX_BEAM_SIZE)  # 1 is greedy search
    n_best: int = Field(1, ge=1, le=MAX_BEAM_SIZE)  # at most beam_size are found
    min_length: int = Field(1, ge=0, le=MAX_LENGTH)
    max_length: int = Field(100, ge=1, le=MAX_LENGTH)
    length_penalty: float = Field(1.0, ge=0, le=5)  # score = log-probability / length ** this
    block_ngrams: int = Field(0, ge=0, le=20)  # no run of this many tokens twice; 0 allows all
    unknown: Literal["replace", "avoid", "keep"] = "replace"
    whole_sentences: bool = False  # prefer finished summaries, and trim a cut one to a full stop

    sibling_penalty: float = Field(0, ge=0, le=100)
    groups: int = Field(
        1, ge=1, le=MAX_BEAM_SIZE
    )  # they share the beam, and avoid each other's words
    group_penalty: float = Field(0.5, ge=0, le=100)
    top_k: int = Field(0, ge=0, le=100_000)  # either of these two makes the search sample
    top_p: float = Field(1, gt=0, le=1)
    seed: int = Field(0, ge=0, lt=2**63)
    mmi_weight: float = Field(0, ge=0, le=100)  # of log P(text | summary)
    mmi_length_weight: float = Field(0, ge=-100, le=100)  # for each token
    reverse_model: str | None = None  # by default, the shipped one for first sentences

    @property
    def samples(self) -> bool:
        return self.top_k > 0 or self.top_p < 1

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.min_length > self.max_length:
            raise ValueError(f"min_length {self.min_length} is above max_length {self.max_length}")
        if self.samples and (self.groups > 1 or self.sibling_penalty):
            raise ValueError("sampling by top_k or top_p has no groups and no sibling_penalty")
        if self.beam_size % self.groups:
            raise ValueError(
                f"a beam of {self.beam_size} does not divide into {self.groups} groups"
            )
        return self

    def changed(self, **changes: Any) -> Self:
        """A copy with `changes`. None changes nothing; one length limit moves the other aside."""
        given = {name: value for name, value in changes.items() if value is not None}
        low, high = given.get("min_length"), given.get("max_length")
        if low is None and isinstance(high, int) and 0 < high < 2 * self.min_length:
            given["min_length"] = high // 2
        if high is None and isinstance(low, int) and 2 * low > self.max_length:
            given["max_length"] = min(2 * low, MAX_LENGTH)
        return self.parse(self.model_dump() | given, "Impossible search settings")
