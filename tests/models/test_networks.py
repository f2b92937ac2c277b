"""Each whole network against its paper's equations, written out again word by word."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from torch import nn
from torch.testing import assert_close

from summ_core.models.mechanisms.abs import indicators
from summ_core.models.protocol import WithHeads
from summ_core.text.vocabulary import END, START, UNKNOWN
from tests.models.paper import OUTPUTS, SENTENCES, Paper, sigmoid, softmax
from tests.tiny import TEXTS, tiny_batch, tiny_config, tiny_model, tiny_summarizer

HALF = np.sqrt(0.5)


class Case(Paper):
    """The first text and its summary, in a batch with shorter ones."""

    def __init__(self, architecture, **sizes):
        self.model = tiny_model(seed=3, architecture=architecture, **sizes).requires_grad_(False)
        super().__init__(self.model)
        self.source, self.actions = tiny_batch(self.model)
        self.table, self.ids = self.w["embedding.weight"], self.source.ids[0].numpy()
        self.words = self.table[self.ids]
        self.last = [START, *self.actions[0, :-1].tolist()]
        self.fed = self.table[[a if a < OUTPUTS else self.ids[a - OUTPUTS] for a in self.last]]

    def forced(self):
        return self.model.force(self.model.encode(self.source), self.actions, distributions=True)

    def vocabulary(self, readout):
        return softmax(self.table[:OUTPUTS] @ readout + self.w["head.bias"])

    def expect(self, readouts, attention):
        forced = self.forced()
        assert_allclose(forced.signals["attention"][0], attention, atol=2e-4)
        expected = list(map(self.vocabulary, readouts))
        assert_allclose(forced.distributions[0].exp(), expected, atol=2e-4)


def abs_steps(case):
    smoothed = np.array([case.words[max(0, j - 2) : j + 3].sum(0) / 2 for j in range(21)])
    queries, hidden = (case.convolve(x, case.fed, range(-4, 1)) for x in ("query", "hidden"))
    attention = [softmax(case.words @ query) for query in queries]
    steps = zip(np.tanh(hidden), attention, strict=True)
    return [case.linear("readout", h, p @ smoothed) for h, p in steps], attention


def test_abs():
    case = Case("abs", window=5)
    case.expect(*abs_steps(case))


def test_abs_can_find_a_word_by_its_neighbours_and_read_it_alone():
    case = Case("abs", window=5, window_keys=True)
    keys = case.convolve("keys", case.words, range(-2, 3))
    queries, hidden = (case.convolve(x, case.fed, range(-4, 1)) for x in ("query", "hidden"))
    attention = [softmax(keys @ query) for query in queries]
    steps = zip(np.tanh(hidden), attention, strict=True)
    case.expect([case.linear("readout", h, p @ case.words) for h, p in steps], attention)


def test_abs_plus_s_indicators_by_hand():
    words, mask = torch.tensor([[5, 6, 7, 5, 8, 7, 0]]), torch.arange(7)[None] < 6
    found = indicators(words, mask, torch.tensor([[[5, 6], [9, 8]]]))[0, :, :6].int().tolist()
    five, six, seven, eight = [1, 0, 0, 1], [1, 0, 0, 0], [1, 1, 1, 0], [1, 0, 0, 0]
    assert found[0] == [five, six, seven, five, eight, seven]  # after "5 6"
    five, six, seven, eight = [1, 0, 0, 1], [1, 0, 0, 1], [1, 1, 0, 1], [1, 0, 0, 0]
    assert found[1] == [five, six, seven, five, eight, seven]  # after "9 8"


def test_abs_plus_adds_its_weighted_indicators():
    case, weights = Case("abs", window=5), np.array([0.7, 1.1, -0.4, -0.9])
    case.model.head.tuned.copy_(torch.from_numpy(weights))
    x, y = [a if a < OUTPUTS else UNKNOWN for a in case.ids], [None, *case.last]
    forced = case.forced()
    for t, readout in enumerate(abs_steps(case)[0]):
        features = [
            [
                word in x,
                any(x[j : j + 2] == [y[t + 1], word] for j in range(21)),
                any(x[j : j + 3] == [y[t], y[t + 1], word] for j in range(21)),
                any(x[j] == word and y[t + 1] in x[j + 1 :] for j in range(21)),
            ]
            for word in range(OUTPUTS)
        ]
        expected = softmax(np.log(case.vocabulary(readout)) + np.array(features) @ weights)
        assert_allclose(forced.distributions[0, t].exp(), expected, atol=1e-4)
        assert forced.log_probs[0, t].exp() == pytest.approx(expected[case.actions[0, t]], abs=1e-4)


def test_ras_elman():
    case = Case("ras-elman", window=5)
    keys = case.convolve("convolution", case.words + case.w["positions.table"][:21], range(-2, 3))
    h, readouts, attention = np.zeros(16), [], []
    for word in case.fed:
        attention.append(softmax(keys @ h / 4))
        context = attention[-1] @ case.words
        h = np.tanh(case.linear("cell", word, h, context))
        readouts.append(case.linear("readout", h, context))
    case.expect(readouts, attention)


def test_ras_elman_can_attend_after_its_step():
    case = Case("ras-elman", window=5, attends_after_word=True)
    keys = case.convolve("convolution", case.words + case.w["positions.table"][:21], range(-2, 3))
    h, context, readouts, attention = np.zeros(16), np.zeros(6), [], []
    for word in case.fed:
        h = np.tanh(case.linear("cell", word, h, context))
        attention.append(softmax(keys @ h / 4))
        context = attention[-1] @ case.words
        readouts.append(case.linear("readout", h, context))
    case.expect(readouts, attention)


def test_projected_output_weights_are_a_tanh_of_the_embeddings():
    case = Case("abs", window=5, projected_output=True)
    weights = np.tanh(case.each("project", case.table[:OUTPUTS]))
    expected = [softmax(weights @ x + case.w["head.bias"]) for x in abs_steps(case)[0]]
    assert_allclose(case.forced().distributions[0].exp(), expected, atol=2e-4)


def test_luong_nmt():
    case = Case("luong-nmt")
    lower, c1 = case.read("encoder.0", case.words[::-1])
    upper, c2 = case.read("encoder.1", lower)
    states, h1, h2 = np.array(upper[::-1]), lower[-1], upper[-1]
    readouts, attention = [np.zeros(6)], []
    for word in case.fed:
        h1, c1 = case.rnn("decoder.0", np.concatenate([word, readouts[-1]]), h1, c1)
        h2, c2 = case.rnn("decoder.1", h1, h2, c2)
        attention.append(softmax(case.each("key", states) @ h2))
        readouts.append(np.tanh(case.linear("readout", attention[-1] @ states, h2)))
    case.expect(readouts[1:], attention)


def test_convs2s():
    def glu(rows):
        return rows[:, :16] * sigmoid(rows[:, 16:])

    case, attention = Case("convs2s"), []
    e = case.words + case.w["source_positions.table"][:21]
    g = case.fed + case.w["summary_positions.table"][: len(case.fed)]
    z, h = case.each("into_encoder", e), case.each("into_decoder", g)
    for layer in range(2):
        z = (glu(case.convolve(f"encoder.{layer}", z, [-1, 0, 1])) + z) * HALF
    z = case.each("key", z)
    for layer in range(2):
        new = glu(case.convolve(f"decoder.{layer}", h, [-2, -1, 0]))
        attention.append([softmax(z @ d * HALF) for d in case.each(f"queries.{layer}", new) + g])
        contexts = attention[-1] @ (z + e) * HALF * 21 * np.sqrt(1 / 21)
        h = ((new + case.each(f"contexts.{layer}", contexts)) * HALF + h) * HALF
    case.expect(case.each("readout", h), np.mean(attention, 0))


def test_bytenet():
    case = Case("bytenet", layers=3)

    def normed(name, rows):
        rows = (rows - rows.mean(1, keepdims=True)) / np.sqrt(rows.var(1, keepdims=True) + 1e-5)
        return np.maximum(rows * case.w[f"{name}.weight"] + case.w[f"{name}.bias"], 0)

    def stack(side, rows, offsets):
        for layer, dilation in enumerate([1, 2, 4]):
            name = f"{side}.{layer}"
            inner = case.each(f"{name}.narrow.2", normed(f"{name}.narrow.0", rows))
            inner = normed(f"{name}.narrow.3", inner)
            inner = case.convolve(f"{name}.convolution", inner, np.array(offsets) * dilation)
            rows = rows + case.each(f"{name}.widen.2", normed(f"{name}.widen.0", inner))
        return rows

    steps = len(case.fed)
    states = stack("encoder", case.each("into_encoder", case.words), [-1, 0, 1])
    h = case.each("into_decoder", np.hstack([case.fed, states[:steps]]))
    h = np.maximum(case.each("readout.0", stack("decoder", h, [-2, -1, 0])), 0)
    case.expect(case.each("readout.2", h), np.eye(steps, 21))


def test_unfolded_bytenet_reads_every_word_once_and_then_zeros():
    case = Case("bytenet", unfolding=0.5)
    case.actions = torch.full((3, 13), 5)
    expected = np.zeros((13, 21))
    for step in range(10):
        expected[step, 2 * step : 2 * step + 2] = 0.5
    expected[10, 20] = 1
    attention = case.forced().signals["attention"]
    assert_allclose(attention[0], expected)
    assert attention[1].sum(-1).tolist() == [1, 1] + [0] * 11  # three words amid padding


def test_qrnn():
    def pooled(gates):
        cells, (z, f, o) = [0], np.split(gates, 3, 1)
        for new, forget in zip(np.tanh(z), sigmoid(f), strict=True):
            cells.append(forget * cells[-1] + (1 - forget) * new)
        return np.array(cells[1:]), sigmoid(o)

    case = Case("qrnn", window=2)
    states, h = case.words, case.fed
    for layer, window in enumerate([[-2, -1, 0, 1, 2, 3], [0, 1]]):
        cells, o = pooled(case.convolve(f"encoder.{layer}", states, window)[::-1])
        states, last = (o * cells)[::-1], (o * cells)[-1]
        gates = case.convolve(f"decoder.{layer}", h, [-1, 0])
        cells, o = pooled(gates + case.linear(f"bridges.{layer}", last))
        h = o * cells
    attention = np.array([softmax(states @ cell) for cell in cells])
    h = o * case.each("combine", np.hstack([attention @ states, cells]))
    case.expect(case.each("readout", h), attention)


@pytest.mark.filterwarnings("ignore:enable_nested_tensor")
def test_the_transformer_equals_torch_s_own():
    case = Case("transformer")
    ours = case.model
    theirs = nn.Transformer(6, 2, 2, 2, 16, 0, batch_first=True, norm_first=True)

    def take(attention, norm, part):
        norm.load_state_dict(part.norm.state_dict())
        attention.out_proj.load_state_dict(part.out.state_dict())
        attention.in_proj_weight.data = torch.cat([part.query.weight, part.key_value.weight])
        attention.in_proj_bias.data = torch.cat([part.query.bias, torch.zeros(12)])

    for side, last_norm in (("encoder", "norm2"), ("decoder", "norm3")):
        getattr(theirs, side).norm = getattr(ours, f"{side}_norm")
        for layer, own in zip(getattr(theirs, side).layers, getattr(ours, side), strict=True):
            take(layer.self_attn, layer.norm1, own.own)
            norm, layer.linear1, _, layer.linear2 = own.feed_forward
            setattr(layer, last_norm, norm)
    asked = []
    for layer, across in zip(theirs.decoder.layers, ours.across, strict=True):
        take(layer.multihead_attn, layer.norm2, across)
        layer.multihead_attn.register_forward_pre_hook(lambda *call: asked.append(call))

    def placed(rows):
        angles = np.arange(len(rows))[:, None] / 10_000 ** (np.arange(0, 6, 2) / 6)
        positions = np.stack([np.sin(angles), np.cos(angles)], -1).reshape(-1, 6)
        return torch.from_numpy(rows * np.sqrt(6) + positions).float()[None]

    with torch.no_grad():
        causal = theirs.generate_square_subsequent_mask(len(case.fed))
        readouts = theirs(placed(case.words), placed(case.fed), tgt_mask=causal)[0]
        heads = torch.cat([x.forward(*a, average_attn_weights=False)[1] for x, a in asked])
    case.expect(readouts.numpy(), heads.mean((0, 1)))
    assert_close(ours.attention_by_head(ours.encode(case.source), case.actions)[0], heads)


@pytest.mark.parametrize(("name", "heads"), [("transformer", (2, 2)), ("convs2s", (2, 1))])
def test_a_head_that_is_switched_off_attends_to_nothing(name, heads):
    case = Case(name)
    assert isinstance(case.model, WithHeads)
    assert case.model.heads == heads
    before, case.source = case.forced().log_probs, replace(case.source, heads_off=((1, 0),))
    sums = case.model.attention_by_head(case.model.encode(case.source), case.actions).sum(-1)
    expected = torch.ones_like(sums)
    expected[:, 1, 0] = 0
    assert_close(sums, expected)
    assert not torch.allclose(case.forced().log_probs, before)


def test_a_network_s_pointer_mixes_its_own_attention_with_the_vocabulary():
    case = Case("abs", window=5, pointer=True)
    forced, copy_ids = case.forced(), case.source.copy_ids[0].numpy()
    for t, readout in enumerate(abs_steps(case)[0]):
        attention = softmax(case.words @ case.linear("head.query", readout) / np.sqrt(6))
        p_gen = sigmoid(case.linear("head.switch", attention @ case.words, readout, case.fed[t]))
        expected = np.pad(p_gen * case.vocabulary(readout), (0, 21))
        np.add.at(expected, copy_ids, (1 - p_gen) * attention)
        assert_allclose(forced.distributions[0, t].exp(), expected, atol=1e-4)


def test_deliberation_drafts_greedily_and_then_reads_the_draft():
    case = Case("deliberation")
    states, final = case.both_ways("encoder", case.words)

    def advance(name, word, h, *sequences):
        attention = [
            softmax([case.score("concat", f"{name}.scorers.{i}", row, h) for row in rows])
            for i, rows in enumerate(sequences)
        ]
        inputs = np.concatenate([word, *(a @ x for a, x in zip(attention, sequences, strict=True))])
        h, _ = case.rnn(f"{name}.cell", inputs, h, None)
        return h, case.linear(f"{name}.readout", inputs, h), attention

    first, second = (np.tanh(case.linear(f"{x}.bridge", final)) for x in ("first", "second"))
    h, draft, drafted = first, [START], []
    while draft[-1] != END and len(draft) <= 20:
        h, readout, _ = advance("first", case.table[draft[-1]], h, states)
        draft.append(1 + case.vocabulary(readout)[1:].argmax())
        drafted.append(np.concatenate([h, case.table[draft[-1]]]))
    readouts, attention, losses = [], [], []
    for word, action in zip(case.fed, case.actions[0], strict=True):
        second, readout, (to_text, _) = advance("second", word, second, states, np.array(drafted))
        readouts.append(readout)
        attention.append(to_text)
        first, readout, _ = advance("first", word, first, states)
        losses.append(-np.log(case.vocabulary(readout)[action]))
    case.expect(readouts, attention)
    memory = case.model.encode(case.source)
    assert_allclose(case.model.first_pass_loss(memory, case.actions)[0], losses, atol=1e-3)

    trace = tiny_summarizer(case.model).explain(TEXTS[0])
    assert len(trace.draft) == len(drafted)
    assert np.shape(trace.draft_attention) == (len(trace.summary_tokens), len(drafted))


def test_summarunner_scores_each_sentence_against_those_before_it():
    case = Case("summarunner", pointer=True, hidden_size=2)
    pooled = [case.both_ways("words", case.words[own])[0].mean(0) for own in SENTENCES]
    states, _ = case.both_ways("sentences", np.array(pooled))
    text, so_far, expected = np.tanh(case.linear("text", states.mean(0))), np.zeros(4), []
    for number, h in enumerate(np.tanh(case.each("sentence", states))):
        logit = case.linear("content", h)[0] + h @ case.linear("salience", text)
        logit += case.w["absolute"][number] + case.w["relative"][number * 4 // 3]
        expected.append(sigmoid(logit - h @ case.linear("novelty", np.tanh(so_far))))
        so_far = so_far + h * expected[-1]
    scores = case.model.source_signals(case.model.encode(case.source))["sentence_scores"]
    assert_allclose(scores[0], expected, atol=1e-5)


def test_summarunner_copies_its_three_best_sentences_in_order_and_more_if_it_must():
    sentences = [f"{name} closed the harbour." for name in "Ann Bo Cy Di Ed Flo".split()]
    model = tiny_summarizer(tiny_model(architecture="summarunner", pointer=True), max_length=40)
    text = " ".join(sentences)
    ranked = np.argsort(model.explain(text).sentence_scores)[::-1]
    kept = [sentences[i] for i in sorted(ranked[:3])]
    assert model.summarize(text).sentences == kept
    long_text = text + " " + " ".join(["The mayor said a storm closed the ferry."] * 3)
    assert len(model.summarize(long_text, min_length=28).words) >= 28
    assert model.explain(text, hide=range(10, 30)).summary == " ".join(sentences[:2])


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"architecture": "transformer", "heads": 4}, "heads must divide embedding_size"),
        ({"architecture": "summarunner"}, "summarunner needs pointer = True"),
        ({"architecture": "qrnn", "coverage": True}, "coverage is not a known setting"),
    ],
)
def test_an_impossible_network_is_refused_by_name(values, cause):
    with pytest.raises(ValueError, match=cause):
        tiny_config(**values)
