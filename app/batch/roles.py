"""Which column holds what. A column has one role, and a name that may mean two is asked about."""

import re

from app.batch.state import Choices
from app.models import catalogue
from summ_core import SummscopeError, Table

MOST_COLUMNS = 8

# A corpus has its references under these names, and a user their own system's summaries.
_EITHER = re.compile(r"(?i)\W*(summary|summaries|abstract|output|headline)\W*")
_MAY_BE_A_REFERENCE = re.compile(
    r"(?i)(?<![a-z])(ref|references?|gold|truth|human|target)(?![a-z])"
)
_NOT_A_SYSTEM = re.compile(r"(?i)(title|name|url|link|file|notes?|findings)( \(new\))*$")
_ROWS_SAMPLED = 20
_FEWEST_WORDS = 4
_ROWS_RATED_UNASKED = 50  # for completeness, a model reads each text, and ROUGE would wait for that


def first_choices(table: Table, models: list[str]) -> Choices:
    extras = ["completeness"] if len(table.rows) <= _ROWS_RATED_UNASKED else []
    choices = Choices(models=models, extras=extras)
    try:
        choices.text_column = table.text_column()
    except SummscopeError:
        return choices
    guess_roles(choices, table)
    return choices


def guess_roles(choices: Choices, table: Table) -> None:
    """Guess which columns hold references and which hold summaries, and set them in `choices`.

    A column that may be either is checked as a system, so that no score rests on a guess.
    """
    text = str(choices.text_column)
    others = [column for column in table.columns if column != text]
    references = [x for x in others if _is_usual_reference(x) and not _EITHER.fullmatch(x)]
    choices.reference_column = references[0] if len(references) == 1 else None
    choices.summary_columns = [
        column
        for column in others
        if column not in references and _holds_summaries(table, column, text)
    ][:MOST_COLUMNS]


def possible_references(choices: Choices, table: Table) -> list[str]:
    """List the columns to offer when asking the visitor which column holds the references.

    The list is empty once the visitor has chosen, or if there are no summaries to score.
    """
    if choices.is_reference_chosen or not choices.text_column:
        return []
    writes_titles = any(catalogue()[name].task == "headline" for name in choices.models)

    def is_possible(column: str) -> bool:
        if _is_usual_reference(column, "headline") and not _is_usual_reference(column):
            is_lone_system = column in choices.summary_columns and not choices.reference_column
            return writes_titles or is_lone_system
        is_likely = _MAY_BE_A_REFERENCE.search(column) and column in choices.summary_columns
        return not choices.reference_column and bool(is_likely or _is_usual_reference(column))

    return [
        column
        for column in table.columns
        if column not in (choices.text_column, choices.reference_column)
        and is_possible(column)
        and (choices.started_models or writes_titles or set(choices.summary_columns) - {column})
    ][:MOST_COLUMNS]


def one_role_each(choices: Choices, table: Table) -> None:
    """Edit `choices` so that no column holds more than one of texts, references and summaries.

    A column that was chosen twice keeps the earlier role in that order.
    """
    if choices.text_column not in table.columns:
        choices.text_column = None
    free = set(table.columns) - {choices.text_column}
    if choices.reference_column not in free:
        choices.reference_column = None
    free -= {choices.reference_column}
    summaries = dict.fromkeys(column for column in choices.summary_columns if column in free)
    choices.summary_columns = list(summaries)[:MOST_COLUMNS]


def _is_usual_reference(column: str, task: str = "article") -> bool:
    return Table("", [column]).reference_column(task=task) is not None


def _holds_summaries(table: Table, column: str, text_column: str) -> bool:
    """Guess whether `column` holds summaries of the texts in `text_column`.

    The guess goes by its name, or by whether most cells are short and reuse their texts' words.
    """
    if _EITHER.fullmatch(column):
        return any(row.get(column) for row in table.rows)
    votes = []
    for row in [row for row in table.rows if row.get(column)][:_ROWS_SAMPLED]:
        cell, text = (
            re.findall(r"\w+", str(row.get(name) or "")[:20_000].lower())
            for name in (column, text_column)
        )
        if cell and text:
            is_short = _FEWEST_WORDS <= len(cell) <= len(text) and cell != text
            votes.append(is_short and 3 * len(set(cell) & set(text)) >= len(set(cell)))
    return 2 * sum(votes) >= len(votes) > 0 and not _NOT_A_SYSTEM.search(column)
