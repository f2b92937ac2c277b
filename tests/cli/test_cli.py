import json
import shutil
import socket
import subprocess
import sys

import pytest

import summ_core
from app.examples import EXAMPLES
from summ_core.checkpoint.records import read_card
from summ_core.io.corpus import read_corpus
from tests.tiny import FIXTURES

ARTICLE = EXAMPLES["ferry"].text


def test_summarize_reads_a_file_or_standard_input(summscope, tmp_path):
    expected = summ_core.load("article").summarize(ARTICLE)
    (tmp_path / "a.txt").write_text(ARTICLE, encoding="utf-8-sig")
    assert summscope("summarize", tmp_path / "a.txt") == (0, expected.text + "\n", "")
    result = json.loads(summscope("summarize", "--json", "--n-best", 3, stdin=ARTICLE)[1])
    assert (result["summary"], result["sentences"]) == (expected.text, expected.sentences)
    assert len(result["candidates"]) == 3


def test_a_note_goes_to_standard_error(summscope):
    _, output, remarks = summscope("summarize", "--model", "headline", stdin=ARTICLE)
    assert output.count("\n") == 1
    assert "read only the first" in remarks


def test_models_are_listed(summscope):
    names = [model["name"] for model in json.loads(summscope("models", "--json")[1])]
    assert names[0] == "article"
    assert {"writer", "headline", "lead-3"} <= set(names)
    assert all(name in summscope("models")[1] for name in names)


def test_listing_models_never_loads_torch():
    code = "import sys, summ_core.cli; summ_core.list_models(); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_evaluate_prints_rouge_and_can_record_it(summscope, tmp_path):
    data = FIXTURES / "validation.jsonl"
    # Each source has 8 words, among them the reference's 3 and one of its 2 pairs.
    output = summscope("evaluate", "--model", "lead-3", "--data", data)[1]
    assert [line[:14] for line in output.splitlines()[1:4]] == [
        "ROUGE-1  54.55",
        "ROUGE-2  22.22",
        "ROUGE-L  54.55",
    ]
    model = shutil.copytree(FIXTURES / "format-1" / "model", tmp_path / "model")
    output = summscope("evaluate", "--model", model, "--data", data, "--json", "--record", "toy")[1]
    (score,) = read_card(model).scores
    assert (score.data, score.examples, score.rouge2) == ("toy", 6, json.loads(output)["rouge2"])


def test_evaluate_scores_a_file_of_outputs_and_tests_it_against_a_model(summscope, tmp_path):
    data = FIXTURES / "validation.jsonl"
    (tmp_path / "out.txt").write_text("".join(f"{x.references[0]}\n" for x in read_corpus(data)))
    arguments = ["--data", data, "--outputs", tmp_path / "out.txt", "--against", "lead-3", "--json"]
    report = json.loads(summscope("evaluate", *arguments)[1])
    assert (report["rouge1"], report["intervals"]["rouge2"]) == (100, [100, 100])
    assert report["against"]["rouge1"]["mean"] == pytest.approx(100 - 600 / 11)


def test_explain_gives_the_trace_as_json_and_as_a_page(summscope, tmp_path):
    page = tmp_path / "trace.html"
    options = ["--json", "--html", page, "--model", "writer"]
    trace = json.loads(summscope("explain", *options, stdin=ARTICLE)[1])
    assert trace["summary"] == summ_core.load("writer").summarize(ARTICLE).text
    assert len(trace["attention"]) == len(trace["p_gen"]) == len(trace["summary_tokens"])
    assert len(trace["coverage"][0]) == len(trace["gate_saliency"]) == len(trace["source_tokens"])
    assert "<script" in page.read_text()
    plain = json.loads(summscope("explain", "--json", "--model", "lead-3", stdin=ARTICLE)[1])
    assert [plain[key] for key in ("attention", "coverage", "p_gen", "gate_saliency")] == [None] * 4


def test_a_study_trains_the_row_that_is_asked_for(summscope, tmp_path):
    arguments = ["--data", FIXTURES, "--out", tmp_path, "--only", "C00000"]
    assert summscope("study", FIXTURES / "study.toml", *arguments)[0] == 0
    (results,) = summ_core.load_results(tmp_path)
    assert [row["model"] for row in results.rows("beam")] == ["C00000"]


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["summarize"], "", "is empty"),
        (["summarize"], "... !!!", "no words"),
        (["summarize", "--model", "nope"], "Text.", "Unknown model 'nope'"),
        (["summarize", "missing.txt"], "", "Cannot read missing.txt"),
        (["summarize", "--beam-size", "999"], "Text.", "beam_size"),
        (["evaluate", "--data", FIXTURES / "recipe.toml"], "", "recipe.toml"),
        (["explain"], "Text.", "--json, or --html"),
        (["explain", "--html", "--json"], "Text.", "needs the name of a file"),
        (["train", FIXTURES / "recipe.toml", "--data", FIXTURES / "train.jsonl"], "", "is a file"),
        (["summarize", "-m", FIXTURES / "format-1" / "stopped-run"], "Text.", "has not finished"),
        (["study", "nope", "--data", FIXTURES], "", "Unknown study 'nope'"),
        (["app", "--models", FIXTURES / "format-1" / "model"], "", "holds no model"),
        (["train", "nope", "--data", FIXTURES], "", "Unknown recipe 'nope'"),
        (["train", FIXTURES / "train.jsonl", "--data", FIXTURES], "", "--data goes with a recipe"),
    ],
)
def test_bad_input_gets_one_line_and_a_failing_exit(arguments, stdin, cause, summscope):
    message, output, _ = summscope(*arguments, stdin=stdin)  # Python prints a string and exits 1
    assert cause in message
    assert "\n" not in message
    assert not output


def test_a_port_in_use_is_named(summscope):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Cannot serve on 127.0.0.1:{port}" in summscope("app", "--port", port)[0]


def test_a_corpus_trains_a_model_from_nothing_with_some_texts_held_out(summscope, tmp_path):
    corpus, out = shutil.copy(FIXTURES / "train.jsonl", tmp_path / "news [1].jsonl"), tmp_path / "m"
    code, output, _ = summscope("train", corpus, "--out", out, "--epochs", 1)
    assert (code, f"--models {tmp_path}" in output) == (0, True)
    (info,) = summ_core.list_models(folder=tmp_path)
    assert (info.task, info.card["training"]["pairs"]) == ("headline", 24 - 3)
    assert summ_core.load(out).summarize(ARTICLE).text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["writer"], "needs --data"),
        (["writer", "--data", ".", "--from", "headline"], "sets its own start"),
        (["missing.csv"], "Cannot read missing.csv"),
        ([FIXTURES / "train.jsonl", "--from", "lead-3"], "cannot be fine-tuned"),
        ([FIXTURES / "train.jsonl", "--task", "poem"], "'article' or 'headline'"),
    ],
)
def test_train_says_what_is_wrong_with_its_arguments(arguments, cause, summscope):
    assert cause in summscope("train", *arguments)[0]


def test_the_version(summscope):
    assert summscope("--version")[:2] == (0, f"summscope {summ_core.__version__}\n")
