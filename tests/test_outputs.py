"""What commands write: nothing is lost, and no escape code reaches a terminal."""

import json
import os
import re
import subprocess
import sys

import pytest

from summ_core.io.outputs import claimed

CODES = "\x1b[31m\x1b]0;title\x07\x9b2J"
CONTROL = re.compile("[\x00-\x08\x0b-\x0c\x0e-\x1f\x7f-\x9f]")


def test_every_replaced_file_is_kept_and_a_rerun_works(summscope, tmp_path):
    table, out = tmp_path / "in.csv", tmp_path / "out.csv"
    out.write_text("my notes")
    remarks = []
    for text in ("It sank.", "It sank.", "It rose."):
        table.write_text(f"text\n{text}\n")
        code, _, told = summscope("summarize", table, "-m", "lead-3", "--out", out)
        remarks.append((code, re.findall(r"out\.replaced-\d", told)))
    assert remarks == [(0, ["out.replaced-1"]), (0, []), (0, ["out.replaced-2"])]
    assert (tmp_path / "out.replaced-1.csv").read_text() == "my notes"
    assert b"It sank." in (tmp_path / "out.replaced-2.csv").read_bytes()
    assert b"It rose." in out.read_bytes()


def test_a_page_keeps_the_text_that_came_on_standard_input(summscope, tmp_path):
    (text := tmp_path / "story.txt").write_text("It sank.")
    _, _, remarks = summscope("explain", "-m", "lead-3", "--html", text, stdin="It sank.")
    assert "kept as" in remarks
    assert (tmp_path / "story.replaced-1.txt").read_text() == "It sank."


def test_two_batches_cannot_share_an_output(summscope, tmp_path):
    (table := tmp_path / "in.csv").write_text("text\nIt sank.\n")
    command = ["summarize", table, "-m", "lead-3", "--out", tmp_path / "out.csv"]
    with claimed(tmp_path / "out.csv"):
        assert "Another command is writing" in summscope(*command)[0]
    assert summscope(*command)[0] == 0


def test_a_folder_is_not_replaced(summscope, tmp_path):
    assert "it is a folder" in summscope("explain", "--html", tmp_path, stdin="It sank.")[0]


def test_a_table_is_not_explained_as_a_text(summscope, tmp_path):
    (table := tmp_path / "in.csv").write_text("text\nIt sank.\n")
    assert "takes one document" in summscope("explain", table, "--json")[0]


@pytest.mark.skipif(os.name == "nt", reason="its file names cannot hold control characters")
def test_no_escape_code_is_printed_from_a_text_a_cell_or_a_name(summscope, tmp_path):
    story = f"The ferry sank {CODES} on Monday, after a long night of storms in the northern bay."
    (text := tmp_path / f"{CODES}.txt").write_text(story)
    (table := tmp_path / "in.csv").write_text(f'text,"{CODES}"\n"{story}",b\n')
    (tmp_path / f"{CODES}.pdf").write_bytes(b"%PDF-")
    for arguments in (
        ["summarize", text],
        ["summarize", text, "--json"],
        ["summarize", text, text],
        ["explain", text, "--json"],
        ["summarize", table],
        ["summarize", table, "--text-column", "none"],
        ["summarize", tmp_path],
        ["summarize", tmp_path / f"{CODES}.docx"],
    ):
        printed = "".join(map(str, summscope(*arguments, "-m", "lead-3")))
        assert not CONTROL.search(printed), arguments
    assert json.loads(summscope("summarize", table, "-m", "lead-3", "--json")[1])["text"] == story


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_a_full_disk_under_standard_output_gets_one_line(name, tmp_path):
    (tmp_path / name).write_text("text\nIt sank.\n")
    command = [sys.executable, "-m", "summ_core", "summarize", tmp_path / name, "-m", "lead-3"]
    with open("/dev/full", "w") as full:
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    message = "summscope: Cannot write to standard output: No space left on device.\n"
    assert (ended.returncode, ended.stderr) == (1, message)
