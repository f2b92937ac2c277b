"""Digests of all that decides a summary, so that a batch never mixes two systems."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from summ_core.checkpoint.finding import DEFAULT_MODEL
from summ_core.checkpoint.records import Config, read_config
from summ_core.io.hub import MODEL_FILE
from summ_core.locations import CHECKPOINTS
from summ_core.text.vocabulary import Vocabulary

# The layers that a text passes through on its way to a summary.
_LAYERS = ("text", "layout", "summary", "models", "search", "checkpoint", "engine", "check", "api")

# The digest of each plugin's code as it was run, by the name of each mechanism that it added.
MECHANISM_CODE: dict[str, str] = {}


def digest(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()[:32]


@cache
def own_code() -> str:
    """Hash the source files of Summscope that can affect a summary.

    A version number would do less well, since someone could forget to raise it.
    """
    package = Path(__file__).parent.parent
    paths = (path for layer in _LAYERS for path in sorted((package / layer).rglob("*")))
    files = (path for path in paths if path.is_file() and "__pycache__" not in path.parts)
    return digest(*(sha256(path.read_bytes()).hexdigest() for path in files))


def of_checkpoint(config: Config, vocabulary: Vocabulary) -> str:
    """Hash a checkpoint's config and vocabulary, and any plugin or other model that it uses.

    The config holds the weights' checksum, but not the vocabulary's words.
    """
    plugins = [MECHANISM_CODE.get(mechanism.name) for mechanism in config.model.active]
    finder = read_config(CHECKPOINTS / DEFAULT_MODEL) if config.reading.news_sentence else None
    weights = finder and finder.weights_sha256  # of the model that finds its sentence
    return digest(config.model_dump_json(), vocabulary.model_dump_json(), plugins, weights)


def of_pretrained(folder: Path) -> str:
    """Hash the names, sizes and modification times of a pretrained model's files.

    Reading their gigabytes would be slow.
    """
    files = sorted(path for path in folder.iterdir() if MODEL_FILE.fullmatch(path.name))
    return digest(*((path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files))
