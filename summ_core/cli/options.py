"""Options and output that several commands share."""

import json
import sys
from typing import Annotated, Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from typer import Option

from summ_core import processes

Model = Annotated[str, Option("--model", "-m", help="A model's name, or a checkpoint folder.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
TextColumn = Annotated[str | None, Option(help="The column of texts, if its name is unusual.")]
ReferenceColumn = Annotated[str | None, Option(help="The column of reference summaries.")]
Device = Annotated[str, Option(help="cpu, cuda, cuda:1, mps, ...")]
Threads = Annotated[int | None, Option(min=1, help="CPU threads; by default, all.")]


def print_json(value: Any) -> None:
    say(json.dumps(value, ensure_ascii=False, indent=2))


def say(result: str) -> None:
    """Under torchrun, only the first process speaks."""
    if processes.rank() == 0:
        print(result)


def tell(message: str) -> None:
    """Remarks go to standard error, so that standard output holds the result alone."""
    if processes.rank() == 0:
        print(message, file=sys.stderr, flush=True)


def progress_bar() -> Progress:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    shows = console.is_terminal and processes.rank() == 0
    return Progress(*columns, console=console, transient=True, disable=not shows)
