"""Recipes: everything about a training run except where its files are."""

import tomllib
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from summ_core.api.catalogue import checkpoint_of
from summ_core.checkpoint.finding import DEFAULT_MODEL, WRITER
from summ_core.checkpoint.records import About, Config, Task, read_config
from summ_core.errors import SummscopeError
from summ_core.io.files import read_text
from summ_core.locations import RECIPES
from summ_core.models.architecture import Architecture
from summ_core.models.config import ModelConfig
from summ_core.models.mechanism import LossTerm
from summ_core.models.registry import mechanisms
from summ_core.schema import DeclaredSetting, OpenSchema, Schema, refuse_newer
from summ_core.search.settings import SearchSettings
from summ_core.text.part_to_read import ReadingSettings
from summ_core.training.strategies import Strategy

RECIPE_VERSION = 2  # in version 1, `article` named the weights that are now `writer`

_FREE_HEADLINE_TOKENS = 40  # headline's own limit is longer, to make room for whole phrases


def _relative(pattern: str) -> str:
    if not PurePosixPath(pattern).name or PureWindowsPath(pattern).anchor:
        raise ValueError(f"{pattern!r} must name files relative to the data folder")
    return pattern


Patterns = tuple[Annotated[str, AfterValidator(_relative)], ...]
_Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class DataSettings(Schema):
    """These settings name a recipe's data.

    File patterns are relative to the data folder. A file named twice is seen twice as often.
    """

    train: Patterns = Field(min_length=1)
    validation: Patterns = ()  # by default, some training texts are held out
    text_column: str | None = None
    reference_column: str | None = None
    warm_start: Patterns = ()  # articles, for pairs of a sentence and a summary line
    second_task: Patterns = ()  # pairs that multi_task reads with its other encoder
    spellings: Patterns = ()  # cased text, to learn how generated words are written
    labels: Patterns = ()  # on sentences, for a sentence selector
    labelled: Patterns = ()  # further training files, of which only the texts with labels are used
    thinning: int = Field(1, ge=1)  # train on one pair in so many
    strip_page_furniture: bool = False
    reverse: bool = False  # learn to write the text from its summary, for MMI reranking
    summary_tokens: int = Field(100, ge=1)
    vocabulary_size: int = Field(12_000, ge=5, le=1_000_000)
    output_size: int = Field(4_000, ge=5)
    vocabulary_pairs: int | None = Field(None, ge=1)  # count words in a sample of this many
    new_words: int = Field(0, ge=0, le=100_000)  # that a run with start_from may learn to write

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        if self.output_size > self.vocabulary_size:
            raise ValueError("output_size cannot exceed vocabulary_size")
        return self


class Stage(OpenSchema):
    """A stage is a stretch of training with its own source length, objective and loss weights."""

    steps: int | None = Field(None, ge=1)
    epochs: float | None = Field(None, gt=0)
    warm_start: bool = False  # on the pairs of data.warm_start
    batch_size: int | None = Field(None, ge=1)  # by default, training.batch_size
    source_tokens: int | None = Field(None, ge=1)  # by default, reading.max_tokens
    strategy: Strategy | None = None

    @classmethod
    def declared_settings(cls) -> dict[str, DeclaredSetting]:
        return {
            f"{term.name}_weight": DeclaredSetting(term.weight, _Weight, bool(mechanism.plugin))
            for mechanism in mechanisms().values()
            for term in mechanism.loaded().losses
        }

    def weight_of(self, term: LossTerm) -> float:
        return (self.model_extra or {}).get(f"{term.name}_weight", term.weight)

    @model_validator(mode="after")
    def _check_length(self) -> Self:
        if (self.steps is None) == (self.epochs is None):
            raise ValueError("a stage needs either steps or epochs")
        return self


class TrainingSettings(Schema):
    seed: int = Field(1, ge=0, lt=2**63)
    batch_size: int = Field(16, ge=1)
    optimizer: Literal["adam", "sgd", "adagrad", "adadelta", "rmsprop"] = "adam"
    learning_rate: float = Field(1e-3, gt=0, le=1000)
    schedule: Literal["constant", "linear", "halving"] = "constant"
    warmup_steps: int = Field(0, ge=0)
    patience: int = Field(12, ge=1)  # validations under the best ROUGE-2 before a halving
    weight_decay: float = Field(0, ge=0)
    clip_norm: float = Field(2.0, gt=0)
    initialisation: Literal["default", "xavier"] = "default"
    mixed_precision: bool = False  # bfloat16 products
    validate_every: int = Field(1000, ge=1)
    validation_examples: int = Field(200, ge=1)
    save_every: int = Field(100, ge=1)
    keep: Literal["last", "loss", "rouge"] = "last"  # which validated weights become the model


class Recipe(Schema):
    format_version: int = Field(RECIPE_VERSION, ge=1)
    task: Task = "article"
    precision: Literal["float32", "int8"] = "float32"
    start_from: str | None = None  # a model whose weights and vocabulary the run begins with
    start_share: float = Field(0, ge=0, lt=1)  # how much of those weights is blended back in
    card: About = About()
    data: DataSettings
    model: ModelConfig
    reading: ReadingSettings = ReadingSettings()
    search: SearchSettings = SearchSettings()
    training: TrainingSettings = TrainingSettings()
    stages: tuple[Stage, ...] = Field(min_length=1)

    @model_validator(mode="before")
    @classmethod
    def _open_stored(cls, values: Any) -> Any:
        return migrated(values) if isinstance(values, dict) else values

    @property
    def config(self) -> Config:
        return Config(task=self.task, model=self.model, reading=self.reading, search=self.search)

    @model_validator(mode="after")
    def _check_selecting(self) -> Self:
        """Refuse settings that need a sentence selector, or that a selector cannot use.

        They would otherwise fail at the first validation, or do harm unseen.
        """
        search = self.search
        if not self.model.selects_sentences:
            if self.data.labelled or search.sentences or search.words:
                raise ValueError("labelled texts, sentences and words need a selector")
        elif not search.copy_constraint or search.whole_phrases:
            raise ValueError("a selector only quotes whole sentences: set search.copy_constraint")
        elif self.data.new_words:
            raise ValueError("a selector writes no words of its own, so it takes no new_words")
        return self

    @model_validator(mode="after")
    def _check_objectives(self) -> Self:
        for weight, name in unused_weights(self.model).items():
            if any(getattr(stage, weight) for stage in self.stages):
                raise ValueError(f"{weight} needs a model with {name}")
        if any(stage.warm_start for stage in self.stages) and not self.data.warm_start:
            raise ValueError("a warm_start stage needs files in data.warm_start")
        if self.start_share and not self.start_from:
            raise ValueError("start_share needs start_from")
        for strategy in filter(None, (stage.strategy for stage in self.stages)):
            if self.model.selects_sentences:
                raise ValueError("a sentence selector has its own objective, and takes no strategy")
            for owner in mechanisms().values():
                own = owner.own_strategy
                if own and (owner in self.model.active) != (strategy.name == own):
                    raise ValueError(
                        f"{own} is the strategy of a {owner.name} model, and its only one"
                    )
        if self.start_from:
            return self
        for mechanism in self.model.active:
            weights = (stage.weight_of(term) for stage in self.stages for term in mechanism.losses)
            has_parts = (part.fits(self.model) for part in mechanism.parts)
            if mechanism.loaded().losses and not (any(has_parts) or any(weights)):
                term = mechanism.losses[0].name
                raise ValueError(f"in this model, {mechanism.name} needs a {term}_weight")
        return self


def unused_weights(model: Architecture) -> dict[str, str]:
    """Map the name of each loss weight that `model` cannot use to the mechanism that it lacks.

    Only the weights that are 0 by default are listed.
    """
    lacking = (x for x in mechanisms().values() if x not in model.active)
    return {f"{t.name}_weight": x.name for x in lacking for t in x.loaded().losses if not t.weight}


def find_recipe(name_or_file: str) -> Path:
    return find_toml(name_or_file, RECIPES, "recipe")


def read_recipe(path: Path, seed: int | None = None) -> Recipe:
    values = read_toml(path, "recipe", RECIPE_VERSION)
    if seed is not None and isinstance(values.setdefault("training", {}), dict):
        values["training"]["seed"] = seed
    return Recipe.parse(with_inherited(values), f"The recipe {path} is impossible")


def migrated(values: dict[str, Any]) -> dict[str, Any]:
    """Upgrade a recipe's values to the current format. With no version, they are version 1."""
    if values.get("format_version", 1) != 1:
        return values
    values = values | {"format_version": RECIPE_VERSION}
    if isinstance(model := values.get("model"), dict):  # its variants had no mends
        named = (x for x in mechanisms().values() if x.model == model.get("variant"))
        values["model"] = {name: x.settings[name] for x in named for name in x.mends} | model
    if values.get("start_from") != DEFAULT_MODEL:
        return values
    return merged({"search": {"copy_constraint": True}}, values | {"start_from": WRITER})


def with_inherited(values: dict[str, Any]) -> dict[str, Any]:
    """Fill in a recipe's missing task, model, reading and search from its `start_from` model."""
    values = migrated(values)
    if not isinstance(values.get("start_from"), str):
        return values
    folder = checkpoint_of(values["start_from"])
    if folder is None:
        raise SummscopeError(f"{values['start_from']} cannot be fine-tuned here; try article.")
    # With these, a model could not read and write as its new corpus teaches it to.
    left_out = {"reading": {"news_sentence", "length_cost"}, "search": {"whole_phrases"}}
    parts = {"task", "model", "reading", "search"}
    inherited = read_config(folder).model_dump(include=parts, exclude=left_out)
    if folder == checkpoint_of("headline"):
        inherited["search"]["max_length"] = _FREE_HEADLINE_TOKENS
    return merged(inherited, values)


def merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    both = (name for name in changes if all(isinstance(x.get(name), dict) for x in (base, changes)))
    return base | changes | {name: merged(base[name], changes[name]) for name in both}


def find_toml(name_or_file: str, folder: Path, kind: str) -> Path:
    shipped = {path.stem: path for path in sorted(folder.glob("*.toml"))}
    if Path(name_or_file).is_file():
        return Path(name_or_file)
    if name_or_file in shipped:
        return shipped[name_or_file]
    names = ", ".join(shipped)
    raise SummscopeError(f"Unknown {kind} {name_or_file!r}: give a TOML file or one of {names}.")


def read_toml(path: Path, kind: str, known_version: int) -> dict[str, Any]:
    try:
        values = tomllib.loads(read_text(path).replace("\r\n", "\n").replace("\r", "\n"))
    except tomllib.TOMLDecodeError as error:
        raise SummscopeError(f"The {kind} {path} is not valid TOML: {error}.") from None
    refuse_newer(values, known_version, f"The {kind} {path}")
    return values
