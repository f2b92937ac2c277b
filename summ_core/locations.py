"""Where the app and the shipped models are: beside the package in a checkout, inside a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

APP_SCRIPT = _ROOT / "app" / "main.py"
CHECKPOINTS = _ROOT / "checkpoints"
RECIPES = _PACKAGE / "recipes"
