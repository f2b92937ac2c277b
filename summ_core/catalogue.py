"""Finding models by name."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from summ_core.checkpoint.records import CONFIG_FILE, WEIGHTS_FILE, read_card, read_config
from summ_core.errors import SummscopeError
from summ_core.locations import CHECKPOINTS
from summ_core.summarizers.base import Summarizer
from summ_core.summarizers.lead import LEAD_NAME, Lead

DEFAULT_MODEL = "article"


@dataclass(frozen=True)
class ModelInfo:
    name: str
    title: str  # in plain language
    task: str  # "article" or "headline"
    description: str
    search: dict[str, Any] | None = None  # its own settings; None if it does not search
    card: dict[str, Any] = field(default_factory=dict)  # data, limits, parameters, training, scores


_LEAD = ModelInfo(
    name=LEAD_NAME,
    title="First three sentences (baseline)",
    task="article",
    description="No neural network. News puts the main facts first, so this is hard to beat.",
)


def list_models() -> list[ModelInfo]:
    """The shipped models, the default first."""
    return [*map(_describe, _shipped().values()), _LEAD]


def load(name_or_folder: str | os.PathLike[str] = DEFAULT_MODEL) -> Summarizer:
    """A shipped model by its name, or any checkpoint by its folder."""
    if name_or_folder == LEAD_NAME:
        return Lead()
    folder = find_checkpoint(name_or_folder)

    # Imported late, so that listing models and refusing a name never wait for torch.
    from summ_core.checkpoint.store import load_checkpoint
    from summ_core.summarizers.neural import NeuralSummarizer

    config, vocabulary, model = load_checkpoint(folder)
    return NeuralSummarizer(folder.resolve().name, model, vocabulary, config.reading, config.search)


def find_checkpoint(name_or_folder: str | os.PathLike[str]) -> Path:
    shipped = _shipped()
    if isinstance(name_or_folder, str) and name_or_folder in shipped:
        return shipped[name_or_folder]
    folder = Path(os.path.expanduser(name_or_folder))
    if any(os.path.exists(folder / name) for name in (CONFIG_FILE, WEIGHTS_FILE)):
        return folder
    names = ", ".join([*shipped, LEAD_NAME])
    raise SummscopeError(
        f"Unknown model {os.fspath(name_or_folder)!r}: give a checkpoint folder or one of {names}."
    )


def _shipped() -> dict[str, Path]:
    folders = [config.parent for config in CHECKPOINTS.glob(f"*/{CONFIG_FILE}")]
    folders.sort(key=lambda folder: (folder.name != DEFAULT_MODEL, folder.name))
    return {folder.name: folder for folder in folders}


def _describe(folder: Path) -> ModelInfo:
    config, card = read_config(folder), read_card(folder)
    return ModelInfo(
        name=folder.name,
        title=card.title or folder.name,
        task=config.task,
        description=card.description,
        search=config.search.model_dump(),
        card=card.model_dump(mode="json", exclude={"title", "description"}),
    )
