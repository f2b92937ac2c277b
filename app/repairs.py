"""What a finding's Repair button does: a model verifies, and a pasted summary takes an edit."""

from typing import Any

import streamlit as st

from app.columns import MOST, PASTED, VERIFY, Column
from app.visitor import session


def offers_repair(column: Column) -> bool:
    return column.model == PASTED or (column.can_verify and not column.changes.get(VERIFY))


def both_modes(column: Column) -> list[Column]:
    plain = {name: value for name, value in column.settings.items() if name != VERIFY}
    return [Column(column.model, plain), Column(column.model, plain | {VERIFY: True})]


def verify(column: Column, _: object = None) -> None:
    """Make `column`'s model the visitor's chosen model, with the `verify` search setting on."""
    session.visit().before_repair = column.model, session.current().column
    session.current().column = both_modes(column)[1]


def undo_button(column: Column) -> None:
    """Draw the "Undo the repair" button, which restores the earlier model with verifying off."""

    def undo() -> None:
        visit = session.visit()
        model, before = visit.before_repair or ("", column)
        visit.before_repair = None
        is_another = model == column.model != before.model
        visit.work.column = before if is_another else both_modes(column)[0]

    st.button("Undo the repair", icon=":material/undo:", on_click=undo)


def repair_column(column: Column, edit: Any) -> None:
    """Add a repaired copy of `column` to the Compare page, beside the original.

    A pasted summary is repaired by applying `edit`, as in `edited`, and a model's by turning on the
    `verify` setting. If the page has no room for another column, the copy replaces the original.
    """
    work = session.current()
    place = next((n for n, other in enumerate(work.columns) if other is column), None)
    if place is None:
        return
    repaired = both_modes(column)[1]
    if column.model == PASTED:
        repaired = Column(PASTED, {}, edited(column.summary.strip(), edit), is_typed=True)
    if repaired in work.columns:
        return
    if len(work.columns) < MOST:
        work.columns.insert(place + 1, repaired)
    else:
        if column.is_typed:
            work.set_aside.append(column)
        work.columns[place] = repaired


def repair_checked(summary: str, edit: Any) -> None:
    """Apply a repair's `edit` to the summary on the Check page.

    The summary as it was is set aside, and can be brought back.
    """
    texts = session.current().texts
    if texts.text.checked.summary == summary:  # the same click may have brought an edit of the box
        texts.replace_summary(edited(summary, edit))


def edited(summary: str, edit: Any) -> str:
    """Return `summary` with the characters in `edit["span"]` replaced by `edit["replacement"]`.

    A sentence that is left out takes its space with it, or its line if it had one to itself.
    """
    (start, end), replacement = edit["span"], str(edit["replacement"])
    before, after = summary[:start], summary[end:]
    if replacement:
        return before + replacement + after
    above, _, opening = before.rpartition("\n")
    closing, _, below = after.partition("\n")
    if any(map(str.isalpha, opening + closing)):
        return before + after.lstrip(" ") if closing.strip() else before.rstrip(" ") + after
    return f"{above}\n{below}".strip("\n")
