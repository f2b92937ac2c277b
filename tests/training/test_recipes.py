import pytest
import torch

from summ_core import SummscopeError
from summ_core.locations import RECIPES
from summ_core.training.recipe import find_recipe, with_inherited
from summ_core.training.run import open_run
from tests.shipped import shipped_recipe
from tests.tiny import FIXTURES


@pytest.mark.parametrize("name", sorted(path.stem for path in RECIPES.glob("*.toml")))
def test_every_shipped_recipe_takes_a_step(name, tmp_path):
    recipe = shipped_recipe(find_recipe(name))
    files = {"train": ("train.jsonl",), "validation": ("validation.jsonl",), "spellings": ()}
    files |= {"warm_start": ("train.jsonl",), "reference_column": None}
    changes = {"data": recipe.data.model_copy(update=files | {"labelled": ()})}
    if selects := recipe.model.selects_sentences:  # its pretrained start would need a download
        changes |= {"model": recipe.model.model_copy(update={"encoder": ""}), "start_from": None}
    trainer = open_run(recipe.model_copy(update=changes), FIXTURES, tmp_path)
    layer = trainer.model.reader.word_gate if selects else trainer.model.readout.project
    before = layer.weight.clone()
    assert 0 < trainer._step() < 20
    assert not torch.equal(before, layer.weight)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[data]", "[data", "not valid TOML"),
        ("batch_size", "batchsize", "training.batchsize is not a known setting"),
        ("0.03", "-1", "training.learning_rate"),
        ("0.03", "nan", "training.learning_rate"),
        ("C11111", "C11110", "coverage_weight needs a model with coverage"),
        ("C11111", "X1", "is not a variant"),
        ("steps = 30", "", "either steps or epochs"),
        ("output_size = 16", "output_size = 99", "cannot exceed vocabulary_size"),
        ('"train.jsonl"', '"/train.jsonl"', "relative to the data folder"),
        ("[card]", "start_share = 0.5\n[card]", "start_share needs start_from"),
        ("format_version = 1", "format_version = 99", "needs a newer Summscope"),
    ],
)
def test_an_impossible_recipe_gets_one_clear_line(old, new, cause, recipe_with):
    with pytest.raises(SummscopeError, match=cause) as refusal:
        recipe_with({old: new})
    assert "\n" not in str(refusal.value)


def test_a_model_fine_tuned_from_headline_is_free_to_write_as_its_corpus_does():
    values = with_inherited({"start_from": "headline"})
    assert values["reading"] == {"max_tokens": 80, "first_sentence": True}
    assert "whole_phrases" not in values["search"]
