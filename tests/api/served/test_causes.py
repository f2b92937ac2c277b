"""Leaving sentences out, through a server."""

import logging
import re
from math import log

import pytest

import summ_core
from summ_core.api.served.address import named_server
from summ_core.api.served.chat import Chat
from summ_core.api.served.rating import rating_scorer
from summ_core.text.document import read_document
from tests.api.served.mock import MODEL, REPLY, STORY, status

CAUSES = {"Monday": "The Harbour Museum will close on Monday.", "cafe": "The cafe stays open."}


def extracting(request):
    if "prompt_logprobs" in request:
        return status(400, "Unknown parameter.")
    text = request["messages"][0]["content"]
    return " ".join(said for word, said in CAUSES.items() if word in text) or "Nothing happens."


def rating(request):
    """A cause's word has a probability of 0.1 if the text lacks it, and any other token 0.5."""
    if request.get("stream"):
        return REPLY
    asked, said = (message["content"] for message in request["messages"])
    tokens = ["user", "\n", *asked.split(), "assistant", "\n", *re.findall(r" ?\w+|\S", said)]
    rare = [f" {word}" for word in CAUSES if word not in asked]
    places = [
        {"7": {"logprob": log(0.1 if x in rare else 0.5), "rank": 1, "decoded_token": x}}
        for x in tokens
    ]
    return 200, {"choices": [], "prompt_logprobs": [None, *places]}, {}


@pytest.mark.parametrize(("answer", "measure"), [(extracting, "support"), (rating, "logit")])
def test_the_causes_are_found_in_no_more_calls_than_were_told(server, caplog, answer, measure):
    server.answer = answer
    model, told = summ_core.load(MODEL), []
    trace = model.explain(STORY, verify=True)
    assert (model.count_calls(trace), len(server.requests)) == (16, 1)  # 15 sets of 4 sentences

    logger = logging.getLogger("summ_core.api.summarizer")
    logger.addFilter(hear := lambda x: told.append((x.getMessage(), len(server.requests))))
    found = model.attribute(trace, "contextcite")
    logger.removeFilter(hear)
    assert told == [(f"This explanation makes up to 16 calls to {model.server}.", 1)]
    assert found.measure == measure
    assert [causes.ranking[0] for causes in found.causes] == [0, 2]
    assert 15 <= len(server.requests) - 1 <= 16

    server.requests.clear()
    model.attribute(trace, "contextcite", word=9)
    assert not server.requests


def test_a_sentences_score_is_the_logit_of_its_own_tokens(server):
    server.answer = rating
    trace = summ_core.load(MODEL).explain(STORY)
    chat, part = Chat(named_server(), "mock"), read_document(STORY)
    scorer = rating_scorer(chat, lambda text: {"role": "user", "content": text}, part, trace)
    first, second = 0.5**8, 0.1 * 0.5**4
    expected = [log(p / (1 - p)) for p in (first, second, first * second)]
    assert scorer.scores([True, True, False, True]) == pytest.approx(expected)
    assert scorer.sizes == [8, 5, 13]
    assert server.requests[-1]["continue_final_message"]


def test_a_profile_needs_no_network(server):
    server.answer = rating
    profile = summ_core.load(MODEL).profile([STORY, "One sentence alone."], "contextcite")
    assert (profile.texts, profile.skipped) == (1, 1)
    assert profile.by_sentence[0] + profile.by_sentence[2] > 95
