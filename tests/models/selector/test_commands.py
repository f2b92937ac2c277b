"""The commands, given a selector's folder."""

import csv
import json

import pytest

from summ_core.checkpoint.store import save_checkpoint
from tests.models.selector.tiny import SENTENCES, TEXT, checkpoint, selector
from tests.systems import ROWS, as_csv


@pytest.fixture
def run(summscope, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_checkpoint(tmp_path / "mine", checkpoint())
    rows = [{name: row[name] for name in ("text", "reference")} for row in ROWS]
    (tmp_path / "rows.csv").write_bytes(as_csv(rows))

    def output(*arguments):
        status, printed, remarks = summscope(*arguments, "--model", "mine", stdin=TEXT)
        assert not status, remarks
        return printed

    return output


def test_summarize_takes_a_length(run):
    assert json.loads(run("summarize", "--sentences", 9, "--json"))["sentences"] == SENTENCES
    assert (
        run("summarize", "--words", 20).split() == selector().summarize(TEXT, words=20).text.split()
    )


def test_explain_writes_the_decisions(run, tmp_path):
    trace = json.loads(run("explain", "--sentences", 2, "--json", "--html", "page.html"))
    assert trace["decisions"] == selector().explain(TEXT, sentences=2).to_dict()["decisions"]
    assert "stop_bar" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_evaluate_scores_three_sentences_of_three_as_lead_3(run):
    options = ["--data", "rows.csv", "--sentences", 3, "--against", "lead-3", "--json"]
    report = json.loads(run("evaluate", *options))
    assert report["rouge1"] == report["baseline"]["rouge1"]


def test_a_selector_has_no_likelihood(run):
    with pytest.raises(AssertionError, match="only picks sentences"):
        run("evaluate", "--data", "rows.csv", "--likelihood")


@pytest.mark.parametrize("method", ["gradient", "attention", "gate"])
def test_profile_shares_out_the_whole_text(run, method):
    found = json.loads(run("profile", "--data", "rows.csv", "--method", method, "--json"))
    assert (found["texts"], found["read"]) == (3, 100)
    assert sum(found["by_sentence"][:3]) == pytest.approx(100, abs=0.1)


def test_batch_takes_a_length(run, tmp_path):
    run("summarize", "rows.csv", "--out", "out.csv", "--sentences", 1)
    rows = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines())
    expected = [selector().summarize(row["text"], sentences=1).text for row in ROWS]
    assert [row["mine summary"] for row in rows] == expected
