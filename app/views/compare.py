"""The Compare page."""

from collections.abc import Hashable
from functools import partial
from math import isnan, nan
from typing import Any

import pandas as pd
import streamlit as st

import summ_core
from app import traces
from app.columns import CONSTRAINT, MOST, PASTED, PROMPT, Column, decoder_of, read_columns
from app.components.charts import compared_charts, show_chart
from app.components.checks import Checks
from app.components.column_controls import column_controls, set_aside_buttons
from app.components.head_grid import with_chosen_head
from app.components.lacking import is_ready
from app.components.messages import literal, reporting_errors
from app.components.sections import choose_section
from app.components.served import show_server
from app.components.text_inputs import article_popover
from app.components.text_table import text_table
from app.components.trace_view import Acts, trace_view, view_of
from app.models import WRITER, is_selector, is_served
from app.repairs import both_modes, offers_repair, repair_column
from app.traces import Traced
from app.visitor import session
from app.widgets import bound
from summ_core import Trace

_TINTS = {
    "Attention": ("attention", None),
    "Coverage": ("coverage", None),
    "Gate saliency": ("saliency", "gate"),
    "Gradient": ("saliency", "gradient"),
    "Integrated gradients": ("saliency", "integrated-gradients"),
    "Occlusion": ("saliency", "occlusion"),
}
_OPENING = (
    "Each column adds one mechanism: **attention** alone, then a **pointer** that can copy words, "
    "then **coverage**, which works against repeats."
)
_LINE = 135  # characters across all the columns of a laptop's window
_BEST = {"Support": max, "Repeated, %": min, "ROUGE-1": max, "ROUGE-2": max, "ROUGE-L": max}
_OTHER_PROMPTS = (
    "{text}\n\nSay in one sentence what happened.",
    "{text}\n\nList the three main facts. Say nothing that the article does not.",
)
_BESIDE = ("Words", *_BEST)
_DECIMALS: dict[Hashable, int] = {"Support": 2, "Words": 0, "Time, ms": 0}


def show() -> None:
    work = session.current()
    columns = work.columns
    if work.tint not in _TINTS:
        work.tint = "Attention"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        article_popover(with_reference=True)
        tint = session.choice("tint")
        bound(st.segmented_control, "Tint the article by", list(_TINTS), to=tint, required=True)
        st.space("stretch")
        is_full = len(columns) >= MOST
        adding = st.container(horizontal=True, width="content")  # they wrap together
        adding.button(
            "Paste a summary",
            icon=":material/content_paste:",
            on_click=lambda: _add(Column(PASTED, {})),
            disabled=is_full,
        )
        adding.button("Add a column", icon=":material/add:", on_click=_add, disabled=is_full)

    with st.container(key="if-any-opening"):
        if columns == read_columns([]):
            st.markdown(_OPENING)
    show_server(*(column.model for column in columns))
    set_aside_buttons()
    text = choose_section([column.model for column in columns])

    panel, method = _TINTS[work.tint]
    places = st.columns(len(columns), gap="medium")
    found: dict[int, Traced] = {}
    for number, place in enumerate(places):
        with place, reporting_errors(str(number)):
            column_controls(number)
            model, summary = columns[number].model, columns[number].summary
            if summary.strip() if model == PASTED else is_ready(model, key=str(number)):
                found[number] = _traced(number, text, method)
    if not found:
        return
    viewers = {number: places[number].container() for number in found}
    checks, status = Checks(), st.container(key="if-any-status")
    grids = {}
    for number in found:
        with places[number]:
            view = view_of(f"compare-{number}", found[number].id) if panel == "attention" else {}
            shown, grids[number] = with_chosen_head(found[number], view, f"heads-{number}")
            found[number] = shown._replace(trace=checks.on(shown.trace))
    compared = [x.trace for x in found.values()]
    figures = pd.DataFrame([_figures(x.trace) for x in found.values()], index=list(found))
    st.html(f"<style>.stApp {{ --summary-height: {_height(compared, len(columns))}rem }}</style>")
    # A decoder changes the candidates more than the best of them.
    is_of_decoders = any(decoder_of(column.changes) for column in columns)
    tokens = [x.trace.summary_tokens for x in found.values()]
    for number, (trace_id, _, trace) in found.items():
        with viewers[number]:
            trace_view(
                trace,
                trace_id,
                f"compare-{number}",
                ["choose", "showHeads", "pickHead"],
                _acts(columns[number]),
                isPasted=columns[number].model == PASTED,
                heads=grids[number],
                title=columns[number].title,
                panels=["candidates", panel] if is_of_decoders else [panel, "candidates"],
                card=False,
                aligned=True,
                marks=True,
                against=tokens[1:] if number == min(found) else tokens[:1],
                figures=_beside(figures, number),
                scales=_scales(trace, compared, panel, method),
                method=method,
                fixedMethod=True,
            )
            if trace.notes:
                st.caption(literal(" ".join(trace.notes)))
    if len({bool(trace.decisions) for trace in compared if trace.attention}) > 1:
        st.caption(
            "A sentence selector scores in ROUGE points, and the other models in probabilities, "
            "so each kind has a colour scale of its own."
        )
    for number, (_, _, trace) in found.items():
        for title in compared_charts(trace, compared):
            st.subheader(literal(f"{number + 1}. {columns[number].title}: {title}"), anchor=False)
            show_chart(trace, title, key=f"chart-{number}-{title}")
    _show_table(figures.rename(lambda number: f"{number + 1}. {columns[number].title}"))
    checks.await_verdicts(status)


def _acts(column: Column) -> Acts:
    if not offers_repair(column) or both_modes(column)[1] in session.current().columns:
        return {}
    return {"repair": partial(repair_column, column)}


def _height(compared: list[Trace], columns: int) -> int:
    """Estimate the longest summary's height in CSS rem, when the page has `columns` columns.

    The estimate is capped, so that the source text under the summaries comes into view.
    """
    lines = max(len(x.summary) * columns / _LINE + len(x.decisions or ()) for x in compared)
    return min(21, round(4 + 1.6 * lines))


def _add(column: Column | None = None) -> None:
    """Add `column` to the page, or by default a column that contrasts with the first model.

    The default is the first of `_contrasts` that is not shown yet.
    """
    columns = session.current().columns
    contrasts = _contrasts(next((x.model for x in columns if x.stored), summ_core.DEFAULT_MODEL))
    if len(columns) < MOST:
        columns.append(column or next((x for x in contrasts if x not in columns), contrasts[-1]))


def _contrasts(model: str) -> list[Column]:
    own, greedy = Column(model, {}), Column(model, {"beam_size": 1})
    if is_served(model):
        return [own, *(Column(model, {PROMPT: prompt}) for prompt in _OTHER_PROMPTS)]
    if is_selector(model):
        return [own, Column(WRITER, {}), Column(model, {"sentences": 1}), greedy]
    if model == WRITER or own.stored[CONSTRAINT]:
        return [Column(model, {CONSTRAINT: not own.stored[CONSTRAINT]}), greedy]
    return [greedy]


def _traced(number: int, text: str, method: str | None) -> Traced:
    work = session.current()
    column = work.columns[number]
    if column.model == PASTED and not work.texts.text.by_section:
        text = work.article  # even if that is too long for a selector beside it
    found = traces.traced(column, text)
    found = traces.with_candidate(found, view_of(f"compare-{number}", found.id).get("candidate", 0))
    return traces.with_saliency(found, method, None)


def _scales(
    trace: Trace, compared: list[Trace], panel: str, method: str | None
) -> dict[str, float]:
    """Return the top of the colour scale for `trace`'s `panel`, keyed by the name of that scale.

    The top is shared by the `compared` traces of the same kind: sentence selectors, or all others.
    `method` is the saliency method on show.
    """
    alike = [other for other in compared if bool(other.decisions) == bool(trace.decisions)]
    if trace.decisions and panel != "saliency":
        return {"score": max(map(_peak_score, alike))}
    return {panel: max(_peak(other, panel, method) for other in alike)}


def _peak_score(trace: Trace) -> float:
    """Return a selector's largest absolute sentence score, among the sentences it could pick."""
    return max(
        abs(score)
        for step in trace.decisions or ()
        for score, bar in zip(step.scores, step.bars, strict=True)
        if not bar
    )


def _peak(trace: Trace, panel: str, method: str | None) -> float:
    rows = trace.attention or [[0.0]]
    if panel == "attention":
        return max(map(max, rows))
    if panel == "coverage":
        return max(map(sum, zip(*rows, strict=True)))
    attributed = [value for found in trace.attributions for value in found.values]
    in_trace = trace.gate_saliency if method == "gate" else None
    return max(map(abs, in_trace or attributed or [0.0]))


def _beside(figures: pd.DataFrame, number: int) -> list[dict[str, Any]]:
    """List the metrics to show beside column `number`'s summary, flagging each that it wins.

    `figures` has a row of metrics for each column of the page. No column is flagged best in a
    metric on which all columns tie.
    """
    shown = figures.filter(_BESIDE).dropna(axis=1)
    ranked = shown.round(2)  # so that noise in the last digits breaks no tie
    return [
        {
            "label": name,
            "value": _written(name, shown[name][number]),
            "isBest": bool(
                name in _BEST and values.nunique() > 1 and values[number] == _BEST[name](values)
            ),
        }
        for name, values in ranked.items()
    ]


def _written(name: Hashable, value: float) -> str:
    return "" if isnan(value) else f"{value:.{_DECIMALS.get(name, 1)}f}"


def _show_table(table: pd.DataFrame) -> None:
    st.subheader("In numbers", anchor=False)
    table = table.rename_axis("Model")
    rows = ([model, *map(_written, table, values)] for model, *values in table.itertuples())
    text_table(["Model", *table], rows)
    st.caption(
        "Support is the check's score, from 0 to 1, and is blank while there is no verdict. "
        "A copied word stands beside the same neighbour as in the article. A novel n-gram is "
        "nowhere in it. Repeated counts the runs of three words that a summary has had already. "
        "The first column marks the words that no other has, and the others what it lacks. "
        "The best figures are green."
    )
    with st.container(horizontal=True):
        st.download_button(
            "Table", table.to_csv(), "comparison.csv", icon=":material/download:", on_click="ignore"
        )


def _figures(trace: Trace) -> dict[str, float]:
    statistics = trace.statistics
    novel = enumerate(statistics.novel_ngrams, start=1)
    support = trace.check["score"] if trace.check else None
    figures = {
        "Support": nan if support is None else support,
        "Words": statistics.words,
        "Copied, %": 100 * statistics.copy_rate,
        **{f"Novel {size}-grams, %": 100 * share for size, share in novel},
        "Repeated, %": 100 * statistics.repetition,
        "Time, ms": 1000 * trace.seconds,
    }
    reference = session.current().reference
    if reference.strip() and trace.text == session.current().article:
        scores = session.remembered(
            ("rouge", trace.summary, reference), lambda: summ_core.rouge(trace.summary, reference)
        )
        figures |= {f"ROUGE-{n}": getattr(scores, f"rouge{n}").f1 for n in "12L"}
    return figures
