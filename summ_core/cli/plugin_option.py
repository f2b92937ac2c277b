"""The --plugin flag, which every command has."""

import inspect
import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from summ_core.api.plugins import load_plugin

_ABOUT = "A Python file that adds mechanisms, summarizers or metrics; repeatable."
_Plugins = Annotated[list[Path] | None, Option(metavar="FILE", help=_ABOUT)]


def with_plugin_option(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(plugin: list[Path] | None, **arguments: Any) -> None:
        for file in plugin or ():
            load_plugin(file)
        # The app runs in a process of its own.
        os.environ["SUMMSCOPE_APP_PLUGINS"] = os.pathsep.join(map(os.path.abspath, plugin or ()))
        command(**arguments)

    flag = inspect.Parameter(
        "plugin", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=_Plugins
    )
    parameters = [*inspect.signature(command).parameters.values(), flag]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {x.name: x.annotation for x in parameters}
    return run
