import json
import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import summ_core
from app.examples import EXAMPLES
from summ_core import SummscopeError, check
from summ_core.check.support import summary_score
from tests.check.test_findings import STORY


def pieces(text, spans):
    return [text[start:end] for start, end in spans]


def test_a_seam_has_its_two_sentences_and_both_of_its_sides():
    summary = "The council did not approve the toll.\nMayor Helen Voss was arrested on Friday."
    first, second = check(STORY, summary).sentences
    assert (first.doubtful, second.doubtful) == (False, True)
    assert summary[slice(*second.span)] == second.text == "Mayor Helen Voss was arrested on Friday."
    assert sorted(x[:14] for x in pieces(STORY, second.evidence)) == [
        "Mayor Helen Vo",
        "The contractor",
    ]
    (finding,) = second.findings
    assert pieces(summary, finding.spans) == ["was arrested on Friday", "Mayor Helen Voss"]
    assert pieces(STORY, finding.source_spans)[0] == "The contractor, Daniel Okoro"
    assert all(summary[slice(*ours)] == STORY[slice(*theirs)] for ours, theirs in second.matches)


def test_the_sentence_that_a_finding_quotes_leads_the_evidence():
    text = EXAMPLES["ferry"].text
    (sentence,) = check(text, "The ferry sank with 900 passengers.").sentences
    assert "214 passengers" in pieces(text, sentence.evidence)[0]


@pytest.mark.parametrize("text", [STORY, *(example.text for example in EXAMPLES.values())])
def test_a_sentence_copied_whole_with_its_referents_is_never_flagged(text):
    whole = check(text, text)
    assert (whole.score, whole.findings) == (1, ())
    lead = check(text, summ_core.load("lead-3").summarize(text))
    assert (lead.score, lead.findings) == (1, ())
    for sentence in whole.sentences:
        assert {finding.kind for finding in check(text, sentence.text).findings} <= {"pronoun"}


def test_spans_are_in_the_users_own_text_and_a_title_is_evidence():
    text = "Storm Shuts Tarn Pass\n\nThe 😀 of\ufb01ce re\u00admained   shut on Monday."
    title, story = check(text, "Storm shuts Tarn Pass.\nThe office remained shut.").sentences
    assert pieces(text, title.evidence) == ["Storm Shuts Tarn Pass"]
    assert pieces(text, [story.matches[0][1]]) == ["The 😀 of\ufb01ce re\u00admained   shut"]


@pytest.mark.parametrize(
    "layout",
    ["{}\n{}", "- {}\n- {}\n", "1. {}.\r\n2. {}.", "• {}\n\n• {}", "{}. {}.", "{} .\n{} ."],
)
def test_lines_and_bullets_are_sentences(layout):
    lines = ["Helen Voss opened the new Tarn bridge", "Ruth Amari thanked the 487 workers"]
    result = check(STORY, layout.format(*lines))
    assert [sentence.text.strip(" .") for sentence in result.sentences] == lines
    assert not result.findings


def test_a_wrapped_line_is_no_sentence():
    assert len(check(STORY, "The new Tarn bridge was opened by\nHelen Voss.").sentences) == 1


def test_it_reads_the_whole_of_the_longest_text():
    words = random.Random(0).choices(
        "the cart of a miller rolled past that barn and".split(), k=99_000
    )
    filler = " ".join(" ".join(words[i : i + 15]).capitalize() + "." for i in range(0, 99_000, 15))
    (sentence,) = check(f"{filler}\n\n{STORY}", "The council approved the toll.").sentences
    assert sentence.findings[0].kind == "negation"
    assert sentence.evidence[0][0] > len(filler)


def test_the_score_is_led_by_the_worst_sentence():
    assert summary_score([1, 0.25, 0.5]) == pytest.approx(0.25 * 0.5**0.7)
    assert summary_score([0.9] * 100) > 0.7


@pytest.mark.parametrize(
    ("text", "summary", "cause"),
    [
        (STORY, " \n", "summary is empty"),
        (STORY, "...", "summary has no words"),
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
    ids=range(7),
)
def test_bad_input_gets_its_cause(text, summary, cause):
    with pytest.raises(SummscopeError, match=cause):
        check(text, summary)


WORDS = [
    *STORY.split(),
    *"n't not no if he She it 's % $ <unk> 1e9 ² \n \ud800 -- ( May one".split(" "),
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
    assert json.loads(json.dumps(result.to_dict())) == result.to_dict()
    result.to_html().encode()


def test_the_users_text_stays_text_in_a_page_and_a_notebook():
    result = check(f"{STORY} The sign read <b>closed</b>.", "The sign read <img src=x> closed.")
    for html in (result.to_html(), result._repr_html_()):
        assert "&lt;" in html
        assert "<img" not in html
        assert "<b>" not in html
        assert "not a verdict" in html


def test_the_name_stays_the_function_and_needs_no_torch():
    code = """if True:
        import importlib, pkgutil, sys
        import summ_core.check.result
        for module in pkgutil.iter_modules(sys.modules["summ_core.check"].__path__):
            importlib.import_module(f"summ_core.check.{module.name}")
        import summ_core.check, summ_core.cli
        from summ_core import check
        assert check is summ_core.check and check("A ferry sank.", "A ferry sank.").score == 1
        assert not {"torch", "transformers"} & sys.modules.keys()
    """
    subprocess.run([sys.executable, "-c", code], check=True)
