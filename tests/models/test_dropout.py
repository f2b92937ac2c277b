import pytest
import torch

from tests.tiny import tiny_batch, tiny_model


@pytest.mark.parametrize("drop_embeddings", [True, False])
def test_dropout_reaches_the_attention_only_through_the_embeddings(drop_embeddings):
    model = tiny_model("seass", dropout=0.5, drop_embeddings=drop_embeddings)
    source, actions = tiny_batch(model)
    plain = model.force(model.encode(source), actions)
    dropped = model.train().force(model.encode(source), actions)
    assert not torch.allclose(plain.log_probs, dropped.log_probs)
    is_same = torch.allclose(plain.signals["attention"], dropped.signals["attention"], atol=1e-6)
    assert is_same != drop_embeddings
