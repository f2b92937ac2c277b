"""Restoring a batch from the browser's storage. An unreadable piece does not spoil the rest."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from pydantic import BaseModel

from app.batch import stored
from app.batch.calls import wait_for_consent
from app.batch.choices import keep_to_offer
from app.batch.labels import digest
from app.batch.state import EXAMPLES_ID, Batch, Parts
from app.batch.table_input import example_table
from summ_core import SummscopeError


class Kept(BaseModel):
    batch: str  # the id of the one that asked
    desk: str | None = None
    parts: dict[str, str] = {}
    labels: dict[str, str] = {}


def restore(batch: Batch, kept: Kept) -> None:
    take_labels(batch, kept.labels)
    if kept.desk is None:
        return
    try:
        _take_table(batch, stored.read_desk(kept.desk), kept.parts)
    except SummscopeError as error:
        batch.warnings.append(
            f"The table that this browser kept cannot be opened: {error}. "
            "Upload it again, and its labels will come back."
        )
    else:
        take_summaries(batch, kept.parts)
        wait_for_consent(batch)


def take_labels(batch: Batch, records: Mapping[str, str]) -> None:
    causes = Counter[str]()
    for key, record in records.items():
        try:
            batch.labels[key] = stored.read_label(key, record)
        except SummscopeError as error:
            causes[str(error)] += 1
    for cause, count in causes.items():
        batch.warnings.append(f"{count:,} of this browser's labels cannot be read ({cause}).")


def take_summaries(batch: Batch, parts: Mapping[str, str]) -> None:
    found = {}
    for name in parts.keys() - batch.parts.packed.keys():
        with suppress(SummscopeError):  # the model writes them again
            found[name] = stored.unpack_summaries(parts[name])
    for name in sorted(found, key=lambda name: found[name].made):
        entries = {key: list(entry) for key, entry in found[name].entries.items()}
        batch.summaries.update(entries)
        batch.parts.summaries.update(entries)
        batch.parts.packed[name] = parts[name]
        batch.parts.sent.add(name)


def _take_table(batch: Batch, desk: stored.Desk, parts: Mapping[str, str]) -> None:
    if desk.table == EXAMPLES_ID:
        table, held = example_table(), Parts()
    elif desk.table not in parts:
        raise SummscopeError("it is no longer there")
    elif digest(packed := parts[desk.table]) != desk.table:
        raise SummscopeError("it is damaged")
    else:
        table, held = stored.unpack_table(packed), Parts({desk.table: packed}, {desk.table})
    batch.use_table(table, desk.table, held, desk.choices)
    batch.view = desk.view
    batch.warnings += keep_to_offer(batch.choices, table)
