import pytest

from summ_core.training import loading
from summ_core.training.batches import BatchOrder, Plan
from summ_core.training.matching import sentence_pairs
from summ_core.training.pairs import Pair, Pairs, tokenize_pair
from tests.tiny import FIXTURES

PAIRS = [Pair(["word"] * n + [f"é{n}"], [0] * n + [1], [str(n)], [0]) for n in range(23)]


def test_pairs_come_back_from_their_arrays():
    joined = Pairs.joined([Pairs.of(PAIRS[:5]), Pairs.of([]), Pairs.of(PAIRS[5:])])
    assert list(joined) == PAIRS
    assert (
        joined.fingerprint() == Pairs.of(PAIRS).fingerprint() != Pairs.of(PAIRS[1:]).fingerprint()
    )


def test_each_epoch_sees_every_pair_once_in_a_new_order():
    order = BatchOrder(Pairs.of(PAIRS), size=5, seed=1)
    first, second = ([p for s in range(e, e + 5) for p in order.pairs_at(s)] for e in (0, 5))
    assert sorted(first) == sorted(second) == sorted(PAIRS)
    assert first != second


def test_a_corpus_is_tokenized_once_unless_it_or_the_cache_changes(
    recipe_with, tmp_path, monkeypatch
):
    monkeypatch.setenv("SUMMSCOPE_CACHE", str(tmp_path / "cache"))
    for name in ("train.jsonl", "validation.jsonl"):
        (tmp_path / name).write_bytes((FIXTURES / name).read_bytes())
    first = loading.load_training_data(recipe_with(), tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(loading, "tokenize_pair", lambda *_: pytest.fail("tokenized again"))
        again = loading.load_training_data(recipe_with(), tmp_path)
    assert (list(again.train), again.empty_pairs) == (list(first.train), 2)

    (stored,) = (tmp_path / "cache").iterdir()
    stored.write_bytes(stored.read_bytes()[:99])
    assert loading.load_training_data(recipe_with(), tmp_path).fingerprint() == first.fingerprint()
    (tmp_path / "train.jsonl").write_text('{"text": "Other data.", "summary": "Other"}')
    assert loading.load_training_data(recipe_with(), tmp_path).train[0].summary == ["other"]


def test_the_warm_start_pairs_a_line_with_the_sentence_that_holds_most_of_it():
    text = "Fog closed the port. The old ferry ran aground on Monday. Nobody was hurt."
    pair = tokenize_pair(text, "Old ferry is aground\nFog is a danger", "article", 400)
    ((words, _, summary, *_),) = sentence_pairs(pair, with_stops=False)
    assert " ".join(words) == "the old ferry ran aground on monday ."
    assert " ".join(summary) == "old ferry is aground"


def test_a_warm_start_leaves_the_order_of_the_other_pairs_alone(recipe_with):
    data = loading.TrainingData(Pairs.of(PAIRS), Pairs.of(PAIRS[:2]), [], 0)
    warm = {
        "[data]": '[data]\nwarm_start = ["train.jsonl"]',
        "[[stages]]\nsteps": "[[stages]]\nepochs = 3\nwarm_start = true\n[[stages]]\nsteps",
    }
    plain, warmed = Plan(recipe_with(), data), Plan(recipe_with(warm), data)
    assert sorted(warmed.at(2)[0]) == sorted(PAIRS[:2])
    assert [warmed.at(step) for step in range(3, 43)] == [plain.at(step) for step in range(40)]
