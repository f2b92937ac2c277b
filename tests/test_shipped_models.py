"""The models as shipped: on the fictional examples always, and on the corpora when at hand."""

import json
import re
from difflib import SequenceMatcher
from itertools import permutations

import pytest

import summ_core
from app.examples import EXAMPLES
from summ_core.checkpoint.records import read_card, read_config
from summ_core.data.corpus import find_files, read_corpus
from summ_core.data.files import read_text
from summ_core.evaluation.corpus import ROUGES, evaluate
from summ_core.locations import CHECKPOINTS, STUDIES
from summ_core.studies.plan import read_study
from summ_core.studies.results import read_study_folder
from summ_core.text.document import read_document
from summ_core.training.recipe import find_recipe, read_recipe

TRAINED = sorted(config.parent.name for config in CHECKPOINTS.glob("*/config.json"))
STUDIED = {
    row.name: study.recipe_of(row, row.seeds[0])
    for study in map(read_study, STUDIES.glob("*.toml"))
    for row in study.rows
}
DEFAULTS = [name for name in TRAINED if name not in STUDIED]
TEXTS = [example.text for example in EXAMPLES.values()]


@pytest.mark.parametrize("name", TRAINED)
def test_summaries_are_prose_about_their_own_article(name):
    summaries = [summary.text for summary in summ_core.load(name).summarize_many(TEXTS)]
    for text, summary in zip(TEXTS, summaries, strict=True):
        assert not re.search(r"<unk>|#|¤|-[lr]rb-| [,.]|\s\s|``", summary)
        assert not summary[0].islower()
        assert set(re.findall(r"\d+", summary)) <= set(re.findall(r"\d+", text))
    for own, other in permutations(range(len(TEXTS)), 2):
        own_share, other_share = (
            summ_core.rouge(summaries[own], TEXTS[i]).rouge2.precision for i in (own, other)
        )
        assert own_share > other_share


def test_an_article_s_summary_ends_on_a_whole_sentence():
    for summary in summ_core.load("article").summarize_many(TEXTS):
        assert re.search(r"\w[.!?][\"”’')]*$", summary.text)


@pytest.mark.parametrize("name", TRAINED)
def test_a_shipped_model_has_its_card_and_its_recipe(name):
    folder = CHECKPOINTS / name
    card, config, recipe = (
        read_card(folder),
        read_config(folder),
        read_recipe(folder / "recipe.toml"),
    )
    assert "research and teaching" in card.data
    assert all([card.title, card.limits, card.scores, card.training])
    assert recipe == (STUDIED.get(name) or read_recipe(find_recipe(name)))
    assert (recipe.model, recipe.search) == (config.model, config.search)


def test_the_checkpoints_fit_their_budget():
    def size(name):
        return sum(path.stat().st_size for path in (CHECKPOINTS / name).rglob("*"))

    assert size(".") < 100e6
    assert sum(map(size, DEFAULTS)) <= 16e6
    assert all(size(name) <= 2e6 for name in TRAINED if name in STUDIED)


def f1_scores(name, corpora, data):
    (path,) = find_files(corpora, [f"{data}.jsonl*"])
    scores = evaluate(summ_core.load(name), read_corpus(path))
    return tuple(map(scores.mean, ROUGES))


@pytest.mark.slow
@pytest.mark.parametrize("name", DEFAULTS)
def test_a_card_s_validation_scores_repeat(name, corpora):
    (score,) = (s for s in read_card(CHECKPOINTS / name).scores if s.data.endswith("validation"))
    expected = (score.rouge1, score.rouge2, score.rougeL)
    assert f1_scores(name, corpora, score.data) == pytest.approx(expected, abs=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in TRAINED if name in STUDIED])
def test_a_study_s_scores_repeat_on_its_first_examples(name, corpora):
    (folder,) = (path.parents[1] for path in CHECKPOINTS.glob(f"results/*/runs/{name}.1.json"))
    study, runs, _ = read_study_folder(folder)
    test, run = study.tests[0], next(run for run in runs if run.model == name)
    examples = read_corpus(*find_files(corpora, test.data))[:40]
    scores = evaluate(summ_core.load(name), examples, **test.search).column("rouge1")
    assert scores == pytest.approx(run.scores[test.name].by_example["rouge1"][:40], abs=0.06)


@pytest.mark.slow
def test_lead_3_gives_the_reference_scores(corpora):
    assert f1_scores("lead-3", corpora, "cnndm/test") == pytest.approx(
        (37.53, 16.03, 33.97), abs=0.1
    )


@pytest.mark.slow
def test_raw_and_tokenized_articles_agree(corpora):
    (path,) = find_files(corpora, ["cnndm/raw_cased.jsonl*"])
    same = total = 0
    for row in map(json.loads, read_text(path).strip().split("\n")):
        raw, tokenized = (read_document(row[form]).words for form in ("article", "tokenized"))
        blocks = SequenceMatcher(None, raw, tokenized, autojunk=False).get_matching_blocks()
        same += sum(block.size for block in blocks)
        total += max(len(raw), len(tokenized))
    print(f"{same / total:.2%} of {total:,} tokens agree")
    assert same / total >= 0.995
