"""Options and output that several commands share."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Any, TextIO

from typer import Option

from summ_core import processes
from summ_core.api.summarizer import Summarizer
from summ_core.cli.terminal import harmless
from summ_core.io.outputs import write_output

if TYPE_CHECKING:  # rich is imported late, since one summary has no use for it
    from rich.progress import Progress

Model = Annotated[
    str,
    Option(
        "--model",
        "-m",
        help="article, headline, lead-3, another name from `summscope models`, a Hugging Face "
        "name, a folder, or openai:NAME.",
    ),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
TextColumn = Annotated[str | None, Option(help="The column of texts, if its name is unusual.")]
ReferenceColumn = Annotated[str | None, Option(help="The column of reference summaries.")]
Sheet = Annotated[str | None, Option(help="The sheet to read, of an Excel file.")]
Device = Annotated[str, Option(help="Where models run: cpu, cuda, cuda:1, mps, ...")]
Threads = Annotated[int | None, Option(min=1, help="CPU threads; by default, all.")]


def print_json(value: Any) -> None:
    say(json.dumps(value, ensure_ascii=False, indent=2))


def say(result: str) -> None:
    """Print `result` to standard output. Under torchrun, only the first process prints."""
    if processes.rank() == 0:
        print(result, flush=True)


def print_table(write: Callable[[TextIO], object]) -> None:
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(newline="")  # a CSV file has its own line ends
    write(sys.stdout)
    sys.stdout.flush()


def write(path: Path, write: Callable[[IO[bytes]], object]) -> None:
    """Fill the file at `path` by calling `write`, and say where any old file was kept.

    The caller must have locked `path` with `claimed`.
    """
    if kept := write_output(path, write):
        tell(f"{path} was already there, and is kept as {kept}.")


def tell(message: str) -> None:
    """Print a remark to standard error, so that standard output holds the result alone."""
    if processes.rank() == 0:
        print(harmless(message).replace("\r", " "), file=sys.stderr, flush=True)


@contextmanager
def streamed(model: Summarizer) -> Iterator[Summarizer]:
    """Yield `model`, set to show a server's reply live on the terminal and clear it afterwards."""
    if not (model.server and sys.stderr.isatty()):
        yield model
        return
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    with Live(console=Console(stderr=True), transient=True, redirect_stdout=False) as live:
        yield model.streaming_to(lambda text: live.update(Text(harmless(text), "dim")))


def progress_bar(prints_result: bool = False) -> "Progress":
    """Make a progress bar, which shows only if standard error is a terminal.

    With `prints_result`, it is hidden if standard output is a terminal too.
    """
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    shows = console.is_terminal and processes.rank() == 0
    hides = not shows or (prints_result and sys.stdout.isatty())
    return Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=hides)
