"""Search on tables of probabilities, small enough to enumerate."""

from dataclasses import dataclass
from itertools import accumulate, product
from math import log

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from summ_core.models.protocol import Step
from summ_core.search.beam import beam_search
from summ_core.search.constraints import Banned, MinLength, NoRepeat
from summ_core.search.selection import Sampling
from summ_core.search.settings import SearchSettings

END, A, B = range(3)
START = END
seeds = st.integers(0, 10_000)


@dataclass
class Before:
    action: torch.Tensor

    def select(self, parents):
        return Before(self.action.gather(1, parents))


class TableModel:
    """Its memory is log P(next | the last two actions), so it needs its state reordered rightly."""

    def start(self, tables):
        return Before(torch.full((len(tables), 1), START))

    def step(self, tables, state, previous):
        documents = torch.arange(len(tables))[:, None]
        return Step(tables[documents, state.action, previous], Before(previous), {})

    def narrow(self, tables, state, rows):
        return tables[rows], Before(state.action[rows])


def random_tables(seed, documents=1):
    generator = torch.Generator().manual_seed(seed)
    return (2 * torch.randn(documents, 3, 3, 3, generator=generator)).log_softmax(-1)


def search(tables, constraints=(), **settings):
    start = torch.full((len(tables), 1), START)
    return beam_search(TableModel(), tables, start, END, SearchSettings(**settings), constraints)


def log_prob(table, actions):
    padded = [START, START, *actions]
    return sum(table[tuple(padded[i : i + 3])].item() for i in range(len(actions)))


def all_summaries(max_length):
    ended = [(*words, END) for n in range(max_length) for words in product([A, B], repeat=n)]
    return ended + list(product([A, B], repeat=max_length))


@given(seeds, st.sampled_from([0, 0.6, 1]), st.integers(0, 2), st.sampled_from([0, 2]))
def test_a_wide_beam_is_exhaustive_search(seed, penalty, min_length, block):
    tables = random_tables(seed)

    def is_allowed(actions):
        pairs = [actions[i : i + 2] for i in range(len(actions) - 1)]
        return END not in actions[:min_length] and not (block and len(set(pairs)) < len(pairs))

    scores = {
        actions: log_prob(tables[0], actions) / len(actions) ** penalty
        for actions in filter(is_allowed, all_summaries(4))
    }
    constraints = [
        MinLength(torch.tensor([min_length]), END),
        *([NoRepeat(block)] if block else []),
    ]
    (found,) = search(
        tables, constraints, beam_size=32, n_best=32, max_length=4, length_penalty=penalty
    )
    assert {h.actions: h.score for h in found} == pytest.approx(scores, abs=1e-5)
    for h in found:
        so_far = [log_prob(tables[0], h.actions[: n + 1]) for n in range(len(h.actions))]
        assert list(accumulate(h.path.log_probs)) == pytest.approx(so_far, abs=1e-4)
    assert [h.score for h in found] == sorted((h.score for h in found), reverse=True)
    assert all(h.cut == (h.actions[-1] != END) for h in found)


@given(seeds)
def test_a_beam_of_one_is_greedy(seed):
    tables, actions = random_tables(seed), [START, START]
    while len(actions) == 2 or (actions[-1] != END and len(actions) < 8):
        actions.append(tables[0, actions[-2], actions[-1]].argmax().item())
    assert search(tables, beam_size=1, max_length=6)[0][0].actions == tuple(actions[2:])


def test_a_beam_of_two_finds_what_greedy_misses():
    after = {START: [0.0, 0.6, 0.4], A: [0.4, 0.3, 0.3], B: [0.9, 0.05, 0.05]}
    tables = torch.tensor([after[last] for last in range(3)]).log().expand(1, 3, 3, 3)
    assert search(tables, beam_size=1)[0][0].actions == (A, END)
    best, second = search(tables, beam_size=2, n_best=2)[0]
    assert (best.actions, second.actions) == ((B, END), (A, END))
    assert (best.log_prob, best.score) == pytest.approx((log(0.36), log(0.36) / 2))


@given(seeds, st.integers(1, 4))
def test_neither_batch_size_nor_n_best_changes_the_winner(seed, width):
    tables = random_tables(seed, documents=4)
    together = search(tables, beam_size=width, n_best=width, max_length=7)
    for table, found in zip(tables, together, strict=True):
        assert search(table[None], beam_size=width, max_length=7) == [found[:1]]


def test_a_search_that_never_ends_is_cut_and_flagged():
    never_end = Banned(torch.tensor([[True]]))
    ((found,),) = search(random_tables(0), [never_end], max_length=5)
    assert (len(found.actions), found.cut) == (5, True)


@pytest.mark.parametrize(("banned", "length"), [([True, False, False], 2), ([True] * 3, 0)])
def test_banning_every_action_still_gives_a_result(banned, length):
    bans = Banned(torch.tensor([banned, [False] * 3]))
    (stuck,), (free,) = search(random_tables(0, 2), [bans, NoRepeat(1)], max_length=9)
    assert (len(stuck.actions), stuck.cut) == (length, True)
    assert free.actions[-1] == END


def test_whole_sentences_puts_an_ended_summary_before_a_cut_one():
    tables = torch.tensor([0.09, 0.9, 0.01]).log().expand(1, 3, 3, 3)
    assert search(tables, max_length=2)[0][0].actions == (A, A)
    assert search(tables, max_length=2, whole_sentences=True)[0][0].actions == (A, END)


def test_one_length_limit_moves_the_other_aside():
    settings = SearchSettings(min_length=45, max_length=120)
    assert settings.changed(max_length=30).min_length == 15
    assert settings.changed(min_length=150).max_length == 300
    assert settings.changed(min_length=None, beam_size=2).min_length == 45


def after_last(**rows):
    """A table in which the next action depends on the last alone."""
    return torch.tensor([rows["start"], rows["a"], rows["b"]]).log().expand(1, 3, 3, 3)


def test_a_sibling_penalty_keeps_a_second_parent_and_leaves_scores_alone():
    tables = after_last(start=[0, 0.8, 0.2], a=[0, 0.6, 0.4], b=[0, 0.1, 0.9])

    def found(penalty):
        (both,) = search(tables, beam_size=2, n_best=2, max_length=2, sibling_penalty=penalty)
        return {h.actions: h.log_prob for h in both}

    # A's second child and B's first change places at log(0.32 / 0.18) = 0.575.
    assert found(0.57) == pytest.approx({(A, A): log(0.48), (A, B): log(0.32)})
    assert found(0.58) == pytest.approx({(A, A): log(0.48), (B, B): log(0.18)})


def test_a_group_pays_for_each_earlier_group_that_chose_its_word():
    tables = after_last(start=[0, 0.8, 0.2], a=[1, 0, 0], b=[1, 0, 0])

    def groups(penalty):
        (found,) = search(tables, beam_size=3, n_best=3, groups=3, group_penalty=penalty)
        return [(h.actions[0], h.group, round(h.log_prob, 4)) for h in found]

    first = (A, 0, round(log(0.8), 4))  # B is behind by log 4 = 1.39
    assert groups(0.69) == [first]
    assert groups(0.70) == [first, (B, 2, round(log(0.2), 4))]
    assert groups(1.39) == [first, (B, 1, round(log(0.2), 4))]


@given(seeds, st.integers(1, 3))
def test_the_first_group_is_plain_beam_search(seed, width):
    tables = random_tables(seed)
    (plain,) = search(tables, beam_size=width, max_length=6)
    (diverse,) = search(tables, beam_size=3 * width, n_best=32, groups=3, max_length=6)
    assert plain[0].score <= diverse[0].score
    assert all(h.score <= plain[0].score for h in diverse if h.group == 0)


@pytest.mark.parametrize(
    ("settings", "shares"),
    [
        ({"top_k": 3}, [0.2, 0.5, 0.3]),
        ({"top_k": 2}, [0, 0.625, 0.375]),
        ({"top_p": 0.79}, [0, 0.625, 0.375]),
        ({"top_p": 0.81}, [0.2, 0.5, 0.3]),
        ({"top_p": 0.4}, [0, 1, 0]),
    ],
)
def test_sampling_draws_from_the_truncated_distribution(settings, shares):
    uniforms = torch.linspace(0, 1, 2001)[:-1, None]
    sampling = Sampling(settings.get("top_k", 0), settings.get("top_p", 1), uniforms)
    log_probs = torch.tensor([0.2, 0.5, 0.3]).log().expand(1, 2000, 1, 3)
    actions = sampling(torch.zeros(1, 2000, 1), log_probs, 0).actions.flatten()
    assert (actions.bincount(minlength=3) / 2000).tolist() == pytest.approx(shares, abs=0.002)


DECODERS = [{"sibling_penalty": 1}, {"groups": 2, "group_penalty": 2}, {"top_k": 2}, {"top_p": 0.9}]


@given(seeds, st.sampled_from(DECODERS))
def test_every_decoder_gives_true_scores_and_ignores_its_batch(seed, decoder):
    tables, settings = (
        random_tables(seed, 3),
        {"n_best": 4, "max_length": 6, "seed": seed, **decoder},
    )
    for table, found in zip(tables, search(tables, **settings), strict=True):
        assert search(table[None], **settings) == [found]
        assert len({h.actions for h in found}) == len(found)
        for h in found:
            so_far = [log_prob(table, h.actions[: n + 1]) for n in range(len(h.actions))]
            assert list(accumulate(h.path.log_probs)) == pytest.approx(so_far, abs=1e-4)


def test_the_seed_changes_a_sample():
    tables = torch.zeros(1, 3, 3, 3)
    assert len({search(tables, top_k=3, beam_size=1, seed=n)[0][0].actions for n in range(9)}) > 3
