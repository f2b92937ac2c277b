"""Each failure costs one row, and no row is paid for twice."""

import csv
import json

import pytest

import summ_core
from summ_core import Table
from tests.api.served.mock import MODEL, REPLY, STORY, chunk, saying, status

LONG = " ".join([STORY] * 30)
TOO_LONG = "This model's maximum context length is 512 tokens."
# What the server does, the calls that this takes, and the cause. The client tries three times.
PASSING = {
    "429": (status(429, "Slow down."), 3, "rate limit or quota (429). It said: “Slow down.”"),
    "500": (status(500, "Out of memory."), 3, "failed (500). It said: “Out of memory.”"),
    "a proxy's page": ((502, "<html>Bad gateway</html>", {}), 3, "failed (502)."),
    "too long": (status(400, TOO_LONG), 1, "The text is too long for the model"),
    "too large": (status(413), 1, "The text is too long for the model"),
    "no such model": (status(404, "Not pulled."), 1, "has no such model"),
    "a broken stream": (saying("The museum", None), 1, "cut off: the server broke off"),
    "an error in the stream": ([chunk(content="A"), status(0, "Oops")[1]], 1, "during its reply"),
    "no JSON": ([b"data: {\n\n"], 1, "no stream of chat completions"),
    "another shape": ([{"choices": [7]}], 1, "no stream of chat completions"),
    "a web page": ((200, "<html></html>", {}), 1, "no stream of chat completions"),
}
FINAL = {
    "a refusal": ([chunk(refusal="I can't."), chunk("stop")], 1, "refused. It said: “I can't.”"),
    "a filter": (saying("The", "content_filter"), 1, "Its content filter stopped the reply."),
    "cut off": (saying("The museum", "length"), 1, "cut off at the server's own limit"),
    "cut silently": (saying(REPLY, tokens_read=512), 1, "The server read only 512 tokens."),
    "only thoughts": (saying("<think>Hm.</think>"), 1, "reply has no words"),
    "endless thoughts": ([chunk(content="<think>" + "hm " * 20_000)], 1, "did not end"),
}


def failing_on_the_long_text(server, answer):
    server.answer = lambda request: answer if LONG in request["messages"][0]["content"] else REPLY


def run(**kept):
    texts = [STORY, LONG, STORY + " So far."]
    table = Table("t", ["text"], [{"text": text} for text in texts], ["1", "2", "3"])
    return summ_core.summarize_table(table, {"it": summ_core.load(MODEL)}, **kept)


@pytest.mark.parametrize("kind", PASSING | FINAL)
def test_a_failure_costs_one_row_and_is_asked_again_only_if_it_may_pass(server, kind):
    answer, calls, cause = (PASSING | FINAL)[kind]
    failing_on_the_long_text(server, answer)
    result = run(done=(done := {}))
    assert [row["it summary"] for row in result.rows] == [REPLY, "", REPLY]
    assert list(result.problems) == [1]
    assert cause in result.rows[1]["it note"]
    assert len(server.requests) == 2 + calls

    server.answer = lambda request: REPLY
    again = run(done=json.loads(json.dumps(done)))
    assert len(server.requests) == 2 + calls + (kind in PASSING)
    assert again.problems == ({} if kind in PASSING else result.problems)


@pytest.fixture
def no_pauses(monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)


def test_a_timeout_costs_one_row(server, monkeypatch, no_pauses):
    monkeypatch.setenv("SUMMSCOPE_SERVER_TIMEOUT", "0.1")
    server.answer = lambda request: [chunk(content="The"), server.closing]
    (stalled,) = summ_core.load(MODEL).summarize_many([STORY])
    server.answer = lambda request: server.closing.wait(120) and REPLY
    (silent,) = summ_core.load(MODEL).summarize_many([STORY])
    for summary in (stalled, silent):
        assert "timed out; SUMMSCOPE_SERVER_TIMEOUT sets the wait, now 0.1 seconds" in summary.error
        assert summary.failure == "passing"


def test_a_server_that_hangs_up_is_named(server, monkeypatch, no_pauses):
    monkeypatch.setattr(server, "finish_request", lambda request, address: None)
    with pytest.raises(summ_core.SummscopeError, match=f"{server.host} cannot be reached"):
        summ_core.load(MODEL).summarize(STORY)


def test_the_clients_own_retry_hides_one_failure(server):
    answers = iter([status(429), status(500), REPLY])
    server.answer = lambda request: next(answers)
    assert summ_core.load(MODEL).summarize(STORY).text == REPLY


def test_a_failure_that_is_held_is_not_asked_again(server):
    failing_on_the_long_text(server, status(404))
    kept = {"done": {}, "failed": {}}
    assert run(**kept).problems == run(**kept).problems != {}
    assert len(server.requests) == 3


def test_a_stopped_command_and_then_a_failed_row_are_resumed_without_paying_twice(
    server, summscope, tmp_path, monkeypatch
):
    data, out = tmp_path / "texts.jsonl", tmp_path / "out.csv"
    data.write_text("".join(json.dumps({"text": f"Room {n} is shut."}) + "\n" for n in range(5)))
    command = ("summarize", data, "-m", MODEL, "--prompt", "{text}", "--out", out)
    served = type(summ_core.load(MODEL))
    write = served._write

    def stopping(self, document, search):
        if "Room 2" in document.text:
            raise KeyboardInterrupt
        return write(self, document, search)

    with monkeypatch.context() as patched:
        patched.setattr(served, "_write", stopping)
        assert summscope(*command)[0] == 130
    server.answer = lambda request: status(404) if "Room 3" in str(request) else REPLY
    code, _, told = summscope(*command)
    assert (code, told.count("Resuming: 2 summaries"), told.count("same command to ask")) == (
        0,
        1,
        1,
    )
    server.answer = lambda request: REPLY
    monkeypatch.setenv("OPENAI_API_KEY", "sk-another-fictional-key")
    assert summscope(*command)[0] == 0
    assert server.asked == [f"Room {n} is shut." for n in (0, 1, 2, 3, 4, 3)]
    assert [row[f"{MODEL} summary"] for row in csv.DictReader(out.open(encoding="utf-8-sig"))] == [
        REPLY
    ] * 5
    assert not list(tmp_path.glob(".*unfinished"))
