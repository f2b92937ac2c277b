from itertools import product

import pytest
import torch

from summ_core import SummscopeError
from summ_core.models.source import make_source
from summ_core.text.document import read_document
from tests.tiny import ADDITIONS, TEXTS, VOCABULARY, tiny_model, tiny_summarizer

TEXT = TEXTS[2]
SOURCE = make_source([read_document(TEXT)], VOCABULARY)
METHODS = ["gate", "integrated-gradients", "occlusion"]


@pytest.fixture(autouse=True)
def in_double_precision():
    torch.set_default_dtype(torch.float64)
    yield
    torch.set_default_dtype(torch.float32)


def traced(variant, **switches):
    model = tiny_model(variant, **switches).requires_grad_(False)
    summarizer = tiny_summarizer(model, min_length=3)
    return model, summarizer, summarizer.explain(TEXT)


def score(model, trace, word, **inputs):
    actions = torch.tensor([trace.candidates[0].actions])
    log_probs = model.force(model.encode(SOURCE, **inputs), actions).log_probs[0]
    return (log_probs.sum() if word is None else log_probs[word]).item()


@pytest.mark.parametrize("word", [None, 1])
@pytest.mark.parametrize(("variant", "switches"), [("seass", {}), ("C11101-gate", ADDITIONS)])
def test_gate_saliency_matches_finite_differences(variant, switches, word):
    model, summarizer, trace = traced(variant, **switches)
    gate = model.gate(model.encode(SOURCE))
    slopes = torch.zeros_like(gate[0])
    for place in product(*map(range, slopes.shape)):
        nudge = torch.zeros_like(gate)
        nudge[0][place] = 1e-6
        up, down = (score(model, trace, word, gate=gate + sign * nudge) for sign in (1, -1))
        slopes[place] = (up - down) / 2e-6
    expected = pytest.approx(slopes.norm(dim=1).tolist(), rel=1e-4)
    assert summarizer.attribute(trace, "gate", word).values == expected
    assert word is not None or trace.gate_saliency == expected


@pytest.mark.parametrize("variant", ["G00010", "C10001-gate"])  # the first shares its embeddings
def test_occlusion_is_the_fall_in_score_without_each_embedding(variant):
    model, summarizer, trace = traced(variant)
    keeps = 1 - torch.eye(SOURCE.ids.shape[1])
    falls = [
        score(model, trace, 1) - score(model, trace, 1, embeddings=model.embed(SOURCE) * k[:, None])
        for k in keeps
    ]
    assert summarizer.attribute(trace, "occlusion", 1).values == pytest.approx(falls, abs=1e-5)


@pytest.mark.parametrize("variant", ["G00010", "C10001-gate"])
def test_integrated_gradients_sum_to_the_change_from_a_blank_text(variant):
    model, summarizer, trace = traced(variant)
    change = score(model, trace, None) - score(
        model, trace, None, embeddings=0 * model.embed(SOURCE)
    )
    found = summarizer.attribute(trace, "integrated-gradients")
    assert len(found.values) == len(trace.source_tokens)
    assert sum(found.values) == pytest.approx(change + found.convergence_error, abs=1e-5)
    assert abs(found.convergence_error) < 1e-3


@pytest.mark.parametrize("method", METHODS)
def test_saliency_works_in_any_mode_and_leaves_the_model_alone(method):
    model = tiny_model("C10001-gate", dropout=0.5)
    summarizer, modes = tiny_summarizer(model), []
    model.encoder.register_forward_hook(
        lambda module, *_: modes.append((torch.backends.cudnn.enabled, module.training))
    )
    expected = summarizer.attribute(summarizer.explain(TEXT), method)
    with torch.inference_mode():
        assert summarizer.attribute(summarizer.explain(TEXT), method) == expected
    assert set(modes) == {(False, False)}
    assert torch.backends.cudnn.enabled
    assert all(parameter.grad is None for parameter in model.parameters())


def test_an_impossible_request_is_refused_by_its_cause():
    summarizer = tiny_summarizer()
    trace = summarizer.explain(TEXT)
    for request, cause in [
        (["gate"], "no selective gate"),
        (["lime"], "not one of"),
        (["occlusion", 99], "tokens 0 to"),
    ]:
        with pytest.raises(SummscopeError, match=cause):
            summarizer.attribute(trace, *request)
