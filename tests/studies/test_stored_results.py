"""The tables and effects of results that are already stored."""

import json
import re
from statistics import fmean

import pytest

import summ_core
from summ_core.locations import CHECKPOINTS
from tests.tiny import FIXTURES


def test_articles_are_grouped_more_widely_than_sentences():
    (nats,) = (each for each in summ_core.load_results() if each.name == "nats")
    assert [group["length"] for group in nats.by_length("paper")][:3] == [200, 300, 400]


def test_results_of_format_1_open_whole():
    (results,) = summ_core.load_results(FIXTURES / "format-1")
    assert [row["model"] for row in results.rows("greedy")] == [
        "C00000",
        "C10000",
        "covered",
        "lead-3",
    ]
    assert results.rows("beam")[-1]["rouge1"] == pytest.approx(24 / 26 * 600 / 11, abs=0.01)
    assert (len(results.effects("beam")), len(results.curves())) == (2, 8)


def test_rouge1_alone_agrees_with_the_whole_rows():
    (results,) = summ_core.load_results(FIXTURES / "format-1")
    names = ("model", "trained_here", "rouge1")
    assert results.rouge1("beam") == [{x: row[x] for x in names} for row in results.rows("beam")]


def test_an_effect_s_interval_covers_the_seeds_where_there_are_several():
    (results,) = (each for each in summ_core.load_results() if each.name == "seass")
    effects = {
        each["model"]: each for each in results.effects("compression") if each["method"] == "gate"
    }
    assert (effects["seass"]["covers_seeds"], effects["seass-pointer"]["covers_seeds"]) == (
        True,
        False,
    )
    spreads = [row["rouge1_seeds"][1] for row in results.rows("compression") if row["seeds"] > 1]
    seeds_alone = 2 * 1.96 * (sum(spread**2 for spread in spreads) / 3) ** 0.5
    assert seeds_alone < effects["seass"]["high"] - effects["seass"]["low"] < seeds_alone + 2


def test_a_row_s_means_are_over_all_its_seeds():
    (results,) = summ_core.load_results(FIXTURES / "format-1")
    files = sorted(FIXTURES.glob("format-1/results/toy/runs/C10000.*.json"))
    stored = [json.loads(path.read_text())["scores"]["beam"]["means"] for path in files]
    kept, mean = (table("beam")[1] for table in (results.rows, results.means))
    assert stored[0]["rouge1"] != stored[1]["rouge1"]
    for name in stored[0]:
        assert (kept[name], mean[name]) == (stored[0][name], fmean(x[name] for x in stored))
    assert mean["rouge1_interval"][0] <= mean["rouge1"] <= mean["rouge1_interval"][1]


def test_a_table_names_each_architecture_and_gives_bytenet_no_attention():
    (results,) = (each for each in summ_core.load_results() if each.name == "baselines")
    rows = {row["Model"]: row for row in results.table("validation", ()).rows}
    assert rows["bytenet"]["Own part"] == "bytenet"
    assert not rows["bytenet"]["Attention"]
    assert rows["s2s-att-small"]["Attention"] == "concat"


def test_a_stored_likelihood_of_an_extractor_is_not_given():
    (results,) = (each for each in summ_core.load_results() if each.name == "survey-articles")
    rows = {row["model"]: row for row in results.means("equal-length")}
    assert not any(
        "likelihood" in key for key in [*rows["summarunner"], *rows["summarunner"]["metrics"]]
    )
    assert "likelihood" in rows["rewrite"]
    assert "--likelihood" not in results.flags("equal-length", "summarunner")


@pytest.mark.slow
def test_the_docs_give_the_stored_means_and_effects():
    text = (CHECKPOINTS.parent / "docs/results.md").read_text("utf-8").replace("−", "-")
    # The papers' figures and the gate's inputs are no study's.
    text = re.sub(r"(?m)^\| (System|Held at its mean) .*\n(\|.*\n)+", "", text)
    known = set()
    for results, test in ((x, test) for x in summ_core.load_results() for test in x.tests):
        rows = results.means(test)
        known |= {"{rouge1:.2f} / {rouge2:.2f} / {rougeL:.2f}".format(**row) for row in rows}
        for measure, form in {"rouge1": "+.2f", "rouge2": "+.2f", "likelihood": "+.3f"}.items():
            for x in results.effects(test, measure):
                known.add(f"{x['mean']:{form}} ({x['low']:{form}} to {x['high']:{form}})")
    given = re.findall(r"[\d.]+ / [\d.]+ / \d+\.\d+|[+-][\d.]+ \([^)]* to [^)]*\)", text)
    assert len(given) > 150
    assert set(given) - known == set()
