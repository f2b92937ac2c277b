"""A table's verdicts, which are asked for, and its error rates, which a person's labels give."""

import random

import pytest

from app.batch.asking import in_words
from app.batch.sample import Tally, sampled_rows
from app.computing.checker_queue import QUEUE, Order
from tests.app.pages import widget
from tests.app.test_batch_state import give_label, means, page, press, use_file  # noqa: F401
from tests.systems import ROWS, as_csv

REWORDED = [
    {"text": row["text"], "alpha": f"Really, {row['alpha']}", "beta": f"Truly, {row['beta']}"}
    for row in ROWS
]


def test_verdicts_are_asked_for_and_stopping_keeps_those_done(page, checker):  # noqa: F811
    checker.judge.wrong["did damage"] = "negation"
    batch = use_file(page, as_csv(REWORDED))
    assert checker.judge.calls == []
    assert any("6 summaries have no verdict" in x.value for x in page.markdown)
    assert means(page)["Support"].isna().all()
    assert means(page)["Completeness"].between(0, 1).all()

    press(page, "Get the verdicts")
    checker.let_through(2)
    assert "Verdicts: 2 of 6" in page.run().get("progress")[0].proto.text
    press(page, "Stop")
    checker.finish()
    assert means(page.run())["Support"].isna().all()
    assert len(batch.report.lacking_verdicts) == 3

    press(page, "Get the verdicts")
    checker.finish()
    assert list(means(page.run())["Support"]) == pytest.approx([1.9 / 3, 0.9], abs=1e-3)
    asked = [claims[0] for _, claims in checker.judge.calls]
    assert asked == [row[system] for row in REWORDED for system in ("alpha", "beta")]


def test_a_table_lets_another_visitor_in_between_texts_and_ends_with_its_own(checker):
    pairs = [(row["text"], row[system]) for row in REWORDED for system in ("alpha", "beta")]
    calls, single = checker.judge.calls, (ROWS[1]["text"], "A library has opened its doors.")
    QUEUE.add(Order(pairs, {}, is_present=lambda: len(calls) < 4))
    checker.let_through(0)
    QUEUE.add(Order([single], {}))
    checker.finish()
    assert [claims[0] for _, claims in calls] == [x[1] for x in (*pairs[:2], single, pairs[2])]


def test_only_the_samples_labels_count_and_only_up_to_a_gap(page):  # noqa: F811
    rows = [
        {"text": f"The mill at Vell made {n} sacks of flour.", "summary": f"It made {n} big sacks."}
        for n in range(12)
    ]
    batch = use_file(page, as_csv(rows))
    widget(page.segmented_control, "tab").set_value("Error rates").run()
    widget(page.segmented_control, "sample_size").set_value(10).run()
    sample = sampled_rows([row["text"] for row in rows], 10)
    labels = dict(zip(sample, ["wrong", "correct", "unsure", "correct", "correct"], strict=False))
    labels |= dict.fromkeys([*sample[6:], *(set(range(12)) - set(sample))], "wrong")
    for index, label in labels.items():
        give_label(batch, index, "summary", label)
    figures = page.run().dataframe[1].value.iloc[0]
    assert list(figures) == ["summary", 25.0, 4.6, 69.9, 1, 3, 1, 5]
    give_label(batch, sample[5], "summary", "correct")
    assert list(page.run().dataframe[1].value.iloc[0])[4:] == [5, 4, 1, 0]


@pytest.mark.parametrize(
    ("wrong", "count", "low", "high"),  # Newcombe 1998, table I
    [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0, 0.1611)],
)
def test_the_interval_is_wilsons(wrong, count, low, high):
    expected = pytest.approx((wrong / count, low, high), abs=1e-4)
    assert Tally(count - wrong, wrong, unsure=7).error_rate() == expected
    assert Tally(0, 0, unsure=7).error_rate() is None


@pytest.mark.parametrize("seed", range(5))
def test_the_sample_ignores_the_order_of_rows_and_grows_at_its_end(seed):
    texts = [f"Text {seed} {n}." for n in range(400)]
    shuffled = random.Random(seed).sample([*texts, " "], 401)
    sample = sampled_rows(texts, 100)
    assert [shuffled[i] for i in sampled_rows(shuffled, 30)] == [texts[i] for i in sample[:30]]
    assert 35 < sum(index < 200 for index in sample) < 65
    assert len(sampled_rows(shuffled, 1000)) == 400


def test_the_estimate_is_in_a_readers_units():
    said = [in_words(seconds) for seconds in (3, 61, 9000)]
    assert said == ["under a minute", "about 2 minutes", "about 2.5 hours"]
