"""The same two fictional examples, in every layout that a corpus comes in."""

import bz2
import gzip
import io
import json
import lzma
import zipfile
from pathlib import PureWindowsPath

import openpyxl
import pandas as pd
import pyarrow
import pytest

import summ_core
from summ_core import SummscopeError
from summ_core.io.corpus import Example, read_corpus
from summ_core.io.tables.records import hub_name

ROWS = [
    ('A ferry sank; "none died", Zoë said.\nIt was old.', "Ferry sinks"),
    ("The mayor won, again.", "Mayor wins"),
]
CLEAN = [Example(text, (summary,)) for text, summary in ROWS]
FRAME = pd.DataFrame(ROWS, columns=["Text", "SUMMARY"])
CSV = FRAME.to_csv(index=False)


def json_lines(*names, **more):
    rows = (dict(zip(names, row, strict=True)) | more for row in ROWS)
    return "\n".join(map(json.dumps, rows)).encode()


def workbook(*sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def zipped(name, text):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(name, text)
    return data.getvalue()


FORMS = {
    "plain.csv": CSV.encode(),
    "excel.csv": ("sep=;\r\n" + FRAME.to_csv(index=False, sep=";")).encode("cp1252"),
    "semicolons.csv": FRAME.to_csv(index=False, sep=";").encode("utf-8-sig"),
    "title.csv": f"Our news, 2031\n,\n{CSV}\n,\n\n".encode(),
    "index.csv": FRAME.to_csv().encode(),
    "outlet.csv": FRAME.assign(source="Gazette", title="News").to_csv(index=False).encode(),
    "unicode.txt": FRAME.to_csv(index=False, sep="\t").encode("utf-16"),
    "a.tsv.bz2": bz2.compress(FRAME.to_csv(index=False, sep="\t").encode()),
    "a.csv.xz": lzma.compress(CSV.encode()),
    "a.csv.zst": pyarrow.compress(CSV.encode(), "zstd", asbytes=True),
    "a.zip": zipped("a.csv", CSV),
    "a.xlsx": workbook(
        [["Notes"]],
        [["Our news"], [], [None, "Article", "Highlights"], *[[None, *row] for row in ROWS]],
    ),
    "note.csv": f"Source:,Gazette\n{CSV}".encode(),
    "cover.xlsx": workbook(
        [["Title", "Our news"], ["Source", "Gazette"]], [["Summary"], ["Text", "Summary"], *ROWS]
    ),
    "a.parquet": FRAME.to_parquet(),
    "fenced.csv": f"```csv\n{CSV}```".encode(),
    "fenced.json": f"```json\n// Ours\n{FRAME.to_json(orient='records', indent=2)}\n```".encode(),
    "comment.jsonl": b"# Our news\n" + json_lines("text", "summary"),
    "array.json": FRAME.to_json(orient="records", indent=2).encode(),
    "newsroom.jsonl.gz": gzip.compress(json_lines("text", "summary", title="Other", url="x")),
    "bytecup.txt": json_lines("content", "title", id=1),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_clean_examples(name, tmp_path):
    (tmp_path / name).write_bytes(FORMS[name])
    assert read_corpus(tmp_path / name) == CLEAN


def test_the_task_or_a_flag_chooses_among_columns(tmp_path):
    path = tmp_path / "newsroom.jsonl"
    path.write_bytes(json_lines("text", "title", summary="Other"))
    assert read_corpus(path, "headline") == read_corpus(path, reference_column="TITLE") == CLEAN
    path.write_bytes(json_lines("Bericht", "Kurz"))
    assert read_corpus(path, text_column="Bericht", reference_column="kurz") == CLEAN


def test_a_cell_that_spells_a_column_s_name_is_no_header():
    table = summ_core.read_table(b"id,kind,blurb\n1,Note,It rained.\n2,Article,It sank.\n", "a.csv")
    assert (table.columns, len(table.rows)) == (["id", "kind", "blurb"], 2)


def test_a_text_is_never_its_own_reference(tmp_path):
    path = tmp_path / "papers.jsonl"
    path.write_bytes(json_lines("abstract", "title"))
    assert read_corpus(path, text_column="abstract") == CLEAN
    with pytest.raises(SummscopeError, match="both texts and references"):
        read_corpus(path, text_column="title", reference_column="Title")


def test_an_open_quote_in_a_tsv_swallows_no_row():
    table = summ_core.read_table(b'text\tsummary\n"It sank\ta\nIt rose"\tb\n', "a.tsv")
    assert [row["text"] for row in table.rows] == ['"It sank', 'It rose"']


def test_a_first_row_that_is_a_sentence_is_not_lost_as_a_header():
    with pytest.raises(SummscopeError, match="must name the columns"):
        summ_core.read_table(b"The ferry sank.\nThe mayor won.\n", "a.csv")


def test_a_folder_leaves_out_a_saved_page_s_scripts(tmp_path):
    (tmp_path / "page_files").mkdir()
    (tmp_path / "page_files" / "menu.js").write_text("open the menu")
    (tmp_path / "page.html").write_text("<p>The ferry sank in a storm on Monday.</p>")
    assert [row["file"] for row in summ_core.read_table(tmp_path).rows] == ["page.html"]


NATIVE = {
    "nats": {"train.txt": "<s> a b . </s> <s> c . </s><sec>x y .\n"},
    "story": {"1.story": "x y .\n\n@highlight\n\na b .\n\n@highlight\n\nc .\n"},
    "gigaword": {"train.article.txt": "x y .\n", "train.title.txt": "a b .\n"},
    "duc": {"input.txt": "x y .\n", "task1_ref0.txt": "a b .\n", "task1_ref1.txt": "c .\n"},
    "msr": {"test.tsv": "7\tnews\tx y . ||| a b .\t3\t6\t7 ||| c .\t4\t6\n"},
}


@pytest.mark.parametrize("layout", NATIVE)
def test_the_papers_own_layouts(layout, tmp_path):
    for name, text in NATIVE[layout].items():
        (tmp_path / name).write_text(text)
    references = {"gigaword": ("a b .",), "nats": ("a b .\nc .",), "story": ("a b .\nc .",)}
    expected = [Example("x y .", references.get(layout, ("a b .", "c .")))]
    assert read_corpus(tmp_path / next(iter(NATIVE[layout]))) == expected
    assert layout != "story" or read_corpus(tmp_path) == expected


def test_parallel_files_must_be_as_long_as_each_other(tmp_path):
    (tmp_path / "a.source").write_text("x\ny\n")
    (tmp_path / "a.target").write_text("x\n")
    with pytest.raises(SummscopeError, match=r"2 lines, and a\.target has 1"):
        read_corpus(tmp_path / "a.source")


def test_a_hugging_face_data_set_is_read_by_name(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_DATASETS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_DATASETS_OFFLINE", "1")
    (tmp_path / "news").mkdir()
    FRAME.to_parquet(tmp_path / "news" / "train.parquet")
    FRAME[1:].to_parquet(tmp_path / "news" / "test.parquet", index=False)
    assert read_corpus(f"hf:{tmp_path}/news") == CLEAN
    assert read_corpus(f"hf:{tmp_path}/news:test") == CLEAN[1:]
    with pytest.raises(SummscopeError, match=r"Cannot load .*validation"):
        read_corpus(f"hf:{tmp_path}/news:validation")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", b"", "holds no examples"),
        ("a.csv", b"text,summary\n", "holds no examples"),
        ("a.jsonl", b'{"text": "a", "summary": "b"}\n{"text', "line 2: it is not a JSON object"),
        ("a.jsonl", b'{"text": "a"}', "no column of summaries among text"),
        ("a.jsonl", b'{"text": ["a"], "summary": "b"}', "line 1: .* must be strings"),
        ("a.jsonl", b"\x89PNG\0\0", "not plain text"),
        ("a.jsonl.xz", lzma.compress(b"{}")[:-5], "not a whole .xz file"),
        ("a.csv", b"text,summary\na,b\nc, d,e\n", "line 3: it has 3 cells where the header has 2"),
        ("a.csv", b'text,summary\n"a,b\n"c",d\n', "line 2: a quote is not closed"),
        ("a.csv", b"text,Body,summary\na,b,c\n", "text and Body; choose with --text-column"),
        ("a.csv", b"text,text,summary\na,b,c\n", "choose with --text-column"),
        ("a.csv", b"one,two\na,b\n", "Say which holds the texts"),
        ("a.csv", b"word " * 30 + b",b\n", "line 1: the first row must name the columns"),
        ("a.xlsx", FORMS["a.xlsx"][:-9], "damaged"),
        ("a.parquet", FORMS["a.parquet"][:-9], "damaged Parquet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_corpus_is_refused_with_the_row_and_the_cause(name, content, cause, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SummscopeError, match=cause):
        read_corpus(tmp_path / name)


def test_a_value_stored_once_cannot_unpack_past_the_limit(monkeypatch):
    monkeypatch.setattr("summ_core.limits.TABLE_BYTES", 10**6)
    with pytest.raises(SummscopeError, match="limit of 1 MB"):
        summ_core.read_table(
            pd.DataFrame({"text": ["word " * 2000] * 500}).to_parquet(), "a.parquet"
        )


def test_a_data_set_s_name_survives_a_windows_path():
    assert hub_name(PureWindowsPath("hf:owner/name:test")) == "hf:owner/name:test"
