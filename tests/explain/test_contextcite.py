"""ContextCite, against scores that are worked out on texts written without the sentences."""

import json
from itertools import compress, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import summ_core
from summ_core import SummscopeError, Trace
from summ_core.api.function import FunctionSummarizer
from summ_core.explain.ablation import log_probs_keeping
from summ_core.explain.contextcite import Scorer, ablations_of, contextcite
from summ_core.explain.lasso import lasso
from summ_core.text.document import read_document
from summ_core.text.leaving_out import keeping
from tests.models.pretrained.tiny import model_of
from tests.models.selector.tiny import SENTENCES, TEXT, selector
from tests.tiny import tiny_model, tiny_summarizer

SUMMARY = "Okonedo visited a ferry. A diver found anchors."
SOME = [(1, 1, 0, 1, 0), (0, 0, 1, 1, 1), (1, 0, 0, 0, 0)]


def without(kept):
    return " ".join(compress(SENTENCES, kept))


def log_probs(model, trace, kept):
    return log_probs_keeping(model._engine_of(trace), read_document(TEXT), trace, kept)


def quoting(*names):
    """A summarizer with no network, and the texts that it is given."""

    def summarize(text):
        texts.append(text)
        return " ".join(x for name in names for x in SENTENCES if name in x and x in text)

    texts = []
    return FunctionSummarizer("quoting", summarize), texts


def test_the_lasso_shrinks_each_weight_of_an_orthogonal_design_by_the_penalty():
    inputs = np.array(list(product((0.0, 1.0), repeat=3)))  # each has a spread of a half
    weights, bias = lasso(inputs, inputs @ [[3.0], [-1.0], [0.1]] + 5, 0.1)
    assert weights[:, 0] == pytest.approx([2.8, -0.8, 0])
    assert bias == pytest.approx([5.05])


@pytest.mark.parametrize("seed", range(3))
def test_the_lasso_is_optimal_with_more_inputs_than_rows(seed):
    random = np.random.default_rng(seed)
    inputs, targets = (random.random((16, 24)) < 0.5).astype(float), random.normal(size=(16, 2))
    weights, bias = lasso(inputs, targets, 0.05)
    slopes = (inputs / inputs.std(0)).T @ (targets - inputs @ weights - bias) / 16
    assert np.abs(slopes).max() < 0.0501
    assert slopes[weights != 0] == pytest.approx(0.05 * np.sign(weights[weights != 0]), abs=1e-4)


@given(st.lists(st.booleans(), min_size=5, max_size=5).filter(any))
def test_a_document_without_some_sentences_is_that_of_the_text_without_them(kept):
    assert keeping(read_document(TEXT), kept) == read_document(without(kept))


def test_a_paragraph_s_break_outlasts_the_sentence_next_to_it():
    document = read_document("It rained. It hailed.\n\nBoats sank. Nobody drowned.")
    assert keeping(document, (1, 0, 0, 1)).text == "It rained.\n\nNobody drowned."


@pytest.mark.parametrize("kind", ["C10001-gate", "t5", "llama"])
def test_an_ablation_scores_the_summary_as_the_shorter_text_does(kind):
    model = model_of(kind) if kind.islower() else tiny_summarizer(tiny_model(kind))
    trace = model.explain(TEXT, summary=SUMMARY)
    for kept in SOME:
        expected = model.explain(without(kept), summary=SUMMARY).candidates[0].log_prob
        assert log_probs(model, trace, kept).sum().item() == pytest.approx(expected, abs=1e-3)


def test_an_ablation_keeps_the_what_if_on_the_same_words():
    model = tiny_summarizer(tiny_model("C10001-gate"))
    tokens = model.explain(TEXT).source_tokens
    changes = {"hide": [tokens.index("diver")], "close_gate": [0, tokens.index("rope")]}
    trace = model.explain(TEXT, summary="A shop.", **changes)
    shorter = model.explain(without((0, 0, 0, 1, 1)), summary="A shop.", hide=[1], close_gate=[15])
    assert shorter.source_tokens[15] == "rope"
    found = log_probs(model, trace, (0, 0, 0, 1, 1)).sum().item()
    assert found == pytest.approx(shorter.candidates[0].log_prob, abs=1e-4)


def test_a_selector_s_ablation_renumbers_its_sentences_and_rules_out_a_missing_one():
    trace = selector().explain(TEXT, summary=[4, 1, 2])
    shorter = selector().explain(without((0, 1, 0, 1, 1)), summary=[2, 1])
    found = log_probs(selector(), trace, (0, 1, 0, 1, 1))
    assert found[1] == -100
    assert found.sum().item() + 100 == pytest.approx(shorter.candidates[0].log_prob, abs=1e-3)
    causes = selector().attribute(trace, "contextcite", ablations=16).causes
    assert [each.ranking[0] for each in causes] == [0, 1, 3]


def test_the_weights_are_those_of_the_logit_of_each_sentence_s_probability():
    model, text = tiny_summarizer(), without((0, 1, 0, 1, 0))
    trace = model.explain(text, summary="The ferry. The harbour.")
    masks, logits = np.array([(1.0, 1), (1, 0), (0, 1)]), []
    for kept in masks:
        rest = " ".join(compress(SENTENCES[1::2], kept))
        chance = np.exp(sum(model.explain(rest, summary=trace.summary).log_probs[3:]))
        logits.append([np.log(chance / (1 - chance)) / 3])
    expected = 3 * lasso(masks, np.array(logits), 0.01)[0][:, 0]
    found = model.attribute(trace, "contextcite", word=4)
    assert expected.any()
    assert found.causes[1].weights == pytest.approx(expected, abs=1e-3)
    assert found.values == [found.causes[1].weights[n] for n in trace.source_sentences]
    assert Trace.from_dict(trace.including(found).to_dict()).attributions == (found,)


def test_it_finds_a_few_causes_among_more_sentences_than_ablations_and_knows_noise():
    trace = summ_core.load("lead-3").explain("It rained. " * 60, summary="It rained.")
    random = np.random.default_rng(1)
    scorer = Scorer("logit", lambda x: [9 * x[41] + 4 * x[7], random.normal()], [1, 1])
    found = contextcite(trace, None, ablations_of(trace, 32), scorer, lambda share: None)
    assert found.causes[0].ranking[:2] == [41, 7]
    assert found.causes[0].fit > 0.9 > 0.5 > found.fit


def test_without_a_network_it_asks_the_check_and_makes_the_calls_that_it_announced():
    model, texts = quoting("diver", "Okonedo")
    trace = model.explain(TEXT)
    assert [model.count_calls(trace), model.count_calls(trace, ablations=12)] == [31, 12]
    assert len(texts) == 1
    found = model.attribute(trace, "contextcite", ablations=12)
    assert len(set(texts[1:])) == len(texts[1:]) == found.ablations == 12
    assert (found.measure, [each.ranking[0] for each in found.causes]) == ("support", [3, 1])


@pytest.mark.parametrize(("failing", "calls"), [({3}, 17), (set(range(2, 99)), 4)])
def test_one_failed_call_costs_one_ablation_and_a_dead_model_is_soon_left_alone(failing, calls):
    def summarize(text):
        texts.append(text)
        return 1 / 0 if len(texts) in failing else SENTENCES[0]

    texts = []
    model = FunctionSummarizer("flaky", summarize)
    trace = model.explain(TEXT)
    if len(failing) == 1:
        assert model.attribute(trace, "contextcite", ablations=16).ablations == 15
    else:
        with pytest.raises(SummscopeError, match="ZeroDivisionError"):
            model.attribute(trace, "contextcite", ablations=16)
    assert len(texts) == calls


def test_what_cannot_be_done_is_refused_before_any_call(monkeypatch):
    model, texts = quoting("diver")
    trace, lone = model.explain(TEXT), model.explain(SENTENCES[3])
    monkeypatch.setenv("SUMMSCOPE_CHECKER", "none")
    for each, options, cause in [
        (trace, {}, "needs the checker"),
        (trace, {"ablations": 0}, "from 4 to"),
        (trace, {"word": 0, "instead": "crew"}, "whole sentences"),
        (lone, {}, "only one sentence"),
        (model.explain(TEXT, summary=SUMMARY), {}, "did not write"),
    ]:
        with pytest.raises(SummscopeError, match=cause):
            model.attribute(each, "contextcite", **options)
    assert len(texts) == 2


def test_the_command_announces_its_runs_and_lists_each_sentence_s_causes(summscope):
    code, out, remarks = summscope("explain", "--model", "lead-3", "--causes", stdin=TEXT)
    assert (code, remarks) == (0, "Finding the causes takes 7 runs of lead-3.\n")
    for number, block in enumerate(out.split("\n\n")):
        said, strongest, *_ = block.splitlines()
        assert said == SENTENCES[number]
        assert strongest.endswith(f"  [{number + 1}] {said}")
    assert number == 2
    _, out, _ = summscope("explain", "--causes", "--ablations", 4, "--json", stdin=TEXT)
    assert Trace.from_dict(json.loads(out)).attributions[0].ablations == 4


def test_a_profile_that_needs_the_missing_checker_stops_at_its_first_text(monkeypatch):
    model, texts = quoting("diver")
    monkeypatch.setenv("SUMMSCOPE_CHECKER", "none")
    with pytest.raises(SummscopeError, match="needs the checker"):
        model.profile([TEXT] * 3, "contextcite")
    assert len(texts) == 1
