import re

import pytest

import summ_core
from summ_core.cli.export import export


def test_an_export_keeps_what_was_there_and_repeats_exactly(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    export(tmp_path)
    assert "index.replaced-1.html" in capsys.readouterr().err
    export(tmp_path)
    pages = {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()}
    assert pages.pop("index.replaced-1.html") == "mine"
    assert set(pages) == {"index.html", "results.html"}
    for page in pages.values():
        assert set(re.findall(r'(?:href|src)="([^"]*)"', page)) == {"data:,", *pages}
    for study in summ_core.load_results():
        for row in (row for test in study.tests for row in study.means(test)):
            assert f"<td>{row['model']}</td><td>{row['rouge1']:.2f}</td>" in pages["results.html"]


@pytest.mark.parametrize("folder", ["notes.txt", "notes.txt/site"])
def test_a_file_is_no_folder(tmp_path, folder):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(summ_core.SummscopeError, match="Cannot write"):
        export(tmp_path / folder)
    assert (tmp_path / "notes.txt").read_text() == "mine"
