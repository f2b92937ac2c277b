"""Verified decoding, with verifiers that reject what a test names."""

import re
from dataclasses import replace
from functools import cache
from itertools import count

import pytest
import torch
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import summ_core
from app.examples import EXAMPLES
from summ_core import Trace
from summ_core.engine.verifying import RETRIES
from summ_core.explain.tree import path_of
from summ_core.search.constraints import Barred
from summ_core.summary.repair import Rejection, with_quotations
from tests.models.pretrained import tiny
from tests.tiny import TEXTS, tiny_model, tiny_summarizer

TEXT = EXAMPLES["ferry"].text
SHORT = {"min_length": 30, "max_length": 90, "beam_size": 2}


@cache
def plain():
    return summ_core.load("writer").explain(TEXT, **SHORT)


@cache
def first_draft():
    return summ_core.load("writer").summarize(TEXT, **SHORT).sentences


@pytest.fixture
def rejecting(monkeypatch):
    return lambda *arguments, **options: reject(monkeypatch, *arguments, **options)


def reject(monkeypatch, is_wrong, marked=None, quotation=""):
    """`is_wrong` hears each sentence and its number."""

    def rejections(draft, is_retry=False):
        for number, found in enumerate(re.finditer(r"\S.*?(?:\.(?= )|\Z)", draft)):
            if is_wrong(found[0], number):
                yield Rejection(found[0], found.span(), 0.1, "No.", marked, (), quotation)

    monkeypatch.setattr("summ_core.api.neural.verifier", lambda *_: rejections)


def verified(**more):
    return summ_core.load("writer").explain(TEXT, verify=True, **SHORT | more)


def test_only_the_action_that_completes_a_barred_opening_is_banned():
    log_probs, history = torch.zeros(1, 2, 4), torch.tensor([[[1, 2], [2, 2]]])
    Barred((1, 2, 3))(log_probs, history, torch.tensor([0]))
    Barred((1, 0))(log_probs, history, torch.tensor([0]))
    assert log_probs.isinf().nonzero().tolist() == [[0, 0, 3]]


def test_a_summary_with_nothing_to_reject_is_the_plain_one(rejecting):
    rejecting(lambda sentence, number: False)
    trace = verified()
    assert trace.candidates == plain().candidates[:1]
    assert (trace.tree, trace.repairs) == (plain().tree, ())


@pytest.mark.parametrize("words_kept", [0, 3])
def test_the_search_goes_back_to_the_marked_word_or_else_to_the_start(rejecting, words_kept):
    first, wrong, *_ = first_draft()
    word = list(re.finditer(r"\w+", wrong))[words_kept]
    rejecting(lambda sentence, _: sentence == wrong, word.span() if words_kept else None)
    trace = verified()
    (repair,) = trace.repairs
    assert [x.sentence for x in repair.rejected] == [wrong]
    assert (repair.outcome, repair.place) == ("rewritten", 1)
    assert trace.summary.startswith(f"{first} {repair.replacement}")
    assert repair.replacement.startswith(wrong[: word.start()].strip())
    assert not repair.replacement.startswith(wrong[: word.end()] + " ")

    branch = [node for node in trace.tree if node.fate == "rejected"]
    ours, theirs = trace.candidates[0].actions, plain().candidates[0].actions
    assert [x.action for x in branch] == theirs[branch[0].step : branch[-1].step + 1]
    assert branch[-1].word == "."
    assert branch[0].parent == path_of(trace.tree, ours, 0)[branch[0].step - 1]
    assert Trace.from_dict(trace.to_dict()) == trace


def test_after_its_tries_it_quotes_and_keeps_the_rest(rejecting):
    quotation = re.split(r"(?<=\.)\s+", TEXT)[3]
    rejecting(lambda sentence, number: number == 0, quotation=quotation)
    trace = verified()
    (repair,) = trace.repairs
    assert (repair.outcome, repair.replacement, repair.place) == ("quoted", quotation, 0)
    assert len(repair.rejected) == 1 + RETRIES
    assert trace.summary == " ".join([quotation, *first_draft()[1:]])
    quoted = "".join(node.word for node in trace.tree if node.fate == "quoted")
    assert quoted == "".join(quotation.lower().split())


@pytest.mark.parametrize("quotation", ["", "Qwzx is in no text.", "It is long. " * 40])
def test_with_nothing_that_it_can_quote_it_leaves_the_sentence_out(rejecting, quotation):
    tries = count()
    rejecting(lambda sentence, number: number == 0 and next(tries) <= RETRIES, None, quotation)
    summary = summ_core.load("writer").summarize(TEXT, verify=True, **SHORT)
    assert summary.sentences == first_draft()[1:]
    assert {(x.outcome, x.replacement) for x in summary.repairs} == {("left out", "")}
    assert "Verified decoding left out" in summary.notes[-1]


def test_the_users_own_words_are_never_rejected(rejecting):
    rejecting(lambda sentence, number: "Penguins" in sentence)
    trace = verified(prefix="Penguins steered the ferry")
    assert trace.summary.startswith("Penguins steered the ferry")
    assert not trace.repairs


@settings(max_examples=10)
@given(
    st.integers(0, 50),
    st.lists(st.booleans(), min_size=1, max_size=6),
    st.sampled_from(["", "The ferry was empty."]),
    st.sampled_from([{"beam_size": 1}, {"beam_size": 4, "groups": 2}, {"top_k": 3}]),
)
def test_whatever_is_rejected_it_ends_and_its_tree_holds_the_summary(seed, pattern, quote, search):
    calls, model = count(), tiny_summarizer(tiny_model(seed=seed), min_length=3, max_length=12)
    with pytest.MonkeyPatch.context() as patch:
        reject(patch, lambda *_: pattern[next(calls) % len(pattern)], (1, 2), quote)
        assume(model.summarize(TEXTS[0], verify=True, **search).text)
        calls = count()
        trace = model.explain(TEXTS[0], verify=True, **search)
    (candidate,) = trace.candidates
    assert len(path_of(trace.tree, candidate.actions, candidate.group)) <= 12
    assert all(x.parent is None or trace.tree[x.parent].step == x.step - 1 for x in trace.tree)
    forced = model.explain(TEXTS[0], summary=candidate.actions).candidates[0].log_prob
    assert candidate.log_prob == pytest.approx(forced, abs=1e-3)


@pytest.mark.parametrize("kind", ["bart", "llama"])
def test_a_pretrained_model_quotes_in_its_own_pieces(rejecting, kind):
    quotation = tiny.TEXT.partition(". ")[0] + "."
    rejecting(lambda sentence, _: sentence != quotation, quotation=quotation)
    summary = tiny.model_of(kind).summarize(tiny.TEXT, verify=True, min_length=4, max_length=8)
    assert summary.text == summary.repairs[0].replacement == quotation


def test_a_written_summary_takes_each_quotation_once():
    def wrong(start):
        return replace(Rejection("", (start, start + 4), 0, "", None, ()), quotation="True one.")

    summary, repairs = with_quotations("Bad. Good. Bad. Last.", [wrong(0), wrong(11)])
    assert summary == "True one. Good. Last."
    assert [(x.outcome, x.place) for x in repairs] == [("quoted", 0), ("left out", 2)]
