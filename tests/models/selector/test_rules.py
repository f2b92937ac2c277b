"""The two exact rules: a claim keeps its denial, and a transcript's sentence keeps its speaker."""

import pytest

from summ_core.text.document import read_document
from summ_core.text.speakers import speakers_of
from tests.models.selector.tiny import SENTENCES, selector, tokens_of

CLAIM = "Captain Tomas Okonedo was to blame for a leak."
ANSWERS = [
    "It was not.",
    "Correction: a tanker was to blame.",
    '"That is a lie."',
    "Divers went down. Police later cleared Okonedo.",
]
MEETING = """\
Ines Varnham: The pier needs new lamps. We have money for twelve.
Tomas Holt: I will order them today. They should come in May.
Ines Varnham: Thank you. The ferry is next on the list."""


def story(answer=ANSWERS[0]):
    return f"{SENTENCES[0]} {CLAIM} {answer} {SENTENCES[4]}"


@pytest.mark.parametrize("answer", ANSWERS)
@pytest.mark.parametrize("search", [{}, {"max_length": 14}, {"words": 12}, {"sentences": 1}])
def test_no_candidate_has_a_claim_without_its_answer(answer, search):
    found = selector().summarize(story(answer), beam_size=32, n_best=32, **search).candidates
    with_claim = [x.text for x in found if CLAIM in x.text]
    assert all(answer.split(". ")[-1] in text for text in with_claim)
    assert with_claim or search


def test_the_denial_is_recorded_as_the_rule_s_doing():
    trace = selector().explain(story(), prefix=[2], sentences=1)
    steps = [(step.sentence, step.forced_by) for step in trace.decisions]
    assert steps == [(1, "user"), (2, "rule"), (None, None)]
    assert trace.summary == f"{CLAIM} {ANSWERS[0]}"
    assert any(note.startswith("A rule, not the network, added sentence 2") for note in trace.notes)


@pytest.mark.parametrize("search", [{"max_length": 10}, {"words": 9}])
def test_no_limit_cuts_the_denial_from_a_claim_that_the_user_chose(search):
    assert selector().explain(story(), prefix=[2], **search).summary == f"{CLAIM} {ANSWERS[0]}"


def test_a_claim_brings_the_sentence_that_presents_it_as_one():
    text = f"{SENTENCES[0]} This rumour went round. {CLAIM}"
    assert selector().explain(text, prefix=[3]).decisions[1].sentence == 1


def test_the_rule_leaves_a_hidden_denial_and_a_user_s_whole_summary_alone():
    hide = tokens_of(selector().explain(story()), 2)
    assert selector().explain(story(), prefix=[2], hide=hide, sentences=1).summary == CLAIM
    assert selector().explain(story(), summary=[2]).summary == CLAIM


def speakers(text):
    document = read_document(text)
    found = speakers_of(document).items()
    return {number: " ".join(document.words[x.start : x.stop]) for number, x in found}


def test_a_turn_s_later_sentences_have_its_label():
    assert speakers(MEETING) == {1: "ines varnham :", 3: "tomas holt :", 5: "ines varnham :"}


def test_a_heading_is_no_speaker():
    assert speakers("Note: The pier is shut. Use the ramp.\nThe ferry runs as usual.") == {}


def test_a_label_that_stands_once_reaches_only_to_the_end_of_its_line():
    assert max(speakers(f"{MEETING}\nAction: Order lamps. Pay later.\nThe meeting closed.")) == 7


@pytest.mark.parametrize(
    ("actions", "expected"),
    [
        ([4], "Tomas Holt: They should come in May."),
        ([4, 3], "Tomas Holt: I will order them today. They should come in May."),
        ([4, 2], "Ines Varnham: We have money for twelve. Tomas Holt: They should come in May."),
    ],
)
def test_a_quoted_sentence_keeps_its_speaker(actions, expected):
    assert selector().explain(MEETING, summary=actions).summary == expected


def test_a_sentence_keeps_its_capital_after_its_speaker():
    text = "Ann: Noted. The board agrees.\nBo: So does the staff.\nAnn: Good."
    assert selector().explain(text, summary=[2]).summary == "Ann: The board agrees."


@pytest.mark.parametrize("words", [7, 12, 20])
def test_a_label_counts_towards_the_length_and_comes_back_in_a_replay(words):
    trace = selector().explain(MEETING, words=words)
    for number, candidate in enumerate(trace.candidates):
        assert not candidate.cut
        assert len(candidate.summary.split()) <= words
        assert selector().replay(trace, number).summary == candidate.summary
