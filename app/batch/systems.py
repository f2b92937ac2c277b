"""Whole systems side by side: their means, their figures, and a paired test."""

from math import inf, nan

import pandas as pd
import streamlit as st

from app.batch.report import FINDINGS, Report, titled
from app.batch.state import Batch
from app.components.downloads import download_buttons
from app.components.plots import show_figure
from app.figures.system_charts import findings_chart, position_chart
from app.widgets import attribute, bound

_SIGNIFICANT = 0.05


def show_means(report: Report) -> None:
    totals = report.comparison.totals
    names = (name for figures in totals.values() for name in figures)
    titles = titled(dict.fromkeys(["support", *names]))
    titles = {"rows": "Rows", "empty": "Empty"} | {x: titles[x] for x in titles if x != "empty"}
    frame = _by_system(report, titles)
    places = {"Rows": 0, "Empty": 0, "Support": 3, "Completeness": 3}
    places |= {title: 1 for title in frame if title.endswith(("%", "Words"))}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("Systems", anchor=False, width="content")
        st.space("stretch")
        download_buttons(frame, "systems", places)
    show_frame(frame, places)
    caption = (
        "Means. Support and completeness are from 0 to 1: how well its text bears a summary out, "
        "and how much of what matters it holds. An empty row scores 0 and is doubtful. More novel "
        "words and pairs mean a more abstractive system."
    )
    if "rouge1" in titles:
        caption += " ROUGE is F1 with stemming, and ROUGE-L is rougeLsum."
    st.caption(caption)


def show_figures(report: Report) -> None:
    comparison = report.comparison
    if not comparison.worst_first():
        st.caption("These figures need a summary that could be checked.")
        return
    left, right = st.columns(2, gap="large")
    with left:
        show_figure(findings_chart(comparison.totals, FINDINGS), "Findings by kind")
        titles = {name: f"{title}, %" for name, title in FINDINGS.items()}
        download_buttons(_by_system(report, titles), "findings")
        st.caption(
            "Of the summaries that were checked, so without empty rows. Each counts once for each "
            "kind that it has. Without verdicts, these are only the exact findings, and a system "
            "that has some of its verdicts is left out until it has all."
        )
    with right:
        figure = position_chart(comparison.tenths, "Shared words, %")
        show_figure(figure, "Where each system draws from")
        tenths = pd.DataFrame(
            {"System": system} | {f"Tenth {n}, %": x for n, x in enumerate(shares, start=1)}
            for system, shares in comparison.tenths.items()
        )
        download_buttons(tenths, "place-in-the-text")
        st.caption(
            "The words that a summary shares with its evidence, by the tenth of the text that they "
            "stand in. A system that drew evenly would lie flat at 10%."
        )


def show_test(batch: Batch, report: Report) -> None:
    view, systems = batch.view, report.systems
    if not systems[1:]:
        st.caption("A paired test needs two systems: add a column of summaries, or a model.")
        return
    view.tested = view.tested if view.tested in systems else systems[1]
    others = [system for system in systems if system != view.tested]
    view.baseline = view.baseline if view.baseline in others else others[0]
    with st.container(horizontal=True):
        system = bound(st.selectbox, "System", systems, to=attribute(view, "tested"), width=260)
        baseline = bound(st.selectbox, "Against", others, to=attribute(view, "baseline"), width=260)
    show_difference(report, system, baseline)


def show_difference(report: Report, system: str, baseline: str) -> None:
    tests = report.test(system, baseline)
    if not tests:
        st.caption("A paired test needs two rows or more that both systems have scores for.")
        return
    columns = {
        "system": f"Mean of {system}",
        "baseline": f"Mean of {baseline}",
        "mean": "Difference",
        "low": "95%, from",
        "high": "95%, to",
        "p_value": "p",
        "rows": "Rows",
    }
    frame = pd.DataFrame(
        {"Measure": title}
        | {column: tests[name][part] for part, column in columns.items()}
        | {f"p ≤ {_SIGNIFICANT}": "✓" if tests[name]["p_value"] <= _SIGNIFICANT else ""}
        for name, title in titled(tests).items()
    ).replace([-inf, inf], nan)
    places = dict.fromkeys(columns.values(), 3) | {"Rows": 0, "p": 4}
    show_frame(frame, places)
    caption = (
        "A paired permutation test on the rows that both systems have, two-sided and not corrected "
        "for the number of measures."
    )
    if any(test["high"] == inf for test in tests.values()):
        caption += (
            " **Under six rows, no difference can be told from chance, or given an interval.**"
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(caption)
        download_buttons(frame, "paired-test", places)


def _by_system(report: Report, titles: dict[str, str]) -> pd.DataFrame:
    return pd.DataFrame(
        {"System": system} | {title: figures.get(name, nan) for name, title in titles.items()}
        for system, figures in report.comparison.totals.items()
    )


def show_frame(frame: pd.DataFrame, places: dict[str, int]) -> None:
    config = {
        column: st.column_config.NumberColumn(format=f"%.{places.get(column, 2)}f")
        for column in frame.select_dtypes("number")
    }
    # The browser would round a half up, and the downloads round it to even.
    frame = frame.assign(**{x: [round(v, places.get(x, 2)) for v in frame[x]] for x in config})
    first = {frame.columns[0]: st.column_config.TextColumn(pinned=True)}
    st.dataframe(
        frame, height="content", hide_index=True, column_config=config | first, placeholder=""
    )
