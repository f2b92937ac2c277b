"""An unfinished batch. The frozen one was left by release 0.1.0, after 18 and 16 summaries."""

import json
import shutil

import pytest

from summ_core.api import catalogue
from summ_core.cli.journal import Journal
from tests.tiny import FIXTURES

FROZEN = FIXTURES / "format-1" / "unfinished-batch"


@pytest.fixture
def resume(summscope, tmp_path):
    model = shutil.copytree(FIXTURES / "format-1" / "model", tmp_path / "model")
    shutil.copy(FROZEN / "out.csv.unfinished", tmp_path / ".out.csv.unfinished")
    options = ["-m", model, "-m", "lead-3", "--max-length", 8, "--out", tmp_path / "out.csv"]
    return lambda: summscope("summarize", FROZEN / "texts.csv", *options)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_released_batch_resumes_with_its_own_summaries(resume, tmp_path):
    edit(tmp_path / ".out.csv.unfinished", "ferry 3 will", "it will")
    code, _, remarks = resume()
    assert (code, "Resuming: 34 summaries" in remarks) == (0, True)
    written = (tmp_path / "out.csv").read_text("utf-8-sig")
    assert ("that it will close" in written, written.count("that ferry")) == (True, 18 + 17)


@pytest.mark.parametrize(
    ("old", "new"),
    [('weights_sha256\\":\\"', 'weights_sha256\\":\\"0'), ('beam_size\\":', 'beam_size\\":1')],
)
def test_other_weights_or_an_edited_config_start_again(old, new, resume, tmp_path):
    edit(tmp_path / ".out.csv.unfinished", old, new)
    assert "Starting again" in resume()[2]


def test_a_shipped_model_resumes_after_a_release_has_retuned_its_search(tmp_path):
    Journal(tmp_path / "out.csv", ["article"])["key"] = ["It sank."]
    edit(tmp_path / ".out.csv.unfinished", 'beam_size\\":', 'beam_size\\":1')
    assert Journal(tmp_path / "out.csv", ["article"]) == {"key": ["It sank."]}


def test_a_newer_journal_is_refused_and_kept(resume, tmp_path):
    edit(journal := tmp_path / ".out.csv.unfinished", '"format_version": 1', '"format_version": 99')
    assert "needs a newer Summscope" in resume()[0]
    assert json.loads(journal.read_text().splitlines()[0])["format_version"] == 99


def test_a_batch_of_release_a5a0e8a_opens_whole(tmp_path, monkeypatch):
    frozen = FIXTURES / "release-a5a0e8a"
    monkeypatch.chdir(frozen)
    monkeypatch.setitem(catalogue.SUMMARIZERS, "shout", catalogue.SUMMARIZERS["lead-3"])
    shutil.copy(frozen / "unfinished-batch/out.csv.unfinished", tmp_path / ".out.csv.unfinished")
    lines = (tmp_path / ".out.csv.unfinished").read_text().splitlines()[1:]
    summaries = {key: x for line in lines for key, x in json.loads(line).items()}
    assert len(summaries) == 12
    Journal(tmp_path / "out.csv", ["shortlist", "article", "lead-3", "shout"])
    kept = "".join(path.read_text() for path in tmp_path.iterdir())
    assert all(json.dumps(summary) in kept for summary in summaries.values())
