"""What the last release's docs promise outside their examples still works, with no submodule."""

import json
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import summ_core

APP = Path(__file__).parent.parent / "app" / "main.py"
TEXT = "The council said on Friday that the museum will close. Repairs take six days. Few mind."
TABLE = b"text,summary\nA ferry sank in the bay. Nobody was hurt.,A ferry sank.\n"
SETTINGS = {
    "beam_size": 4,
    "n_best": 2,
    "min_length": 2,
    "max_length": 9,
    "length_penalty": 1.5,
    "block_ngrams": 2,
    "unknown": "avoid",
    "whole_sentences": False,
    "sibling_penalty": 0.1,
    "groups": 2,
    "group_penalty": 1,
    "top_k": 0,
    "top_p": 1,
    "seed": 3,
    "mmi_weight": 0.1,
    "mmi_length_weight": 0.5,
    "reverse_model": None,
    "mmr_weight": 0,
}


def test_a_program_summarizes_explains_and_scores():
    model = summ_core.load("seass-pointer")
    summary = model.summarize(TEXT, by_section=False, **SETTINGS)
    assert len(summary.candidates) == 2
    assert str(summary) == summary.text == " ".join(summary.sentences)
    assert summ_core.rouge(summary.text, [summary.text], max_bytes=75).rougeL.f1 == 100
    assert [bool(found.error) for found in model.summarize_many([TEXT, ""])] == [False, True]

    trace = model.explain(TEXT, close_gate=[0], hide=[1], prefix="Museum")
    assert trace.summary.startswith("Museum")
    assert summ_core.Trace.from_dict(json.loads(trace.to_json())) == trace
    assert model.replay(trace, candidate=1).summary == trace.candidates[1].summary
    assert model.explain(TEXT, prefix=trace.prefix_with(word=1, alternative=1)).summary
    assert model.explain(TEXT, summary="Museum will close").summary == "Museum will close"
    for method in ("gate", "integrated-gradients", "occlusion"):
        assert len(model.attribute(trace, method, word=0).values) == len(trace.source_tokens)
    with pytest.raises(summ_core.SummscopeError):
        model.summarize(TEXT, beam_size=0)


def test_a_program_reads_files_and_writes_a_table():
    text = summ_core.read_file(TEXT.encode(), name="story.txt")
    assert isinstance(text, str)
    assert text == TEXT
    assert summ_core.split_sections(text) == [(0, len(text))]
    table, counts = summ_core.read_table(TABLE, name="table.csv"), []
    done = summ_core.summarize_table(
        table, {"lead": summ_core.load("lead-3")}, text_column="text", done={}, report=counts.append
    )
    assert counts == [1]
    assert done.rows[0]["lead summary"] == table.rows[0][table.text_column()]
    assert json.loads(summ_core.write_table(done, format="jsonl")) == done.rows[0]


def test_a_link_opens_the_first_page_with_its_settings():
    link = {"model": "seass", "example": "fossil", "min_length": "3", "max_length": "9"}
    link |= {"beam_size": "2", "sibling_penalty": "1.0"}
    page = AppTest.from_file(str(APP), default_timeout=120)
    page.query_params.update(link)
    assert not page.run().exception
    assert not page.error
    assert {name: "".join(page.query_params[name]) for name in link} == link
