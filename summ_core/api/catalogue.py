"""Finding models by name."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from summ_core.api.function import LEAD_NAME, Lead
from summ_core.api.summarizer import Summarizer
from summ_core.checkpoint import finding, hub
from summ_core.checkpoint.finding import DEFAULT_MODEL, checkpoints_in
from summ_core.checkpoint.records import (
    MissingPluginError,
    read_card,
    read_config,
)
from summ_core.errors import SummscopeError
from summ_core.locations import CHECKPOINTS
from summ_core.search.settings import SearchSettings


@dataclass(frozen=True)
class ModelInfo:
    name: str
    title: str  # in plain language
    task: str  # "article" or "headline"
    description: str
    search: dict[str, Any] | None = None  # its own settings; None if it does not search
    mechanisms: tuple[str, ...] = ()  # "attention", then any of the papers' further parts
    parts: dict[str, Any] = field(default_factory=dict)  # family, rnn, attention, additions
    card: dict[str, Any] = field(default_factory=dict)  # data, limits, parameters, training, scores
    download_megabytes: int = 0  # what must be fetched before it can run
    needs: str | None = None  # what must be installed before it can run
    featured: bool = False  # it is among the few that a newcomer is offered

    def search_with(self, **changes: Any) -> dict[str, Any]:
        """The settings that a search runs with, since a change of one can move another."""
        return SearchSettings(**self.search or {}).changed(**changes).model_dump()


# With a plain title for those whose card has only their id.
_FEATURED = {
    "article": "",
    "headline": "",
    "C10001": "Pointer-generator with coverage (See et al.)",
    "seass": "Selective gate (SEASS)",
    "facebook/bart-large-cnn": "",
}
_LEAD = ModelInfo(
    name=LEAD_NAME,
    title="First three sentences (baseline)",
    task="article",
    description="No neural network. News puts the main facts first, so this is hard to beat.",
    featured=True,
)
# Those that need no checkpoint, by name. A plugin adds to them.
SUMMARIZERS: dict[str, tuple[ModelInfo, Summarizer]] = {LEAD_NAME: (_LEAD, Lead(LEAD_NAME))}


def list_models(
    pretrained: bool = False, folder: str | os.PathLike[str] | None = None
) -> list[ModelInfo]:
    """The shipped models, the default first; on request, the pretrained Transformers too.

    With a `folder`, the checkpoints in it instead.
    """
    if folder is not None:
        if not os.path.isdir(folder):
            raise SummscopeError(f"The folder {os.fspath(folder)} does not exist.")
        found = checkpoints_in(Path(folder)).values()
        return [_describe(path) for path in found if not hub.is_transformer_folder(path)]
    shipped = [*map(_describe, checkpoints_in(CHECKPOINTS).values())]
    shipped += [info for info, _ in SUMMARIZERS.values()]
    return shipped + [_describe_pretrained(name) for name in hub.HUB_MODELS if pretrained]


def load(name_or_folder: str | os.PathLike[str] = DEFAULT_MODEL) -> Summarizer:
    """A model by its name, or by the folder of a checkpoint or a pretrained Transformer."""
    if name_or_folder in SUMMARIZERS:
        return SUMMARIZERS[str(name_or_folder)][1]
    known = None if os.path.isdir(name_or_folder) else hub.hub_name(name_or_folder)
    folder = hub.download(known) if known else find_checkpoint(name_or_folder)
    is_transformer = hub.is_transformer_folder(folder)
    if is_transformer and not hub.has_extra():
        raise SummscopeError(hub.NEEDS_EXTRA)

    # Imported late, so that listing models and refusing a name never wait for torch.
    from summ_core.api.loading import load_folder

    return load_folder(known or folder.resolve().name, folder, is_transformer)


def find_checkpoint(name_or_folder: str | os.PathLike[str]) -> Path:
    return finding.find_checkpoint(name_or_folder, model_names())


def model_names() -> list[str]:
    return [*checkpoints_in(CHECKPOINTS), *SUMMARIZERS, *hub.HUB_MODELS]


def checkpoint_of(model: str | os.PathLike[str]) -> Path | None:
    """None for a model with no network, and for a pretrained Transformer."""
    if model in SUMMARIZERS or (not os.path.isdir(model) and hub.hub_name(model)):
        return None
    folder = find_checkpoint(model)
    return None if hub.is_transformer_folder(folder) else folder


def task_of(model: str) -> str:
    folder = checkpoint_of(model)
    return read_config(folder).task if folder else "article"


def fingerprint_of(model: str) -> str:
    folder = checkpoint_of(model)
    return read_config(folder).model_dump_json() if folder else model


def _describe(folder: Path) -> ModelInfo:
    try:
        config, card = read_config(folder), read_card(folder)
    except MissingPluginError as error:
        return ModelInfo(folder.name, folder.name, "article", "", needs=str(error))
    plain_title = _FEATURED.get(folder.name) if folder.parent == CHECKPOINTS else None
    return ModelInfo(
        name=folder.name,
        featured=plain_title is not None,
        title=plain_title or card.title or folder.name,
        task=config.task,
        description=card.description,
        search=config.search.model_dump(),
        mechanisms=config.model.mechanisms,
        parts=config.model.parts,
        card=card.model_dump(mode="json", exclude={"title", "description"}),
    )


def _describe_pretrained(name: str) -> ModelInfo:
    model = hub.HUB_MODELS[name]
    return ModelInfo(
        name=name,
        title=model.title,
        featured=name in _FEATURED,
        task="article",
        description=model.description,
        search=model.search.model_dump(),
        mechanisms=("attention",),
        download_megabytes=0 if hub.cached_folder(name) else model.megabytes,
        needs=None if hub.has_extra() else hub.NEEDS_EXTRA,
    )
