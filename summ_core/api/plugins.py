"""Plugins: a researcher's own mechanisms, summarizers and metrics, in one Python file."""

import os
import runpy
import sys
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from summ_core.api.catalogue import SUMMARIZERS, ModelInfo, model_names
from summ_core.api.function import FunctionSummarizer
from summ_core.api.identity import MECHANISM_CODE, digest
from summ_core.errors import SummscopeError
from summ_core.metrics.interface import METRICS
from summ_core.models.registry import mechanisms

_loaded: set[Path] = set()


def load_plugin(file: str | os.PathLike[str]) -> None:
    """Run a plugin's Python file, once, to register its mechanisms, summarizers and metrics.

    Nothing else ever runs a plugin: not even loading a checkpoint.
    """
    path, known = Path(file).expanduser().resolve(), set(mechanisms())
    if path in _loaded:
        return
    if not path.is_file():
        raise SummscopeError(f"The plugin {os.fspath(file)} is not a file.")
    tables: list[dict[str, Any]] = [mechanisms(), METRICS, SUMMARIZERS]
    registries = [(table, table.copy()) for table in tables]
    summarizers, modules = set(SUMMARIZERS), set(sys.modules)
    try:
        runpy.run_path(str(path), run_name=path.stem)
    except Exception as error:  # the user's code may raise anything
        for registry, before in registries:  # so that the mended file can be loaded again
            registry.clear()
            registry.update(before)
        frames = [x for x in traceback.extract_tb(error.__traceback__) if x.filename == str(path)]
        line = f", line {frames[-1].lineno}" if frames else ""
        cause = f"{type(error).__name__}: {error}".removeprefix("SummscopeError: ")
        raise SummscopeError(f"The plugin {os.fspath(file)}{line}: {cause}") from error
    files = [path, *_files_beside(path, sys.modules.keys() - modules)]
    code = digest(*(source.read_bytes() for source in files))
    for name in set(mechanisms()) - known:
        mechanisms()[name].plugin, MECHANISM_CODE[name] = path.name, code
    for name in set(SUMMARIZERS) - summarizers:
        SUMMARIZERS[name][1].made_from = digest(name, code)
    _loaded.add(path)


def _files_beside(plugin: Path, modules: Iterable[str]) -> list[Path]:
    """Return the source files of the `modules` that were imported from the plugin's folder."""
    files = []
    for name in sorted(modules):
        file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
        stem = plugin.parent.joinpath(*name.split("."))
        if file and Path(file).resolve() in (stem.with_suffix(".py"), stem / "__init__.py"):
            files.append(Path(file))
    return files


def add_summarizer(name: str, summarize: Callable[[str], str], description: str = "") -> None:
    """Register the function `summarize` as a model, which `load` and `--model` know by `name`."""
    if name in model_names():
        raise SummscopeError(f"There is already a model named {name}.")
    info = ModelInfo(name, f"{name} (plugin)", "article", description, featured=True)
    SUMMARIZERS[name] = (info, FunctionSummarizer(name, summarize))
