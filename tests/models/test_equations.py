"""The models against the papers' equations."""

import numpy as np
import pytest
import torch

from tests.models.paper import Paper
from tests.tiny import tiny_batch, tiny_config, tiny_model


@pytest.mark.parametrize(
    "variant",
    "G00000 D00000 C00000 G11110 D11100 C10001 C10101 C11111 C10101-gru C10101-gate "
    "seass s2s-att seass-pointer".split(),
)
def test_summary_probabilities_follow_the_equations(variant):
    model = tiny_model(variant, seed=3)
    source, actions = tiny_batch(model, [0])
    with torch.no_grad():
        ours = model.force(model.encode(source), actions).log_probs[0]
    expected = Paper(model).log_probs(
        tiny_config(variant), source.ids[0].numpy(), source.copy_ids[0].numpy(), actions[0].tolist()
    )
    np.testing.assert_allclose(ours, expected, atol=2e-5)


def test_without_attention_every_place_weighs_the_same_and_padding_nothing():
    model = tiny_model("s2s-att", attention="none")
    source, actions = tiny_batch(model, [0, 1])
    attention = model.force(model.encode(source), actions).signals["attention"].detach()
    mean = source.mask / source.mask.sum(1, keepdim=True)
    assert not source.mask.all()
    np.testing.assert_allclose(attention, mean[:, None].expand_as(attention), atol=1e-6)
    assert not list(model.attention.parameters())
