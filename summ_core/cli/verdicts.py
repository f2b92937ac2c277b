"""What the commands that ask for verdicts share, and `summscope download`."""

import os
from collections.abc import Iterable
from typing import Annotated

from typer import Argument, Option

from summ_core.check.accuracy import DEFAULT_CHECKER
from summ_core.check.judges import SETTING, checker_is_ready, open_judge
from summ_core.check.kept import KeptJudge
from summ_core.check.timing import estimate_note
from summ_core.checkpoint import hub
from summ_core.cli import options
from summ_core.errors import SummscopeError

Checker = Annotated[
    str | None,
    Option(
        "--checker",
        metavar="MODEL",
        help="Take verdicts from this checker: a name on the Hub, or a folder.",
    ),
]

STOPPED = 130  # the exit status after Ctrl-C


def download(
    name: Annotated[str, Argument(help="checker, or a Hugging Face name.")] = DEFAULT_CHECKER,
) -> None:
    """Fetch the checker, or a pretrained model, unless it is here already."""
    if name == DEFAULT_CHECKER and os.environ.get(SETTING):
        options.tell(f"There is nothing to fetch, since {SETTING} is set.")
    elif name != DEFAULT_CHECKER or not checker_is_ready():
        options.tell(f"Fetching {'the checker (380 MB)' if name == DEFAULT_CHECKER else name}.")
        options.tell(f"It is in {hub.download(name)}.")


def table_judge(name: str | None, pairs: Iterable[tuple[str, str]]) -> KeptJudge | None:
    """Load the checker model `name`, and print how long it will take on (text, summary) `pairs`.

    If the default checker can't be had, say that and return None.
    """
    try:
        open_judge(name or DEFAULT_CHECKER)
    except SummscopeError as error:
        if name:
            raise
        options.tell(f"Note: There are no verdicts. {error}")
        return None
    options.tell(estimate_note(pairs))
    return KeptJudge(name or DEFAULT_CHECKER)
