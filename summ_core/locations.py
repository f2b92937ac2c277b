"""Where the app and the shipped models are: beside the package in a checkout, inside a wheel."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

APP_SERVER = _ROOT / "app" / "server.py"
CHECKPOINTS = _ROOT / "checkpoints"
REVERSE_MODEL = CHECKPOINTS / "reverse" / "headline"  # nested, since it is no summarizer
RECIPES = _PACKAGE / "recipes"
OWN_DATA = RECIPES / "data"
STUDIES = RECIPES / "studies"


def cache_folder() -> Path:
    """Return the path of Summscope's cache, whose files can always be made again."""
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(os.environ.get("SUMMSCOPE_CACHE") or Path(caches, "summscope"))
