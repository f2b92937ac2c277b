"""Running the models and the scores. What is done is kept, so a new choice costs little."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from time import monotonic

import streamlit as st

import summ_core
from app.batch.report import Report, Request
from app.batch.state import Batch
from app.computing.cpu_queue import turn
from app.models import get_model
from summ_core import Check, Comparison, Table, recorded_check

_SECONDS_A_TURN = 0.5
_SECONDS_UNSAVED = 10


def request_of(batch: Batch) -> Request:
    """Return the inputs that define the batch's report, leaving out models not yet started.

    A chosen model is started once the visitor presses the button to run it.
    """
    choices, models = batch.choices, batch.choices.started_models
    return Request(
        batch.table_id,
        choices.text_column,
        choices.reference_column,
        tuple(choices.summary_columns),
        tuple(models),
        tuple(get_model(name).identity() for name in models),
        tuple(choices.extras),
        _verdicts_to_show(batch),
    )


def _verdicts_to_show(batch: Batch) -> int:
    """Count the checker's verdicts, or repeat the last report's count while more are coming.

    A changed count would rebuild the report while it is being read.
    """
    if batch.report and batch.order and not batch.order.is_over:
        return batch.report.request.verdicts
    return sum(check.has_verdict for check in list(batch.verdicts.values()))


def make_report(batch: Batch, request: Request, save: Callable[[], None]) -> Report:
    """Summarize the table with the requested models, score every system and return the report.

    `save` is called now and then, so that a reload loses few of the models' summaries.
    """
    _, text, reference, columns, models, _, extras, _ = request
    table = batch.table
    summarized = _summarized(batch, table, request, save)
    added = summarized.columns[len(table.columns) :]  # a summary and a note for each model
    systems, ours, notes = {column: column for column in columns}, {}, {}
    for model, summaries, note in zip(models, added[::2], added[1::2], strict=True):
        name = summaries if model in systems else model
        systems[name], ours[name], notes[name] = summaries, model, note
    with _progress("Scoring", len(systems) * len(table.rows)) as report:
        comparison = Comparison(
            summarized,
            systems,
            text_column=text,
            reference_column=reference,
            metrics=["bleu", *extras],
            verdicts=partial(_verdict_on, batch),
            done=batch.scores,
            report=report,
        )
    return Report(request, summarized, comparison, systems, ours, notes)


def _verdict_on(batch: Batch, text: str, summary: str) -> Check | None:
    return recorded_check(text, summary) or batch.verdicts.get((text, summary))


def _summarized(batch: Batch, table: Table, request: Request, save: Callable[[], None]) -> Table:
    if not request.models:
        return table
    models, saved = {name: get_model(name) for name in request.models}, monotonic()
    with _progress("Summarizing", len(models) * len(table.rows)) as show_count:

        def report(count: int) -> None:
            nonlocal saved
            show_count(count)
            if monotonic() - saved > _SECONDS_UNSAVED:
                save()
                saved = monotonic()

        result = summ_core.summarize_table(
            table,
            models,
            text_column=request.text_column,
            done=batch.summaries,
            failed=batch.failures,
            report=report,
        )
    save()
    return replace(result, problems=table.problems)  # one model's failure is no other system's


@contextmanager
def _progress(verb: str, total: int) -> Iterator[Callable[[int], None]]:
    bar, shown = st.progress(0.0, f"{verb}…"), monotonic()
    try:
        with turn() as give_way:

            def report(count: int) -> None:
                nonlocal shown
                if monotonic() - shown > _SECONDS_A_TURN:
                    bar.progress(count / total, f"{verb}: {count:,} of {total:,}")
                    give_way()
                    shown = monotonic()

            yield report
    finally:
        bar.empty()
