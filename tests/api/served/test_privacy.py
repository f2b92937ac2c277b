"""Texts go only to the named server, and the key goes nowhere else."""

import json
import logging
import traceback
from dataclasses import replace

import pytest

import summ_core
from summ_core import SummscopeError
from summ_core.api.served.address import named_server
from summ_core.api.served.failures import quotation
from tests.api.served.mock import KEY, MODEL, REPLY, STORY, mock_server, status


@pytest.fixture
def no_client(monkeypatch):
    """These tests name other hosts, or none, and nothing may call them."""
    monkeypatch.setattr("openai.OpenAI", lambda **options: pytest.fail("a client was made"))


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        (None, "No server is named"),
        (" ", "No server is named"),
        (KEY, "not a web address"),
        ("127.0.0.1:8080/v1", "not a web address"),
        ("http://127.0.0.1:99999/v1", "not a web address"),
        ("http://a..example/v1", "not a web address"),
        (f"http://me:{KEY}@127.0.0.1/v1", "no password"),
        (f"http://127.0.0.1/v1?key={KEY}", "no query"),
    ],
)
def test_a_key_alone_or_a_wrong_address_names_no_server(no_client, monkeypatch, url, cause):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    if url:
        monkeypatch.setenv("OPENAI_BASE_URL", url)
    for find in (summ_core.load, summ_core.model_info):
        with pytest.raises(SummscopeError, match=cause) as refusal:
            find(MODEL)
        assert KEY not in str(refusal.value)


@pytest.mark.parametrize(
    ("url", "place"),
    [
        ("http://localhost:11434/v1", "localhost:11434, on this machine"),
        ("http://[::1]:8080/v1/", "[::1]:8080, on this machine"),
        ("https://localhost.example/account/v1", "localhost.example"),
        ("http://lab.example:8000/v1", "lab.example:8000, unencrypted"),
    ],
)
def test_the_place_is_told_without_a_call(no_client, monkeypatch, url, place):
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    assert summ_core.model_info(MODEL).server == summ_core.load(MODEL).server == place


@pytest.mark.parametrize(
    ("name", "variables", "cause"),
    [
        ("openai:", {}, "the server's name for the model"),
        ("openai:http://127.0.0.1/v1", {}, "goes in OPENAI_BASE_URL"),
        (MODEL, {"OPENAI_API_KEY": f"{KEY}\n{KEY}"}, "line break"),
        (MODEL, {"SUMMSCOPE_SERVER_TIMEOUT": "nan"}, "number of seconds"),
    ],
)
def test_other_mistakes_are_named(server, monkeypatch, name, variables, cause):
    for variable, value in variables.items():
        monkeypatch.setenv(variable, value)
    with pytest.raises(SummscopeError, match=cause):
        summ_core.load(name)


def test_neither_a_redirect_nor_a_proxy_takes_a_local_text_elsewhere(server, monkeypatch):
    with mock_server() as other:
        for name in ("HTTP_PROXY", "http_proxy"):
            monkeypatch.setenv(name, f"http://{other.host}")
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        server.answer = lambda _: status(307, headers={"Location": f"{other.url}/chat/completions"})
        with pytest.raises(SummscopeError, match=r"redirects \(307\)"):
            summ_core.load(MODEL).summarize(STORY)
        assert (len(server.requests), other.requests) == (1, [])


@pytest.mark.parametrize("name", ["all_proxy", "SSL_CERT_FILE"])
def test_a_proxy_or_certificate_that_cannot_be_used_is_named(server, monkeypatch, name):
    as_remote = replace(named_server(), is_local=False)
    monkeypatch.setattr("summ_core.api.served.summarizer.named_server", lambda: as_remote)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv(name, f"socks://me:secret@{server.host}")
    with pytest.raises(SummscopeError, match=f"Nothing was sent.*{name.upper()}") as failure:
        summ_core.load(MODEL).explain(STORY)
    assert "secret" not in "".join(traceback.format_exception(failure.value))
    assert not server.requests


def test_a_local_server_needs_no_key(server, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    assert summ_core.load(MODEL).summarize(STORY).text == REPLY


@pytest.mark.parametrize("code", [400, 401, 500])
def test_a_server_that_quotes_the_key_gets_it_into_no_error_or_log(server, caplog, code):
    caplog.set_level(logging.DEBUG)
    server.answer = lambda request: status(code, f"Bad key {KEY}")
    with pytest.raises(SummscopeError) as failure:
        summ_core.load(MODEL).explain(STORY)
    assert failure.value.__context__ is None
    assert caplog.text
    assert KEY not in "".join(traceback.format_exception(failure.value)) + caplog.text


def test_no_trace_page_or_file_has_the_key(server, summscope, tmp_path):
    answers = iter([f"Your key is {KEY}.", f"Your key is {KEY}.", status(400, KEY)])
    server.answer = lambda request: next(answers)
    trace = summ_core.load(MODEL).explain(STORY)
    data = tmp_path / "texts.jsonl"
    data.write_text("".join(json.dumps({"text": x}) + "\n" for x in (STORY, REPLY)))
    printed = summscope("summarize", data, "-m", MODEL, "--out", tmp_path / "out.csv")
    files = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert {"out.csv", ".out.csv.unfinished"} <= files.keys()
    shown = [trace.to_json(), trace.to_html(), printed, files, summ_core.model_info(MODEL)]
    assert KEY not in str([*shown, named_server()])


def test_no_cut_leaves_a_part_of_the_key(server):
    named = named_server()
    for length in range(300):
        said = quotation({"detail": [{"msg": f"{('ab ' * 100)[:length]}{KEY} end"}]}, named)
        assert said
        assert KEY[:8] not in said
