"""`summscope summarize`"""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from summ_core.catalogue import DEFAULT_MODEL, load
from summ_core.cli import options
from summ_core.cli.search_options import with_search_options
from summ_core.data.files import decode, read_text


@with_search_options
def summarize(
    file: Annotated[Path | None, Argument(help="A text file; by default, standard input.")] = None,
    model: options.Model = DEFAULT_MODEL,
    as_json: options.Json = False,
    *,
    settings: dict[str, Any],
) -> None:
    """Summarize a text."""
    summarizer = load(model)
    summary = summarizer.summarize(read_input(file), **settings)
    if as_json:
        options.print_json(summary.to_dict())
        return
    if len(summary.candidates) > 1:
        for candidate in summary.candidates:
            print(f"{candidate.score:.3f}\t{candidate.text}")
    else:
        print(summary.text)
    for note in summary.notes:
        options.tell(f"Note: {note}")


def read_input(file: Path | None) -> str:
    if file is not None and str(file) != "-":
        return read_text(file)
    if sys.stdin.isatty():
        options.tell("Paste the text, then press Ctrl-D (Ctrl-Z and Enter on Windows).")
    return decode(sys.stdin.buffer.read(), "standard input")
