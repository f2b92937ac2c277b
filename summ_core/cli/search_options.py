"""The search settings as flags, for every command that searches."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from typer import Option
from typer.core import TyperCommand

from summ_core.search.settings import SEARCH_SETTINGS


def with_search_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give `command` a flag for each search setting, passing those that are set as `settings`."""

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


class SearchCommand(TyperCommand):
    """This Typer command class lists the search flags last in its help, under their own heading."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[Any]] = {"Arguments": [], "Options": [], "Search settings": []}
        for parameter in self.get_params(ctx):
            kind = f"{parameter.param_type_name.capitalize()}s"
            title = "Search settings" if parameter.name in SEARCH_SETTINGS else kind
            sections[title] += filter(None, [parameter.get_help_record(ctx)])
        for title, rows in sections.items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)
