"""The flags that set a command's process up: --plugin and --device."""

import inspect
import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from summ_core.api.plugins import load_plugin
from summ_core.cli import options
from summ_core.processes import DEVICE_VARIABLE, find_device

Command = Callable[..., None]

_ABOUT = "A Python file that adds mechanisms, summarizers or metrics; repeatable."
_Plugins = Annotated[list[Path] | None, Option(metavar="FILE", help=_ABOUT)]


def with_plugin_option(command: Command) -> Command:
    @wraps(command)
    def run(plugin: list[Path] | None, **arguments: Any) -> None:
        for file in plugin or ():
            load_plugin(file)
        # The app runs in a process of its own.
        os.environ["SUMMSCOPE_APP_PLUGINS"] = os.pathsep.join(map(os.path.abspath, plugin or ()))
        command(**arguments)

    return _with_flag(run, "plugin", _Plugins, None)


def with_device_option(command: Command) -> Command:
    """Add a --device flag to `command`, which sets SUMMSCOPE_DEVICE while the command runs.

    That is the default device for any model that is loaded, in the app's process too.
    """
    takes_it = "device" in inspect.signature(command).parameters

    @wraps(command)
    def run(device: str, **arguments: Any) -> None:
        if device != "cpu":
            find_device(device)
        before, os.environ[DEVICE_VARIABLE] = os.environ.get(DEVICE_VARIABLE, ""), device
        try:
            command(**arguments, **{"device": device} if takes_it else {})
        finally:
            os.environ[DEVICE_VARIABLE] = before

    return run if takes_it else _with_flag(run, "device", options.Device, "cpu")


def _with_flag(run: Command, name: str, annotation: Any, default: Any) -> Command:
    kind = inspect.Parameter.KEYWORD_ONLY
    flag = inspect.Parameter(name, kind, default=default, annotation=annotation)
    parameters = [*inspect.signature(run).parameters.values(), flag]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {x.name: x.annotation for x in parameters}
    return run
