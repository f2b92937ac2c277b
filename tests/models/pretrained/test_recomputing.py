import pytest
import torch

from summ_core.models.pretrained import decoder_only
from tests.models.pretrained import tiny


def gradient_and_bytes_held(model, trace):
    held = {}

    def note(tensor):
        held[tensor.data_ptr()] = tensor.nbytes
        return tensor

    with torch.autograd.graph.saved_tensors_hooks(note, lambda tensor: tensor):
        values = model.attribute(trace, "gradient", 1).values
    return values, sum(held.values())


@pytest.mark.parametrize("kind", ["llama", "gpt2", "opt", "bloom"])
def test_recomputing_gives_the_same_gradient_from_fewer_stored_activations(kind, monkeypatch):
    model = tiny.model_of(kind)
    trace = model.explain(tiny.TEXT, summary="the ferry")
    values, held = gradient_and_bytes_held(model, trace)
    monkeypatch.setattr(decoder_only, "recomputing", lambda network: network)
    expected, held_plainly = gradient_and_bytes_held(model, trace)
    assert values == pytest.approx(expected, abs=1e-6)
    assert held < held_plainly / 2
