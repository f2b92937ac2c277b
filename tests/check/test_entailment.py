import math

import pytest
import torch
import transformers

from summ_core import SummscopeError, check
from summ_core.check.checker import examine
from summ_core.check.entailment import Entailment, hypothesis_of, premise_of
from tests.check.test_findings import STORY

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
    assert yes.support > no.support
    assert no.doubtful
    assert "entailment model" in no.findings[-1].message
    assert check(STORY, STORY, denies).score == 1  # a whole copy is not put to the model


@pytest.mark.parametrize(
    ("labels", "settings"),
    [(["entailment"], {}), (["support", "other"], {"problem_type": "multi_label_classification"})],
)
def test_a_label_with_no_rival_is_read_through_a_sigmoid(labels, settings, tmp_path):
    logits = [math.log(0.2 / 0.8)] * len(labels)
    model = Entailment(str(tiny_model(tmp_path, labels, logits, **settings)))
    assert model.probability("A ferry.", "A boat.") == pytest.approx(0.2)
    assert model.probabilities([("A ferry.", "A boat.")] * 2) == pytest.approx([0.2, 0.2])


def test_a_wrong_model_gets_its_cause(tmp_path):
    with pytest.raises(SummscopeError, match="its labels are sad, glad"):
        check(STORY, REWORDED, tiny_model(tmp_path / "a", ["sad", "glad"], [0.0, 0.0]))
    with pytest.raises(SummscopeError, match="gives no probability"):
        Entailment(str(tiny_model(tmp_path / "b", ["support"], [0.0], problem_type="regression")))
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


def test_the_model_reads_prose_and_the_sentence_before_the_evidence():
    (seen,) = examine(STORY, "daniel okoro has n't hired a lawyer , it seems .")
    assert hypothesis_of(seen.aligned) == "Daniel Okoro hasn't hired a lawyer, it seems."
    assert "two inspectors. He has hired a lawyer" in premise_of(seen.aligned)


@pytest.mark.slow
def test_the_usual_model_tells_a_paraphrase_from_its_opposite():
    true = check(STORY, "The contractor was taken into custody on Friday.", model=True)
    false = check(STORY, "The contractor was set free on Friday.", model=True)
    assert (true.doubtful, false.doubtful) == (False, True)
