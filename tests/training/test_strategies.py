"""Survey §3: each estimator against the exact gradient, and each strategy on a toy task."""

from dataclasses import dataclass
from functools import partial
from itertools import product
from math import e, log

import pytest
import torch
from torch.testing import assert_close

from summ_core import SummscopeError
from summ_core.models.mechanisms import coarse_to_fine
from summ_core.models.protocol import LossInput, Step
from summ_core.models.tensors import discounted
from summ_core.text.vocabulary import END, PAD, START, UNKNOWN
from summ_core.training.critic import Critic
from summ_core.training.minimum_risk import ExpectedRisk
from summ_core.training.policy_gradient import (
    Episode,
    Estimator,
    GreedyBaseline,
    actor_critic_losses,
)
from summ_core.training.recipe import Stage
from summ_core.training.rollouts import Policy, Rollout, force_partly, fuse_best, roll_out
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


def rewards_of(actions):
    return torch.tensor([[reward_of(each) for each in rows] for rows in actions.tolist()])


def exact_gradient(model, opening, temperature):
    """Of minus the expected reward, over every summary of up to three actions."""
    table, expected = (model.log_probs / temperature).softmax(-1), 0
    endings = product([END, A, B], repeat=3 - len(opening))
    for ending in {each[: each.index(END) + 1] if END in each else each for each in endings}:
        before = ((START, *opening)[-1], *ending[:-1])
        expected += table[before, ending].prod() * reward_of([*opening, *ending])
    return torch.autograd.grad(-expected, model.logits)[0]


@pytest.mark.parametrize(
    ("kind", "opening", "temperature"),
    [(Estimator, (), 1), (Estimator, (), 0.5), (GreedyBaseline, (), 1), (Estimator, (A,), 1)],
)
def test_an_estimator_agrees_with_the_exact_gradient(kind, opening, temperature):
    torch.manual_seed(0)
    model = Bigrams((0.4 * torch.randn(6, 6)).requires_grad_())
    openings = torch.tensor([[*opening, PAD]]).expand(TEXTS, -1)
    sample = partial(roll_out, model, None, openings, Policy([], 3, temperature), 2)
    kind(0)(Episode(model, None, None, sample, rewards_of), None).loss.mean().backward()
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
        pytest.param("G10000", {"name": "minimum-risk"}, marks=pytest.mark.slow),
        ("rewrite", {"name": "actor-critic"}),
    ],
)
def test_policy_gradient_raises_the_reward(variant, settings):
    model = tiny_model(variant).train()
    objective = tiny_objective(model, strategy=settings, variant=variant)
    pairs = tiny_pairs([0, 0, 2, 2] * 2)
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
    objective = tiny_objective(model, strategy={"name": "self-critical"})

    def loss(**settings):
        torch.manual_seed(0)
        stage = Stage(steps=1, strategy={"name": "self-critical", **settings})
        return objective(tiny_pairs(), stage).total

    assert_close(loss(gamma=0.75), 0.75 * loss() + 0.25 * objective(tiny_pairs()).total)


@pytest.mark.parametrize("gamma", [0.5, 0.9984, 1])
def test_the_mixed_loss_keeps_coverage_at_its_weight(gamma):
    model, settings = tiny_model("C10001"), {"name": "reinforce", "gamma": gamma}
    objective = tiny_objective(model, strategy=settings)

    def share_of_coverage(**stage):
        losses = []
        for weight in (2, 0):
            torch.manual_seed(0)
            losses.append(objective(tiny_pairs(), Stage(steps=1, coverage_weight=weight, **stage)))
        gap = losses[0].total - losses[1].total
        return gap, torch.autograd.grad(gap, model.embedding.weight)

    assert share_of_coverage()[0] > 0.5
    assert_close(share_of_coverage(strategy=settings), share_of_coverage())


def test_minimum_risk_is_the_expected_cost_over_the_reference_and_the_distinct_samples():
    # With a sharpness of one half, the shares are as 0.1, 0.4 and 0.3: the last two are repeats.
    reference = Rollout(torch.tensor([[[A, A, END]]]), torch.tensor([[0.01]]).log())
    log_probs = torch.tensor([[0.16, 0.09, 0.16, 0.01]]).log().requires_grad_()
    rows = [[B, END, PAD, PAD], [A, B, B, END], [B, END, PAD, PAD], [A, A, END, PAD]]
    episode = Episode(
        None, None, reference, lambda _: Rollout(torch.tensor([rows]), log_probs), rewards_of
    )
    loss, reward = ExpectedRisk(0)(episode, strategy("minimum-risk", sharpness=0.5))
    risk = (0.1 * -0.25 + 0.4 * 0.25 + 0.3 * 0.75) / 0.8
    assert (loss.item(), reward.item()) == pytest.approx((risk, 0.75))
    slopes = [0.5 * 0.4 / 0.8 * (0.25 - risk), 0.5 * 0.3 / 0.8 * (0.75 - risk), 0, 0]
    assert torch.autograd.grad(loss, log_probs)[0].tolist() == [pytest.approx(slopes)]


def critic_s_episode(rows, log_probs):
    model = tiny_model("G10000")
    source, _ = tiny_batch(model, [2])
    reference = Rollout(torch.tensor([[[A, B, END]]]), None)
    samples = Rollout(torch.tensor([rows]), log_probs)
    episode = Episode(model, source, reference, lambda _: samples, rewards_of)
    return Critic(model.embedding.embedding_dim), episode


def test_the_critic_pays_the_actor_and_is_taught_by_the_reference(monkeypatch):
    log_probs = torch.tensor([[-1.0, -2.0]], requires_grad=True)
    critic, episode = critic_s_episode([[A, END], [B, END]], log_probs)
    logits = [torch.tensor(x).logit().requires_grad_() for x in ([[0.8]], [[0.6, 0.2]])]
    monkeypatch.setattr(critic, "logits", lambda *_: logits)
    loss = critic(episode, None).loss
    actor = (0.4 * 1 - 0.4 * 2) / 2
    assert loss.item() == pytest.approx(actor - log(0.8) - (log(0.4) + log(0.8)) / 2)
    slopes = torch.cat(torch.autograd.grad(loss, [log_probs, *logits]), 1)
    assert slopes.tolist() == [pytest.approx([-0.2, 0.2, -0.2, 0.3, 0.1])]


def test_the_critic_learns_word_order_and_sees_no_unknown_word():
    critic, episode = critic_s_episode([[B, A, END], [A, A, END]], torch.zeros(1, 2))
    optimizer = torch.optim.Adam(critic.parameters(), 0.02)
    for _ in range(30):
        optimizer.zero_grad()
        critic(episode, None).loss.backward()
        optimizer.step()
    rows = [[A, B, END, PAD], [A, UNKNOWN, B, END], [B, A, END, PAD]]
    human, with_unknown, swapped = critic.logits(episode, torch.tensor([rows]))[0][0].sigmoid()
    assert human > 0.9 > 0.1 > swapped
    assert_close(with_unknown, human)
    assert episode.model.embedding.weight.grad is None


def test_two_rewards_take_turns(tmp_path):
    (tmp_path / "flat.py").write_text("def seven(summary, reference): return 7")
    settings = {"name": "reinforce", "alternate_reward": f"{tmp_path}/flat.py:seven"}
    objective = tiny_objective(tiny_model("G10000"), strategy=settings)
    stage = Stage(steps=1, strategy=settings)
    rewards = [objective(tiny_pairs(), stage, step).reward.item() for step in range(4)]
    assert max(rewards[::2]) <= 1
    assert rewards[1::2] == pytest.approx([7, 7])


def test_mixer_takes_cross_entropy_on_all_but_a_growing_end(tmp_path):
    (tmp_path / "flat.py").write_text("def same(summary, reference): return 1")
    model = tiny_model("G10000")
    source, actions = tiny_batch(model, [0])
    log_probs = model.force(model.encode(source), actions).log_probs[0]
    pair = tiny_pairs([0])[0]
    pair = pair._replace(summary=[*pair.summary, "."])
    settings = {"name": "mixer", "delta": 2, "every": 10, "reward": f"{tmp_path}/flat.py:same"}
    for step, sampled in [(0, 2), (9, 2), (10, 4), (99, len(log_probs))]:
        objective = tiny_objective(model, strategy=settings)
        total = objective([pair], Stage(steps=1, strategy=settings), step).total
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


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('name = "reinforce", reward = "bleu"', "'bleu' is not a reward"),
        ('name = "reinforce", reward = "nowhere:score"', "Cannot load the reward"),
        ('name = "reinforce", reward = "0*rouge1"', "is not a reward"),
        ('name = "reinforce", alternate_reward = "nowhere:score"', "Cannot load the reward"),
        ('name = "reinforce", samples = 1', "samples"),
        ('name = "actor-critic"', "strategy of a rewrite model"),
        ('name = "magic"', "'self-critical'"),
    ],
)
def test_a_bad_strategy_is_refused_before_training(settings, cause, recipe_with, tmp_path):
    changes = {"epochs = 2": f"epochs = 2\nstrategy = {{ {settings} }}"}
    with pytest.raises(SummscopeError, match=cause):
        open_run(recipe_with(changes), FIXTURES, tmp_path / "a")
