"""Survey §3: each estimator against the exact gradient, and each strategy on a toy task."""

from dataclasses import dataclass
from itertools import product
from math import e

import pytest
import torch
from torch.testing import assert_close

from summ_core import SummscopeError
from summ_core.models.mechanisms import coarse_to_fine
from summ_core.models.protocol import LossInput, Step
from summ_core.models.tensors import discounted
from summ_core.text.vocabulary import END, PAD, START
from summ_core.training.policy_gradient import (
    actor_critic_losses,
    sequence_loss,
)
from summ_core.training.recipe import Stage
from summ_core.training.rewards import load_reward, opening_reward
from summ_core.training.rollouts import Policy, force_partly, fuse_best, roll_out
from summ_core.training.run import open_run
from tests.tiny import FIXTURES, tiny_batch, tiny_model, tiny_objective, tiny_pairs

A, B = 4, 5
TEXTS = 20_000


def strategy(name, **settings):
    return Stage(steps=1, strategy={"name": name, **settings}).strategy


@dataclass
class Bigrams:
    """A model that is a table of logits: the last action by the next. It is its own state."""

    logits: torch.Tensor

    def start(self, memory):
        return self

    def select(self, parents):
        return self

    def step(self, memory, state, previous):
        return Step(self.log_probs[previous], self, {})

    @property
    def log_probs(self):
        return (self.logits + torch.tensor([-1e9] * END + [0.0] * 3)).log_softmax(-1)


def reward_of(actions):
    return float(actions.count(A) == 2) + 0.5 * (actions[0] == B) + 0.25 * (END in actions)


def exact_gradient(model, opening, temperature):
    """Of minus the expected reward, over every summary of up to three actions."""
    table, expected = (model.log_probs / temperature).softmax(-1), 0
    endings = product([END, A, B], repeat=3 - len(opening))
    for ending in {each[: each.index(END) + 1] if END in each else each for each in endings}:
        before = ((START, *opening)[-1], *ending[:-1])
        expected += table[before, ending].prod() * reward_of([*opening, *ending])
    return torch.autograd.grad(-expected, model.logits)[0]


@pytest.mark.parametrize(
    ("name", "opening", "temperature"),
    [("reinforce", (), 1), ("reinforce", (), 0.5), ("self-critical", (), 1), ("mixer", (A,), 1)],
)
def test_an_estimator_agrees_with_the_exact_gradient(name, opening, temperature):
    torch.manual_seed(0)
    model = Bigrams((0.4 * torch.randn(6, 6)).requires_grad_())
    openings = torch.tensor([[*opening, PAD]]).expand(TEXTS, -1)

    def rewards_of(actions):
        return torch.tensor([[reward_of(each) for each in rows] for rows in actions.tolist()])

    policy, settings = Policy([], 3, temperature), strategy(name, samples=2)
    sequence_loss(model, None, openings, policy, settings, rewards_of).loss.mean().backward()
    exact = exact_gradient(model, opening, temperature)
    assert exact.abs().max() > 0.05
    assert_close(model.logits.grad, exact, atol=0.008, rtol=0)


def test_the_self_critical_baseline_is_the_greedy_summary():
    logits = torch.zeros(6, 6)
    logits[START, B] = logits[B, A] = logits[A, END] = 1
    rollout = roll_out(Bigrams(logits), None, torch.zeros(9, 1).long(), Policy([], 5), 2, True)
    assert rollout.actions[:, -1, :3].tolist() == [[B, A, END]] * 9
    assert_close(rollout.log_probs[:, -1], torch.full((9,), 3 * torch.tensor(e / (e + 2)).log()))


@pytest.mark.parametrize("with_critic", [False, True])
def test_an_estimator_for_a_choice_at_each_step_agrees_with_the_exact_gradient(
    with_critic, monkeypatch
):
    torch.manual_seed(0)
    logits = torch.randn(2, 2, requires_grad=True)  # each of two steps has two choices
    payoffs = torch.tensor([[[0.0, 1.0], [0.0, -1.0]], [[0.5, 0.0], [0.5, 2.0]]])  # by both choices
    chances = logits.softmax(1)
    (exact,) = torch.autograd.grad(-(chances[0] @ payoffs.sum(2) @ chances[1]), logits)

    picks = chances.multinomial(2 * TEXTS, replacement=True)
    log_probs, rewards = logits.log_softmax(1).gather(1, picks).T, payoffs[picks[0], picks[1]]
    real, values = torch.ones_like(rewards).bool(), torch.tensor([0.3, -0.2], requires_grad=True)
    if with_critic:
        actor_critic_losses(log_probs, values, rewards, real, 1.0).sum(1).mean().backward()
        returns = torch.stack([rewards.sum(1).mean(), rewards[:, 1].mean()])
        assert_close(values.grad, 2 * (values.detach() - returns), atol=1e-3, rtol=0)
    else:
        monkeypatch.setattr(coarse_to_fine, "_DISCOUNT", 1.0)
        given = LossInput({"choice_log_prob": log_probs}, rewards, real.long(), None, None, None)
        coarse_to_fine.reinforce_choices(given).sum(1).mean().backward()
    assert_close(logits.grad, exact, atol=0.012, rtol=0)


def test_returns_are_discounted():
    assert discounted(torch.tensor([[1.0, 2.0, 4.0]]), 0.5).tolist() == [[3.0, 4.0, 4.0]]


@pytest.mark.parametrize(
    ("variant", "settings"),
    [
        ("G10000", {"name": "reinforce", "reward": "rouge1"}),
        ("G10000", {"name": "mixer", "delta": 3, "every": 5}),
        ("G10000", {"name": "self-critical", "samples": 4, "reward": "rouge1+rouge2"}),
        ("G10000", {"name": "self-critical", "samples": 4, "gamma": 0.99}),
        ("rewrite", {"name": "actor-critic"}),
    ],
)
def test_policy_gradient_raises_the_reward(variant, settings):
    model = tiny_model(variant).train()
    objective, pairs = tiny_objective(model, variant=variant), tiny_pairs([0, 0, 2, 2] * 2)
    optimizer, rewards = torch.optim.Adam(model.parameters(), 0.03), []
    if variant == "rewrite":  # its abstractor gives each sentence back as it is
        objective._rewrite = lambda sentences, device: list(map(" ".join, sentences))
        pairs = [pairs[0]._replace(summary=pairs[0].words[-5:], summary_line_of=[0] * 5)] * 8
    for step in range(40):
        losses = objective(pairs, Stage(steps=1, strategy=settings), 20 + step)
        optimizer.zero_grad()
        losses.total.backward()
        optimizer.step()
        rewards.append(losses.reward.item())
    assert sum(rewards[-5:]) / 5 > sum(rewards[:3]) / 3 + 0.1


@pytest.mark.parametrize("weight", [0, 1])
def test_reinforce_alone_teaches_coarse_to_fine_which_sentence_to_read(weight, monkeypatch):
    monkeypatch.setattr(coarse_to_fine, "_SOFT_SHARE", 0)
    model = tiny_model("coarse-to-fine").train()
    objective = tiny_objective(model, variant="coarse-to-fine")
    pair = tiny_pairs([0])[0]._replace(summary=["okonedo"], summary_line_of=[0])  # in sentence 1
    optimizer = torch.optim.Adam(model.attention.rule.chunks.parameters(), 0.05)
    source, actions = tiny_batch(model, [0])

    def chance():
        return model.force(model.encode(source), actions).signals["chunk_attention"][0, 0, 1].item()

    before = chance()
    for _ in range(80):
        optimizer.zero_grad()
        objective([pair] * 16, Stage(steps=1, choice_weight=weight)).total.backward()
        optimizer.step()
    assert before < 0.5
    assert chance() == (pytest.approx(1, abs=0.1) if weight else pytest.approx(before))


def test_the_mixed_loss_weighs_its_two_parts():
    model = tiny_model("G10000")
    objective = tiny_objective(model)

    def loss(**settings):
        torch.manual_seed(0)
        stage = Stage(steps=1, strategy={"name": "self-critical", **settings})
        return objective(tiny_pairs(), stage).total

    assert_close(loss(gamma=0.75), 0.75 * loss() + 0.25 * objective(tiny_pairs()).total)


def test_mixer_takes_cross_entropy_on_all_but_a_growing_end(tmp_path):
    (tmp_path / "flat.py").write_text("def same(summary, reference): return 1")
    model = tiny_model("G10000")
    source, actions = tiny_batch(model, [0])
    log_probs = model.force(model.encode(source), actions).log_probs[0]
    pair = tiny_pairs([0])[0]
    pair = pair._replace(summary=[*pair.summary, "."])
    settings = {"name": "mixer", "delta": 2, "every": 10, "reward": f"{tmp_path}/flat.py:same"}
    for step, sampled in [(0, 2), (9, 2), (10, 4), (99, len(log_probs))]:
        total = tiny_objective(model)([pair], Stage(steps=1, strategy=settings), step).total
        assert_close(total, -log_probs[: len(log_probs) - sampled].sum() / len(log_probs))


def test_the_three_decays():
    def rates(decay, alpha, **more):
        decaying = strategy("scheduled-sampling", decay=decay, alpha=alpha, **more)
        return [decaying.truth_rate(step) for step in (0, 2, 10**6)]

    assert rates("linear", 0.1, floor=0.25) == pytest.approx([1, 0.8, 0.25])
    assert rates("exponential", 0.5) == pytest.approx([1, 0.25, 0])
    assert rates("inverse-sigmoid", 2) == pytest.approx([2 / 3, 2 / (2 + e), 0])
    with pytest.raises(ValueError, match="at least 1"):
        rates("inverse-sigmoid", 0.5)


@pytest.mark.parametrize("name", ["scheduled-sampling", "end-to-end"])
def test_a_decoder_is_fed_the_truth_or_its_own_words(name):
    model = tiny_model("C10101")
    with torch.no_grad():  # it is sure of one word, so that a sample and a blend are that word
        model.head.switch.bias.fill_(100)
        model.head.bias[7] = 30
    source, actions = tiny_batch(model, [2])
    memory, settings = model.encode(source), strategy(name, alpha=0.1)
    for rate, fed in [(1, actions), (0, torch.full_like(actions, 7))]:
        expected = model.force(memory, fed, distributions=True).distributions
        forced = force_partly(model, memory.source, memory, actions, settings, rate)
        assert_close(forced.log_probs, expected.gather(2, actions[..., None])[..., 0])


def test_a_blend_rescales_the_best_words_and_passes_gradients_to_them():
    model = tiny_model()
    chances = torch.tensor([[0.0, 0.0, 0.0, 0.1, 0.2, 0.6, 0.1]], requires_grad=True)
    best, blend = fuse_best(model, tiny_batch(model, [2])[0], chances.log(), 2)
    assert best.item() == 5
    assert_close(blend[0, 0], 0.75 * model.embedding.weight[5] + 0.25 * model.embedding.weight[4])
    assert torch.autograd.grad(blend.sum(), chances)[0][0, 4:6].all()


def test_rewards():
    opening = "a big old ferry sank today ."
    assert opening_reward("the ferry sank .\na big old ferry .", opening) == pytest.approx(
        2 * 2 / 7
    )
    assert opening_reward("a big old ferry .", opening) == 1
    assert load_reward("rouge1")("ferries sank", "the ferry sank today") == pytest.approx(2 / 3)
    assert load_reward("rouge1+rouge2")("ferries sank", "ferry sank today") == pytest.approx(
        11 / 15
    )
    assert load_reward("operator:contains")("a ferry", "ferry") == 1
    with pytest.raises(SummscopeError, match="reward operator:add failed"):
        load_reward("operator:add")("a", "b")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('name = "reinforce", reward = "bleu"', "'bleu' is not a reward"),
        ('name = "reinforce", reward = "nowhere:score"', "Cannot load the reward"),
        ('name = "reinforce", samples = 1', "samples"),
        ('name = "actor-critic"', "strategy of a rewrite model"),
        ('name = "magic"', "'self-critical'"),
    ],
)
def test_a_bad_strategy_is_refused_before_training(settings, cause, recipe_with, tmp_path):
    changes = {"epochs = 2": f"epochs = 2\nstrategy = {{ {settings} }}"}
    with pytest.raises(SummscopeError, match=cause):
        open_run(recipe_with(changes), FIXTURES, tmp_path / "a")
