"""An architecture that is no RNN goes through training, checkpoints and traces by the protocol."""

from dataclasses import dataclass
from typing import Literal

import pytest
import torch
from torch import nn
from torch.nn import functional

import summ_core
from summ_core.models.architecture import Architecture
from summ_core.models.builder import build_model
from summ_core.models.config import ARCHITECTURES
from summ_core.models.protocol import IMPOSSIBLE, Forced, Step, Trainable, WordWeights
from summ_core.models.signals import ATTENTION
from summ_core.text.vocabulary import START
from tests.tiny import FIXTURES, TEXTS

RECIPE = """
task = "headline"
data = { train = ["train.jsonl"], vocabulary_size = 40, output_size = 16 }
model = { architecture = "bag", width = 8 }
search = { beam_size = 2, max_length = 6 }
training = { learning_rate = 0.05, validate_every = 10 }
stages = [
    { steps = 20 },
    { steps = 2, strategy = { name = "end-to-end", alpha = 0.5 } },
    { steps = 2, strategy = { name = "self-critical" } },
]
"""


class BagConfig(Architecture):
    architecture: Literal["bag"]
    width: int

    def matrix_sizes(self, vocabulary):
        return (len(vocabulary.words) * self.width,) * 2


@dataclass
class NoState:
    def select(self, parents):
        return self


@build_model.register(BagConfig)
class Bag(Trainable):
    """The last word attends to the source's embeddings."""

    signals, can_copy = (ATTENTION,), False

    def __init__(self, config, vocabulary):
        super().__init__()
        self.words = nn.Embedding(len(vocabulary.words), config.width)
        self.output = nn.Linear(config.width, vocabulary.output_size)

    def word_weights(self):
        return WordWeights(self.words.weight, self.output.weight, self.output.bias)

    def embed_actions(self, source, actions):
        return self.words(actions)

    def encode(self, source, embeddings=None, gate=None):
        return self.words(source.ids), ~source.visible[:, None] * IMPOSSIBLE

    def source_signals(self, memory):
        return {}

    def start(self, memory):
        return NoState()

    def narrow(self, memory, state, rows):
        return (memory[0][rows], memory[1][rows]), state

    def step(self, memory, state, previous, fed=None):
        (states, padding), query = memory, self.words(previous) if fed is None else fed
        attention = (query @ states.mT + padding).softmax(-1)
        log_probs = self.output(query + attention @ states).log_softmax(-1)
        return Step(log_probs, state, {"attention": attention})

    def force(self, memory, actions, distributions=False):
        previous = functional.pad(actions[..., :-1], (1, 0), value=START).flatten(1)
        step = self.step(memory, None, previous)
        chosen = step.log_probs.gather(-1, actions.flatten(1)[..., None])[..., 0]
        return Forced(chosen, step.signals, None, step.log_probs).shaped_as(actions)


def test_it_trains_is_fine_tuned_and_is_explained(summscope, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bag.toml").write_text(RECIPE)
    train = ["train", "bag.toml", "--data", FIXTURES]
    assert "the architecture 'bag' is not one of rnn" in summscope(*train)[0]
    monkeypatch.setitem(ARCHITECTURES, "bag", BagConfig)
    assert summscope(*train)[0] == 0
    losses = [line.split(",")[4] for line in (tmp_path / "runs/bag/curve.csv").read_text().split()]
    assert float(losses[2]) < float(losses[1])

    assert summscope("train", FIXTURES / "train.jsonl", "--from", "runs/bag", "--epochs", 1)[0] == 0
    trace = summ_core.load("runs/train").explain(TEXTS[0])
    assert torch.tensor(trace.attention).sum(1).tolist() == pytest.approx(
        [1] * len(trace.attention)
    )
    assert summ_core.list_models(folder="runs")[0].parts["family"] == "bag"
