"""Finding a checkpoint by its name or its folder."""

import os
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from summ_core.checkpoint.records import CONFIG_FILE, STATE_FILE, WEIGHTS_FILE
from summ_core.errors import SummscopeError
from summ_core.locations import CHECKPOINTS

DEFAULT_MODEL = "article"
WRITER = "writer"  # it does for the default what needs a decoder of words


def checkpoints_in(parent: Path) -> dict[str, Path]:
    """Map the name of each checkpoint in `parent` to its folder, the default model first."""
    folders = [config.parent for config in parent.glob(f"*/{CONFIG_FILE}")]
    folders.sort(key=lambda folder: (folder.name != DEFAULT_MODEL, folder.name))
    return {folder.name: folder for folder in folders}


def find_checkpoint(
    name_or_folder: str | os.PathLike[str], other_names: Iterable[str] = ()
) -> Path:
    """Find the folder of a shipped model or of a user's own.

    The error for an unknown name suggests a similar one, from the shipped models or `other_names`.
    """
    shipped = checkpoints_in(CHECKPOINTS)
    if isinstance(name_or_folder, str) and name_or_folder in shipped:
        return shipped[name_or_folder]
    folder = Path(os.path.expanduser(name_or_folder))
    if any(os.path.exists(folder / name) for name in (CONFIG_FILE, WEIGHTS_FILE)):
        return folder
    if os.path.exists(folder / STATE_FILE):
        raise SummscopeError(f"The run in {folder} has not finished; its command resumes it.")
    name = os.fspath(name_or_folder)
    known = {other.lower(): other for other in [*shipped, *other_names]}
    matches = get_close_matches(name.lower(), known, 1)
    guess = f" Did you mean {known[matches[0]]}?" if matches else ""
    raise SummscopeError(
        f"Unknown model {name!r}.{guess} Give article, headline, lead-3 or a checkpoint folder; "
        "`summscope models` lists the others. A Hugging Face name needs its publisher/ in front, "
        "and a served model openai:."
    )
