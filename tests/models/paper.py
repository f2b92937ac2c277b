"""The papers' equations, written out again word by word in plain NumPy."""

import numpy as np

from summ_core.text.vocabulary import START
from tests.tiny import VOCABULARY

OUTPUTS = VOCABULARY.output_size


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def normalised(x):
    return x / x.sum()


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
        h, c, states = np.zeros(3), np.zeros(3), []
        for word in words:
            h, c = self.rnn(name, word, h, c, "_l0")
            states.append(h)
        return states, c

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
