"""`summscope profile`"""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from summ_core.api.catalogue import load
from summ_core.checkpoint.finding import DEFAULT_MODEL
from summ_core.cli import options
from summ_core.cli.search_options import with_search_options
from summ_core.io.tables.table_formats import read_table

_PERCENT_A_MARK = 2


@with_search_options
def profile(
    data: Annotated[Path, Option(help="A table of texts, or a folder of documents.")],
    model: options.Model = DEFAULT_MODEL,
    method: Annotated[
        str,
        Option(help="gradient, attention, gate, integrated-gradients, occlusion or contextcite."),
    ] = "gradient",
    limit: Annotated[int, Option(min=1, help="Use only the first N texts.")] = 100,
    as_json: options.Json = False,
    text_column: options.TextColumn = None,
    sheet: options.Sheet = None,
    *,
    settings: dict[str, Any],
) -> None:
    """Sum a model's attribution over many texts, to show its lead bias."""
    table = read_table(data, sheet=sheet)
    column = table.text_column(text_column)
    texts, summarizer = [row.get(column, "") for row in table.rows[:limit]], load(model)
    with options.progress_bar() as bar:
        task = bar.add_task("Attributing", total=len(texts))

        def report(share: float) -> None:
            bar.update(task, completed=share * len(texts))

        found = summarizer.profile(texts, method, progress=report, **settings)  # type: ignore[arg-type]
    if as_json:
        options.print_json(found.model_dump())
        return
    options.say(
        f"{found.model}, by {method}, on {found.texts:,} texts; it read {found.read:.0f}% of each."
    )
    options.say(f"\n{'Tenth':>8}  Share")
    for number, share in enumerate(found.by_tenth, start=1):
        options.say(f"{number:8} {share:5.1f}%  {_bar(share)}")
    options.say("\nSentence  Share  Of the words")
    names = [*range(1, len(found.by_sentence)), "later"]
    for name, share, words in zip(names, found.by_sentence, found.words_by_sentence, strict=True):
        options.say(f"{name:>8} {share:5.1f}% {words:12.1f}%  {_bar(share)}")
    if found.skipped:
        options.tell(f"Note: Texts with no summary are left out: {found.skipped:,} of them.")


def _bar(percentage: float) -> str:
    return "█" * round(percentage / _PERCENT_A_MARK)
