"""The search settings as flags, for every command that searches."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from typer import Option

from summ_core.search.settings import SEARCH_SETTINGS


def with_search_options(command: Callable[..., None]) -> Callable[..., None]:
    """Turns the command's `settings` argument into flags. It gets those that were given."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        values = {name: arguments.pop(name) for name in SEARCH_SETTINGS}
        command(settings={k: v for k, v in values.items() if v is not None}, **arguments)

    others = [x for x in inspect.signature(command).parameters.values() if x.name != "settings"]
    flags = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[setting.type | None, Option(help=setting.description)],
        )
        for name, setting in SEARCH_SETTINGS.items()
    ]
    run.__signature__ = inspect.Signature([*others, *flags])  # type: ignore[attr-defined]
    run.__annotations__ = {x.name: x.annotation for x in (*others, *flags)}
    return run
