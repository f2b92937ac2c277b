"""What the Batch page remembers, and what it must forget."""

import re
from html import unescape

import pytest

import summ_core
from app.batch import evidence, reading, scoring
from app.batch.state import Upload
from app.examples import EXAMPLES
from summ_core.metrics.interface import METRICS, Metric
from tests.app.test_pages import open_page
from tests.systems import ROWS, as_csv


@pytest.fixture
def page(monkeypatch):
    """Files are read in this process, which is quicker."""
    monkeypatch.setattr(reading.Reader, "read", lambda _, read, *args, **kw: read(*args, **kw))
    return open_page("batch")


def use_file(page, data):
    page.session_state.batch.use_files([Upload("news.csv", data)])
    assert not page.run().exception
    return page.session_state.batch


def means(page):
    assert not page.exception
    return page.dataframe[0].value.set_index("System")


def test_the_examples_show_errors_with_no_model_run(page, monkeypatch):
    assert means(page)["Support"]["careless"] < means(page)["Support"]["careful"]
    worst = page.session_state.batch.report.comparison.worst_first()
    assert {system for _, system in worst[:3]} == {"careless"}
    monkeypatch.setattr(scoring, "Comparison", lambda *_, **__: pytest.fail("scored again"))
    for tab in page.segmented_control(key="batch-tab").options:
        assert not page.segmented_control(key="batch-tab").set_value(tab).run().exception


def test_the_report_follows_the_choices(page, monkeypatch):
    monkeypatch.setitem(METRICS, "letters", Metric("letters", lambda summary, *_: len(summary)))
    use_file(page, as_csv(ROWS))
    assert {"ROUGE-1", "BLEU", "letters"} <= set(means(page))
    page.multiselect(key="batch-models").set_value(["lead-3"]).run()
    assert list(means(page).index) == ["alpha", "beta"]
    next(x for x in page.button if x.label == "Summarize them").click().run()
    assert list(means(page).index) == ["alpha", "beta", "lead-3"]
    page.selectbox(key="batch-reference_column").set_value(None).run()
    assert "ROUGE-1" not in means(page.run())
    page.selectbox(key="batch-text_column").set_value("alpha").run()
    assert list(means(page).index) == ["beta"]


def test_labels_outlive_a_bad_file_and_come_back_with_their_table(page):
    batch = use_file(page, as_csv(ROWS))
    batch.labels[batch.report.label_key(0, "beta")] = "wrong"
    saved = summ_core.write_table(batch.report.scored_table(batch.labels))
    use_file(page, b"")
    assert page.error
    assert not page.run().error  # the uploader is empty, as it is after another page
    use_file(page, as_csv(ROWS))
    assert batch.report.label(batch.labels, 0, "beta") == "wrong"

    batch.labels.clear()
    table = use_file(page, saved).report.scored_table({})
    assert batch.report.systems == ["alpha", "beta"]
    assert [row["beta label"] for row in table.rows] == ["wrong", None, None]
    assert "beta label (new)" not in table.columns


def test_evidence_keeps_the_whole_text_as_text():
    text = f"<b>Tickets</b> cost $5 &amp; more. {EXAMPLES['ferry'].text}"
    html = evidence.evidence(summ_core.check(text, "The ferry is carrying 90 tons of diesel."))
    source = re.sub("<summary>.*?</summary>|</details>", " ", html.split('tabindex="0">')[1])
    assert unescape(re.sub("<[^>]*>", "", source)).split() == text.split()
    assert re.findall('<mark class="finding evidence">(.*?)<', html) == ["40"]
