"""Every example in the docs runs, and so does every one in the last release's."""

import os
from unittest.mock import patch

import pytest

from summ_core.api.catalogue import SUMMARIZERS
from summ_core.metrics.interface import METRICS
from summ_core.models.registry import mechanisms
from tests.docs.pages import CODE, EXAMPLES, RELEASED_EXAMPLES, ROOT

# The commands that are not run, by how they start.
NOT_RUN = {
    "make ": "It installs, and then serves the app or runs these tests.",
    "pip install ": "It installs.",
    "py -m venv ": "It installs, on Windows.",
    ".venv\\Scripts\\": "It needs Windows.",
    "docker ": "It needs Docker.",
    "transformers serve ": "The mock takes its place; test_real_server.py starts it.",
}

# What the last release's examples must change: the old words, the new, and the changelog's step.
UPGRADES = [
    ("story.txt --no-copy-constraint", "story.txt --model writer", "`copy_constraint=False`"),
    (
        "why = model.attribute(trace, ",
        'writer = summ_core.load("writer")\nwhy = writer.attribute(writer.explain(text), ',
        "a word as `instead`",
    ),
    (
        '"article").explain(text)\nfor token',
        '"writer").explain(text, copy_constraint=True)\nfor token',
        "`overruled`",
    ),
    ("summ_core train article ", "summ_core train writer ", "run the recipe `article`"),
    ('metrics=["bleu"])', 'metrics=["bleu"], model=True)', "from `evaluate` or `Comparison`"),
]


def runnable(examples):
    return [example for example in examples if not example.code.startswith(tuple(NOT_RUN))]


def upgraded(example):
    code = example.code
    for old, new, _ in UPGRADES:
        code = code.replace(old, new)
    return example._replace(code=code)


def no_longer_shown(examples):
    """Leave out what today's docs show too, unless it needs the page's plugin."""
    shown = {example for page in EXAMPLES.values() for example in page}
    others = [example for example in map(upgraded, examples) if example not in shown]
    if others and any(example.is_plugin for example in examples):
        return list(map(upgraded, examples))
    return others


def cases(pages):
    return [pytest.param(found, id=name) for name, page in pages if (found := runnable(page))]


@pytest.fixture
def reader(summscope, server, tiny_checker, tmp_path, monkeypatch):
    """What a page sets in the environment, or adds by a plugin, is forgotten afterwards."""
    from tests.docs.reader import Reader  # late: the quick tests have no use for its libraries

    monkeypatch.chdir(tmp_path)
    with (
        patch.dict(os.environ),
        patch.dict(mechanisms()),
        patch.dict(METRICS),
        patch.dict(SUMMARIZERS),
    ):
        yield Reader(summscope, server, tiny_checker)


@pytest.mark.slow
@pytest.mark.parametrize("examples", cases(EXAMPLES.items()))
def test_a_page_s_examples_run(examples, reader):
    for example in examples:
        reader.follow(example)


@pytest.mark.slow
@pytest.mark.parametrize(
    "examples", cases((name, no_longer_shown(page)) for name, page in RELEASED_EXAMPLES.items())
)
def test_the_last_release_s_examples_run_after_their_upgrade_steps(examples, reader):
    for example in examples:
        reader.follow(example)


def test_each_reason_for_not_running_a_command_is_needed():
    assert [start for start in NOT_RUN if not any(x.startswith(start) for x in CODE)] == []


@pytest.mark.parametrize(("old", "step"), [(old, step) for old, _, step in UPGRADES])
def test_each_upgrade_is_a_step_in_the_changelog(old, step):
    changelog = (ROOT / "CHANGELOG.md").read_text("utf-8")
    assert step in changelog.split("## Upgrade steps")[1].split("\n## ")[0]
    assert any(old in example.code for page in RELEASED_EXAMPLES.values() for example in page)
