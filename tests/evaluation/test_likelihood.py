import json
import re
import shutil
from math import exp, log

import pytest
import torch

import summ_core
from summ_core.engine.engine import Engine
from summ_core.engine.word_codec import WordCodec
from summ_core.evaluation.corpus import at_length, cut_to
from summ_core.evaluation.likelihood import reference_likelihoods, word_log_probs
from summ_core.io.corpus import Example
from summ_core.locations import CHECKPOINTS
from summ_core.text.document import read_document
from summ_core.text.part_to_read import ReadingSettings
from summ_core.text.vocabulary import UNKNOWN
from tests.tiny import FIXTURES, TEXTS, VOCABULARY, tiny_model, tiny_summarizer


def log_probs(model, text, *summaries):
    engine = Engine(model, WordCodec(VOCABULARY, ReadingSettings()))
    parts = [read_document(text)] * len(summaries)
    return word_log_probs(engine, VOCABULARY, parts, [summary.split() for summary in summaries])


def blank_model(variant):
    """Each of its 12 words is as likely, as is each source word, and p_gen is one half."""
    model = tiny_model(variant)
    for parameter in model.parameters():
        torch.nn.init.zeros_(parameter)
    return model


@pytest.mark.parametrize("variant", ["C10000", "pointer-softmax"])
def test_a_word_s_probability_adds_up_every_way_to_write_it(variant):
    (found,) = log_probs(blank_model(variant), "storm hit Oz storm", "storm oz ox 2019 <unk>")
    generated, copied = 1 / 24, 1 / 8
    expected = [
        generated + 2 * copied + generated / 27**6,
        copied + generated / 27**3,
        generated / 27**3,  # only as the unknown word, then o, x and the word's end
        generated / 10**4 + generated / 27**5,  # as its shape, then four digits
        generated,  # the end; the corpus's own <unk> is not counted
    ]
    assert found == pytest.approx(list(map(log, expected)), abs=1e-5)


def test_a_model_gains_nothing_by_writing_the_unknown_word():
    plain, cheat = blank_model("C00000"), blank_model("C00000")
    cheat.head.bias.data[UNKNOWN] = 10
    summary = "a zorblax quux <unk> <unk>"
    honest, unknown = (sum(log_probs(x, TEXTS[0], summary)[0]) for x in (plain, cheat))
    assert unknown < honest
    assert log_probs(cheat, TEXTS[0], "zorblax")[0][0] == pytest.approx(-8 * log(27), abs=1e-3)


@pytest.mark.parametrize("variant", ["C00000", "C10001", "switch-pointer", "rewrite"])
def test_all_words_together_have_a_probability_of_at_most_one(variant):
    letters = "abcdefghijklmnopqrstuvwxyz"
    words = {*VOCABULARY.words[4:], *read_document(TEXTS[0]).words, *letters} - {"####"}
    first = [row[0] for row in log_probs(tiny_model(variant), TEXTS[0], "", *words)]
    assert 0.05 < sum(map(exp, first)) <= 1


def test_at_equal_length_a_model_writes_that_many_tokens_and_other_summaries_are_cut():
    summaries = tiny_summarizer().summarize_many(TEXTS[::2], **at_length(11))
    assert [len(summary.words) for summary in summaries] == [11, 11]
    assert cut_to(4, [["It sank.\nNobody knew why."], ["No."]]) == [["It sank.\nNobody"], ["No."]]


def test_a_headline_s_likelihood_is_from_the_part_that_its_search_reads():
    news = "A ferry ran aground off Ansel on Monday. Its crew was taken off by boat."
    endings = ["", "Divers came. The harbour was shut for a week. It opened again in May."]
    examples = [Example(f"{news} {x}", ("Ferry runs aground",)) for x in endings]
    read = summ_core.load("headline").summarize(examples[1].text)
    assert examples[1].text[read.characters_skipped : read.characters_read] == news
    short, long = reference_likelihoods(CHECKPOINTS / "headline", examples)
    assert long == pytest.approx(short, abs=1e-4)


def test_a_system_without_a_network_has_no_likelihood(summscope):
    data = ("evaluate", "--data", FIXTURES / "validation.jsonl", "--likelihood")
    assert "needs a model that Summscope trained" in summscope(*data, "-m", "lead-3")[0]
    _, printed, _ = summscope(*data, "-m", FIXTURES / "format-1/model", "--against", "lead-3")
    assert "nats a word" in printed
    assert "Against lead-3, rouge1" in printed


def test_an_extractor_has_no_likelihood_under_any_name(summscope, tmp_path):
    folder = shutil.copytree(CHECKPOINTS / "summarunner", tmp_path / "mine")
    data = ("evaluate", "--data", FIXTURES / "validation.jsonl", "--likelihood", "--limit", 2)
    assert "only picks sentences" in summscope(*data, "-m", folder)[0]
    _, printed, _ = summscope(
        *data, "-m", FIXTURES / "format-1/model", "--against", folder, "--json"
    )
    report = json.loads(printed)
    assert "likelihood" in report
    assert "likelihood" not in report["baseline"] | report["against"]


@pytest.mark.slow
def test_a_study_of_an_extractor_prints_and_stores_no_likelihood(summscope, tmp_path):
    plan = (FIXTURES / "study.toml").read_text().partition("[[rows]]")[0]
    plan = re.sub("(?m)^model = .*", "", plan)
    test = 'name = "t"\ntitle = "T"\ncorpus = "c"\ndata = ["validation.jsonl"]\nlikelihood = true'
    row = 'name = "picker"\nrecipe = { model = { architecture = "summarunner", pointer = true } }'
    (tmp_path / "plan.toml").write_text(f"{plan}[[rows]]\n{row}\n[[tests]]\n{test}\n")
    command = ("study", tmp_path / "plan.toml", "--data", FIXTURES, "--out", tmp_path)
    code, _, remarks = summscope(*command)
    assert code == 0
    assert "picker.1 on T" in remarks
    assert not re.search("loss|nats", remarks.replace(str(tmp_path), ""))
    assert "likelihood" not in (tmp_path / "results/plan/runs/picker.1.json").read_text()
    assert "picker" not in summscope(*command)[2]  # nothing is lacking
