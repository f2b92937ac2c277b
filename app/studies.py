"""The shipped studies and the owner's own, shared by all visitors."""

import os
from collections.abc import Iterable
from typing import Any, NamedTuple

import streamlit as st

import summ_core
from app.columns import Column
from app.models import DEFAULTS, OWN_FOLDER, catalogue, own_name

DATA_FOLDER = os.environ.get("SUMMSCOPE_APP_DATA")  # from --data

_EXTREMES = 5
_WEAK_BY = 4  # ROUGE-1 points

Table = list[dict[str, Any]]


class Study(NamedTuple):
    key: str
    title: str
    results: summ_core.Results
    is_own: bool

    def name_in_app(self, model: str) -> str:
        return own_name(model) if self.is_own and own_name(model) in catalogue() else model

    def rows(self, test: str) -> Table:
        return _rows_of(self.key, test)

    def means(self, test: str) -> Table:
        return _means_of(self.key, test)

    def table(self, test: str, details: Iterable[str]) -> summ_core.Figures:
        return _table_of(self.key, test, tuple(details))

    def runnable(self, test: str, models: Iterable[str]) -> list[Column]:
        """Return a Compare `Column` for each of the study's `models` that the app can run.

        The search settings are those of the model's row for the test set `test`.
        """
        rows = {row["model"]: row for row in self.rows(test)}
        columns = (
            Column(self.name_in_app(rows[x]["runs_as"][0]), dict(rows[x]["search"])) for x in models
        )
        return [column for column in columns if column.model in catalogue()]


def study_key(name: str, is_own: bool) -> str:
    return f"own-{name}" if is_own else name


@st.cache_resource(show_spinner="Reading the results…")
def studies() -> dict[str, Study]:
    own = summ_core.load_results(OWN_FOLDER) if OWN_FOLDER else []
    found = [Study(study_key(each.name, True), f"{each.title} (yours)", each, True) for each in own]
    # The page opens on the first, so those that repeat a paper's experiment lead.
    shipped = sorted(summ_core.load_results(), key=lambda each: not each.published())
    found += [Study(each.name, each.title, each, False) for each in shipped]
    return {study.key: study for study in found if study.results.tests}


@st.cache_data(show_spinner=False, max_entries=64)
def _rows_of(key: str, test: str) -> Table:
    return studies()[key].results.rows(test)


@st.cache_data(show_spinner=False, max_entries=64)
def _means_of(key: str, test: str) -> Table:
    return studies()[key].results.means(test)


@st.cache_data(show_spinner=False, max_entries=64)
def _table_of(key: str, test: str, details: tuple[str, ...]) -> summ_core.Figures:
    return studies()[key].results.table(test, details)


@st.cache_data(show_spinner=False, max_entries=64)
def effects_of(key: str, test: str, measure: str) -> Table:
    return studies()[key].results.effects(test, measure)


def effect_between(key: str, test: str, model: str, baseline: str) -> dict[str, Any]:
    """Return `model`'s gain in ROUGE-1 over `baseline`, with its interval, as a row of effects.

    `key` names the study, and `test` its test set.
    """
    effects = effects_of(key, test, "rouge1")
    return next(x for x in effects if (x["model"], x["baseline"]) == (model, baseline))


@st.cache_data(show_spinner=False, max_entries=64)
def seed_deviation(key: str, test: str, measure: str) -> tuple[float, str] | None:
    own = studies()[key]
    lenders = [] if own.is_own else [x.results for x in studies().values() if not x.is_own]
    return own.results.seed_deviation(test, measure, lenders)


@st.cache_resource(show_spinner="Reading the results…")
def method_cards() -> list[summ_core.MethodCard]:
    own = [study.results for study in studies().values() if study.is_own]
    return summ_core.method_cards(own, [x.results for x in studies().values() if not x.is_own])


@st.cache_data(show_spinner="Reading the corpus…", max_entries=64)
def extremes_of(
    key: str, test: str, model: str, baseline: str, measure: str
) -> tuple[Table, Table]:
    gains = studies()[key].results.gains(test, model, baseline, measure, DATA_FOLDER)
    return gains[:_EXTREMES], gains[::-1][:_EXTREMES]


@st.cache_data(show_spinner=False)
def weakness_of(name: str) -> str | None:
    """Return a warning if the model's ROUGE-1 is far below a baseline's in its study, else None."""
    if name in DEFAULTS:  # the first page need not wait for every study
        return None
    for study in studies().values():
        test, title = next(iter(study.results.tests.items()))
        rows = study.results.rouge1(test)
        others = [row for row in rows if not row["trained_here"]]
        if not others:
            continue
        best = max(others, key=lambda other: other["rouge1"])
        for row in rows:
            is_it = row["trained_here"] and study.name_in_app(row["model"]) == name
            if is_it and row["rouge1"] < best["rouge1"] - _WEAK_BY:
                return (
                    f"A weak model, kept for comparison: ROUGE-1 {row['rouge1']:.1f} "
                    f"where {best['model']} has {best['rouge1']:.1f} ({title})."
                )
    return None
