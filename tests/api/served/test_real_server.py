"""A real model behind `transformers serve`, on loopback."""

import csv
import json
import shlex
import sys

import pytest

import summ_core
from tests.api.served.mock import STORY
from tests.browser.serving import serving

pytestmark = pytest.mark.slow

HUB_NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
MODEL = f"openai:{HUB_NAME}"
BRIEF = "{text}\n\nSay in one sentence what happened."
CONTEXT = 300


@pytest.fixture(scope="module")
def model():
    summ_core.download(HUB_NAME)
    command = (
        f"{shlex.quote(sys.executable)} -m transformers.cli.transformers serve {HUB_NAME} "
        f"--host 127.0.0.1 --port $PORT --device cpu --dtype float32 --max-model-len {CONTEXT}"
    )
    with serving(command, HF_HUB_OFFLINE="1") as address, pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_BASE_URL", f"{address}/v1")
        yield summ_core.load(MODEL)


def test_it_streams_the_summary_that_the_same_weights_write_here(model):
    heard = []
    summary = model.streaming_to(heard.append).summarize(STORY)
    assert summary.text.split() == summ_core.load(HUB_NAME).summarize(STORY).text.split()
    assert heard[-1] == summary.text
    assert len(set(heard)) > 3


def test_two_prompts_are_compared_and_checked(model, summscope, tmp_path):
    data, first, both = (tmp_path / name for name in ("texts.jsonl", "first.csv", "both.csv"))
    texts = [STORY, " ".join([STORY] * 12)]
    data.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    assert summscope("summarize", data, "-m", MODEL, "--out", first)[0] == 0
    assert summscope("summarize", first, "-m", MODEL, "--prompt", BRIEF, "--out", both)[0] == 0
    with both.open(encoding="utf-8-sig") as file:
        fitting, long = csv.DictReader(file)
    columns = {"usual": f"{MODEL} summary", "brief": f"{MODEL} summary (new)"}
    assert len({fitting[name] for name in columns.values()} - {""}) == 2
    assert "too long for the model" in long[f"{MODEL} note"]

    compared = summ_core.Comparison(summ_core.read_table(both), columns, model=True)
    assert all(compared.rows[name][0].check.has_verdict for name in columns)


def test_it_is_asked_again_until_no_sentence_is_doubtful(model):
    prompt = "{text}\n\nHow old is Ada Quill?"
    draft = model.summarize(STORY, prompt=prompt, max_length=14)
    trace = model.explain(STORY, prompt=prompt, max_length=14, verify=True)
    assert any(x.doubtful for x in summ_core.check(STORY, draft).sentences)
    assert trace.repairs[0].rejected[0].sentence in draft.text
    assert not any(x.doubtful for x in summ_core.check(STORY, trace.summary).sentences)


def test_the_sentences_that_caused_its_summary_are_found(model):
    trace = model.explain(STORY, prompt=BRIEF, max_length=30)
    assert model.count_calls(trace) == 16
    found = model.attribute(trace, "contextcite")
    assert "cafe" in trace.summary
    assert "40,000" not in trace.summary
    assert (found.measure, found.ablations) == ("support", 15)
    ranking, cost, cafe = found.causes[0].ranking, 1, 2
    assert cafe in ranking[:2]
    assert cost not in ranking[:2]
