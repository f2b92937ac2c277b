"""A selector's trace holds what its search used."""

import json

import pytest
import torch

import summ_core
from summ_core import SummscopeError, Trace, limits
from summ_core.checkpoint.store import save_checkpoint
from tests.models.selector.test_search import SEARCHES
from tests.models.selector.tiny import SENTENCES, TEXT, checkpoint, selector, source_of, tokens_of
from tests.tiny import tiny_summarizer

TERMS = {"content", "coverage", "main_point", "key_fact", "dangling", "debris"}


def score_of(decision, action):
    return decision.scores[action - 1] if action else 0


@pytest.mark.parametrize("search", SEARCHES[:-1], ids=str)
def test_every_decision_holds_the_numbers_of_the_tree_and_of_its_candidate(search):
    first = selector().explain(TEXT, min_length=20, max_length=40, **search)
    paths = []
    for node in first.tree:
        paths.append((*(() if node.parent is None else paths[node.parent]), node.action))
    for number, candidate in enumerate(first.candidates):
        trace, total = selector().replay(first, number), 0
        assert trace.summary == candidate.summary
        for step, decision in enumerate(trace.decisions):
            assert set(decision.terms) == TERMS
            sums = list(map(sum, zip(*decision.terms.values(), strict=True)))
            assert decision.scores == pytest.approx(sums, abs=1e-4)
            before, bars = tuple(candidate.actions[:step]), [decision.stop_bar, *decision.bars]
            weighed = [x for x, path in zip(first.tree, paths, strict=True) if path[:-1] == before]
            assert candidate.actions[step] in [node.action for node in weighed]
            for node in weighed:
                assert bars[node.action] is None
                expected = total + score_of(decision, node.action)
                assert node.log_prob == pytest.approx(expected, abs=1e-4)
            total += score_of(decision, candidate.actions[step])
        assert candidate.score == pytest.approx(total, abs=1e-4)


def test_a_summary_given_as_actions_scores_as_it_did_in_the_search():
    (found, *_) = selector().explain(TEXT, sentences=3).candidates
    (given,) = selector().explain(TEXT, sentences=3, summary=found.actions).candidates
    assert (given.score, given.log_prob) == pytest.approx((found.score, found.log_prob), abs=1e-4)


def test_each_word_names_the_step_that_brought_it_and_each_step_what_was_said():
    trace = selector().explain(TEXT, summary=[4, 2])
    assert trace.summary == f"{SENTENCES[1]} {SENTENCES[3]}"
    assert trace.summary_steps == [[1]] * 9 + [[0]] * 8
    said = {trace.source_tokens[place].lower() for place in trace.decisions[1].said}
    assert said == set("a diver found two anchors off ansel .".split())
    assert [sum(row) for row in trace.attention] == pytest.approx([1] * 17)
    assert Trace.from_dict(json.loads(trace.to_json())) == trace


def test_a_bar_says_why_a_sentence_could_not_be_taken():
    text, hide = f"{TEXT} {SENTENCES[1]}", tokens_of(selector().explain(TEXT), 4)
    trace = selector().explain(text, prefix=[2], hide=hide, min_length=15, max_length=23)
    step = trace.decisions[1]
    assert step.bars == ["too long", "taken", None, None, "hidden", "duplicate"]
    assert step.stop_bar == "too short"
    last = selector().explain(TEXT, prefix=[1], sentences=1).decisions[-1]
    assert (last.bars, last.stop_bar) == (["taken", *["enough"] * 4], None)


def test_gate_saliency_is_the_score_s_slope_as_a_word_s_gate_closes():
    trace, model = selector().explain(TEXT, summary=[1, 3]), checkpoint().model
    memory = model.encode(source_of(TEXT))

    def score(place, share):
        gate = memory.gate.clone()
        gate[0, place] *= share
        return model.force(model.with_gate(memory, gate), torch.tensor([[1, 3, 0]])).scores.sum()

    for place in (1, 20, 30):
        slope = (score(place, 1.01) - score(place, 0.99)).item() / 0.02
        assert trace.gate_saliency[place] == pytest.approx(slope, abs=5e-3)
    assert selector().attribute(trace, "gate").values == pytest.approx(trace.gate_saliency)


@pytest.mark.parametrize("method", ["gate", "gradient", "integrated-gradients", "occlusion"])
def test_why_one_sentence_and_not_another_is_the_gap_between_their_scores(method):
    trace = selector().explain(TEXT, summary=[2])
    found = selector().attribute(trace, method, 0, instead=trace.rival(0))
    step = trace.decisions[0]
    assert found.log_odds == pytest.approx(step.scores[1] - score_of(step, found.instead), abs=1e-4)
    assert len(found.values) == len(trace.source_tokens)
    assert any(found.values)


def test_with_every_gate_closed_there_is_still_a_summary():
    trace = selector().explain(TEXT, close_gate=range(57))
    assert trace.summary in SENTENCES
    assert not any(trace.gate_openness + trace.gate_saliency)


@pytest.mark.parametrize("search", [{"max_length": 5}, {"words": 5}, {"sentences": 1}])
def test_a_user_s_sentences_stay_whole_under_any_limit(search):
    assert selector().explain(TEXT, summary=[1, 2], **search).summary == " ".join(SENTENCES[:2])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"hide": range(57)}, "Every word is hidden"),
        ({"hide": [57]}, "positions run from 0 to 56"),
        ({"hide": range(17), "prefix": [1]}, "hidden sentence"),
        ({"prefix": [6]}, "do not belong"),
        ({"prefix": [1, 1]}, "at most once"),
        ({"summary": [1, 0, 2]}, "at most once"),
        ({"summary": []}, "empty"),
        ({"prefix": [0]}, "empty"),
        ({"heads_off": [(0, 0)]}, "no heads"),
    ],
)
def test_an_impossible_what_if_is_refused(changes, cause):
    with pytest.raises(SummscopeError, match=cause):
        selector().explain(TEXT, **changes)


def test_a_trace_that_would_be_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "TRACED_TOKENS", 600)
    with pytest.raises(SummscopeError, match="holds up to 600 tokens"):
        selector().explain("the storm " * 301)
    with pytest.raises(SummscopeError, match="a summary of up to 400 tokens"):
        selector().explain("the storm " * 300, words=401)


@pytest.mark.parametrize("name", ["mine", "article", "writer"])
def test_a_user_s_selector_follows_its_own_traces_and_hands_words_to_writer(name, tmp_path):
    save_checkpoint(tmp_path / name, checkpoint())
    model = summ_core.load(tmp_path / name)
    own = Trace.from_dict(model.explain(TEXT).to_dict())
    assert (
        model.replay(own, 1).decisions == selector().replay(selector().explain(TEXT), 1).decisions
    )

    handed_on = model.explain(TEXT, prefix="The mayor", sentences=1, max_length=8)
    assert (handed_on.model, handed_on.decisions) == ("writer", None)
    assert "the model writer took your words" in handed_on.notes[0]
    assert model.replay(handed_on, 1).summary.startswith("The mayor")
    assert any(model.attribute(handed_on, "gate").values)


def test_a_trace_from_a_namesake_of_the_other_kind_is_refused():
    models = selector(), tiny_summarizer()
    for one, other in (models, models[::-1]):
        with pytest.raises(SummscopeError, match="another model that is named tiny"):
            one.replay(other.explain(TEXT), 1)


@pytest.mark.parametrize("length", ["sentences", "words"])
def test_a_model_of_words_takes_no_length_in_sentences_or_words(length):
    with pytest.raises(SummscopeError, match="needs a model that chooses sentences"):
        tiny_summarizer().summarize(TEXT, **{length: 2})
