"""Training a selector, on fictional stories whose news may stand anywhere."""

import csv
import json
import random
from itertools import product

import pytest
import tomli_w
import torch
from rouge_score.rouge_scorer import RougeScorer

import summ_core
from summ_core import SummscopeError
from summ_core.checkpoint.records import STATE_FILE, read_card
from summ_core.training.loading import load_training_data
from summ_core.training.pairs import tokenize_pair
from summ_core.training.recipe import read_recipe
from summ_core.training.run import open_run, write_model
from summ_core.training.selection import ExtractScores, gate_targets
from summ_core.training.sentence_labels import text_id
from tests.models.selector.tiny import SEARCH, SENTENCES, SIZES, TEXT, WORTH
from tests.systems import as_csv

CREDIT = "Photo by the agency."
FILLERS = ["It rained all day.", "The street was quiet."]


def stories():
    """Yield each story's news, its row of a corpus, and its labels."""
    luck = random.Random(0)
    for name, verb, thing in product(["Ada", "Bruno", "Esme"], ["buys", "sells"], "ABCD"):
        news = f"{name} {verb} boat {thing} today."
        sentences = luck.sample([news, CREDIT, *FILLERS], 4)
        text = " ".join(sentences)
        labels = {
            "id": text_id(text),
            "spans": [(text.index(x), text.index(x) + len(x)) for x in sentences],
            "main": [sentences.index(news)],
            "key": [sentences.index(news)],
            "debris": [sentences.index(CREDIT)],
            "needs": {3: [2]},
        }
        yield news, {"text": text, "summary": f"{name} {verb} boat {thing}"}, labels


NEWS, ROWS, LABELS = zip(*stories(), strict=True)


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.fixture
def recipe_with(tmp_path):
    for name, rows in {"train": ROWS[:8], "more": ROWS[8:22], "validation": ROWS[22:]}.items():
        (tmp_path / f"{name}.jsonl").write_text(lines(rows))
    (tmp_path / "labels.jsonl").write_text(lines(LABELS[10:]) + "\n")

    def recipe(steps=40, data=(), **changes):
        files = {name: [f"{name}.jsonl"] for name in ("train", "validation", "labels")}
        values = {
            "format_version": 2,
            "data": files | {"labelled": ["more.jsonl"]} | dict(data),
            "model": SIZES | {"layers": 1, "hidden_size": 16, "dropout": 0.1, "worth": WORTH},
            "search": SEARCH,
            "training": {"batch_size": 2, "learning_rate": 0.01, "validate_every": steps // 4},
            "stages": [{"steps": steps}],
        }
        (tmp_path / "recipe.toml").write_text(tomli_w.dumps(values | changes))
        return read_recipe(tmp_path / "recipe.toml")

    return recipe


def train(recipe, out, stop_at=None):
    def report(progress, loss):
        if progress.step == stop_at:
            raise KeyboardInterrupt

    trainer = open_run(recipe, out.parent, out)
    trainer.run(out / STATE_FILE, report)
    write_model(trainer, out)
    return trainer.progress.curve


def test_extract_scores_are_the_mean_of_rouge_1_and_rouge_2():
    reference = "The storm closes a harbour.\nThe mayor promised money for a new wall in 2019."
    scores = ExtractScores(tokenize_pair(TEXT, reference, "article", 400))
    scorer = RougeScorer(["rouge1", "rouge2"], use_stemmer=True)

    def expected(picked):
        # Only the pairs within a sentence count, so each pair across two is made to match nothing.
        chosen = [x for x, is_picked in zip(SENTENCES, picked, strict=True) if is_picked]
        one, two = scorer.score(reference, " ".join(chosen)).values()
        pairs = sum(len(sentence.split()) - 1 for sentence in chosen)
        matches = two.recall * 14
        return 100 * (one.fmeasure + 2 * matches / (pairs + 14)) / 2

    subsets = list(product([False, True], repeat=5))
    found = scores.of(torch.tensor(subsets)).tolist()
    assert found == pytest.approx(list(map(expected, subsets)), abs=1e-3)
    gains = scores.gains(torch.tensor([[True, False, False, False, False]]))[0]
    assert gains[0] == 0
    assert gains[2] == pytest.approx(expected([1, 0, 1, 0, 0]) - expected([1, 0, 0, 0, 0]))


def test_the_gate_is_taught_the_reference_s_pairs_and_half_its_other_words():
    text, reference = "The ferry sank in a storm, in 2019.", "Storms in 2019: a ferry sank"
    pair = tokenize_pair(text, reference, "article", 400)
    assert gate_targets(pair) == [0, 1, 1, 0, 0, 1, 0, 1, 1, 0]
    pair = tokenize_pair(text, "In 1999 storms hit", "article", 400)
    assert gate_targets(pair) == [0, 0, 0, 0, 0, 0.5, 0, 0, 0, 0]


def test_only_the_texts_with_labels_join_from_the_labelled_files(recipe_with, tmp_path):
    pairs = load_training_data(recipe_with(), tmp_path).train
    ids = [pairs[i].labels and pairs[i].labels.id for i in range(len(pairs))]
    assert ids == [None] * 8 + [labels["id"] for labels in LABELS[10:22]]
    plain = tokenize_pair(*ROWS[10].values(), "article", 400)
    assert (pairs[8].words, pairs[8].sentence_of) == (plain.words, list(plain.sentence_of))


def test_a_run_learns_the_news_and_the_debris(recipe_with, tmp_path):
    curve = train(recipe_with(60), tmp_path / "run")
    assert curve[-1].train_loss < curve[0].train_loss / 2
    model = summ_core.load(tmp_path / "run")
    for news, row, labels in list(stories())[22:]:
        trace = model.explain(row["text"], sentences=1)
        assert trace.summary == news
        assert [trace.main_point.index(max(trace.main_point))] == labels["main"]
        assert [trace.debris.index(max(trace.debris))] == labels["debris"]


def test_a_stopped_run_resumes_to_the_same_weights_but_not_on_other_labels(recipe_with, tmp_path):
    train(recipe_with(8), tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        train(recipe_with(8), tmp_path / "pieces", stop_at=5)
    train(recipe_with(8), tmp_path / "pieces")
    whole, pieces = (tmp_path / x / "weights.safetensors" for x in ("whole", "pieces"))
    assert whole.read_bytes() == pieces.read_bytes()
    (tmp_path / "labels.jsonl").write_text(lines(x | {"key": []} for x in LABELS[10:]))
    with pytest.raises(SummscopeError, match="started on other data"):
        train(recipe_with(8), tmp_path / "pieces")


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("{", "line 1, are impossible: the line is not JSON"),
        ("[1]", "line 1, are impossible"),
        ("", "has labels"),
        ({"id": "another"}, "has labels"),
        ({"mian": [0]}, "mian is not a known setting"),
        ({"main": [4]}, "a sentence that the text lacks"),
        ({"debris": [-1]}, "a sentence that the text lacks"),
        ({"needs": {1: [2]}}, "only earlier ones"),
        ({"needs": {-1: []}}, "must exist"),
        ({"spans": []}, "there must be spans"),
        ({"spans": [(9, 2)] * 4}, "start before it ends"),
        ({"spans": [(0, 5), (900, 950), (5, 9), (9, 12)]}, "a sentence that it lacks"),
    ],
)
def test_bad_labels_get_a_message(labels, cause, recipe_with, tmp_path):
    text = labels if isinstance(labels, str) else json.dumps(LABELS[10] | labels)
    (tmp_path / "labels.jsonl").write_text(text)
    with pytest.raises(SummscopeError, match=cause):
        load_training_data(recipe_with(), tmp_path)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"search": {}}, "set search.copy_constraint"),
        ({"data": {"new_words": 5}}, "takes no new_words"),
        ({"model": {"variant": "C10000"}}, "need a selector"),
        ({"stages": [{"steps": 1, "strategy": {"name": "mert"}}]}, "takes no strategy"),
    ],
)
def test_an_impossible_recipe_is_refused_before_it_trains(changes, cause, recipe_with):
    with pytest.raises(SummscopeError, match=cause):
        recipe_with(**changes)


def test_article_is_fine_tuned_on_a_table_and_still_quotes(summscope, tmp_path):
    table, out = tmp_path / "stories.csv", tmp_path / "mine"
    table.write_bytes(as_csv(ROWS[:8]))
    options = ["--from", "article", "--epochs", 1, "--out", out, "--threads", 1]
    status, _, remarks = summscope("train", table, *options)
    assert not status, remarks
    assert read_card(out).training.pairs_seen == 7  # one text is held out
    assert len(list(csv.DictReader((out / "curve.csv").read_text().splitlines()))) == 2
    assert "selector" in summ_core.model_info(out).mechanisms
    tuned, start = (summ_core.load(x).explain(TEXT, sentences=2) for x in (out, "article"))
    assert tuned.summary == " ".join(x for x in SENTENCES if x in tuned.summary)
    assert tuned.gate_openness != start.gate_openness
    assert tuned.gate_openness == pytest.approx(start.gate_openness, abs=0.3)
