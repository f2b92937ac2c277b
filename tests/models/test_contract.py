"""What every model must do, over Table 4, pairs of the common switches, and each named variant."""

from itertools import combinations

import pytest
import torch
from torch.testing import assert_close

from summ_core.checkpoint.records import Config
from summ_core.checkpoint.store import Checkpoint, load_checkpoint, save_checkpoint
from summ_core.models.kernels import additive
from summ_core.models.registry import mechanisms
from summ_core.models.variants import named_variants
from summ_core.search.beam import beam_search
from summ_core.search.settings import SearchSettings
from summ_core.text.part_to_read import ReadingSettings
from summ_core.text.vocabulary import END, PAD, START
from summ_core.training.recipe import Stage
from tests.tiny import (
    ADDITIONS,
    VOCABULARY,
    tiny_batch,
    tiny_config,
    tiny_model,
    tiny_objective,
    tiny_pairs,
)

TABLE_4 = (
    "G00000 G10000 G11000 G11010 G11100 G11110 D00000 D11100 D11110 "
    "C00000 C10000 C10001 C10100 C10101 C10110 C10111"
).split()
POINTER = {"head": "pointer-generator"}
SWITCHES = {
    "gru": {"rnn": "gru"},
    "seass": {"family": "seass", "rnn": "gru"},
    "dot": {"attention": "dot"},
    "general": {"attention": "general"},
    "pointer": POINTER,
    "temporal": {"temporal": True},
    "intra_decoder": {"intra_decoder": True},
    "weight_sharing": {"weight_sharing": True},
    "coverage": {"coverage": True},
    "gate": {"gate": True},
    "features": {"features": ADDITIONS["features"]},
    "importance": {"importance": True},
    "copy_feedback": POINTER | {"copy_feedback": True},
    "copy_bias": POINTER | {"copy_bias": True},
}
CASES = {name: {"variant": name} for name in [*TABLE_4, "seass", "s2s-att", "seass-pointer"]}
CASES["no-attention"] = {"variant": "s2s-att", "attention": "none"}
CASES |= {
    f"{a}+{b}": {"variant": "C00000", **SWITCHES[a], **SWITCHES[b]}
    for a, b in combinations(SWITCHES, 2)
    if (a, b) != ("dot", "general")
}
CASES |= {name: {"variant": name} for name in named_variants()}
# The survey's further mechanisms, each beside as many others as it allows, and in the other RNN.
for name, (_, change) in named_variants().items():
    if name != "rewrite":
        others = ADDITIONS | (
            {"copy_feedback": False, "copy_bias": False} if "head" in change else {}
        )
        base = "C11111" if name == "global-encoding" else "C11111-gate"  # it is a gate itself
        CASES[f"{name}+all"] = {"variant": base, **others, **change}
    CASES[f"{name}+gru"] = {"variant": "C10000-gru", **change}
for name in (x.name for x in mechanisms().values() if x.is_network):
    CASES[f"{name}+pointer"] = {"architecture": name, "pointer": True}
    if name != "summarunner":
        CASES[name] = {"architecture": name}
for mechanism in (x for x in mechanisms().values() if x.mends):
    CASES[f"{mechanism.model}+unmended"] = {"variant": mechanism.model, **mechanism.settings}
CASES |= {
    "abs+ordered": {"architecture": "abs", "ordered_window": True, "projected_output": True},
    "abs+keyed": {"architecture": "abs", "window_keys": True},
    "ras-elman+late": {"architecture": "ras-elman", "attends_after_word": True},
    "ras-elman+started": {"architecture": "ras-elman", "learned_start": True},
    "deliberation+late": {"architecture": "deliberation", "attends_after_word": True},
    "global-encoding+full": {"variant": "global-encoding", "full_branches": True},
}
CASES["everything"] = {"variant": "C11111-gate", **ADDITIONS}


@pytest.fixture(autouse=True)
def fast_paths_at_tiny_sizes(monkeypatch):
    monkeypatch.setattr(additive, "_FEW", 0)


@pytest.fixture(params=CASES)
def case(request):
    return CASES[request.param]


@pytest.fixture
def model(case):
    return tiny_model(**case).requires_grad_(False)


def steps_of(model, memory, actions):
    state, previous = model.start(memory), torch.full((len(actions), 1), START)
    for action in actions.split(1, 1):
        step = model.step(memory, state, previous)
        yield step, action
        state, previous = step.state, action


def test_forcing_equals_stepping_and_distributions_sum_to_one(model):
    source, actions = tiny_batch(model)
    memory = model.encode(source)
    forced = model.force(memory, actions)
    for t, (step, action) in enumerate(steps_of(model, memory, actions)):
        real = action[:, 0] != PAD
        chosen = step.log_probs[:, 0].gather(1, action)[:, 0]
        assert_close(chosen[real].clamp(min=-80), forced.log_probs[real, t].clamp(min=-80))
        assert_close(step.log_probs.exp().sum(-1), torch.ones(3, 1))
        assert_close(step.signals["attention"].sum(-1), torch.ones(3, 1))
        assert not step.signals["attention"][:, 0][~source.mask].any()
        assert step.signals.keys() == forced.signals.keys()
        for name in step.signals.keys() - {"kl"}:  # a posterior needs the word to come
            stepped, whole = step.signals[name], forced.signals[name]
            assert_close(
                stepped[:, 0], whole[:, t, :t] if name == "decoder_attention" else whole[:, t]
            )
    given = forced.signals | model.source_signals(memory)
    assert all(given[signal.name].dim() == 1 + len(signal.axes) for signal in model.signals)

    # Several candidates for each source score as they do alone.
    others = actions[:, :1].expand_as(actions)
    together = model.force(memory, torch.stack([others, actions], 1))
    for k, alone in enumerate([model.force(memory, others), forced]):
        assert_close(together.log_probs[:, k].clamp(min=-80), alone.log_probs.clamp(min=-80))
        assert_close({name: x[:, k] for name, x in together.signals.items()}, alone.signals)


def test_padding_and_batch_mates_change_nothing(model):
    source, actions = tiny_batch(model)
    together = model.force(model.encode(source), actions)
    for row in range(3):
        own_source, own_actions = tiny_batch(model, [row])
        alone = model.force(model.encode(own_source), own_actions)
        steps, length = own_actions.shape[1], own_source.ids.shape[1]
        assert_close(
            together.log_probs[row, :steps].clamp(min=-80), alone.log_probs[0].clamp(min=-80)
        )
        assert_close(
            together.signals["attention"][row, :steps, :length], alone.signals["attention"][0]
        )


def test_saving_and_loading_in_float32_changes_nothing(model, case, tmp_path):
    config = Config(
        task="article",
        model=tiny_config(**case),
        reading=ReadingSettings(),
        search=SearchSettings(),
    )
    save_checkpoint(tmp_path, Checkpoint(config, VOCABULARY, model))
    loaded = load_checkpoint(tmp_path).model
    assert_close(loaded.state_dict(), model.state_dict(), atol=0, rtol=0)
    source, actions = tiny_batch(model)
    before, after = (each.force(each.encode(source), actions).log_probs for each in (model, loaded))
    assert_close(after, before)  # a loaded model's products add up in another order


def test_each_beam_candidate_replays_to_its_own_score(model):
    source, _ = tiny_batch(model, [0, 2])
    settings = SearchSettings(beam_size=3, n_best=3, max_length=5)

    def no_padding(log_probs, history, documents):
        log_probs[..., PAD] = -torch.inf

    start = torch.full((2, 1), START)
    found = beam_search(model, model.encode(source), start, END, settings, [no_padding])
    for row, hypotheses in zip([0, 2], found, strict=True):
        memory = model.encode(tiny_batch(model, [row])[0])
        for hypothesis in hypotheses:
            replay = model.force(memory, torch.tensor([hypothesis.actions]))
            assert replay.log_probs.sum().item() == pytest.approx(hypothesis.log_prob, abs=1e-4)
            (attention,) = replay.signals["attention"]
            seen = hypothesis.path.attention[:, : attention.shape[1]]
            torch.testing.assert_close(seen, attention, atol=1e-5, rtol=0)


def test_every_weight_learns_and_a_pass_leaves_the_module_alone(case):
    model = tiny_model(**case).train()
    before = [dict(vars(module)) for module in model.modules()]
    objective = tiny_objective(model, **case)
    objective(tiny_pairs()).total.backward()
    for mechanism in tiny_config(**case).active:
        if mechanism.own_strategy:
            stage = Stage(steps=1, strategy={"name": mechanism.own_strategy})
            objective(tiny_pairs(), stage).total.backward()
    for name, parameter in model.named_parameters():
        assert parameter.grad.isfinite().all(), name
        assert parameter.grad.any(), name
    for module, attributes in zip(model.modules(), before, strict=True):
        assert vars(module).keys() == attributes.keys()
        assert all(vars(module)[name] is value for name, value in attributes.items())
