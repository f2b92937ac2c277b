"""A checkpoint's JSON files. Reading them needs no torch."""

import json
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import Field

from summ_core import limits
from summ_core.errors import SummscopeError
from summ_core.io.files import write_whole
from summ_core.models.config import ModelConfig
from summ_core.models.registry import mechanisms
from summ_core.schema import Schema, refuse_newer
from summ_core.search.settings import SearchSettings
from summ_core.text.part_to_read import ReadingSettings
from summ_core.text.tokens import TOKENIZER_VERSION

FORMAT_VERSION = 1
CONFIG_FILE = "config.json"
CARD_FILE = "card.json"
VOCABULARY_FILE = "vocabulary.json"
WEIGHTS_FILE = "weights.safetensors"
RECIPE_FILE = "recipe.toml"
CURVE_FILE = "curve.csv"
STATE_FILE = "training-state.safetensors"

Task = Literal["article", "headline"]
Record = TypeVar("Record", bound=Schema)


class MissingPluginError(SummscopeError):
    pass


class Config(Schema):
    """This is a checkpoint's config.json: the settings needed to build and run its model."""

    format_version: int = FORMAT_VERSION
    tokenizer_version: int = TOKENIZER_VERSION
    task: Task
    model: ModelConfig
    reading: ReadingSettings
    search: SearchSettings
    weights_sha256: str = ""
    vocabulary_sha256: str = ""  # the first release's checkpoints have none
    plugins: dict[str, str] = Field(default_factory=dict)  # file names by mechanism; never run


class About(Schema):
    """This is the part of a model's card that a recipe's author writes."""

    title: str = ""
    description: str = ""
    data: str = ""
    limits: tuple[str, ...] = ()


class TrainingRecord(Schema):
    pairs: int  # in the training files, once empty ones were dropped
    empty_pairs_dropped: int
    pairs_seen: int
    steps: int
    kept_step: int
    minutes: float
    hardware: str


class Score(Schema):
    """This holds a checkpoint's ROUGE F1 on one data set, under its stored search settings."""

    data: str
    examples: int
    rouge1: float
    rouge2: float
    rougeL: float


class Card(About):
    parameters: int = 0
    training: TrainingRecord | None = None
    scores: tuple[Score, ...] = ()


def damaged(folder: Path, cause: str) -> SummscopeError:
    return SummscopeError(f"The checkpoint {folder} is damaged: {cause}.")


def read_config(folder: Path) -> Config:
    values = _read_json(folder, CONFIG_FILE)
    for key, known in (
        ("format_version", FORMAT_VERSION),
        ("tokenizer_version", TOKENIZER_VERSION),
    ):
        if not isinstance(version := values.get(key), int) or version < 1:
            raise damaged(folder, f"{CONFIG_FILE} has no {key}")
        refuse_newer(values, known, f"The checkpoint {folder}", key)
    plugins = values.get("plugins")
    if not isinstance(plugins, dict):  # parsing refuses anything else below
        plugins = {}
    for mechanism, file in plugins.items():
        if mechanism not in mechanisms():
            raise MissingPluginError(
                f"The checkpoint {folder} needs the plugin {file}, which adds the mechanism "
                f"{mechanism}: give that file with --plugin, or to summ_core.load_plugin."
            )
    return read_record(folder, CONFIG_FILE, Config)


def read_card(folder: Path) -> Card:
    """Read a model's card, or return a blank one, since a model runs without it."""
    return read_record(folder, CARD_FILE, Card) if (folder / CARD_FILE).exists() else Card()


def add_score(folder: Path, score: Score) -> None:
    card = read_card(folder)
    scores = (*(other for other in card.scores if other.data != score.data), score)
    write_record(folder, CARD_FILE, card.model_copy(update={"scores": scores}))


def read_record(folder: Path, name: str, kind: type[Record]) -> Record:
    return kind.parse(_read_json(folder, name), f"The checkpoint {folder} is damaged: in {name}")


def write_record(folder: Path, name: str, record: Schema, indent: int | None = 2) -> None:
    write_whole(folder / name, (record.model_dump_json(indent=indent) + "\n").encode())


def read_bytes(folder: Path, name: str) -> bytes:
    try:
        limit = limits.CHECKPOINT_FILE_BYTES if name == WEIGHTS_FILE else limits.DOCUMENT_BYTES
        limits.check(str(folder / name), (folder / name).stat().st_size, limit, "bytes")
        return (folder / name).read_bytes()
    except OSError as error:
        raise damaged(folder, f"cannot read {name} ({error.strerror})") from None


def _read_json(folder: Path, name: str) -> dict[str, Any]:
    try:
        values = json.loads(read_bytes(folder, name))
    except (ValueError, RecursionError):
        values = None
    if not isinstance(values, dict):
        raise damaged(folder, f"{name} is not a JSON object")
    return values
