"""An unfinished batch resumes with one system in each column, and loses no summary."""

import csv
import json
import shutil
import sys

import pytest

import summ_core
from summ_core import SummscopeError, Table
from summ_core.api import catalogue, plugins
from summ_core.api.identity import own_code
from summ_core.cli import batch
from summ_core.engine.engine import Engine
from tests.tiny import FIXTURES, TEXTS, tiny_summarizer

FIRST, SECOND = FIXTURES / "format-1", FIXTURES / "release-a5a0e8a"
FERRIES = SECOND / "unfinished-batch" / "texts.csv"
TABLE = Table("t", ["text"], [{"text": text} for text in TEXTS])


@pytest.fixture(autouse=True)
def forget(tmp_path, monkeypatch):
    """Forgets what plugins have added, as a new process would."""
    monkeypatch.chdir(tmp_path)
    before = catalogue.SUMMARIZERS.copy()

    def restore():
        catalogue.SUMMARIZERS.clear()
        catalogue.SUMMARIZERS.update(before)
        plugins._loaded.clear()

    yield restore
    restore()


@pytest.fixture
def run(summscope, monkeypatch, forget):
    """Runs a batch. A stopped one has made its summaries, and has not written them."""

    def stop(file, columns, rows, format):
        list(rows)
        raise KeyboardInterrupt

    def run(*options, table=FERRIES, stopped=False):
        forget()
        with monkeypatch.context() as patch:
            if stopped:
                patch.setattr(batch, "write_rows", stop)
            code, _, remarks = summscope("summarize", table, *options, "--out", "out.csv")
        assert code == (130 if stopped else 0), remarks
        return remarks

    return run


def rows_of(name):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def plugin(path, body):
    path.write_text(f"import summ_core\nsumm_core.add_summarizer('own', lambda text: {body})\n")
    return ["--plugin", path, "-m", "own"]


@pytest.mark.parametrize(
    ("release", "options", "count"),
    [
        (FIRST, ["-m", FIRST / "model", "-m", "lead-3", "--max-length", 8], 34),
        (SECOND, ["-m", SECOND / "shortlist", "-m", "article", "-m", "lead-3", "-m", "shout"], 12),
    ],
)
def test_a_released_batch_opens_whole_and_is_not_mixed_in(release, options, count, run, tmp_path):
    frozen, journal = release / "unfinished-batch", tmp_path / ".out.csv.unfinished"
    options = [*options, "--plugin", SECOND / "unfinished-batch" / "plugin.py"]
    lines = (frozen / "out.csv.unfinished").read_text().splitlines()
    stored = [f"Then: {x[0]}" for line in lines[1:] for x in json.loads(line).values()]
    journal.write_text("\n".join(lines).replace('": ["', '": ["Then: '))
    assert len(stored) == count

    run(*options, table=frozen / "texts.csv", stopped=True)  # a second stop loses none either
    assert f"Starting again on {count} summaries" in run(*options, table=frozen / "texts.csv")
    assert "Then:" not in (tmp_path / "out.csv").read_text("utf-8")
    earlier = rows_of("out.earlier.csv")
    assert sorted(row["summary"] for row in earlier) == sorted(stored)
    summary = "Then: The council said that ferry 2 will close on Friday."
    assert {"place": "line 4", "model": "lead-3", "summary": summary} in earlier


def test_only_the_changed_plugin_starts_again(run, tmp_path):
    run(*plugin(tmp_path / "own.py", "'Old.'"), "-m", "lead-3", stopped=True)
    assert "Resuming: 6" in run("--plugin", "own.py", "-m", "own", "-m", "lead-3", stopped=True)
    assert "Resuming: 3" in run(*plugin(tmp_path / "own.py", "'New.'"), "-m", "lead-3")
    assert [row["own summary"] for row in rows_of("out.csv")] == ["New."] * 3
    assert [row["summary"] for row in rows_of("out.earlier.csv")] == ["Old."] * 3


def test_a_module_beside_a_plugin_is_part_of_it(forget, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "own.py").write_text(
        "import summ_core, beside\nsumm_core.add_summarizer('own', str)"
    )

    def identity(code):
        (tmp_path / "beside.py").write_text(code)
        forget()
        summ_core.load_plugin("own.py")
        del sys.modules["beside"]
        return summ_core.load("own").identity()

    assert identity("WORDS = 1") == identity("WORDS = 1") != identity("WORDS = 20")


def test_a_retuned_shipped_model_starts_again(run, tmp_path, monkeypatch):
    shipped = shutil.copytree(FIRST / "model", tmp_path / "shipped" / "toy")
    monkeypatch.setattr("summ_core.checkpoint.finding.CHECKPOINTS", shipped.parent)
    run("-m", "toy", stopped=True)
    edit(shipped / "config.json", '"max_length": 6', '"max_length": 1')
    assert "Resuming" not in run("-m", "toy")
    assert [len(row["toy summary"].split()) for row in rows_of("out.csv")] == [1] * 3


def test_other_code_of_ours_starts_again_and_equal_summaries_leave_no_file(
    run, tmp_path, monkeypatch
):
    run("-m", "lead-3", stopped=True)
    monkeypatch.setattr("summ_core.api.summarizer.own_code", lambda: own_code() + "1")
    assert "Starting again on 3" in run("-m", "lead-3")
    assert [path.name for path in tmp_path.iterdir()] == ["out.csv"]


def test_summaries_by_a_model_that_is_no_longer_asked_for_are_kept(run, tmp_path):
    run(*plugin(tmp_path / "own.py", "'Old.'"), stopped=True)
    run("-m", "lead-3")
    assert [row["summary"] for row in rows_of("out.earlier.csv")] == ["Old."] * 3


def test_a_newer_journal_is_refused_and_kept(summscope, tmp_path):
    (journal := tmp_path / ".out.csv.unfinished").write_text('{"format_version": 99}\n')
    code, _, _ = summscope("summarize", FERRIES, "-m", "lead-3", "--out", "out.csv")
    assert "needs a newer Summscope" in code
    assert journal.read_text() == '{"format_version": 99}\n'


def test_done_survives_json_and_follows_a_retrained_model(tmp_path):
    def summaries(done):
        result = summ_core.summarize_table(TABLE, {"m": summ_core.load("model")}, done=done)
        return [row["m summary"] for row in result.rows]

    done = {}
    shutil.copytree(FIRST / "model", "model")
    summaries(done)
    done = {key: ["Kept.", *entry[1:]] for key, entry in json.loads(json.dumps(done)).items()}
    assert summaries(done) == ["Kept."] * 3
    shutil.copytree(SECOND / "news-sentence", "model", dirs_exist_ok=True)
    assert summaries(done) == summaries({})
    assert len(done) == 3


def test_settings_and_the_reverse_model_are_part_of_an_identity():
    model, reverse = summ_core.load(FIRST / "model"), {"mmi_weight": 1, "reverse_model": "reverse"}
    assert model.identity() == summ_core.load(FIRST / "model").identity(beam_size=2)
    shutil.copytree(FIRST / "model", "reverse")
    found = [model.identity(**x) for x in ({}, {"beam_size": 3}, {"by_section": True}, reverse)]
    shutil.copytree(SECOND / "shortlist", "reverse", dirs_exist_ok=True)
    assert len({*found, model.identity(**reverse)}) == 5


@pytest.mark.parametrize("failure", ["1 / 0", "None", "__import__('sys').exit(3)"])
def test_a_plugin_s_error_costs_its_row(failure, run, tmp_path):
    remarks = run(*plugin(tmp_path / "own.py", f"{failure} if '1' in text else 'Fine.'"))
    rows = rows_of("out.csv")
    assert [row["own summary"] for row in rows] == ["Fine.", "", "Fine."]
    assert rows[1]["own note"].startswith("No summary: The summarizer own ")
    assert "No summary for line 3" in remarks


def test_only_the_row_that_failed_is_tried_again():
    seen, done = [], {}

    def fails_once(text):
        seen.append(text)
        assert len(seen) != 2
        return "Fine."

    summ_core.add_summarizer("own", fails_once)
    for problems in ([1], []):
        result = summ_core.summarize_table(TABLE, {"own": summ_core.load("own")}, done=done)
        assert list(result.problems) == problems
    assert seen == [*TEXTS, TEXTS[1]]


def test_a_section_that_fails_is_not_left_out_in_silence():
    summ_core.add_summarizer("own", lambda text: None if "sank" in text else "Fine.")
    text = "The ferry left the harbour at noon.\n\n" * 150 + "The ferry sank."
    assert len(summ_core.split_sections(text)) > 1
    with pytest.raises(SummscopeError, match="gave NoneType"):
        summ_core.load("own").summarize(text, by_section=True)


def test_an_error_in_a_network_costs_its_row_and_a_bad_setting_is_refused(monkeypatch):
    model, encode = tiny_summarizer(), Engine.encode

    def failing(self, parts, *more):
        if any("Zorblax" in part.text for part in parts):
            raise IndexError("too short")
        return encode(self, parts, *more)

    monkeypatch.setattr(Engine, "encode", failing)
    result = summ_core.summarize_table(TABLE, {"m": model})
    assert result.problems == {1: "The summarizer tiny failed: IndexError('too short')"}
    assert result.rows[2]["m summary"] == model.summarize(TEXTS[2]).text
    with pytest.raises(SummscopeError, match="Impossible search"):
        summ_core.summarize_table(TABLE, {"m": model}, beam_size=0)
