import csv
import io
import json

import openpyxl
import pytest

import summ_core
from summ_core import Table
from summ_core.api.function import Lead
from summ_core.io.corpus import read_corpus
from tests.documents import samples

TABLE = """id,text,summary
007,A ferry sank. It was old. None died. More follows.,A ferry sank.
2,"A "stray" quote",x
3,,Nothing
4,The mayor won.,
"""


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_rows_keep_their_order_and_columns_and_a_bad_one_costs_no_other(summscope, tmp_path):
    (tmp_path / "in.csv").write_text(TABLE)
    code, output, remarks = summscope(
        "summarize", tmp_path / "in.csv", "-m", "lead-3", "-m", "headline"
    )
    rows = rows_of(output)
    assert (code, [row["id"] for row in rows]) == (0, ["007", "2", "3", "4"])
    assert list(rows[0])[:4] == ["id", "text", "summary", "lead-3 summary"]
    lead = ["A ferry sank. It was old. None died.", "", "", "The mayor won."]
    assert [row["lead-3 summary"] for row in rows] == lead
    assert [row["lead-3 rouge1"] for row in rows] == ["54.55", "", "", ""]  # 3 words of 8, and of 3
    assert rows[3]["headline summary"] == summ_core.load("headline").summarize(lead[3]).text
    assert "quote is not closed" in rows[1]["headline note"]
    assert "line 4: The text is empty" in remarks


def test_a_folder_gives_a_row_for_each_document(summscope, tmp_path):
    (tmp_path / "in" / "deep").mkdir(parents=True)
    files = {"a.docx": samples.word(), "b.pdf": samples.pdf("secret"), "deep/c.pdf": samples.pdf()}
    for name, data in (files | {".hidden": b""}).items():
        (tmp_path / "in" / name).write_bytes(data)
    _, output, remarks = summscope("summarize", tmp_path / "in", "-m", "lead-3", "--json")
    rows, lead = (
        list(map(json.loads, output.splitlines())),
        Lead("lead-3").summarize(samples.STORY).text,
    )
    assert [(x["file"], x.get("lead-3 summary")) for x in rows] == list(
        zip(files, [lead, None, lead], strict=True)
    )
    assert "b.pdf is encrypted" in remarks


def test_a_stopped_command_resumes_where_it_was(summscope, tmp_path, monkeypatch):
    (tmp_path / "in.csv").write_text("text\n" + "".join(f"Ferry {n} sank.\n" for n in range(40)))
    command = ["summarize", tmp_path / "in.csv", "-m", "lead-3", "--out", tmp_path / "out.csv"]
    summarize_many, seen = Lead.summarize_many, []

    def stopping(self, texts, **settings):
        seen.extend(texts)
        if texts and len(seen) == 40:
            raise KeyboardInterrupt
        return summarize_many(self, texts, **settings)

    monkeypatch.setattr(Lead, "summarize_many", stopping)
    assert summscope(*command)[0] == 130
    with (tmp_path / ".out.csv.unfinished").open("a") as journal:
        journal.write('{"half a li')
    assert "Resuming: 32 summaries" in summscope(*command)[2]
    assert len(seen) == 40 + 8
    rows = rows_of((tmp_path / "out.csv").read_text("utf-8-sig"))
    assert [row["lead-3 summary"] for row in rows] == [f"Ferry {n} sank." for n in range(40)]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out.csv"]


def test_no_cell_runs_as_a_formula():
    cells = ["=1+1", "+A1", "-2+3", "@SUM(1)", " =1", "\t1", "-3.5", "plain"]
    table = Table("t", ["=name"], [{"=name": cell} for cell in cells])
    for format, separator in (("csv", ","), ("tsv", "\t")):
        text = summ_core.write_table(table, format).decode("utf-8-sig")
        written = [cell for (cell,) in csv.reader(io.StringIO(text), delimiter=separator)]
        assert written == ["'=name", *(f"'{cell}" for cell in cells[:6]), "-3.5", "plain"]
    sheet = openpyxl.load_workbook(io.BytesIO(summ_core.write_table(table, "xlsx"))).active
    assert [(x.value, x.data_type) for (x,) in sheet] == [(cell, "s") for cell in ["=name", *cells]]


@pytest.mark.parametrize("format", ["csv", "tsv", "xlsx", "jsonl"])
def test_what_is_written_reads_back(format):
    table = Table(
        "t", ["text", "note"], [{"text": 'Zoë said "no";\nthen left.', "note": "a\tb, c"}]
    )
    assert (
        summ_core.read_table(summ_core.write_table(table, format), f"a.{format}").rows == table.rows
    )


def test_a_mark_for_a_missing_value_is_neither_summarized_nor_scored(summscope, tmp_path):
    (tmp_path / "in.csv").write_text("text,summary\n#N/A,#N/A\nIt sank.,#REF!\nIt rose.,It rose.\n")
    _, output, remarks = summscope("summarize", tmp_path / "in.csv", "-m", "lead-3")
    rows = rows_of(output)
    cells = [(row["lead-3 summary"], row["lead-3 rouge1"]) for row in rows]
    assert cells == [("", ""), ("It sank.", ""), ("It rose.", "100.0")]
    assert "only #N/A" in rows[0]["lead-3 note"]
    assert "only #REF!" in rows[1]["lead-3 note"]
    assert "100.00 over 1 rows" in remarks
    assert read_corpus(tmp_path / "in.csv", drops_marks=True)[:2] == [
        ("", ("",)),
        ("It sank.", ("",)),
    ]


def test_a_reference_that_rouge_cannot_read_gets_its_note(summscope, tmp_path):
    (tmp_path / "in.csv").write_text("text,summary\nThe ferry sank.,Паром затонул\n", "utf-8")
    _, output, remarks = summscope("summarize", tmp_path / "in.csv", "-m", "lead-3")
    assert "letters a to z" in rows_of(output)[0]["lead-3 note"]
    assert "letters a to z" in remarks


def test_a_table_in_parts_gives_what_the_whole_gives(summscope, tmp_path, monkeypatch):
    monkeypatch.setattr("summ_core.io.tables.parts._PART_ROWS", 2)
    monkeypatch.setattr("summ_core.io.tables.parts._BYTES_IN_MEMORY", 50)
    lines = [json.dumps({"text": f"Ferry {n} sank.", f"late {n}": n}) for n in range(5)]
    (path := tmp_path / "in.jsonl").write_text("\n".join([*lines[:3], "broken", *lines[3:]]))
    remarks = summscope("summarize", path, "-m", "lead-3", "--out", tmp_path / "out.csv")[2]
    whole = summ_core.summarize_table(summ_core.read_table(path), {"lead-3": Lead("lead-3")})
    assert (tmp_path / "out.csv").read_bytes() == summ_core.write_table(whole)
    assert "No summary for line 4" in remarks
