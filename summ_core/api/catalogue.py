"""Finding models by name."""

import logging
import os
from dataclasses import dataclass, field, replace
from math import ceil
from pathlib import Path
from typing import Any

from summ_core.api.function import LEAD_NAME, Lead
from summ_core.api.served.address import is_served, name_on_server, named_server
from summ_core.api.served.summarizer import SEARCH, ServedSummarizer
from summ_core.api.summarizer import Summarizer
from summ_core.checkpoint import finding
from summ_core.checkpoint.finding import DEFAULT_MODEL, checkpoints_in
from summ_core.checkpoint.hub import HUB_MODELS, download, hub_name
from summ_core.checkpoint.pretrained import is_transformer_folder, read_generation
from summ_core.checkpoint.records import (
    MissingPluginError,
    read_card,
    read_config,
)
from summ_core.errors import SummscopeError
from summ_core.io import hub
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
    server: str | None = None  # where it sends a text, if it is behind a server

    def search_with(self, **changes: Any) -> dict[str, Any]:
        """Return the model's search settings with `changes` applied.

        A change to only one of `min_length` and `max_length` may move the other, to leave room.
        """
        return SearchSettings(**self.search or {}).changed(**changes).model_dump()


# With a plain title for those whose card has only their id.
_FEATURED = {
    "article": "",
    "writer": "",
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
    """List the shipped models, the default first, and on request the pretrained Transformers.

    With a `folder`, list the checkpoints in that folder instead.
    """
    if folder is not None:
        if not os.path.isdir(folder):
            raise SummscopeError(f"The folder {os.fspath(folder)} does not exist.")
        return list(map(_describe, checkpoints_in(Path(folder)).values()))
    shipped = [*map(_describe, checkpoints_in(CHECKPOINTS).values())]
    shipped += [info for info, _ in SUMMARIZERS.values()]
    if pretrained:
        shipped += map(_describe_hub_model, HUB_MODELS)
    return shipped


def model_info(name_or_folder: str | os.PathLike[str]) -> ModelInfo:
    """Return the `ModelInfo` of any model that `load` accepts, without loading the model.

    For a model that is not yet downloaded, this may ask the Hugging Face Hub for its size.
    """
    if name_or_folder in SUMMARIZERS:
        return SUMMARIZERS[str(name_or_folder)][0]
    if is_served(name_or_folder):
        return _describe_served(str(name_or_folder))
    name = hub_name(name_or_folder)
    return _describe_hub_model(name) if name else _describe(find_checkpoint(name_or_folder))


def load(
    name_or_folder: str | os.PathLike[str] = DEFAULT_MODEL, device: str | None = None
) -> Summarizer:
    """Load a summarizer by its Summscope or Hugging Face name, its folder, or `openai:NAME`.

    `device` is one of torch's; by default, that in SUMMSCOPE_DEVICE, or else the CPU.
    """
    if name_or_folder in SUMMARIZERS:
        return SUMMARIZERS[str(name_or_folder)][1]
    if is_served(name_or_folder):
        served = ServedSummarizer(str(name_or_folder))
        logging.getLogger(__name__).info("%s sends texts to %s.", served.name, served.server)
        return served
    name = hub_name(name_or_folder)
    folder = download(name) if name else find_checkpoint(name_or_folder)

    # Imported late, so that listing models and refusing a name never wait for torch.
    from summ_core.api.loading import load_folder

    return load_folder(name or folder.resolve().name, folder, device)


def find_checkpoint(name_or_folder: str | os.PathLike[str]) -> Path:
    if is_served(name_or_folder):
        raise SummscopeError(f"{name_or_folder} is behind a server, and has no checkpoint here.")
    return finding.find_checkpoint(name_or_folder, model_names())


def model_names() -> list[str]:
    return [*checkpoints_in(CHECKPOINTS), *SUMMARIZERS, *HUB_MODELS]


def checkpoint_of(model: str | os.PathLike[str]) -> Path | None:
    """Return a model's checkpoint folder, or None if it has no network or is pretrained."""
    if model in SUMMARIZERS or is_served(model) or hub_name(model):
        return None
    folder = find_checkpoint(model)
    return None if is_transformer_folder(folder) else folder


def task_of(model: str) -> str:
    folder = checkpoint_of(model)
    return read_config(folder).task if folder else "article"


def _describe(folder: Path) -> ModelInfo:
    if is_transformer_folder(folder):
        return _describe_pretrained(folder.resolve().name, read_generation(folder).search)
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


def _describe_served(name: str) -> ModelInfo:
    own, place = name_on_server(name), named_server().place
    description = "A chat model behind a server, which is sent each text with the prompt."
    search = SEARCH.model_dump()
    return ModelInfo(name, f"{own} (on a server)", "article", description, search, server=place)


def _describe_hub_model(name: str) -> ModelInfo:
    folder = hub.cached_folder(name)
    if offered := HUB_MODELS.get(name):
        megabytes = 0 if folder else offered.megabytes
        info = _describe_pretrained(name, offered.search, megabytes)
        return replace(info, title=offered.title, description=offered.description)
    if folder:
        return _describe_pretrained(name, read_generation(folder).search)
    return _describe_pretrained(name, None, ceil(sum(hub.files_of(name).values()) / 1e6))


def _describe_pretrained(name: str, search: SearchSettings | None, megabytes: int = 0) -> ModelInfo:
    return ModelInfo(
        name=name,
        title=f"{name} (pretrained)",
        featured=name in _FEATURED,
        task="article",
        description="A pretrained Transformer, in Hugging Face's format.",
        search=search.model_dump() if search else None,
        mechanisms=("attention",),
        download_megabytes=megabytes,
    )
