"""The pretrained Transformers that Summscope knows by name, and fetching them."""

import json
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from summ_core.errors import SummscopeError
from summ_core.search.settings import SearchSettings

NEEDS_EXTRA = (
    'Pretrained models need an extra: in the Summscope folder, pip install -e ".[pretrained]".'
)
_WEIGHTS = "model.safetensors"


class HubModel(NamedTuple):
    title: str
    description: str
    megabytes: int
    files: tuple[str, ...]  # beside the weights
    search: SearchSettings  # as its own config gives them


_SHARED_FILES = ("config.json", "generation_config.json", "tokenizer.json")
HUB_MODELS = {
    "google-t5/t5-small": HubModel(
        "T5 small (pretrained Transformer)",
        "Raffel et al.'s smallest T5, with 60 million parameters. It reads 512 word pieces.",
        243,
        (*_SHARED_FILES, "tokenizer_config.json"),
        SearchSettings(min_length=30, max_length=200, length_penalty=2, block_ngrams=3),
    ),
    "facebook/bart-large-cnn": HubModel(
        "BART large (pretrained Transformer)",
        "Lewis et al.'s BART, with 406 million parameters, fine-tuned on CNN/Daily Mail. "
        "It reads 1,024 word pieces, and is slow on a CPU.",
        1628,
        (*_SHARED_FILES, "vocab.json", "merges.txt"),
        SearchSettings(min_length=56, max_length=142, length_penalty=2, block_ngrams=3),
    ),
}


def hub_name(name: object) -> str | None:
    """The full name of a known model, which may be given without its publisher."""
    return next((full for full in HUB_MODELS if name in (full, full.split("/")[1])), None)


def has_extra() -> bool:
    return find_spec("transformers") is not None


def is_transformer_folder(folder: Path) -> bool:
    try:
        return "model_type" in json.loads((folder / "config.json").read_bytes())
    except (OSError, ValueError, TypeError, RecursionError):
        return False


def cached_folder(name: str) -> Path | None:
    """Where a known model is, if all of it has been downloaded."""
    if not has_extra():
        return None
    from huggingface_hub import try_to_load_from_cache

    paths = [try_to_load_from_cache(name, file) for file in (*HUB_MODELS[name].files, _WEIGHTS)]
    return Path(str(paths[-1])).parent if all(isinstance(path, str) for path in paths) else None


def download(name: str, progress: Callable[[float], None] | None = None) -> Path:
    """Fetch a pretrained model into the Hugging Face cache, unless it is there already.

    `progress` hears the share that has arrived; without it, a bar is drawn on standard error.
    """
    full = hub_name(name)
    if full is None:
        raise SummscopeError(f"{name!r} is not one of {', '.join(HUB_MODELS)}.")
    if not has_extra():
        raise SummscopeError(NEEDS_EXTRA)
    if folder := cached_folder(full):
        return folder
    from huggingface_hub import hf_hub_download

    try:
        for file in HUB_MODELS[full].files:
            hf_hub_download(full, file)
        bar = _reporting_bar(progress) if progress else None
        return Path(hf_hub_download(full, _WEIGHTS, tqdm_class=bar)).parent
    except Exception as error:  # the hub client passes on those of several network libraries
        cause = (str(error).splitlines() or [type(error).__name__])[0]
        raise SummscopeError(f"Cannot download {full}: {cause}") from None


def _reporting_bar(progress: Callable[[float], None]) -> Any:
    from tqdm import tqdm

    class Reporting(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})

        def update(self, n: float = 1) -> None:
            self.n += n
            progress(min(1.0, self.n / (self.total or float("inf"))))

    return Reporting
