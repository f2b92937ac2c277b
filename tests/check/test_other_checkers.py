import math

import pytest
import torch
import transformers

from summ_core import SummscopeError, check
from summ_core.check.verdict.other import OtherJudge
from tests.check.story import STORY

REWORDED = "Fewer vehicles now drive through the middle of town."


def tiny_model(folder, labels, logits, **settings):
    """It gives the same logits whatever it reads."""
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "ferry"]
    pieces = {piece: n for n, piece in enumerate(words)}
    transformers.BertTokenizer(vocab=pieces).save_pretrained(folder)
    sizes = {"hidden_size": 4, "num_attention_heads": 1, "intermediate_size": 4}
    config = transformers.BertConfig(
        vocab_size=len(words),
        num_hidden_layers=1,
        max_position_embeddings=16,
        id2label=dict(enumerate(labels)),
        **sizes | settings,
    )
    network = transformers.BertForSequenceClassification(config)
    network.classifier.weight.data.zero_()
    network.classifier.bias.data = torch.tensor(logits)
    network.save_pretrained(folder)
    return folder


def test_the_labels_order_comes_from_the_config(tmp_path):
    logits = [math.log(x) for x in (0.9, 0.09, 0.01)]
    agrees = tiny_model(tmp_path / "a", ["ENTAILMENT", "NEUTRAL", "CONTRADICTION"], logits)
    denies = tiny_model(tmp_path / "b", ["contradiction", "neutral", "entailment"], logits)
    (yes,), (no,) = (check(STORY, REWORDED, model).sentences for model in (agrees, denies))
    assert (yes.entailment, no.entailment) == (0.9, 0.01)
    assert (yes.doubtful, no.doubtful) == (False, True)
    assert no.findings[0].spans == (no.span,)
    assert check(STORY, STORY, denies).score == 1  # a whole copy is not put to the model


@pytest.mark.parametrize(
    ("labels", "settings"),
    [(["entailment"], {}), (["support", "other"], {"problem_type": "multi_label_classification"})],
)
def test_a_label_with_no_rival_is_read_through_a_sigmoid(labels, settings, tmp_path):
    logits = [math.log(0.2 / 0.8)] * len(labels)
    model = OtherJudge(str(tiny_model(tmp_path, labels, logits, **settings)))
    assert model.probabilities([("A ferry.", "A boat.")] * 2) == pytest.approx([0.2, 0.2])


def test_a_wrong_model_gets_its_cause(tmp_path):
    with pytest.raises(SummscopeError, match="its labels are sad, glad"):
        check(STORY, REWORDED, tiny_model(tmp_path / "a", ["sad", "glad"], [0.0, 0.0]))
    with pytest.raises(SummscopeError, match="gives no probability"):
        OtherJudge(str(tiny_model(tmp_path / "b", ["support"], [0.0], problem_type="regression")))
    with pytest.raises(SummscopeError, match=r"Cannot load .* no config"):
        check(STORY, REWORDED, tmp_path)
    with pytest.raises(SummscopeError, match="no such folder"):
        check(STORY, REWORDED, tmp_path / "mistyped")


def test_a_models_own_code_is_never_run(tmp_path):
    folder = tiny_model(tmp_path, ["entailment", "other"], [0.0, 0.0])
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = '{"AutoConfig": "own.A", "AutoModelForSequenceClassification": "own.B"}'
    (folder / "config.json").write_text(f'{{"model_type": "own", "auto_map": {classes}}}')
    with pytest.raises(SummscopeError, match="Cannot load"):
        check(STORY, REWORDED, folder)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("supported", [0, 1])
def test_unnamed_labels_are_told_apart_by_asking(tmp_path, monkeypatch, supported):
    folder = tiny_model(tmp_path, ["LABEL_0", "LABEL_1"], [0.0, 0.0])
    with pytest.raises(SummscopeError, match="labels have no names"):
        OtherJudge(str(folder))

    def chances(self, pairs):
        rows = [[0.2, 0.8] if "never" in claim else [0.7, 0.3] for _, claim in pairs]
        return torch.tensor(rows).roll(supported, 1)

    monkeypatch.setattr(OtherJudge, "_chances", chances)
    result = check(STORY, "The bridge opened. It never opened.", folder)
    assert [sentence.support for sentence in result.sentences] == [0.7, 0.2]
    assert "not been measured" in result.to_dict()["caveat"]


def test_it_reads_the_part_of_the_text_that_bears_on_the_claim(tmp_path, monkeypatch):
    judge, read = OtherJudge(str(tiny_model(tmp_path, ["entailment", "other"], [0.0, 0.0]))), []
    inputs = judge.model.inputs
    monkeypatch.setattr(
        judge.model, "inputs", lambda rows, **x: read.append(rows) or inputs(rows, **x)
    )
    statements = [
        *["The weather stayed dry for all of that week."] * 4,
        "Okoro has hired a lawyer.",
    ]
    list(judge.verdicts(statements, ["okoro has n't hired a lawyer ."]))
    assert read[-1] == [["Okoro has hired a lawyer.", "Okoro hasn't hired a lawyer."]]
