"""What the browser gives back to Batch, whole or altered."""

import json
import zlib
from base64 import b64decode, b64encode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.batch import stored
from app.batch.labels import Label, digest, label_key
from app.batch.restoring import Kept, restore
from app.batch.state import Batch
from summ_core import SummscopeError, Table
from tests.tiny import FIXTURES

# Fictional. It holds what Chromium kept in format 1, and is never edited.
KEPT = Kept.model_validate_json((FIXTURES / "batch-1.json").read_text())
DESK = json.loads(KEPT.desk)

TEXT = st.text(st.characters() | st.just("\ud83d"))
CELLS = st.one_of(
    TEXT,
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(allow_nan=False),
    st.dates(),
    st.datetimes(),
    st.times(),
    st.decimals(allow_nan=False),
    st.lists(TEXT, max_size=2),
)


def restored(**changes):
    batch = Batch()
    restore(batch, KEPT.model_copy(update=changes))
    return batch


def with_table(**changes):
    values = json.loads(zlib.decompress(b64decode(KEPT.parts[DESK["table"]]))) | changes
    packed = b64encode(zlib.compress(json.dumps(values).encode())).decode()
    return {"desk": json.dumps(DESK | {"table": digest(packed)}), "parts": {digest(packed): packed}}


def test_format_1_opens_whole():
    batch = restored()
    text = (
        "The Karsby ferry ran again on Monday. Zoë Hale, its captain, said that 40 people crossed."
    )
    assert not batch.warnings
    assert batch.table.name == "ferries.xlsx"
    assert batch.table.rows[0]["text"] == text
    assert batch.table.rows[0]["day"].year == 2024
    choices = batch.choices
    assert (choices.reference_column, choices.summary_columns) == ("summary", ["ours"])
    assert (choices.started_models, batch.view.system) == (["lead-3"], "ours")
    assert [entry[0] for entry in batch.summaries.values()] == [x["text"] for x in batch.table.rows]
    assert batch.labels == {
        label_key(text, "Zoë Hale said that 90 people crossed."): Label("wrong"),
        label_key(text, text): Label("correct", "lead-3", text),
    }


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(CELLS, min_size=1, max_size=4))
def test_every_kind_of_cell_comes_back_as_it_was(cells):
    rows = [{"cell": cell} for cell in cells]
    table = Table("t", ["cell", "absent"], rows, ["here"] * len(rows), {0: "why"}, ["note"], ["a"])
    assert stored.unpack_table(stored.pack_table(table)) == table


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"desk": "{"}, "damaged"),
        ({"desk": "[" * 100_000}, "damaged"),
        ({"desk": json.dumps(DESK | {"view": {"page": "last"}})}, "damaged"),
        ({"desk": json.dumps(DESK | {"format_version": 2})}, "newer Summscope"),
        ({"parts": {}}, "no longer there"),
        ({"parts": {DESK["table"]: KEPT.parts[DESK["table"]][:-8]}}, "damaged"),
        (with_table(rows=[{}] * 2001, places=[""] * 2001, types=[]), "damaged"),
        (with_table(problems={"7": "why"}), "damaged"),
        (with_table(places=[]), "damaged"),
        (with_table(types=[[0, "text", "eval"]]), "damaged"),
        (with_table(types=[[0, "text", "Decimal"]]), "damaged"),
    ],
)
def test_an_altered_table_is_refused_and_costs_no_label(changes, cause):
    batch = restored(**changes)
    assert cause in batch.warnings[0]
    assert (batch.table_id, len(batch.labels)) == ("", 2)


def test_a_part_unpacks_only_up_to_the_limit(monkeypatch):
    monkeypatch.setattr(stored, "_MOST_UNPACKED", 100)
    with pytest.raises(SummscopeError, match="damaged"):
        stored.unpack_table(KEPT.parts[DESK["table"]])


def test_stored_choices_reach_nothing_that_the_page_does_not_offer():
    choices = DESK["choices"] | {
        "models": ["../folder", "lead-3"],
        "extras": ["bertscore"],
        "summary_columns": ["summary", "text", "gone", "ours", "ours"],
    }
    batch = restored(desk=json.dumps(DESK | {"choices": choices}))
    assert (batch.choices.models, batch.choices.extras) == (["lead-3"], [])
    assert batch.choices.summary_columns == ["ours"]
    assert "no model named '../folder'" in batch.warnings[0]


def test_a_label_on_altered_words_is_refused():
    batch = restored(labels={key: x.replace("40", "41") for key, x in KEPT.labels.items()})
    assert list(batch.labels.values()) == [Label("wrong")]
    assert batch.warnings == ["1 of this browser's labels cannot be read (it is damaged)."]
