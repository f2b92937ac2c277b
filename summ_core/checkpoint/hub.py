"""Pretrained models on the Hugging Face Hub: their names, and fetching them."""

import os
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from summ_core.checkpoint.pretrained import CHAT_PROMPT, read_json
from summ_core.errors import SummscopeError
from summ_core.search.settings import TEXT_MARK, SearchSettings

NEEDS_EXTRA = (
    'Pretrained models need an extra: in the Summscope folder, pip install -e ".[pretrained]".'
)
_NAME = re.compile(r"[A-Za-z0-9][\w.-]*/[A-Za-z0-9][\w.-]*", re.ASCII)
# Settings, vocabularies and weights: nothing that can hold code.
MODEL_FILE = re.compile(r"[^/]+\.(json|jinja|txt|model|spm|tiktoken)|model[^/]*\.safetensors")
_WEIGHTS = "model.safetensors"
_POLL_SECONDS = 0.1


class HubModel(NamedTuple):
    title: str
    description: str
    megabytes: int
    search: SearchSettings  # as its own config gives them


_T5_SEARCH = SearchSettings(
    min_length=29,
    max_length=199,
    length_penalty=2,
    block_ngrams=3,
    prompt=f"summarize: {TEXT_MARK}",
)
# Those that are offered before anyone has named them.
HUB_MODELS = {
    "google-t5/t5-small": HubModel(
        "T5 small (pretrained Transformer)",
        "Raffel et al.'s smallest T5, with 60 million parameters. It reads 512 word pieces.",
        243,
        _T5_SEARCH,
    ),
    "google/flan-t5-small": HubModel(
        "Flan-T5 small (follows instructions)",
        "Chung et al.'s T5 tuned on instructions, with 77 million parameters. "
        "It reads 512 word pieces.",
        311,
        _T5_SEARCH,
    ),
    "HuggingFaceTB/SmolLM2-135M-Instruct": HubModel(
        "SmolLM2 135M (chat model)",
        "A small decoder-only chat model, built like Llama. It was not tuned on news, and often "
        "makes things up.",
        273,
        SearchSettings(beam_size=1, min_length=0, max_length=200, prompt=CHAT_PROMPT),
    ),
    "facebook/bart-large-cnn": HubModel(
        "BART large (pretrained Transformer)",
        "Lewis et al.'s BART, with 406 million parameters, fine-tuned on CNN/Daily Mail. "
        "It reads 1,024 word pieces, and is slow on a CPU.",
        1628,
        SearchSettings(
            min_length=55, max_length=141, length_penalty=2, block_ngrams=3, prompt=TEXT_MARK
        ),
    ),
}


def hub_name(name: object) -> str | None:
    """The full name, unless it looks like a folder's. One that we offer needs no publisher."""
    if not isinstance(name, str) or os.path.isdir(name):
        return None
    known = next((full for full in HUB_MODELS if name in (full, full.split("/")[1])), None)
    is_name = _NAME.fullmatch(name) and not os.path.isdir(os.path.dirname(name))
    return known or (name if is_name else None)


def has_extra() -> bool:
    return find_spec("transformers") is not None


def cached_folder(name: str) -> Path | None:
    """Where a model is, if all of it has been downloaded."""
    if not has_extra():
        return None
    from huggingface_hub import try_to_load_from_cache

    if not isinstance(config := try_to_load_from_cache(name, "config.json"), str):
        return None
    folder = Path(config).parent
    shards = read_json(folder / f"{_WEIGHTS}.index.json").get("weight_map", {}).values()
    has_weights = all((folder / file).exists() for file in shards or [_WEIGHTS])
    has_tokenizer = any(any(folder.glob(x)) for x in ("tokenizer*", "vocab*"))
    return folder if has_weights and has_tokenizer else None


def files_of(name: str) -> dict[str, int]:
    """Asks the Hub for the files that a model needs, and their sizes. The weights come last."""
    if not has_extra():
        raise SummscopeError(NEEDS_EXTRA)
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, model_info

    with _reporting(name):
        files = [x.rfilename for x in model_info(name, timeout=30).siblings or ()]
        files = sorted(filter(MODEL_FILE.fullmatch, files), key=lambda x: x.endswith("safetensors"))
        if not ("config.json" in files and files[-1].endswith("safetensors")):
            raise ValueError("it has no config or no safetensors weights, which Summscope needs")
        return {file: get_hf_file_metadata(hf_hub_url(name, file)).size or 0 for file in files}


def download(name: str, progress: Callable[[float], None] | None = None) -> Path:
    """Fetch a pretrained model into the Hugging Face cache, unless it is there already.

    `progress` hears the share that has arrived, which only grows, in the caller's own thread.
    Without it, bars are drawn on standard error.
    """
    full = hub_name(name)
    if full is None:
        raise SummscopeError(f"{name!r} is not a Hugging Face name, such as google/flan-t5-small.")
    if folder := cached_folder(full):
        return folder
    sizes = files_of(full)
    arrived = dict.fromkeys(sizes, 0.0)
    from huggingface_hub import hf_hub_download

    def fetch() -> Path:
        with _reporting(full):
            for file, size in sizes.items():
                bar = _counting_bar(arrived, file, size) if progress else None
                path, arrived[file] = hf_hub_download(full, file, tqdm_class=bar), size
        return Path(path).parent

    if progress is None:
        return fetch()
    pool = ThreadPoolExecutor(1)
    fetching = pool.submit(fetch)
    pool.shutdown(wait=False)  # so that a caller who gives up does not wait for it
    while wait([fetching], _POLL_SECONDS).not_done:
        progress(sum(arrived.values()) / max(1, sum(sizes.values())))
    folder = fetching.result()
    progress(1.0)
    return folder


@contextmanager
def _reporting(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub client passes on those of several network libraries
        raise SummscopeError(f"Cannot download {name}: {_cause(error)}.") from None


def _cause(error: Exception) -> str:
    from huggingface_hub import errors

    status = getattr(getattr(error, "response", None), "status_code", None)
    if isinstance(error, errors.GatedRepoError):
        return "it is gated; accept its terms on huggingface.co, then run `hf auth login`"
    if status in (401, 403, 404):
        return "there is no such folder, and Hugging Face has no such model that is open to you"
    is_offline = isinstance(error, ConnectionError | errors.LocalEntryNotFoundError)
    if is_offline or (status is None and hasattr(type(error), "request")):
        return "Hugging Face cannot be reached; check the network"
    return (str(error).splitlines() or [type(error).__name__])[0].rstrip(".")


def _counting_bar(arrived: dict[str, float], file: str, size: int) -> Any:
    """Xet counts the bytes received apart from those written, and from threads of its own."""
    from tqdm import tqdm

    class Counting(tqdm):  # type: ignore[misc]
        received = 0.0

        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})

        def update(self, n: float = 1) -> None:
            self.n += n
            arrived[file] = max(arrived[file], min(size, max(self.n, self.received)))

        def update_transfer(self, n: float = 1) -> None:
            self.received += n
            self.update(0)

        def set_transfer_postfix_str(self, *arguments: Any, **options: Any) -> None:
            pass

    return Counting
