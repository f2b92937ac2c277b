"""The papers' equations, written out again word by word in plain NumPy."""

import numpy as np
import torch

from summ_core.text.vocabulary import START
from tests.tiny import VOCABULARY, tiny_batch, tiny_model

OUTPUTS, STOP = VOCABULARY.output_size, VOCABULARY.ids["."]
SENTENCES = [slice(0, 8), slice(8, 16), slice(16, 21)]  # of the first text
SENTENCE_OF = np.repeat([0, 1, 2], [8, 8, 5])


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def normalised(x):
    return x / x.sum()


def softmax(scores):
    return normalised(np.exp(scores - np.max(scores)))


class Paper:
    def __init__(self, model):
        self.w = {name: value.double().numpy() for name, value in model.state_dict().items()}

    def linear(self, name, *parts):
        return self.w[f"{name}.weight"] @ np.concatenate(parts) + self.w.get(f"{name}.bias", 0)

    def rnn(self, name, x, h, c, suffix=""):
        from_x = self.w[f"{name}.weight_ih{suffix}"] @ x + self.w[f"{name}.bias_ih{suffix}"]
        from_h = self.w[f"{name}.weight_hh{suffix}"] @ h + self.w[f"{name}.bias_hh{suffix}"]
        if len(from_x) == 4 * len(h):
            i, f, g, o = np.split(from_x + from_h, 4)
            c = sigmoid(f) * c + sigmoid(i) * np.tanh(g)
            return sigmoid(o) * np.tanh(c), c
        (xr, xz, xn), (hr, hz, hn) = np.split(from_x, 3), np.split(from_h, 3)
        z = sigmoid(xz + hz)
        return (1 - z) * np.tanh(xn + sigmoid(xr + hr) * hn) + z * h, c

    def read(self, name, words):
        h = c = np.zeros(self.w[f"{name}.weight_hh_l0"].shape[1])
        states = []
        for word in words:
            h, c = self.rnn(name, word, h, c, "_l0")
            states.append(h)
        return states, c

    def both_ways(self, name, inputs):
        forward, _ = self.read(f"{name}.rightward", inputs)
        backward, _ = self.read(f"{name}.leftward", inputs[::-1])
        return np.hstack([forward, backward[::-1]]), np.concatenate([forward[-1], backward[-1]])

    def convolve(self, name, rows, offsets):
        """At each place, a linear layer on the rows at these offsets; zeros past the ends."""
        at = dict(enumerate(rows))
        around = ([at.get(j + k, 0 * rows[0]) for k in offsets] for j in at)
        return np.array([self.linear(name, *window) for window in around])

    def each(self, name, rows):
        return self.convolve(name, rows, [0])

    def score(self, kind, name, key, query, coverage=0.0):
        if kind == "dot":
            return key @ query
        if kind == "general":
            return key @ self.w[f"{name}.query.weight"] @ query
        inner = self.linear(f"{name}.key", key) + self.linear(f"{name}.query", query) + coverage
        return self.w[f"{name}.out.weight"][0] @ np.tanh(inner)

    def log_probs(self, config, ids, copy_ids, actions):
        table, seass = self.w["embedding.weight"], config.family == "seass"
        forward, forward_cell = self.read("encoder.rightward", table[ids])
        backward, backward_cell = self.read("encoder.leftward", table[ids][::-1])
        states = np.hstack([forward, backward[::-1]])
        sentence = np.concatenate([forward[-1], backward[-1]])
        if config.gate:  # Eq. 19, 20
            whole = self.linear("refiners.gate.sentence", sentence)
            states = np.array(
                [h * sigmoid(self.linear("refiners.gate.word", h) + whole) for h in states]
            )
        h = np.tanh(self.linear("cell.bridge", backward[-1] if seass else sentence))  # Eq. 1
        c = np.concatenate([forward_cell, backward_cell])
        output = self.w.get("output.weight")
        if config.weight_sharing:
            output = np.tanh(table[:OUTPUTS] @ self.w["output.project.weight"].T)
        coverage_weights = self.w.get("attention.rule.coverage.weights", 0)

        fed, coverage = np.zeros(6 if seass else 7), np.zeros(len(ids))
        earlier_scores, earlier_states, result = [], [], []
        for last, action in zip([START, *actions], actions, strict=False):
            word = table[last if last < OUTPUTS else ids[last - OUTPUTS]]
            h, c = self.rnn("cell.rnn", np.concatenate([word, fed]), h, c)  # Eq. 7
            scores = np.exp(
                [  # Eq. 3, 17
                    self.score(config.attention, "attention.scorer", key, h, u * coverage_weights)
                    for key, u in zip(states, coverage, strict=True)
                ]
            )
            temporal = config.temporal and earlier_scores
            attention = normalised(scores / sum(earlier_scores) if temporal else scores)  # Eq. 14
            contexts = [attention @ states]  # Eq. 4
            if config.intra_decoder:  # Eq. 16
                name = "context.intra_decoder.scorer"
                past = np.exp([self.score(config.attention, name, k, h) for k in earlier_states])
                contexts.append(normalised(past) @ earlier_states if earlier_states else 0 * h)
            if seass:
                pairs = self.linear("readout.project", *contexts, h, word)
                readout, fed = np.maximum(pairs[0::2], pairs[1::2]), contexts[0]
            else:
                readout = fed = self.linear("readout.project", *contexts, h)  # Eq. 5
            vocabulary = normalised(np.exp(output @ readout + self.w.get("head.bias", 0)))  # Eq. 6
            p = vocabulary[action] if action < OUTPUTS else 0
            if config.can_copy:  # Eq. 9, 12, 13
                p_gen = sigmoid(self.linear("head.switch", *contexts, h, word))[0]
                p = p_gen * p + (1 - p_gen) * attention[copy_ids == action].sum()
            result.append(np.log(p))
            coverage = coverage + attention
            earlier_scores.append(scores)
            earlier_states.append(h)
        return result


class Case:
    """The first text and its summary, with what the model made of them."""

    @torch.no_grad()
    def __init__(self, variant, actions=None, **switches):
        self.model = model = tiny_model(variant, seed=3, **switches)
        source, own = tiny_batch(model, [0])
        self.actions = actions or own[0].tolist()
        self.memory = model.encode(source)
        self.forced = model.force(self.memory, torch.tensor([self.actions]), distributions=True)
        self.paper, self.ids = Paper(model), source.ids[0].numpy()
        self.copy_ids, self.table = source.copy_ids[0].numpy(), self.paper.w["embedding.weight"]
        self.words, self.states = self.table[self.ids], self.memory.encoding.states[0].numpy()
        self.steps, state = [], model.start(self.memory)
        for last in [START, *self.actions[:-1]]:
            self.steps.append(model.step(self.memory, state, torch.tensor([[last]])))
            state = self.steps[-1].state
        self.hidden = [step.state.cell[0][0, 0].numpy() for step in self.steps]
        self.attention = self.forced.signals["attention"][0].numpy()
        self.fed = [
            self.table[a if a < OUTPUTS else self.ids[a - OUTPUTS]] for a in [START, *self.actions]
        ]

    def scores(self, t, shift=0.0, keys=None, name="attention.scorer"):
        keys = self.states if keys is None else keys
        return np.array([self.paper.score("concat", name, k, self.hidden[t], shift) for k in keys])

    def logits(self, *features):
        readout = self.paper.linear("readout.project", *features)
        return self.paper.w["output.weight"] @ readout + self.paper.w["head.bias"]

    def distribution(self, t):
        return self.forced.distributions[0, t].exp().numpy()
