import json
import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import summ_core
from app.examples import EXAMPLES
from summ_core import Check, SummscopeError, check, check_in_steps, check_seconds
from tests.check.story import STORY, pieces

TALK = """Ines: Morning, all. I will order the paint.
Olu: Good. I will hire the ladders.
Ines: Then we start on Monday."""


def test_a_seam_has_both_of_its_sentences_as_evidence():
    summary = "Mayor Helen Voss was arrested on Friday."
    (sentence,) = check(STORY, summary, False).sentences
    assert [x[:14] for x in pieces(STORY, sentence.evidence)] == [
        "Mayor Helen Vo",
        "The contractor",
    ]
    runs = [(summary[slice(*ours)], STORY[slice(*theirs)]) for ours, theirs in sentence.matches]
    assert runs == [("Mayor Helen Voss",) * 2, ("was arrested on Friday",) * 2]


@pytest.mark.parametrize("text", [STORY, TALK, *(example.text for example in EXAMPLES.values())])
def test_whole_copies_need_no_model(text, judge):
    for summary in (text, summ_core.load("lead-3").summarize(text)):
        result = check(text, summary)
        assert (result.score, result.findings, result.model) == (1, (), None)
    assert not judge.calls


@pytest.mark.parametrize(
    ("text", "summary", "is_copy"),
    [
        (
            "He didn't pay (or ask), “Tom” said.",
            "he did n't pay -lrb- or ask -rrb- , `` tom '' said .",
            True,
        ),
        ("OSLO (Reuters) - The port reopened.", "The port reopened.", True),
        ("The port reopened (Lind, 2020).", "- The **port** reopened [1]", True),
        ("It is false that the port reopened.", "The port reopened.", False),
        ("| Port | Ships |\n|--|--|\n| Ai | 3 |\n| Bo | 4 |\n\nIt reopened.", "It reopened.", True),
        ("The port reopened?", "The port reopened.", False),
        ("Profit was -4 million.", "Profit was 4 million.", False),
        ("They voted 7-4.", "They voted 4-7.", False),
        (TALK, "Olu: I will hire the ladders.", True),
        (TALK, "Ines: Morning, all. I will order the paint.", True),
        (TALK.replace("\n", "\r"), "Olu: I will hire the ladders.", True),
        (TALK, "Ines: I will hire the ladders.", False),
        (TALK, "Ines: Morning, all. I will hire the ladders.", False),
        (TALK, "I will hire the ladders.", False),
    ],
)
def test_what_a_whole_copy_must_keep(text, summary, is_copy):
    assert check(text, summary, False).score == (1 if is_copy else None)


def test_the_judge_reads_a_sentence_under_its_speakers_label(judge):
    check(TALK, "Ines: Morning, all. I will hire the ladders.")
    assert judge.calls[0][1] == ["Ines: I will hire the ladders."]


def test_with_no_model_there_is_no_verdict():
    result = check(STORY, "He has hired a lawyer from the capital. The bridge is open.", False)
    assert [(x.support, x.doubtful) for x in result.sentences] == [(1, False), (None, None)]
    assert (result.score, result.has_verdict, result.doubtful) == (None, False, False)
    assert "no verdict" in result.note
    assert result.note in str(result)


def test_verdicts_come_in_steps_from_one_call_and_the_worst_is_the_score(judge):
    judge.wrong, judge.no_claims = {"shut": "negation"}, ["Hello"]
    summary = "Hello to 5 readers! The bridge is shut. The ferry runs."
    steps = check_in_steps(STORY, summary)
    first = next(steps)
    assert not judge.calls
    steps = [first, *steps]
    assert [[x.support for x in step.sentences] for step in steps] == [
        [None, None, None],
        [1, None, None],
        [1, 0.1, None],
        [1, 0.1, 0.9],
    ]
    assert [step.score for step in steps] == [None, None, None, 0.1]
    assert (steps[-1].sentences[0].is_claim, steps[-1].sentences[0].findings) == (False, ())
    assert len(judge.calls) == 1
    assert steps[-1] == check(STORY, summary)


def test_the_tiny_checker_runs_the_whole_way():
    summary = "The council did approve the toll. The council did approve the garden."
    true, false = check(STORY, summary).sentences
    assert (true.doubtful, false.doubtful) == (False, True)
    assert pieces(summary, false.findings[0].spans) == ["garden"]


@pytest.mark.parametrize(
    ("summary", "claims"),
    [
        ("<think>\nSay 9 things.\n</think>\nIt opened.", ["It opened."]),
        ("So, 9 things.</think>It opened. <think>And", ["It opened."]),
        ("It opened (Lind, 2021; Roe et al. 2019, p. 4).", ["It opened."]),
        ("It opened (Source 2) [doc7][3, 4]【1†a】.", ["It opened."]),
        ("It opened (March 2021).", ["It opened (March 2021)."]),
        (
            "## The span\nIt opened.\n1. **Cost:** high\n2. low",
            ["The span", "It opened.", "Cost: high", "low"],
        ),
        (
            "Facts:\n\n| What | Cost |\n|---|---|\n| Toll | $2 |",
            ["Facts:", "What: Toll; Cost: $2."],
        ),
    ],
)
def test_what_the_judge_is_asked(judge, summary, claims):
    check(STORY, summary)
    assert judge.calls[0][1] == claims


def test_a_long_claim_is_judged_in_parts_and_none_of_it_is_skipped(judge):
    numbers = [f"{number},123.45" for number in range(100, 900)]
    judge.wrong = {numbers[-1]: "number"}
    summary = f"The tolls were {' '.join(numbers)}."
    result = check(f"The fares were {' '.join(reversed(numbers))}.", summary)
    ((_, parts),) = judge.calls
    assert " ".join(parts) == summary
    assert max(map(len, parts)) < 600
    assert pieces(summary, result.findings[0].spans) == numbers[-1:]


def test_the_estimate_reads_a_text_once_and_takes_no_time_for_copies():
    one, other = "The bridge is open.", "The bridge is shut."
    assert check_seconds([(STORY, STORY), ("", one)]) == check_seconds([]) == 0
    alone, both = check_seconds([(STORY, one)]), check_seconds([(STORY, one), (STORY, other)])
    assert 0 < alone < both < 1.5 * alone


def test_support_from_the_earlier_rules_is_no_verdict(judge):
    stored = check(STORY, "The bridge is open.").to_dict()
    del stored["has_verdict"], stored["note"]
    result = Check.from_dict(stored, STORY)
    assert (result.score, result.sentences[0].support) == (None, None)
    assert "check it again" in result.note
    with pytest.raises(SummscopeError, match="not a check"):
        Check.from_dict({"sentences": [{}]}, STORY)


def test_spans_are_in_the_users_own_text_and_a_title_is_evidence():
    text = "Storm Shuts Tarn Pass\n\nThe 😀 of\ufb01ce re\u00admained   shut on Monday."
    title, story = check(text, "Storm shuts Tarn Pass.\nThe office remained shut.", False).sentences
    assert pieces(text, title.evidence) == ["Storm Shuts Tarn Pass"]
    assert pieces(text, [story.matches[0][1]]) == ["The 😀 of\ufb01ce re\u00admained   shut"]


@pytest.mark.parametrize(
    "layout",
    ["{}\n{}", "- {}\n- {}\n", "1. {}.\r\n2. {}.", "• {}\n\n• {}", "{}. {}.", "{} .\n{} ."],
)
def test_lines_and_bullets_are_sentences(layout):
    lines = ["Helen Voss opened the new Tarn bridge", "Ruth Amari thanked the 487 workers"]
    result = check(STORY, layout.format(*lines), False)
    assert [sentence.text.strip(" .") for sentence in result.sentences] == lines
    assert not result.findings


def test_a_wrapped_line_is_no_sentence():
    assert len(check(STORY, "The new Tarn bridge was opened by\nHelen Voss.", False).sentences) == 1


def test_it_reads_the_whole_of_the_longest_text():
    words = random.Random(0).choices(
        "the cart of a miller rolled past that barn and".split(), k=99_000
    )
    filler = " ".join(" ".join(words[i : i + 15]).capitalize() + "." for i in range(0, 99_000, 15))
    (sentence,) = check(f"{filler}\n\n{STORY}", "The council approved the toll.", False).sentences
    assert sentence.evidence[0][0] > len(filler)


@pytest.mark.parametrize(
    ("text", "summary", "cause"),
    [
        (STORY, " \n", "summary is empty"),
        (STORY, "...", "summary has no words"),
        (STORY, "<think>A bridge.</think>", "summary has no words"),
        (STORY, None, "summary must be a string"),
        ("", "A bridge.", "text is empty"),
        ("word " * 100_001, "A bridge.", "past the limit"),
        (
            "Le maire a ouvert lundi le nouveau pont, après trois années de travaux.",
            "A.",
            "English",
        ),
        ("Мэр открыл новый мост в понедельник после трёх лет работы.", "A bridge.", "English"),
    ],
    ids=range(8),
)
def test_bad_input_gets_its_cause(text, summary, cause):
    with pytest.raises(SummscopeError, match=cause):
        check(text, summary)


WORDS = [
    *STORY.split(),
    *"n't not no if he She it 's % $ <unk> 1e9 ² \n \ud800 -- ( May one".split(" "),
    *"-4 7-4 ** | # [1] Ines:".split(),
]
SCRAMBLED = st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join)


@given(SCRAMBLED, SCRAMBLED)
def test_any_words_give_a_sound_result(more, words):
    text, summary = f"{more} {STORY} {words[::2]}", f"{words} bridge"
    result = check(text, summary)
    assert 0 <= result.score <= min(sentence.support for sentence in result.sentences) <= 1
    for sentence in result.sentences:
        assert sentence.findings or not sentence.doubtful
        for finding in sentence.findings:
            assert finding.kind in result.KINDS
            assert all(sentence.span[0] <= a < b <= sentence.span[1] for a, b in finding.spans)
            assert all(0 <= a < b <= len(text) for a, b in finding.source_spans)
    assert Check.from_dict(json.loads(json.dumps(result.to_dict())), text) == result
    result.to_html().encode()


def test_the_users_text_stays_text_in_a_page_and_a_notebook():
    result = check(f"{STORY} The sign read <b>closed</b>.", "The sign read <img src=x> closed.")
    for html in (result.to_html(), result._repr_html_()):
        assert "&lt;" in html or "\\u003c" in html
        assert "<img" not in html
        assert "<b>" not in html


def test_the_name_stays_the_function_and_needs_no_torch():
    code = """if True:
        import importlib, pkgutil, sys
        import summ_core.check.result
        for module in pkgutil.iter_modules(sys.modules["summ_core.check"].__path__):
            importlib.import_module(f"summ_core.check.{module.name}")
        import summ_core.check, summ_core.cli
        from summ_core import check
        assert check is summ_core.check and check("A ferry sank.", "A ferry sank.").score == 1
        assert check("A ferry sank.", "A boat sank.", False).score is None
        assert not {"torch", "transformers"} & sys.modules.keys()
    """
    subprocess.run([sys.executable, "-c", code], check=True)
