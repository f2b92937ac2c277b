"""The gate of ones on an encoder's states, against the library's own decoder."""

import pytest
import torch
import transformers
from transformers.modeling_outputs import BaseModelOutput

from summ_core import SummscopeError
from summ_core.text.document import read_document
from tests.models.pretrained import tiny

SUMMARY = "Rescuers pulled people from the ferry"


def library_score(kind, trace):
    """-> the encoder's states, and the summary's log-probability as a function of them"""
    folder = tiny.folder_of(kind)
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder).requires_grad_(False)
    ids = tiny.inputs_of(transformers.AutoTokenizer.from_pretrained(folder), trace.search.prompt)
    labels = torch.tensor([trace.candidates[0].actions])

    def score(states):
        loss = network(encoder_outputs=BaseModelOutput(states), labels=labels).loss
        return -loss * labels.numel()

    return network.get_encoder()(ids).last_hidden_state, score


@pytest.mark.parametrize("kind", ["t5", "bart"])
def test_saliency_is_the_states_times_their_gradient_and_a_closed_gate_zeroes_them(kind):
    model = tiny.model_of(kind)
    trace = model.explain(tiny.TEXT, summary=SUMMARY)
    states, score = library_score(kind, trace)
    shares = model._engine_of(trace).codec.shares(read_document(tiny.TEXT))

    slopes = (states * torch.func.grad(score)(states))[0].norm(dim=1) @ shares
    found = model.attribute(trace, "gate").values
    assert found == pytest.approx(slopes.tolist(), rel=1e-3, abs=1e-6)
    assert (trace.gate_of_ones, trace.gate_openness, trace.gate_saliency) == (True, None, None)

    closed = model.explain(tiny.TEXT, summary=SUMMARY, close_gate=range(8)).candidates[0].log_prob
    states[0, shares[:, :8].any(1)] = 0
    assert closed == pytest.approx(score(states).item(), abs=1e-3)
    assert closed != pytest.approx(trace.candidates[0].log_prob, abs=1e-2)


def test_a_search_behind_closed_gates_scores_as_forcing_does():
    model = tiny.model_of("t5")
    found = model.explain(tiny.TEXT, close_gate=range(8), prefix="Nobody was", max_length=8)
    best = found.candidates[0]
    forced = model.explain(tiny.TEXT, close_gate=range(8), summary=best.actions).candidates[0]
    assert forced.log_prob == pytest.approx(best.log_prob, abs=1e-3)


def test_a_model_with_no_encoder_has_no_gate():
    with pytest.raises(SummscopeError, match="no selective gate"):
        tiny.model_of("llama").explain(tiny.TEXT, close_gate=[0])
