import io
import json

import openpyxl
import pytest

import summ_core
from summ_core import SummscopeError, Table


def workbook(hidden=(), **sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        sheet.append(["text"])
        sheet.append([text])
        sheet.sheet_state = "hidden" if name in hidden else "visible"
    book.save(data)
    return data.getvalue()


def test_a_sheet_that_is_passed_over_is_named_and_can_be_chosen(summscope, tmp_path):
    (path := tmp_path / "a.xlsx").write_bytes(workbook(May="It sank.", June="It rose."))
    command = ["summarize", path, "-m", "lead-3", "--json"]
    _, output, remarks = summscope(*command)
    assert json.loads(output)["text"] == "It sank."
    assert "not the sheet 'June'" in remarks
    assert "--sheet" in remarks
    _, output, remarks = summscope(*command, "--sheet", "june")
    assert (json.loads(output)["text"], remarks) == ("It rose.", "")
    assert "'May', 'June', and none named 'July'" in summscope(*command, "--sheet", "July")[0]


def test_a_corpus_names_a_sheet_that_is_passed_over(summscope, tmp_path):
    book = openpyxl.load_workbook(io.BytesIO(workbook(May="It sank.", June="It rose.")))
    book["May"]["B1"], book["May"]["B2"] = "summary", "Sunk"
    book.save(tmp_path / "a.xlsx")
    assert "'June'" in summscope("evaluate", "-m", "lead-3", "--data", tmp_path / "a.xlsx")[2]


def test_a_hidden_sheet_is_read_only_by_name():
    data = workbook(["Old"], Old="It sank.", New="It rose.")
    table = summ_core.read_table(data)
    assert (table.rows, table.sheets, table.notes) == ([{"text": "It rose."}], ["New"], [])
    assert summ_core.read_table(data, sheet="Old").rows == [{"text": "It sank."}]
    with pytest.raises(SummscopeError, match="hidden, in the sheet 'Old'"):
        summ_core.read_table(workbook(["Old"], Old="It sank."))


@pytest.mark.parametrize(
    ("format", "value"),
    [
        ("00000", "00123"),
        ("000\\-000", "000-123"),
        ('"No. "0000', "No. 0123"),
        ("General", 123),
        ("0", 123),
        ("0.00", 123),
        ("#,##0", 123),
    ],
)
def test_an_id_keeps_the_zeros_that_excel_shows(format, value):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["id", "text"])
    book.active.append([123, "It sank."])
    book.active["A2"].number_format = format
    book.save(data)
    assert summ_core.read_table(data.getvalue()).rows[0]["id"] == value


def test_a_number_that_excel_would_round_is_written_as_text():
    numbers = [10**15 - 1, 9007199254740993, -(10**30) - 1, 1.5, float("inf")]
    data = summ_core.write_table(Table("t", ["id"], [{"id": x} for x in numbers]), "xlsx")
    written = [row["id"] for row in summ_core.read_table(data).rows]
    assert written == [10**15 - 1, "9007199254740993", str(numbers[2]), 1.5, "inf"]
