"""A file's tokenized pairs on disk, so that a corpus is tokenized once for all runs."""

import os
from collections.abc import Callable
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from summ_core import locations
from summ_core.io.tables.native import reference_files
from summ_core.text.tokens import TOKENIZER_VERSION
from summ_core.training.pairs import Pairs

_VERSION = 2  # raise it whenever the same file and settings would give other pairs
_ARRAYS = ("tokens", "sentences", "bounds")


def cached(
    file: Path, settings: object, make: Callable[[], tuple[Pairs, int]]
) -> tuple[Pairs, int]:
    """Return a file's tokenized pairs and how many were empty, from the disk cache or `make`.

    The cache's key is the file's content and `settings`, which must hold whatever else affects the
    result. A cache that cannot be read or written raises no error, and only costs time.
    """
    try:
        content = "".join(map(_digest, [file, *reference_files(file)]))
    except OSError:
        return make()
    key = sha256(repr((_VERSION, TOKENIZER_VERSION, content, settings)).encode()).hexdigest()
    path = locations.cache_folder() / f"{key[:32]}.safetensors"
    with suppress(OSError, SafetensorError, KeyError, ValueError):
        stored = load(path.read_bytes())
        words = stored.pop("words").tobytes().decode(errors="surrogatepass").split("\n")
        empty = int(stored.pop("empty")[0])
        tokens, sentences, bounds = (stored[name] for name in _ARRAYS)
        return Pairs(np.array(words, dtype=object), tokens, sentences, bounds), empty

    pairs, empty = make()
    joined = "\n".join(pairs.spellings).encode(errors="surrogatepass")
    arrays = {name: getattr(pairs, name) for name in _ARRAYS}
    arrays |= {"words": np.frombuffer(joined, np.uint8), "empty": np.array([empty])}
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}")  # other runs may be writing it too
        partial.write_bytes(save(arrays))
        partial.replace(path)
    return pairs, empty


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return file_digest(stream, "sha256").hexdigest()
