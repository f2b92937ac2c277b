import json
import os
import re
import subprocess
import sys

import pytest

from summ_core import SummscopeError, load
from summ_core.evaluation.corpus import example_key, score_outputs, summarize_all
from summ_core.io.corpus import Example, find_files, read_corpus
from summ_core.io.files import read_text
from summ_core.metrics.rouge import ROUGES

_PERL = """
import json, sys
from rouge_metric import PerlRouge
outputs, references, limit = json.load(sys.stdin)
scorer = PerlRouge(rouge_n_max=2, stemming=True, byte_limit=limit, temp_dir="rouge")
scores = scorer.evaluate(outputs, references)
print(json.dumps([100 * scores[f"rouge-{n}"]["r" if limit else "f"] for n in "12l"]))
"""


def means(outputs, examples, max_bytes=None):
    return list(map(score_outputs([[x] for x in outputs], examples, max_bytes).mean, ROUGES))


def test_figures_of_a_case_worked_on_paper():
    example = Example("The dog ran far.", ("the dog ran", "a dog"))
    (row,) = score_outputs([["dog <unk> ran home"]], [example]).rows
    assert row["rouge1_precision"] == pytest.approx((2 / 4 + 1 / 4) * 50)
    assert row["rouge1_recall"] == pytest.approx((2 + 1) / (3 + 2) * 100)
    assert (row["words"], row["unknown_rate"]) == (4, 25)
    assert row["novel_1grams"] == pytest.approx(100 / 3)


def test_a_byte_limit_cuts_both_sides_and_reports_recall():
    example = Example("Text.", ("one two ten six", "one é two"))
    assert means(["two one six"], [example], max_bytes=7)[0] == 100


def test_outputs_must_line_up_with_their_examples():
    with pytest.raises(SummscopeError, match="2 outputs for 1 examples"):
        score_outputs([["a"], ["b"]], [Example("Text.", ("a",))])


def test_a_text_has_one_key_in_every_form():
    forms = [
        "(CNN) A 35-year-old didn’t pay £5.",
        "-lrb- cnn -rrb- a 35 - year - old did n't pay # 5 .",
    ]
    first, second, other = (example_key(Example(text, ())) for text in [*forms, "Other."])
    assert first == second != other


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "max_bytes", "expected"),
    [("gigaword/test", None, [23.69, 7.94, 21.52]), ("duc2004/test", 75, [22.49, 6.50, 19.71])],
)
def test_the_first_75_characters_give_the_reference_scores(data, max_bytes, expected, corpora):
    examples = read_corpus(*find_files(corpora, [f"{data}.jsonl*"]))
    outputs = [example.text[:75] for example in examples]
    assert means(outputs, examples, max_bytes) == pytest.approx(expected, abs=0.1)


@pytest.mark.slow
def test_published_outputs_give_the_reference_scores(corpora):
    (path,) = find_files(corpora, ["cnndm/see2017_outputs.jsonl*"])
    rows = [json.loads(line) for line in read_text(path).strip().split("\n")]
    references, outputs = (
        [re.sub(r" \.(?=\S)", " .\n", row[name]) for row in rows]
        for name in ("reference", "pointer_gen_cov")
    )
    examples = [Example("", (reference,)) for reference in references]
    assert means(outputs, examples) == pytest.approx([39.26, 16.27, 35.61], abs=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("max_bytes", [None, 75])
def test_scores_agree_with_rouge_1_5_5(max_bytes, corpora, tmp_path):
    if subprocess.run(["perl", "-MXML::Parser", "-e", "1"], capture_output=True).returncode:
        pytest.skip("needs Perl's XML::Parser: apt install libxml-parser-perl")
    # rouge-metric installs a stray `tests` package, so it is kept out of this environment.
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", tmp_path / "site"]
    subprocess.run([*pip, "rouge-metric==1.0.1"], check=True)
    data, model = ("duc2004/test", "headline") if max_bytes else ("cnndm/validation", "lead-3")
    examples = read_corpus(*find_files(corpora, [f"{data}.jsonl*"]))[:300]
    outputs = [best for best, *_ in summarize_all(load(model), examples)]
    answer = subprocess.check_output(
        [sys.executable, "-c", _PERL],
        input=json.dumps([outputs, [each.references for each in examples], max_bytes]).encode(),
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
    )
    assert means(outputs, examples, max_bytes) == pytest.approx(json.loads(answer), abs=0.15)


def test_the_best_of_several_candidates_and_their_variety():
    (row,) = score_outputs([["a dog ran", "a dog sat"]], [Example("Text.", ("a dog sat",))]).rows
    assert (round(row["rouge2"]), row["best_rouge2"], row["candidates"]) == (50, 100, 2)
    assert (round(row["distinct_1grams"]), row["distinct_2grams"]) == (67, 75)
