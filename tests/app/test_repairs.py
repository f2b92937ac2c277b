"""What a Repair button does to the visitor's work."""

import pytest

from app import repairs
from app.columns import MOST, PASTED, Column
from app.visitor import session
from app.visitor.work import Work

LEAVE_OUT = {"span": [5, 9], "replacement": ""}


@pytest.fixture
def work(monkeypatch, tiny_checker):
    monkeypatch.setenv("SUMMSCOPE_CHECKER", str(tiny_checker))
    work = Work()
    monkeypatch.setattr(session, "current", lambda: work)
    return work


@pytest.mark.parametrize(
    ("summary", "left"),
    [
        ("One. Bad. Two.", "One. Two."),
        ("One. Bad.\nTwo.", "One.\nTwo."),
        ("- One.\n- Bad.\n- Two.", "- One.\n- Two."),
        ("1. Bad.\n2. Two.", "2. Two."),
    ],
)
def test_a_sentence_that_is_left_out_leaves_no_gap(summary, left):
    start = summary.index("Bad.")
    assert repairs.edited(summary, {"span": [start, start + 4], "replacement": ""}) == left


def test_compare_gets_the_other_mode_beside_the_first_and_only_once(work):
    first, last = work.columns = [Column("writer", {"beam_size": 2}), Column("lead-3", {})]
    for _ in range(2):
        repairs.repair_column(first, True)
    assert work.columns == [first, Column("writer", {"beam_size": 2, "verify": True}), last]
    assert [repairs.offers_repair(x) for x in work.columns] == [True, False, False]


def test_with_no_room_a_pasted_summary_is_set_aside_and_not_lost(work):
    pasted = Column(PASTED, {}, "\nOne. Bad.", is_typed=True)
    work.columns = [pasted, *[Column("lead-3", {})] * (MOST - 1)]
    repairs.repair_column(pasted, LEAVE_OUT)
    assert (work.columns[0].summary, work.set_aside) == ("One.", [pasted])


def test_a_link_cannot_make_the_app_fetch_the_checker(work, monkeypatch):
    column = Column("writer", {"verify": True})
    assert column.changes == {"verify": True}
    monkeypatch.setenv("SUMMSCOPE_CHECKER", "none")
    assert column.changes == {}
    assert not repairs.offers_repair(Column("writer", {}))
