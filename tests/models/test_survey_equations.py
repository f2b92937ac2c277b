"""The survey's further mechanisms against its equations, written out again in plain NumPy."""

from math import log

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from summ_core.metrics.subsequences import common_length
from summ_core.models.mechanisms.distraction import HISTORY_SCALE
from summ_core.models.mechanisms.extractor import extraction, inconsistency
from summ_core.models.mechanisms.graph import MIN_GRAPH_WEIGHT
from summ_core.models.mechanisms.keywords import textrank
from summ_core.models.source import make_source
from summ_core.text.document import read_document
from summ_core.text.vocabulary import END
from summ_core.training.matching import matched_sentences
from summ_core.training.pairs import tokenize_pair
from tests.models.paper import (
    OUTPUTS,
    SENTENCE_OF,
    SENTENCES,
    STOP,
    Case,
    normalised,
    sigmoid,
    softmax,
)
from tests.tiny import (
    TEXTS,
    VOCABULARY,
    loss_input,
    tiny_batch,
    tiny_model,
    tiny_summarizer,
)


def close(ours, expected):
    assert_allclose(ours, expected, atol=2e-5)


@pytest.mark.parametrize("head", ["pointer-softmax", "switch-pointer"])
def test_hard_pointers_set_words_and_positions_side_by_side(head):
    case = Case("C10000", head=head)
    for t, (h, attention) in enumerate(zip(case.hidden, case.attention, strict=True)):
        z, last = attention @ case.states, [case.fed[t]] * (head == "switch-pointer")
        p_gen = sigmoid(case.paper.linear("head.switch", z, h, *last))[0]  # Eq. 8, 9
        close(case.distribution(t), [*p_gen * softmax(case.logits(z, h)), *(1 - p_gen) * attention])
        if last:
            allowed = np.flatnonzero(~case.steps[t].fallback[0, 0].numpy()).tolist()
            assert allowed == (
                [*range(OUTPUTS)] if p_gen >= 0.5 else [OUTPUTS + attention.argmax()]
            )
    assert case.forced.copy_share[0].tolist() == [float(a >= OUTPUTS) for a in case.actions]


@pytest.mark.parametrize(("switch", "origin"), [(-0.01, "copied"), (0.01, "generated")])
def test_a_search_obeys_the_hard_switch_however_narrowly_it_is_set(switch, origin):
    model = tiny_model("C10000", head="switch-pointer")
    torch.nn.init.zeros_(model.head.switch.weight)
    torch.nn.init.constant_(model.head.switch.bias, switch)
    summary = tiny_summarizer(model, min_length=4, unknown="avoid").summarize(TEXTS[2])
    assert {word.origin for word in summary.words} == {origin}


def test_copynet_shares_one_normaliser():
    case = Case("C10000", head="copynet")
    for t, h in enumerate(case.hidden):
        generated = np.exp(case.logits(case.attention[t] @ case.states, h))
        copied, expected = np.exp(case.scores(t)), np.pad(generated, (0, len(case.ids)))
        np.add.at(expected, case.copy_ids, copied)  # Eq. 10, 11
        close(case.distribution(t), expected / (generated.sum() + copied.sum()))


def test_distraction_subtracts_the_earlier_contexts():
    case = Case("C00000", distraction=True)
    w, u = (case.paper.w[f"context.distraction.{name}"] for name in ("present", "past"))
    raw = case.attention @ case.states
    contexts = [np.tanh(w * z - HISTORY_SCALE * u * raw[:t].sum(0)) for t, z in enumerate(raw)]
    for t, z in enumerate(contexts):
        close(case.distribution(t), softmax(case.logits(z, case.hidden[t])))
    cosine = contexts[1] @ contexts[2] / np.linalg.norm(contexts[1]) / np.linalg.norm(contexts[2])
    close(case.forced.signals["context_likeness"][0, 2], cosine)


@pytest.mark.parametrize("variant", ["C00000", "s2s-att"])
def test_the_second_reading_sees_the_first(variant):
    case = Case(variant, read_again=True)
    first, _ = case.paper.read("encoder.first", case.words)
    inputs = np.hstack([case.words, first, [first[-1]] * len(first)])  # Eq. 21
    close(case.states, case.paper.both_ways("encoder.second", inputs)[0])
    alone = case.paper.both_ways("encoder.second", np.pad(case.words, ((0, 0), (0, 6))))[0]
    cosines = (alone * case.states).sum(1) / np.linalg.norm([alone, case.states], axis=2).prod(0)
    close(case.model.source_signals(case.memory)["rereading"][0].detach(), 1 - cosines)


def test_drgd_has_two_layers_and_a_latent_variable():
    case = Case("C00000", drgd=True)
    paper, (final, first_cell) = case.paper, (x[0].numpy() for x in case.memory.encoding.final)
    first = second = np.tanh(paper.linear("cell.bridge", final[3:]))
    latent, second_cell = np.zeros(1), np.zeros(6)
    for t, word in enumerate(case.fed[:-1]):
        encoded = sigmoid(
            paper.linear("context.latent.encode", latent, word, first, second)
        )  # Eq. 23
        latent, log_variance = np.split(
            paper.linear("context.latent.gaussian", encoded), 2
        )  # Eq. 22
        first, first_cell = paper.rnn("cell.rnn", word, first, first_cell)
        inputs = np.concatenate([word, softmax(case.scores(t)) @ case.states])
        second, second_cell = paper.rnn("context.latent.rnn", inputs, second, second_cell)
        output = np.tanh(paper.linear("readout.project", latent, second))  # Eq. 24
        close(
            case.distribution(t), softmax(paper.w["output.weight"] @ output + paper.w["head.bias"])
        )
        kl = (latent**2 + np.exp(log_variance) - log_variance - 1).sum() / 2
        close(case.forced.signals["kl"][0, t], kl)


@pytest.mark.parametrize("kind", ["hierarchical", "discourse", "coarse-to-fine"])
def test_chunk_attention_rescales_word_attention(kind):
    case = Case("C10000", chunk_attention=kind)
    states, lasts = zip(
        *(case.paper.both_ways("encoder.words", case.words[s]) for s in SENTENCES), strict=True
    )
    close(case.states, np.vstack(states))
    chunks, _ = case.paper.both_ways("encoder.chunks", np.array(lasts))
    for t, attention in enumerate(case.attention):
        scores = case.scores(t)
        weights = softmax(case.scores(t, keys=chunks, name="attention.rule.chunks.scorer"))
        expected = {
            "hierarchical": normalised(weights[SENTENCE_OF] * softmax(scores)),  # Eq. 25
            "discourse": softmax(weights[SENTENCE_OF] * scores),  # Eq. 26
            "coarse-to-fine": normalised((weights.argmax() == SENTENCE_OF) * softmax(scores)),
        }
        close(attention, expected[kind])
        close(case.forced.signals["chunk_attention"][0, t], weights)


def test_coarse_to_fine_samples_its_sentence_in_training():
    case = Case("C10000", chunk_attention="coarse-to-fine")
    memory = case.model.train().encode(case.memory.source.repeated(4000))
    signals = case.model.force(memory, torch.full((4000, 1), END)).signals
    weights, is_hard = (
        signals["chunk_attention"][0, 0].detach(),
        signals["choice_log_prob"][:, 0] < 0,
    )
    shares = torch.stack(
        [signals["attention"][is_hard, 0, s].sum(1) for s in SENTENCES], 1
    ).detach()
    close(shares.amax(1), 1)
    assert_allclose(shares.mean(0), weights, atol=0.04)
    close(signals["choice_log_prob"][is_hard, 0].detach(), weights.log()[shares.argmax(1)])


def test_graph_attention_follows_the_rise_of_pagerank():
    case = Case("C10000", [7, 5, STOP, 6, 7, STOP, 5], chunk_attention="graph")
    chunks, earlier = case.memory.encoding.values["chunks"][0].numpy(), 0
    for t, action in enumerate(case.actions):
        nodes = np.vstack(
            [chunks, case.paper.linear("attention.rule.chunks.topic", case.hidden[t])]
        )
        edges = np.exp(
            nodes @ case.paper.w["attention.rule.chunks.edges"] @ nodes.T / nodes.shape[1] ** 0.5
        )
        edges[-1, -1], ranks = 0, np.ones(4) / 4
        for _ in range(300):
            ranks = 0.9 * (edges / edges.sum(0)) @ ranks + [0, 0, 0, 0.1]
        rise = np.maximum(ranks[:3] - earlier, 0)
        weights = normalised(rise if rise.any() else ranks[:3])  # Eq. 27
        close(case.forced.signals["pagerank"][0, t], ranks[:3])
        expected = normalised((weights + MIN_GRAPH_WEIGHT)[SENTENCE_OF] * softmax(case.scores(t)))
        assert_allclose(case.attention[t], expected, atol=2e-4)
        earlier = ranks[:3] if action == STOP else earlier


def test_an_extractor_s_scores_rescale_attention():
    case = Case("C10000", extractor=True)
    scores = case.model.source_signals(case.memory)["sentence_scores"][0].numpy()
    for t, attention in enumerate(case.attention):
        close(attention, normalised(scores[SENTENCE_OF] * softmax(case.scores(t))))


def test_the_extractor_and_inconsistency_losses():
    scores = torch.tensor([[0.8, 0.5, 0.1]])  # the summary is made from the first sentence
    close(
        extraction(loss_input(0, sentence_logits=scores.logit())),
        -(log(0.8) + log(0.5) + log(0.9)) / 3,
    )
    attention = torch.zeros(1, 1, 21)
    attention[0, 0, [0, 9, 20, 1]] = torch.tensor([0.4, 0.3, 0.2, 0.1])
    given = loss_input(0, {"raw_attention": attention}, sentence_scores=scores)
    close(inconsistency(given), -log((0.32 + 0.15 + 0.02) / 3))


def test_textrank_on_a_star():
    # 9 is linked to 7, 8 and 6: hub = 0.15 + 0.85 * 3 leaf, and leaf = 0.15 + 0.85 hub / 3.
    words = torch.tensor([7, 5, 9, 8, 9, 5, 6])
    places, scores = textrank(words, words != 5)
    hub = (0.15 + 0.85 * 0.45) / (1 - 0.85**2)
    assert places.tolist() == [2, 0, 3, 6]
    close(scores, [hub, *[0.15 + 0.85 * hub / 3] * 3])


def test_keywords_guide_attention_and_the_switch():
    case = Case("C10000", keywords=True)
    scores = case.model.source_signals(case.memory)["keywords"][0].numpy()
    places = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
    found = {read_document(TEXTS[0]).words[place] for place in places}
    assert {"storm", "harbour", "ferry", "okonedo"} <= found
    assert not {"the", "a", "said", "."} & found
    _, key = case.paper.both_ways("refiners.keywords.rnn", case.words[places])
    shift = case.paper.linear("attention.rule.keywords.project", key)
    for t, h in enumerate(case.hidden):
        close(case.attention[t], softmax(case.scores(t, shift)))
        switch = case.paper.linear(
            "head.switch", case.attention[t] @ case.states, key, h, case.fed[t]
        )
        close(case.forced.signals["p_gen"][0, t], sigmoid(switch)[0])


@torch.no_grad()
def test_a_rewriter_is_its_abstractor_on_each_picked_sentence_alone():
    model, (ferry, storm) = tiny_model("rewrite", seed=1), (7, 8)
    memory = model.encode(tiny_batch(model, [0])[0])
    picked, texts = memory.picked, [each + "." for each in TEXTS[0][:-1].split(". ")]
    assert sorted(picked.sentences[0, :3].tolist()) == [0, 1, 2]
    forced = model.force(memory, torch.tensor([[ferry, storm, STOP, storm, ferry, STOP, END]]))

    expected = []
    for number, words in zip(picked.sentences[0], [(ferry, storm), (storm, ferry)], strict=False):
        alone = model.abstractor.encode(make_source([read_document(texts[number])], VOCABULARY))
        every = (
            model.abstractor.force(alone, torch.tensor([[*words, STOP]]), True)
            .distributions[0]
            .exp()
        )
        expected += [every[0, words[0]], every[1, words[1]], every[2, STOP] + every[2, END]]
    expected[3] *= 1 - picked.stopping[0, 0]
    close(forced.log_probs[0].exp(), [*expected, picked.stopping[0, 1]])
    assert (
        forced.signals["rewritten"][0, :6].tolist()
        == picked.sentences[0, :2].repeat_interleave(3).tolist()
    )


def test_each_summary_line_takes_the_best_free_sentence():
    pair = tokenize_pair(
        TEXTS[0], "The ferry was empty.\nThe ferry sank.\nThe ferry.\nMore.", "article", 99
    )
    assert list(matched_sentences(pair)) == [2, 1, 0]


@given(st.text("abc", max_size=9), st.text("abc", max_size=9))
def test_the_longest_common_subsequence(first, second):
    table = np.zeros((len(first) + 1, len(second) + 1))
    for i, j in np.ndindex(len(first), len(second)):
        table[i + 1, j + 1] = max(
            table[i, j + 1], table[i + 1, j], table[i, j] + (first[i] == second[j])
        )
    assert common_length(first, second) == table[-1, -1]


def test_drgd_s_posterior_sees_the_word_to_come_and_decoding_does_not():
    case = Case("C00000", drgd=True, posterior=True)
    paper, final = case.paper, case.memory.encoding.final[0][0].numpy()
    state = np.tanh(paper.linear("cell.bridge", final[3:]))
    encoded = sigmoid(paper.linear("context.latent.encode", np.zeros(1), case.fed[0], state, state))
    prior = paper.linear("context.latent.gaussian", encoded)
    word = paper.w["output.weight"][case.actions[0]]
    seen = np.tanh(paper.linear("context.latent.posterior.0", encoded, word))
    both = (prior + paper.linear("context.latent.posterior.2", seen), prior)
    normals = (torch.distributions.Normal(mean, np.exp(spread / 2)) for mean, spread in both)
    close(case.forced.signals["kl"][0, 0], torch.distributions.kl_divergence(*normals))
    for t, step in enumerate(case.steps):
        close(step.log_probs[0, 0].exp(), case.distribution(t))


def test_a_steered_choice_weighs_coverage_the_last_sentence_and_the_next():
    case = Case("C10000", chunk_attention="coarse-to-fine", steered_choice=True)
    chunks, counts, last = case.memory.encoding.values["chunks"][0].numpy(), np.zeros(3), -9
    for t, attention in enumerate(case.attention):
        cues = [np.log1p(counts), np.arange(3) == last, np.arange(3) == last + 1]
        steering = case.paper.linear("attention.rule.chunks.steer", case.hidden[t]) @ cues
        scores = case.scores(t, keys=chunks, name="attention.rule.chunks.scorer") + steering
        close(case.forced.signals["chunk_attention"][0, t], softmax(scores))
        last = scores.argmax()
        counts[last] += 1
        close(attention, normalised((last == SENTENCE_OF) * softmax(case.scores(t))))


def test_under_a_steered_choice_a_sentence_s_words_share_just_its_weight():
    case = Case("C10000", chunk_attention="coarse-to-fine", steered_choice=True)
    memory = case.model.train().encode(case.memory.source.repeated(20))
    with torch.no_grad():
        signals = case.model.force(memory, torch.full((20, 1), END)).signals
    soft = (signals["choice_log_prob"][:, 0] == 0).nonzero()[0, 0]
    shares = [signals["attention"][soft, 0, words].sum() for words in SENTENCES]
    close(shares, signals["chunk_attention"][soft, 0])


def test_a_held_topic_keeps_its_ranks_until_the_full_stop():
    case = Case("C10000", [7, 5, STOP, 6, 7], chunk_attention="graph", held_topic=True)
    free = Case("C10000", [7], chunk_attention="graph").forced.signals["pagerank"][0, 0]
    ranks = case.forced.signals["pagerank"][0]
    close(ranks[:3], free.expand(3, -1))
    close(ranks[4], ranks[3])
    assert not torch.equal(ranks[3], free)
