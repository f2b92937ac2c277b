"""Systems side by side, against values worked out by hand."""

import pytest

from summ_core import Comparison, SummscopeError, Table, limits, read_table
from summ_core.evaluation import comparison
from summ_core.evaluation.corpus import score_outputs
from summ_core.io.corpus import Example
from summ_core.metrics.interface import METRICS, Metric
from tests.systems import ROWS, as_csv

FRENCH = (
    "Le conseil a fermé le pont lundi pour des travaux qui dureront jusqu'à la fin de l'année. "
    "Les habitants de la ville ne sont pas contents, et ils ont écrit une lettre au maire."
)


@pytest.fixture(autouse=True)
def known_verdicts(judge):
    judge.wrong = {"did damage": "negation", "$9 million": "number"}


def compared(rows=ROWS, systems=("alpha", "beta"), model=True, **options):
    return Comparison(read_table(as_csv(rows), "news.csv"), systems, model=model, **options)


def test_no_figure_is_averaged_from_missing_verdicts(judge):
    rows, done = [*ROWS, ROWS[1] | {"beta": "A library opened."}], {}
    plain = compared(rows, model=False, done=done)
    assert not judge.calls
    assert plain.totals["beta"]["finding_number"] == 25
    assert plain.worst_first()[0] == (0, "beta")
    assert not {"support", "doubtful"} & {*plain.totals["beta"], *plain.test("alpha", "beta")}

    def stop(count):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        compared(rows, done=done, report=stop)
    stopped = compared(rows, model=False, done=done)
    assert stopped.rows["beta"][0].check.doubtful
    assert not {"support", "finding_number"} & stopped.totals["beta"].keys()
    assert compared(rows, done=done).totals["beta"]["support"] == pytest.approx((0.1 + 2 + 0.9) / 4)
    assert len(judge.calls) == 3


def test_a_summary_that_claims_nothing_counts_as_an_empty_one(judge):
    judge.no_claims = ["Sorry"]
    totals = compared([ROWS[0] | {"beta": "Sorry, I can't help."}]).totals["beta"]
    assert (totals["support"], totals["doubtful"]) == (0, 100)


def test_the_planted_errors_come_first_and_are_counted_by_kind():
    result = compared()
    assert set(result.worst_first()[:2]) == {(0, "beta"), (2, "alpha")}
    alpha, beta = result.totals.values()
    assert (alpha["finding_negation"], alpha["finding_number"]) == (pytest.approx(100 / 3), 0)
    assert (beta["finding_negation"], beta["finding_number"]) == (0, pytest.approx(100 / 3))
    assert (alpha["words"], beta["words"]) == (
        pytest.approx((9 + 8 + 6) / 3),
        pytest.approx((5 + 10 + 6) / 3),
    )
    assert "rouge1" not in alpha


def test_the_figures_are_those_of_evaluate():
    result = compared(reference_column="reference", metrics=["bleu"])
    # Six of the summary's eight words are the whole reference.
    assert result.rows["alpha"][1].figures["rouge1"] == pytest.approx(100 * 2 * 6 / (8 + 6))
    examples = [Example(row["text"], (row["reference"],)) for row in ROWS]
    outputs = [[row["alpha"]] for row in ROWS]
    expected = score_outputs(outputs, examples, metrics=["bleu", "support"]).totals()
    totals = result.totals["alpha"]
    expected |= {"rows": len(ROWS), "empty": 0}
    assert totals == pytest.approx({name: expected[name] for name in totals})


def test_tenths_say_where_a_summary_draws_from():
    text = "Wolves chased seven deer.".ljust(50) + "Farmers planted new corn.".ljust(50)
    rows = [{"text": text, "early": text[:25], "late": text[50:75]}]
    tenths = Comparison(Table("news", list(rows[0]), rows), ["early", "late"]).tenths
    shares = pytest.approx([100 * 10 / 24, 100 * 10 / 24, 100 * 4 / 24, 0, 0], abs=2.5)
    assert (tenths["early"][:5], tenths["late"][5:]) == (shares, shares)
    assert sum(tenths["early"][5:]) == sum(tenths["late"][:5]) == 0


def test_texts_that_cannot_be_checked_say_why_and_leave_support_alone():
    bad = [ROWS[0] | {"text": ""}, ROWS[0] | {"text": FRENCH, "beta": ""}]
    clean, result = compared(), compared([*ROWS, *bad])
    assert result.tenths == clean.tenths
    assert result.totals["beta"]["support"] == clean.totals["beta"]["support"]
    assert result.test("alpha", "beta")["support"] == clean.test("alpha", "beta")["support"]
    causes = ["text is empty", "English"]
    assert all(x in row.problem for x, row in zip(causes, result.rows["beta"][3:], strict=True))
    assert "left out of support: 2 of them" in result.notes[0]


def test_a_table_that_is_not_english_still_gets_rouge():
    rows = [{"text": FRENCH, "reference": "Le pont ferme.", "alpha": "Le pont ferme."}]
    totals = compared(rows, ["alpha"], reference_column="reference").totals["alpha"]
    assert totals["rouge1"] == 100
    assert "support" not in totals


def test_a_test_pairs_the_rows_that_both_systems_have():
    rows = [ROWS[0] | {"beta": ""}, ROWS[1], ROWS[2] | {"reference": ""}]
    result = compared(rows, reference_column="reference")
    tests = result.test("beta", "alpha")
    words = tests["words"]
    assert (words["rows"], words["system"], words["baseline"], words["mean"]) == (2, 8, 7, 1)
    assert (tests["support"]["rows"], tests["rouge1"]["rows"]) == (3, 2)
    assert "no reference" in result.notes[0]
    assert not compared(ROWS[:1]).test("beta", "alpha")


def test_an_owners_metric_is_reported_where_it_can_be(monkeypatch):
    metric = Metric("longer", lambda summary, _, references: len(summary) > len(references[0]))
    monkeypatch.setitem(METRICS, "longer", metric)
    assert compared(reference_column="reference").totals["alpha"]["longer"] == pytest.approx(2 / 3)
    without = compared()
    assert without.totals["alpha"]["rows"] == 3
    assert "The metric longer failed" in without.notes[0]


def test_a_reference_too_long_to_score_costs_only_its_own_rouge():
    rows = [ROWS[0] | {"reference": "x" * (limits.CHARACTERS + 1)}, ROWS[1]]
    result = Comparison(Table("news", list(ROWS[0]), rows), ["alpha"], reference_column="reference")
    totals = result.totals["alpha"]
    assert (totals["rows"], totals["rouge1"]) == (2, pytest.approx(100 * 2 * 6 / (8 + 6)))
    assert "characters" in result.notes[0]


def test_nothing_is_scored_twice(monkeypatch):
    done = {}
    first = compared(done=done)
    monkeypatch.setattr(comparison, "checked", lambda *_: pytest.fail("checked again"))
    assert compared(systems={"ours": "beta"}, done=done).totals["ours"] == first.totals["beta"]


@pytest.mark.parametrize(("column", "cause"), [("gamma", "none named gamma"), ("text", "both")])
def test_a_wrong_column_is_named(column, cause):
    with pytest.raises(SummscopeError, match=cause):
        compared(systems=[column])
