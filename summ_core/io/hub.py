"""A model's files are fetched from the Hugging Face Hub here, without importing torch."""

import json
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from summ_core.errors import SummscopeError

# Settings, vocabularies and weights: nothing that can hold code.
MODEL_FILE = re.compile(r"[^/]+\.(json|jinja|txt|model|spm|tiktoken)|model[^/]*\.safetensors")
_WEIGHTS = "model.safetensors"
_POLL_SECONDS = 0.1


def read_json(path: Path) -> dict[str, Any]:
    """Return a file's JSON object, or an empty one if the file is missing or holds none."""
    try:
        found = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}


def cached_folder(name: str) -> Path | None:
    """Return a model's folder in the cache, or None unless all of it has been downloaded."""
    from huggingface_hub import try_to_load_from_cache

    with _reporting(name):  # it refuses a name that no model could have
        config = try_to_load_from_cache(name, "config.json")
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    shards = read_json(folder / f"{_WEIGHTS}.index.json").get("weight_map", {}).values()
    has_weights = all((folder / file).exists() for file in shards or [_WEIGHTS])
    has_tokenizer = any(any(folder.glob(x)) for x in ("tokenizer*", "vocab*"))
    return folder if has_weights and has_tokenizer else None


def files_of(name: str) -> dict[str, int]:
    """Ask the Hub for the files that a model needs, and their sizes. The weights come last."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, model_info

    with _reporting(name):
        files = [x.rfilename for x in model_info(name, timeout=10).siblings or ()]
        files = sorted(filter(MODEL_FILE.fullmatch, files), key=lambda x: x.endswith("safetensors"))
        if not ("config.json" in files and files[-1].endswith("safetensors")):
            raise ValueError("it has no config or no safetensors weights, which Summscope needs")
        return {file: get_hf_file_metadata(hf_hub_url(name, file)).size or 0 for file in files}


def fetch(name: str, progress: Callable[[float], None] | None = None) -> Path:
    """Download a model from the Hugging Face Hub unless it is cached, and return its folder.

    During a download, `progress` is called with the share that has arrived, from 0 to 1.
    """
    if folder := cached_folder(name):
        return folder
    sizes = files_of(name)
    arrived = dict.fromkeys(sizes, 0.0)
    from huggingface_hub import hf_hub_download

    def fetch_all() -> Path:
        with _reporting(name):
            for file, size in sizes.items():
                bar = _counting_bar(arrived, file, size) if progress else None
                path, arrived[file] = hf_hub_download(name, file, tqdm_class=bar), size
        return Path(path).parent

    if progress is None:
        return fetch_all()
    pool = ThreadPoolExecutor(1)
    fetching = pool.submit(fetch_all)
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
    if status in (401, 403, 404) or isinstance(error, errors.HFValidationError):
        return "there is no such folder, and Hugging Face has no such model that is open to you"
    is_offline = isinstance(error, ConnectionError | errors.LocalEntryNotFoundError)
    if is_offline or (status is None and hasattr(type(error), "request")):
        return "Hugging Face cannot be reached; check the network"
    return (str(error).splitlines() or [type(error).__name__])[0].rstrip(".")


def _counting_bar(arrived: dict[str, float], file: str, size: int) -> Any:
    """Return a silent tqdm class that records in `arrived[file]` how many bytes have come.

    The count never passes `size`, the file's full size.
    """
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
