"""The benchmarks that train and score the checker, cut short and kept from the files we ship."""

import json
import shutil
import sys
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

from tests.docs import scratch


def run_benchmark(name, arguments, tiny_checker):
    module = import_module(name)
    shortened = {
        "benchmarks.checker.train": _train,
        "benchmarks.checker.accuracy": _score,
        "benchmarks.record_verdicts": _record,
    }
    shortened[name](module, arguments, tiny_checker)


def _main(module, arguments):
    with patch.object(sys, "argv", [module.__name__, *arguments]):
        module.main()


def _train(module, arguments, tiny_checker):
    """The tiny checker learns from two cases of the first source, which is fictional."""
    start = shutil.copy(tiny_checker / "checker.safetensors", "earlier.safetensors")
    out = Path(arguments[1])
    out.parent.mkdir()
    planned = module.planned
    with (
        patch("summ_core.io.hub.fetch", lambda name: tiny_checker),
        patch.object(
            module, "planned", lambda data, _, draw: planned(data, _first_alone(module), draw)[:2]
        ),
        patch("torch.set_float32_matmul_precision"),  # it would outlast this test
    ):
        _main(module, arguments)
    assert out.read_bytes() != Path(start).read_bytes()


def _first_alone(module):
    return [1] + [0] * (len(module.SOURCES) - 1)


def _score(module, arguments, tiny_checker):
    shared = {"text": scratch.STORY, "article": scratch.STORY, "corpus": "cnndm", "system": "ours"}
    rows = [
        shared
        | {"summary": summary, "supported": is_true, "factuality": int(is_true), "errors": []}
        for summary, is_true in [(scratch.SUMMARY, True), ("The captain was drunk.", False)]
    ]
    for corpus in ("ragtruth", "summedits", "frank"):
        scratch.write_corpus(f"DATA/{corpus}/validation.jsonl.xz", rows)
    with patch.object(module, "ACCURACY_FILE", Path("accuracy.json")):
        _main(module, [*arguments, "--record"])
    assert json.loads(Path("accuracy.json").read_text())["ragtruth"]["auc"] == 1


def _record(module, arguments, tiny_checker):
    """Of the summaries that models write, only the first is made."""
    pairs = [next(module.written_pairs())]
    with patch.multiple(module, RECORDED_FILE=Path("recorded.json"), written_pairs=lambda: pairs):
        _main(module, arguments)
    assert json.loads(Path("recorded.json").read_text())["pairs"]
