"""What the Batch page remembers, and what it must forget."""

import json
import shutil

import pytest

import summ_core
from app.batch import scoring, storage, table_input
from app.batch.download import labels_left_out, scored_table
from app.batch.labels import Label
from app.batch.restoring import Kept, restore
from app.batch.state import Batch, Upload
from app.batch.stored import write_desk
from summ_core.metrics.interface import METRICS, Metric
from tests.app.pages import open_page, widget
from tests.systems import ROWS, as_csv
from tests.tiny import FIXTURES


@pytest.fixture
def page(monkeypatch):
    """Files are read in this process, which is quicker."""
    monkeypatch.setattr(table_input.Reader, "read", lambda _, read, *args, **kw: read(*args, **kw))
    return open_page("batch")


def use_file(page, data):
    page.session_state.batch.use_files([Upload("news.csv", data)])
    assert not page.run().exception
    return page.session_state.batch


def press(page, label):
    next(x for x in page.button if x.label == label).click().run()


def summarize_with(page, model):
    widget(page.multiselect, "models").set_value([model]).run()
    press(page, "Summarize them")


def give_label(batch, index, system, verdict):
    report = batch.report
    summary, model = report.comparison.rows[system][index].summary, report.models.get(system, "")
    batch.labels[report.label_key(index, system)] = Label(verdict, model, summary)
    return summary


def downloaded(batch, column):
    return [row[column] for row in scored_table(batch.report, batch.labels).rows]


def means(page):
    assert not page.exception
    return page.dataframe[0].value.set_index("System")


def test_the_examples_show_their_recorded_verdicts_unasked(judge, monkeypatch):
    judge.wrong = {"412": "number", "would resign": "negation", "October": "date"}
    monkeypatch.setattr(scoring, "recorded_check", summ_core.check)
    page = open_page("batch")
    assert means(page)["Support"]["careless"] < means(page)["Support"]["careful"]
    worst = page.session_state.batch.report.comparison.worst_first()
    assert {system for _, system in worst[:3]} == {"careless"}
    monkeypatch.setattr(scoring, "Comparison", lambda *_, **__: pytest.fail("scored again"))
    for tab in widget(page.segmented_control, "tab").options:
        assert not widget(page.segmented_control, "tab").set_value(tab).run().exception


def test_the_report_follows_the_choices(page, monkeypatch):
    monkeypatch.setitem(METRICS, "letters", Metric("letters", lambda summary, *_: len(summary)))
    use_file(page, as_csv(ROWS))
    assert {"ROUGE-1", "BLEU", "letters"} <= set(means(page))
    widget(page.multiselect, "models").set_value(["lead-3"]).run()
    assert list(means(page).index) == ["alpha", "beta"]
    press(page, "Summarize them")
    assert list(means(page).index) == ["alpha", "beta", "lead-3"]
    widget(page.selectbox, "references").select_index(0).run()
    assert "ROUGE-1" not in means(page.run())
    widget(page.selectbox, "column_of_texts").set_value("alpha").run()
    assert list(means(page).index) == ["beta"]


def test_a_reference_is_asked_about_and_is_then_no_system(page):
    use_file(page, as_csv(ROWS).replace(b"reference", b"summary"))
    assert list(means(page).index) == ["summary", "alpha", "beta"]
    assert "ROUGE-1" not in means(page)
    press(page, "summary")
    assert list(means(page).index) == ["alpha", "beta"]
    assert means(page)["ROUGE-1"].max() < 100
    assert not [x for x in page.button if x.label == "summary"]

    widget(page.selectbox, "references").set_value("alpha").run()
    assert list(means(page).index) == ["beta"]
    widget(page.multiselect, "summary_columns").select("alpha").run()
    assert list(means(page).index) == ["beta", "alpha"]
    assert "ROUGE-1" not in means(page)


def test_a_bad_file_costs_nothing_and_a_download_brings_its_labels_back(page):
    batch = use_file(page, as_csv(ROWS))
    give_label(batch, 0, "beta", "wrong")
    saved = summ_core.write_table(scored_table(batch.report, batch.labels))
    use_file(page, b"")
    assert page.error
    assert not page.run().error  # the uploader is empty, as it is after another page
    assert downloaded(batch, "beta label") == ["wrong", None, None]

    batch.labels.clear()
    use_file(page, saved)
    assert batch.report.systems == ["alpha", "beta"]
    assert downloaded(batch, "beta label") == ["wrong", None, None]
    give_label(batch, 0, "beta", None)
    assert downloaded(batch, "beta label") == [None, None, None]
    assert "beta label (new)" not in scored_table(batch.report, {}).columns


def test_a_label_follows_its_words_and_passes_to_no_others(page):
    batch = use_file(page, as_csv(ROWS))
    give_label(batch, 0, "beta", "wrong")
    give_label(batch, 1, "alpha", "correct")
    rows = [ROWS[2], ROWS[1] | {"alpha": "A new library closed in Oakhurst."}, ROWS[0]]
    use_file(page, as_csv(rows).replace(b"beta", b"gamma"))
    assert downloaded(batch, "gamma label") == [None, None, "wrong"]
    assert downloaded(batch, "alpha label") == [None, None, None]
    assert labels_left_out(batch.report, batch.labels) == 1


def test_a_deselected_systems_labels_are_in_the_download(page):
    batch = use_file(page, as_csv(ROWS))
    summarize_with(page, "lead-3")
    give_label(batch, 0, "beta", "wrong")
    summary = give_label(batch, 1, "lead-3", "unsure")
    widget(page.multiselect, "models").set_value([])
    widget(page.multiselect, "summary_columns").set_value(["alpha"]).run()
    assert list(means(page).index) == ["alpha"]
    assert downloaded(batch, "beta label") == ["wrong", None, None]
    assert downloaded(batch, "lead-3 labelled summary") == [None, summary, None]
    assert downloaded(batch, "lead-3 labelled summary label") == [None, "unsure", None]
    assert labels_left_out(batch.report, batch.labels) == 0


def test_a_retrained_model_writes_anew_and_its_old_summarys_label_is_kept(
    page, tmp_path, monkeypatch
):
    monkeypatch.setattr("app.models.OWN_FOLDER", str(tmp_path))
    folder = shutil.copytree(FIXTURES / "format-1" / "model", tmp_path / "mine")
    batch = use_file(page, as_csv(ROWS))
    summarize_with(page, "own/mine")
    old = give_label(batch, 0, "own/mine", "correct")

    shutil.copytree(FIXTURES / "release-a5a0e8a" / "shortlist", folder, dirs_exist_ok=True)
    page.run()
    new = [summ_core.load(folder).summarize(row["text"]).text for row in ROWS]
    assert new[0] != old
    assert downloaded(batch, "own/mine summary") == new
    assert downloaded(batch, "own/mine words") == [len(summary.split()) for summary in new]
    assert downloaded(batch, "own/mine summary label") == [None, None, None]
    assert downloaded(batch, "own/mine labelled summary") == [old, None, None]

    page.run()
    again, desk = Batch(), write_desk(batch.table_id, batch.choices, batch.view)
    restore(again, Kept(batch="", desk=desk, parts=dict(reversed(batch.parts.packed.items()))))
    assert [entry[0] for entry in again.summaries.values()] == new


def test_an_empty_summary_counts_as_the_worst_in_the_download_too(page):
    batch = use_file(page, as_csv([ROWS[0] | {"alpha": ""}, ROWS[1] | {"text": ""}, ROWS[2]]))
    assert downloaded(batch, "alpha support")[:2] == [0, None]
    assert downloaded(batch, "alpha doubtful")[:2] == [True, None]
    assert ["worst score" in x for x in downloaded(batch, "alpha findings")] == [True, False, False]


def test_a_reload_finds_the_scores_while_the_old_session_lasts(page, monkeypatch):
    scored, reloaded = [], open_page("batch")
    monkeypatch.setitem(METRICS, "one", Metric("one", lambda *_: scored.append(1) or 1))
    use_file(page, as_csv(ROWS))
    use_file(reloaded, as_csv(ROWS))
    assert len(scored) == 2 * len(ROWS)


def test_a_table_travels_once_and_one_that_could_not_come_back_is_not_sent(page, monkeypatch):
    def sent():
        element = next(x for x in page.get("bidi_component") if "batch-storage" in x.proto.id)
        return json.loads(element.proto.json)

    batch = use_file(page, as_csv(ROWS))
    assert list(sent()["parts"]) == [batch.table_id]
    page.run()
    assert (sent()["parts"], sent()["allParts"]) == ({}, [batch.table_id])
    monkeypatch.setattr(storage, "_most_characters", lambda: 100)
    use_file(page, as_csv(ROWS[:2]))
    assert (sent()["parts"], sent()["allParts"]) == ({}, [])
