"""The docs' worked examples, run as they are written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import summ_core
from summ_core import limits
from tests.tiny import FIXTURES

ROOT = Path(__file__).parent.parent


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def test_the_new_mechanism_trains_and_is_explained(tmp_path):
    shutil.copytree(ROOT / "summ_core", tmp_path / "summ_core")
    (tmp_path / "summ_core/models/rnn/local.py").write_text(*blocks("extending.md", "python"))
    with (tmp_path / "summ_core/models/methods.toml").open("a") as catalogue:
        catalogue.write(*blocks("extending.md", "toml"))
    for change in re.split("^--- ", *blocks("extending.md", "diff"), flags=re.MULTILINE)[1:]:
        name, lines = change.split("\n", 1)
        text = (tmp_path / name).read_text()
        for anchor, added in re.findall(r"^ (.*\n)((?:\+.*\n)+)", lines, re.MULTILINE):
            assert text.count(anchor) == 1
            text = text.replace(anchor, anchor + re.sub(r"(?m)^\+", "", added))
        (tmp_path / name).write_text(text)

    program = """if True:
        import sys, summ_core, summ_core.cli, safetensors.torch
        arguments = ["study", sys.argv[1] + "/study.toml", "--data", sys.argv[1], "--only", "local"]
        summ_core.cli.commands(arguments, standalone_mode=False)
        (info,) = summ_core.list_models(folder="runs")
        assert "local" in info.mechanisms and summ_core.list_methods()[-1].name == "local"
        assert summ_core.load("runs/local").explain("A ferry sank.").attention
        weights = safetensors.torch.load_file("runs/local/weights.safetensors")
        assert abs(weights["attention.rule.local.strength"] - 0.1) > 1e-3
    """
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    subprocess.run(
        [sys.executable, "-c", program, FIXTURES], cwd=tmp_path, env=environment, check=True
    )


def test_the_limits_that_the_docs_state_are_those_in_force():
    page = (ROOT / "docs/limits.md").read_text()
    for name, value in vars(limits).items():
        if name.endswith("BYTES"):
            assert f"{value // limits.MEGABYTE:,} MB" in page
        elif name in ("PAGES", "CHARACTERS", "WORDS", "WORD_CHARACTERS", "TABLE_ROWS"):
            assert f"{value:,}" in page


def test_every_decoder_in_the_catalogue_changes_the_candidates():
    text = "The council said on Friday that the city museum will close for six days for repairs."
    for method in (method for method in summ_core.list_methods() if method.settings):
        model = summ_core.load(method.model)
        plain, own = (model.explain(text, **each).candidates for each in ({}, method.settings))
        assert [each.summary for each in own] != [each.summary for each in plain], method.name
