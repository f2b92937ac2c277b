"""The Results page."""

import json
from statistics import stdev

import summ_core
from app.explanations import TABLE, default_method
from app.studies import effect_between, studies
from summ_core.locations import CHECKPOINTS
from tests.app.pages import first_table, open_page, widget
from tests.models.selector.tiny import TEXT


def test_effects_come_with_the_spread_between_seeds():
    files = (CHECKPOINTS / "results/nats/runs").glob("C10101.*.json")
    scores = [json.loads(path.read_text())["scores"]["paper"]["means"]["rouge1"] for path in files]
    spread = f"deviation of {stdev(scores):.2f}"
    for study, test, expected in [
        ("nats", "paper", spread),
        ("survey-articles", "paper", spread),
        ("nats", "blocked", "No row"),
    ]:
        page = open_page("results", study=study, test=test)
        assert any(expected in caption.value for caption in page.caption)


def test_parts_that_one_row_has_share_a_column_of_the_table():
    table = open_page("results", study="survey-articles").dataframe[0].value.set_index("Model")
    assert table["Own part"][["kign", "C10001"]].tolist() == ["keywords", ""]
    assert "Keywords" not in table


def test_a_row_opens_with_its_test_s_search_settings():
    (column,) = studies()["nats"].runnable("unknown-kept", ["C00000"])
    assert column.changes == {"unknown": "keep"}


def test_results_open_on_the_survey_s_table():
    assert widget(open_page("results").selectbox, "study").value == "nats"


def test_results_open_on_findings_that_the_stored_scores_bear_out():
    conclusions = summ_core.list_conclusions()
    assert conclusions
    assert len(open_page("results").get("plotly_chart")) == len(conclusions) + 1
    assert len(open_page("results", study="seass").get("plotly_chart")) == 1
    for line in (line for conclusion in conclusions for line in conclusion.evidence):
        effect = effect_between(line.study, line.test, line.model, line.baseline)
        assert (effect["low"] > 0, effect["high"] > 0) == (line.is_gain, True), line


def test_the_table_of_explanations_marks_the_method_that_inspect_opens_on():
    page = open_page("results", study="seass")
    page.session_state.visit.work.switched_on["believable"] = True
    rows = [line.strip("| ").split(" | ") for line in first_table(page.run()).splitlines()]
    (marked,) = (row for row in rows if "default" in row[rows[0].index("article")])
    trace = summ_core.load("article").explain(TEXT)
    assert (marked[0], default_method(trace)) == ("Gate saliency", "gate")
    for column in TABLE["models"].values():
        assert column["methods"][column["default"]]["over_random"][1] > 0
