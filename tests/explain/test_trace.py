import json
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import summ_core
from summ_core import SummscopeError, Trace
from summ_core.metrics.statistics import describe
from summ_core.text.document import read_document
from tests.tiny import ADDITIONS, FIXTURES, TEXTS, tiny_model, tiny_summarizer

TEXT = TEXTS[0]


def summarizer(variant="C10001-gate", **switches):
    return tiny_summarizer(tiny_model(variant, **switches), min_length=4)


@pytest.mark.parametrize(
    ("variant", "lacks"),
    [
        ("G00000", {"p_gen", "gate_saliency", "raw_attention", "decoder_attention"}),
        ("C11100", {"gate_saliency"}),
        ("C10001-gate", {"raw_attention", "decoder_attention"}),
        ("seass", {"p_gen", "raw_attention", "decoder_attention"}),
    ],
)
def test_a_trace_has_the_model_s_signals_and_null_for_the_rest(variant, lacks):
    model = summarizer(variant)
    trace = json.loads(model.explain(TEXT).to_json())
    written, read = len(trace["summary_tokens"]), len(trace["source_tokens"])
    shapes = {
        "attention": (written, read),
        "coverage": (written, read),
        "raw_attention": (written, read),
        "decoder_attention": (written, written),
        "p_gen": (written,),
        "gate_saliency": (read,),
    }
    assert {name for name in shapes if trace[name] is None} == lacks
    assert all(np.shape(trace[name]) == shapes[name] for name in shapes.keys() - lacks)
    assert trace["summary"] == model.summarize(TEXT).text
    assert np.sum(trace["attention"], 1) == pytest.approx(1, abs=1e-5)


def test_coverage_is_as_it_stood_before_each_step():
    trace = summarizer().explain(TEXT)
    so_far = np.zeros(len(trace.source_tokens))
    for attention, coverage, loss in zip(
        trace.attention, trace.coverage, trace.coverage_loss, strict=True
    ):
        assert coverage == pytest.approx(so_far, abs=1e-5)
        assert loss == pytest.approx(np.minimum(attention, so_far).sum(), abs=1e-5)
        so_far += attention


def test_the_copied_part_of_a_word_is_its_attention_times_the_switch():
    trace = summarizer().explain(TEXT, summary="The ferry sank")
    for step, word in enumerate(trace.summary_tokens):
        places = [word.lower() == token.lower() for token in trace.source_tokens]
        expected = (1 - trace.p_gen[step]) * np.dot(trace.attention[step], places)
        copied = np.exp(trace.log_probs[step]) * trace.copy_share[step]
        assert copied == pytest.approx(expected, abs=1e-5)


def test_each_candidate_s_trace_is_its_own():
    model = summarizer(**ADDITIONS)
    first = model.explain(TEXT)
    assert len(first.candidates) == 4
    for rank, candidate in enumerate(first.candidates):
        replayed = model.replay(first, rank)
        alone = model.explain(TEXT, summary=candidate.actions)
        assert replayed.summary == candidate.summary
        assert (replayed.attention, replayed.gate_saliency) == (
            alone.attention,
            alone.gate_saliency,
        )
        assert alone.candidates[0].log_prob == pytest.approx(candidate.log_prob, abs=1e-4)


def test_the_tree_holds_every_candidate_and_what_was_dropped():
    trace = summarizer().explain(TEXT, beam_size=3)
    children = {(node.parent, node.action): i for i, node in enumerate(trace.tree)}
    for candidate in trace.candidates:
        node = None
        for action in candidate.actions:
            node = children[node, action]
        assert trace.tree[node].log_prob == pytest.approx(candidate.log_prob)
    dropped = {i for i, node in enumerate(trace.tree) if node.fate == "dropped"}
    assert dropped
    assert not dropped & {node.parent for node in trace.tree}


def test_a_closed_gate_blanks_a_word_but_only_hiding_stops_its_copying():
    model, place = summarizer(), read_document(TEXT).words.index("okonedo")
    plain = model.explain(TEXT, summary="Okonedo")
    closed = model.explain(TEXT, summary="Okonedo", close_gate=[place])
    hidden = model.explain(TEXT, summary="Okonedo", hide=[place])
    assert closed.gate_openness == [
        0 if i == place else x for i, x in enumerate(plain.gate_openness)
    ]
    assert -10 < closed.log_probs[0] != plain.log_probs[0]
    assert hidden.attention[0][place] == 0
    assert hidden.log_probs[0] <= -100
    assert "Okonedo" not in model.explain(TEXT, hide=[place]).summary


def test_the_model_goes_on_from_a_prefix_or_another_word():
    model = summarizer()
    typed = model.explain(TEXT, prefix="Zebras said")
    assert all(candidate.summary.startswith("Zebras said") for candidate in typed.candidates)
    assert "<unk>" in typed.notes[-1]
    first = model.explain(TEXT)
    actions = model.explain(TEXT, prefix=first.prefix_with(2, 1)).candidates[0].actions
    assert actions[:3] == [*first.candidates[0].actions[:2], first.alternatives[2][1].action]


@pytest.mark.parametrize(
    ("variant", "change", "cause"),
    [
        ("C10001", {"close_gate": [0]}, "no selective gate"),
        ("seass", {"close_gate": [99]}, "positions run from 0"),
        ("seass", {"hide": [-1]}, "positions run from 0"),
        ("seass", {"hide": range(21)}, "Every word is hidden"),
        ("seass", {"hide": ["storm"]}, "Impossible what-if"),
        ("seass", {"summary": " "}, "empty"),
        ("seass", {"prefix": [10**6]}, "do not belong"),
        ("seass", {"summary": "word " * 500}, "can have 400 tokens"),
    ],
)
def test_an_impossible_change_is_refused_by_its_cause(variant, change, cause):
    with pytest.raises(SummscopeError, match=cause):
        summarizer(variant).explain(TEXT, **change)


def test_visitors_who_share_a_model_get_their_own_traces():
    model = summarizer(**ADDITIONS)

    def saliency(text):
        return model.explain(text).gate_saliency

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(saliency, TEXTS * 4)) == list(map(saliency, TEXTS)) * 4


def test_lead_3_has_a_trace_without_signals():
    trace = summ_core.load("lead-3").explain(TEXT + " More.")
    assert (trace.summary, trace.attention, trace.coverage) == (TEXT, None, None)


def test_exports_keep_awkward_text_as_text():
    trace = summarizer().explain("It cost $5 and $6 🎉 </script><script>alert(1)</script> **now**.")
    page = trace.to_html()
    assert page.count("<script") == page.count("</script>") == 2
    (stored,) = re.findall(r'id="trace">(.*?)</script>', page)
    assert Trace.from_dict(json.loads(stored)) == trace
    assert trace._repr_html_().count("<") == 2  # the frame's own tags


def holds(opened, stored):
    """Whether all that was stored is there. A later release may add keys."""
    if isinstance(stored, dict):
        return all(holds(opened[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(opened) == len(stored) and all(map(holds, opened, stored))
    return opened == stored


def test_a_trace_of_format_1_opens_whole():
    stored = json.loads((FIXTURES / "format-1/trace.json").read_text(encoding="utf-8"))
    opened = Trace.from_dict(stored).to_dict()
    assert holds(opened, stored)
    with pytest.raises(SummscopeError, match="newer Summscope"):
        Trace.from_dict(stored | {"format_version": 99})


def test_statistics_of_a_case_worked_on_paper():
    summary = "the cat sat down , the cat sat"
    found = describe(summary.split(), summary, read_document("The cat sat on the mat."))
    assert found.statistics.copy_rate == pytest.approx(6 / 7)
    assert found.statistics.novel_ngrams == pytest.approx((1 / 7, 2 / 6, 3 / 5))
    assert found.statistics.repetition == pytest.approx(1 / 5)
    assert np.flatnonzero(found.novel).tolist() == [3]
    assert np.flatnonzero(found.repeated).tolist() == [5, 6, 7]
