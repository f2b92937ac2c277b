import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import summ_core
from summ_core import SummscopeError
from summ_core.io.tables import json_rows

ROWS = [{"text": "It sank.", "summary": "Sunk"}, {"text": "It rose, [sic] }", "summary": "Up"}]
SHAPES = {
    "array": ROWS,
    "wrapped": {"version": 1, "description": "Our news", "data": ROWS},
    "deep": {"links": [{"rel": "next"}], "response": {"docs": ROWS}},
    "by column": pd.DataFrame(ROWS).to_dict("list"),
    **{
        orient: json.loads(pd.DataFrame(ROWS).to_json(orient=orient))
        for orient in ("columns", "index", "split", "table")
    },
}


def read(text, name="a.json"):
    return summ_core.read_table(text.encode(), name)


@pytest.mark.parametrize("indent", [None, 0, 2])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_rows(shape, indent):
    rows = read(json.dumps(SHAPES[shape], indent=indent)).rows
    assert [{name: row[name] for name in ROWS[0]} for row in rows] == ROWS


def test_objects_need_not_keep_to_one_line():
    assert read("\n".join(json.dumps(row, indent=1) for row in ROWS), "a.jsonl").rows == ROWS
    row = {"text": "It sank.", "comments": [{"text": "Sad."}]}
    assert read(json.dumps(row, indent=1)).rows == [row]


def test_a_broken_first_line_costs_only_itself():
    table = read('{"text": "It sa\n{"text": "It rose."}\n', "a.jsonl")
    assert (table.rows, list(table.problems)) == ([{}, {"text": "It rose."}], [0])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[\n {"text": "a"},\n {"text" "b"}\n]', "line 3: .*expecting ':'"),
        ('[\n {"text": "a"},\n', "line 3: .*cut short"),
        (json.dumps({"train": ROWS, "test": ROWS}), "several lists of rows .'train', 'test'"),
        ("[" * 9999, "nested too deep"),
        ("[]", "holds no examples"),
    ],
    ids=range(5),
)
def test_a_bad_file_is_refused_with_the_true_cause(text, cause):
    with pytest.raises(SummscopeError, match=cause):
        read(text)


@given(st.lists(st.fixed_dictionaries({"text": st.text(), "id": st.integers()}), min_size=1))
def test_an_array_reads_the_same_in_pieces(rows):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_rows, "_CHARACTERS_AT_ONCE", 3)
        assert read(json.dumps(rows)).rows == rows
