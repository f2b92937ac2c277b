"""Each example still shows its failure and its cure, and what the lesson says of them is true."""

from functools import cache
from itertools import pairwise
from statistics import fmean

import pytest

import summ_core
from summ_core.course.snapshots import read_snapshots

LESSONS = {lesson.name: lesson for lesson in summ_core.list_lessons()}
load = cache(summ_core.load)


def traces(name, own_text=None):
    sides = LESSONS[name].run(own_text, load)["sides"]
    return [summ_core.Trace.from_dict(side["trace"]) for side in sides]


def invented(trace):
    words = (word.lower() for word in trace.summary_tokens)
    return [word for word in words if word[:4] not in trace.text.lower()]


def test_without_attention_the_details_are_made_up():
    without, with_it = traces("no-attention")
    assert "sunken" in invented(without)
    assert "ferry" in without.summary
    assert ["passengers" in x.summary for x in (without, with_it)] == [False, True]
    assert not invented(with_it)


def test_attention_finds_the_word_that_is_written():
    trace, _ = traces("attention")
    assert trace.summary_tokens[-1] == "budget"
    looked_at = [trace.source_tokens[row.index(max(row))] for row in trace.attention]
    assert (looked_at[0], looked_at[-1]) == ("Parliament", "budget")


def test_attention_sharpens_in_training():
    recorded = read_snapshots()
    first, last = recorded.snapshots[0], recorded.snapshots[-1]
    assert max(map(max, first.attention)) < 15
    assert fmean(map(max, last.attention)) > 50
    row = last.attention[recorded.summary_tokens.index("budget")]
    assert recorded.source_tokens[row.index(max(row))] == "budget"
    assert all(a.pairs_seen < b.pairs_seen for a, b in pairwise(recorded.snapshots))


def test_only_a_pointer_writes_the_names():
    without, with_it = traces("pointer")
    rows = zip(without.summary_tokens, without.attention, strict=True)
    wanted = [without.source_tokens[row.index(max(row))] for word, row in rows if word == "<unk>"]
    assert wanted == ["Voltmere", "Karsholm"]
    assert {"Voltmere", "Karsholm"} <= set(with_it.summary_tokens)


def test_only_coverage_stops_the_repeats():
    without, with_it = traces("coverage")
    first = without.summary.split(".")[0]
    assert without.summary.startswith(f"{first}. {first}.")
    assert not any(with_it.repeated)
    assert with_it.summary.count(".") >= 3


def test_the_gate_keeps_a_remark_out_here_and_gains_nothing_overall():
    without, with_it = traces("gate")
    assert "school" in without.summary
    assert with_it.summary == "Finance minister resigns"
    seass = next(study for study in summ_core.load_results() if study.name == "seass")
    gate = next(effect for effect in seass.effects("gigaword") if effect["model"] == "seass")
    assert gate["low"] < 0 < gate["high"]


def test_the_likeliest_word_is_a_dead_end():
    greedy, beam = traces("beam")
    assert greedy.summary_tokens[:2] == ["Police", "who"]
    assert beam.summary == "Police find bomb near railway station"
    assert greedy.log_probs[1] > beam.log_probs[1]
    assert greedy.candidates[0].log_prob < beam.candidates[0].log_prob - 2


def test_rouge_prefers_the_false_summary_and_the_check_does_not():
    false, true = traces("rouge")
    lesson = LESSONS["rouge"]
    assert (false.summary, true.summary) == lesson.choices
    # 9 shared words of 10 and 9; and 2 ("the", "to") of 8 and 9.
    figures = [side["figure"] for side in lesson.run()["sides"]]
    assert figures == [f"ROUGE-1: {200 * x:.0f} of 100" for x in (9 / 19, 2 / 17)]
    assert [x.check["sentences"][0]["doubtful"] for x in (false, true)] == [True, False]


def test_a_student_s_text_replaces_the_example_or_the_given_summary():
    text = "Zorvane agreed to buy Quillex on Monday."
    assert [trace.text for trace in traces("pointer", text)] == [text, text]
    assert traces("rouge", "The council closed it.")[0].summary == "The council closed it."


@pytest.mark.parametrize("name", ["pointer", "rouge"])
@pytest.mark.parametrize("text", ["", " \n"])
def test_an_empty_text_is_refused(name, text):
    with pytest.raises(summ_core.SummscopeError):
        traces(name, text)
