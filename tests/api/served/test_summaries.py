"""What a served model is asked, and what becomes of its reply."""

import json
from threading import Event

import pytest

import summ_core
from summ_core import SummscopeError
from tests.api.served.mock import KEY, MODEL, REPLY, STORY, chunk, saying, status


def test_the_text_goes_in_the_prompt_to_the_named_model_with_the_key(server):
    summary = summ_core.load(MODEL).summarize(STORY)
    assert (summary.model, summary.text, summary.notes) == (MODEL, REPLY, ())
    assert summary.sentences == ["The Harbour Museum will close on Monday.", "The cafe stays open."]
    (request,) = server.requests
    assert (request["model"], request["stream"], request["temperature"]) == ("mock:1b", True, 0)
    assert server.asked == [f"{STORY}\n\nSummarize the article above in two or three sentences."]
    assert server.keys == [f"Bearer {KEY}"]


def test_a_prompt_is_no_template_but_for_the_text_mark(server):
    model = summ_core.load(MODEL)
    model.summarize(STORY, prompt="As {json}: {text} Briefly.")
    model.summarize(STORY, prompt="Write a headline.")
    assert server.asked == [f"As {{json}}: {STORY} Briefly.", f"Write a headline.\n\n{STORY}"]


def test_the_text_is_heard_before_the_reply_has_ended(server):
    heard, was_heard = [], Event()
    server.answer = lambda request: [chunk(content="It"), was_heard, *saying(" shuts.")]

    def hear(text):
        heard.append(text)
        was_heard.set()

    summ_core.load(MODEL).streaming_to(hear).summarize(STORY)
    assert list(dict.fromkeys(heard)) == ["It", "It shuts."]


def test_a_summary_and_its_trace_are_one_call_and_keep_the_replys_lines(server):
    reply = "- The museum will close\n- The work will cost **90,000** euros"
    server.answer = lambda request: f"<think>Let me see.</think>\n\n{reply}\n"
    model = summ_core.load(MODEL)
    summary, trace = model.summarize(STORY), model.explain(STORY)
    assert summary.text == trace.summary == reply
    assert len(summary.sentences) == 2
    assert [len(x["findings"]) for x in trace.check["sentences"]] == [0, 1]
    assert summ_core.Trace.from_dict(json.loads(trace.to_json())) == trace
    assert len(server.requests) == 1


def test_the_maximum_length_stops_a_reply_and_leaves_out_its_reasoning(server):
    server.answer = lambda request: [
        *saying(f"<think>{'hm ' * 20}</think>{REPLY}", None),
        server.closing,
    ]
    summary = summ_core.load(MODEL).summarize(STORY, max_length=4)
    assert summary.text == "The Harbour Museum will"
    assert summary.candidates[0].cut
    assert summary.notes == ("The reply was cut off at the maximum length, 4 tokens.",)


def test_sampling_is_passed_on_and_other_settings_get_a_note(server):
    summary = summ_core.load(MODEL).summarize(STORY, top_p=0.5, seed=7, beam_size=3)
    assert [server.requests[0][x] for x in ("temperature", "top_p", "seed")] == [1, 0.5, 7]
    assert summary.notes == ("A server does its own search, so it was not given beam_size.",)


@pytest.mark.parametrize(
    "refusal", [status(400, "No.", param="temperature"), status(422, "'temperature' is fixed")]
)
def test_an_option_that_the_model_refuses_is_left_out_from_then_on(server, refusal):
    server.answer = lambda request: refusal if "temperature" in request else REPLY
    first, second = summ_core.load(MODEL).summarize_many([STORY, STORY + " Really."])
    assert first.text == second.text == REPLY
    assert first.notes == ("This model takes no temperature, so its replies may vary.",)
    assert len(server.requests) == 3


def test_a_long_text_is_sent_by_section(server):
    text = "\n\n".join(f"In year {n} the museum was repaired. {STORY}" for n in range(40))
    summary = summ_core.load(MODEL).summarize(text, by_section=True)
    assert 1 < len(server.requests) == len(summ_core.split_sections(text))
    assert summary.text == "\n\n".join([REPLY] * len(server.requests))


def test_what_needs_a_network_is_refused_before_any_call(server, summscope):
    model = summ_core.load(MODEL)
    for attempt in (lambda: model.explain(STORY, hide=[0]), lambda: model.profile([STORY])):
        with pytest.raises(SummscopeError, match="behind a server"):
            attempt()
    assert not server.requests


def test_the_commands_take_its_name_and_say_where_texts_go(server, summscope, tmp_path):
    told = f"Note: {MODEL} sends texts to {server.host}, on this machine.\n"
    assert summscope("summarize", "-m", MODEL, stdin=STORY) == (0, REPLY + "\n", told)
    _, trace, _ = summscope("explain", "-m", MODEL, "--json", stdin=STORY)
    assert json.loads(trace)["summary"] == REPLY
    data = tmp_path / "data.jsonl"
    data.write_text(json.dumps({"text": STORY, "summary": REPLY}) + "\n")
    _, scores, _ = summscope(
        "evaluate", "--data", data, "-m", MODEL, "--against", "lead-3", "--json"
    )
    assert json.loads(scores)["rouge1"] == 100
    assert "no checkpoint" in summscope("evaluate", "--data", data, "-m", MODEL, "--record", "x")[0]
