"""Missing references and empty summaries count alike in every command. The texts are fictional."""

import json

import pytest

from summ_core import Comparison, read_table
from summ_core.metrics.interface import METRICS, Metric
from tests.check.test_commands import write_table
from tests.evaluation.test_comparison import FRENCH

TEXT = "The baker sold 40 loaves on Sunday. Her oven broke at noon."
TRUE, FALSE = "The baker sold 40 loaves on Sunday.", "The baker sold 900 loaves on Sunday."
BOTH = ("--summary-column", "ours", "--summary-column", "theirs")


@pytest.fixture(autouse=True)
def known_verdicts(judge):
    judge.wrong = {"900": "number"}


def strict_json(text):
    return json.loads(text, parse_constant=pytest.fail)


@pytest.mark.parametrize("missing", ["", " ", "#N/A"])
@pytest.mark.parametrize("source", ["column", "file"])
def test_a_missing_reference_is_no_zero(summscope, tmp_path, missing, source):
    data = write_table(
        tmp_path / "t.csv", text=[TEXT] * 2, reference=[missing, TRUE], ours=[FALSE, TRUE]
    )
    (tmp_path / "out.txt").write_text(f"{FALSE}\n{TRUE}\n")
    flags = BOTH[:2] if source == "column" else ("--outputs", tmp_path / "out.txt")
    _, output, remarks = summscope("evaluate", "--data", data, *flags, "--json", "--verdict")
    report = strict_json(output)
    assert (report["rouge1"], report["bleu"], report["doubtful"]) == (100, 100, 50)
    assert (report["examples"], report["without_reference"]) == (1, 1)
    assert "no reference are left out of the scores that need one: 1 of them" in remarks


def test_a_table_with_no_reference_at_all_says_so(summscope, tmp_path):
    data = write_table(tmp_path / "t.csv", text=[TEXT], reference=["#N/A"], ours=[TRUE])
    assert "Every reference" in summscope("evaluate", "--data", data, *BOTH[:2])[0]


def test_one_row_shows_nothing(summscope, tmp_path):
    data = write_table(
        tmp_path / "t.csv", text=[TEXT], reference=[TRUE], ours=[TRUE], theirs=[FALSE]
    )
    report = strict_json(summscope("evaluate", "--data", data, *BOTH, "--json")[1])
    assert {(x["p_value"], x["low"], x["high"]) for x in report["against"].values()} == {
        (1, None, None)
    }
    assert report["intervals"]["rouge1"] == [0, 100]
    output = summscope("evaluate", "--data", data, *BOTH)[1]
    assert "rouge1: +14.29 (too few examples for an interval; p = 1.000)" in output


@pytest.mark.parametrize("blank", ["", "#N/A", "—"])
def test_a_system_gains_nothing_by_empty_rows_and_every_command_agrees(summscope, tmp_path, blank):
    data = write_table(
        tmp_path / "t.csv",
        text=[TEXT, TEXT, TEXT, TEXT, FRENCH],
        reference=[TRUE, TRUE, "", TRUE, "Le pont ferme."],
        ours=[TRUE, blank, TRUE, blank, "Le pont ferme."],
        theirs=[TRUE, FALSE, TRUE, TRUE, "Le pont ferme."],
    )
    compared = Comparison(
        read_table(data),
        ["ours", "theirs"],
        reference_column="reference",
        metrics=["bleu"],
        model=True,
    )
    ours, theirs = compared.totals.values()
    whole = compared.rows["ours"][0].check.score
    assert (ours["empty"], theirs["empty"]) == (2, 0)
    assert (ours["support"], ours["doubtful"], ours["rouge1"]) == (whole / 2, 50, 50)
    assert ours["words"] == pytest.approx((7 + 7 + 3) / 3)
    assert all(ours[name] < theirs[name] for name in ("support", "rouge1", "bleu"))
    assert "ours: Rows with no summary score 0, and count as doubtful: 2 of them." in compared.notes

    _, output, remarks = summscope("evaluate", "--data", data, *BOTH, "--json", "--verdict")
    report, figures = strict_json(output), ours.keys() - {"rows", "empty"}
    assert {x: report[x] for x in figures} == pytest.approx({x: ours[x] for x in figures}, abs=0.01)
    assert report["without_summary"] == 2
    assert all(note in remarks for note in compared.notes)
    tests = compared.test("ours", "theirs")
    for name, test in report["against"].items():
        assert (test["mean"], test["p_value"]) == (tests[name]["mean"], tests[name]["p_value"])

    checked = strict_json(summscope("check", data, *BOTH, "--json")[1])["systems"]["ours"]
    assert checked["support"] == pytest.approx(ours["support"], abs=1e-4)
    assert "2 of 4 doubtful, counting 2 empty" in summscope("check", data, *BOTH)[1]


def test_a_system_that_wrote_nothing_is_still_reported(summscope, tmp_path):
    data = write_table(tmp_path / "t.csv", text=[TEXT], reference=[TRUE], ours=[""], theirs=[TRUE])
    _, output, _ = summscope("evaluate", "--data", data, *BOTH, "--verdict")
    assert "Support  0.000" in output
    assert "Against theirs, rouge1: -100.00" in output


def test_texts_that_cannot_be_checked_get_no_support_at_all(summscope, tmp_path):
    data = write_table(tmp_path / "t.csv", text=[FRENCH], reference=["Le pont."], ours=["Le pont."])
    _, output, remarks = summscope("evaluate", "--data", data, *BOTH[:2], "--verdict")
    assert "ROUGE-1  100.00" in output
    assert "Support" not in output
    assert "left out of support" in remarks


def test_a_metric_that_fails_on_a_row_loses_that_row_alone(summscope, tmp_path, monkeypatch):
    monkeypatch.setitem(METRICS, "odd", Metric("odd", lambda text, *_: 6 / ("40" in text)))
    data = write_table(
        tmp_path / "t.csv", text=[TEXT] * 2, reference=[TRUE] * 2, ours=[FALSE, TRUE]
    )
    _, output, remarks = summscope("evaluate", "--data", data, *BOTH[:2], "--json")
    assert strict_json(output)["odd"] == 6
    assert "The metric odd failed: ZeroDivisionError" in remarks
