"""Which column Batch takes for what, and when it asks."""

import pytest

from app.batch.roles import first_choices, possible_references
from summ_core import Table
from tests.systems import ROWS


@pytest.mark.parametrize(
    ("header", "model", "reference", "systems", "asked"),
    [
        ("summary", "article", None, "summary", ""),
        ("title Summary", "article", None, "Summary", ""),
        ("headline", "article", None, "headline", ""),
        ("headline", "headline", None, "headline", "headline"),
        ("highlights", "article", "highlights", "", ""),
        ("title highlights", "headline", "highlights", "", "title"),
        ("reference summary", "article", "reference", "summary", ""),
        ("summary prediction", "article", None, "summary prediction", "summary"),
        ("gold_summary ours", "article", None, "gold_summary ours", "gold_summary"),
        ("reference target ours", "article", None, "ours", "reference target"),
        ("alpha beta", "article", None, "alpha beta", ""),
    ],
)
def test_each_column_has_one_role(header, model, reference, systems, asked):
    rows = [{"text": row["text"]} | dict.fromkeys(header.split(), row["alpha"]) for row in ROWS]
    table = Table("news", list(rows[0]), rows)
    choices = first_choices(table, [model])
    assert (choices.reference_column, choices.summary_columns) == (reference, systems.split())
    assert possible_references(choices, table) == asked.split()


def test_a_summary_that_shares_no_word_is_checked_and_asked_about_once_a_model_runs():
    table = Table("news", ["text", "summary"], [{"text": ROWS[0]["text"], "summary": "Cats fly."}])
    choices = first_choices(table, ["lead-3"])
    assert (choices.summary_columns, possible_references(choices, table)) == (["summary"], [])
    choices.started.add(("text", "lead-3"))
    assert possible_references(choices, table) == ["summary"]
