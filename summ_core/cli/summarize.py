"""`summscope summarize`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from summ_core.catalogue import DEFAULT_MODEL, load
from summ_core.cli import options
from summ_core.data.files import decode, read_text


def summarize(
    file: Annotated[Path | None, Argument(help="A text file; by default, standard input.")] = None,
    model: options.Model = DEFAULT_MODEL,
    as_json: options.Json = False,
    beam_size: options.BeamSize = None,
    n_best: Annotated[
        int | None, Option(help="Print this many candidates; at most the beam size.")
    ] = None,
    min_length: options.MinLength = None,
    max_length: options.MaxLength = None,
    length_penalty: options.LengthPenalty = None,
    block_ngrams: options.BlockNgrams = None,
    unknown: options.Unknown = None,
) -> None:
    """Summarize a text."""
    summarizer = load(model)
    summary = summarizer.summarize(
        read_input(file),
        beam_size=beam_size,
        n_best=n_best,
        min_length=min_length,
        max_length=max_length,
        length_penalty=length_penalty,
        block_ngrams=block_ngrams,
        unknown=unknown,
    )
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
