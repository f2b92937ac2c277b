"""The settings of a search."""

from types import MappingProxyType
from typing import Any, Literal, NamedTuple, Self, cast, get_args

from pydantic import ConfigDict, Field, model_validator

from summ_core.schema import Schema

MAX_BEAM_SIZE = 32
MAX_LENGTH = 400
MAX_WORDS = 2000  # of an extract
TEXT_MARK = "{text}"  # in a prompt


def _setting(default: Any, title: str, slider: Any = None, **limits: Any) -> Any:
    return Field(default, title=title, json_schema_extra={"slider": slider}, **limits)


class SearchSettings(Schema):
    """These settings control decoding: the beam, lengths, constraints, sampling and reranking.

    The commands' flags and the app's controls are made from these fields.
    """

    model_config = ConfigDict(use_attribute_docstrings=True)

    beam_size: int = _setting(4, "Beam size", (1, 12), ge=1, le=MAX_BEAM_SIZE)
    """Hypotheses kept at each step, or samples drawn; 1 is greedy search."""
    n_best: int = _setting(1, "Candidates", ge=1, le=MAX_BEAM_SIZE)
    """How many candidates to keep; at most the beam size."""
    min_length: int = _setting(1, "Minimum length", (0, 200), ge=0, le=MAX_LENGTH)
    """Fewest tokens in the summary. Punctuation marks count too."""
    max_length: int = _setting(100, "Maximum length", (1, 200), ge=1, le=MAX_LENGTH)
    """Most tokens in the summary."""
    sentences: int = _setting(0, "Sentences", (0, 12), ge=0, le=100)
    """How many sentences to quote, in place of those two lengths; 0 lets the model decide."""
    words: int = _setting(0, "Words", (0, 300), ge=0, le=MAX_WORDS)
    """Most words to quote, in place of those two lengths; 0 lets the model decide."""
    target_length: int = _setting(0, "Target length", (3, 20), ge=0, le=MAX_LENGTH)
    """Tokens to plan for, in a model trained with length control."""
    length_penalty: float = _setting(1.0, "Length penalty", (0.0, 3.0), ge=0, le=5)
    """Divide scores by length to this power."""
    block_ngrams: int = _setting(0, "Block repeated n-grams", (0, 6), ge=0, le=20)
    """Repeat no run of N tokens; 0 allows all."""
    unknown: Literal["replace", "avoid", "keep"] = _setting("replace", "Unknown words")
    """Unknown words: replace, avoid or keep."""
    whole_sentences: bool = _setting(False, "Whole sentences")
    """Prefer finished summaries, and trim a cut one to a full stop."""
    whole_phrases: bool = _setting(False, "Whole phrases")
    """Of several sentences, write the first that is read, less harmless parts; needs a pointer."""
    copy_constraint: bool = _setting(False, "Copy constraint")
    """Write only the text's own sentences, whole and in order; needs a pointer."""
    verify: bool = _setting(False, "Verify")
    """Check each sentence, and rewrite, quote or leave out one that the text may not support."""

    sibling_penalty: float = _setting(0, "Penalty γ", (0.0, 5.0), ge=0, le=100)
    """What a word loses for each better word after the same parent."""
    groups: int = _setting(1, "Groups", (1, 6), ge=1, le=MAX_BEAM_SIZE)
    """Diverse beam search with this many groups."""
    group_penalty: float = _setting(0.5, "Penalty λ", (0.0, 10.0), ge=0, le=100)
    """What a word loses for each earlier group that chose it."""
    top_k: int = _setting(0, "k", (1, 50), ge=0, le=100_000)
    """Sample each word from the K likeliest."""
    top_p: float = _setting(1, "p", (0.05, 0.99), gt=0, le=1)
    """Sample each word from the fewest that hold this share."""
    seed: int = _setting(0, "Seed", (0, 20), ge=0, lt=2**63)
    """For sampling."""
    mmi_weight: float = _setting(0, "Weight of the reverse model, ρ", (0.0, 2.0), ge=0, le=100)
    """Rerank with this weight on log P(text | summary)."""
    mmi_length_weight: float = _setting(0, "Token reward, β", (-2.0, 3.0), ge=-100, le=100)
    """What each token earns in that reranking."""
    reverse_model: str | None = _setting(None, "Reverse model")
    """The folder of your own model of P(text | summary)."""
    mmr_weight: float = _setting(0, "Weight of relevance, ν", (0.0, 1.0), ge=0, le=1)
    """Rank by likeness to the text with this weight, and by unlikeness to each other; 0 is off."""
    prompt: str | None = _setting(None, "Prompt", max_length=4000)
    """What a pretrained model is asked. The text goes in place of {text}, or else after it."""

    @property
    def samples(self) -> bool:
        return self.top_k > 0 or self.top_p < 1

    @property
    def reranks(self) -> bool:
        return bool(self.mmi_weight or self.mmr_weight)

    @model_validator(mode="before")
    @classmethod
    def _open_stored(cls, values: Any) -> Any:
        """Drop the `shortlist` setting, which only stored checkpoints, recipes and traces have."""
        if not isinstance(values, dict):
            return values
        return {name: value for name, value in values.items() if name != "shortlist"}

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.min_length > self.max_length:
            raise ValueError(f"min_length {self.min_length} is above max_length {self.max_length}")
        if self.samples and (self.groups > 1 or self.sibling_penalty):
            raise ValueError("sampling by top_k or top_p has no groups and no sibling_penalty")
        if self.mmi_weight and self.mmr_weight:
            raise ValueError("a beam is reranked by mmi_weight or by mmr_weight, not by both")
        if self.beam_size % self.groups:
            raise ValueError(
                f"a beam of {self.beam_size} does not divide into {self.groups} groups"
            )
        return self

    def changed(self, **changes: Any) -> Self:
        """Return a validated copy with `changes` applied, ignoring any that are None.

        If only one of `min_length` and `max_length` is given, the other is adjusted to leave room.
        """
        given = {name: value for name, value in changes.items() if value is not None}
        low, high = given.get("min_length"), given.get("max_length")
        if low is None and isinstance(high, int) and 0 < high < 2 * self.min_length:
            given["min_length"] = high // 2
        if high is None and isinstance(low, int) and 2 * low > self.max_length:
            given["max_length"] = min(2 * low, MAX_LENGTH)
        return self.parse(self.model_dump() | given, "Impossible search settings")


class SettingInfo(NamedTuple):
    title: str
    description: str
    type: type  # int, float, bool or str
    slider: tuple[Any, Any] | None  # the lowest and highest useful values
    choices: tuple[str, ...]


SEARCH_SETTINGS = MappingProxyType(
    {
        name: SettingInfo(
            str(field.title),
            str(field.description),
            cast(type, field.annotation if field.annotation in (int, float, bool) else str),
            cast(dict[str, Any], field.json_schema_extra)["slider"],
            tuple(x for x in get_args(field.annotation) if isinstance(x, str)),
        )
        for name, field in SearchSettings.model_fields.items()
    }
)
