"""One visitor's work and results, which outlive a page, and the moves between pages."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar
from uuid import uuid4

import streamlit as st

from app.columns import PASTED, Column
from app.components.messages import show_warning
from app.components.tab_storage import Stored, tab_storage
from app.components.waiting import waiting
from app.jobs import Job, Progress, shared
from app.models import notice_new_files
from app.turns import turn
from app.work import OWN_TEXT, Link, Work
from summ_core import DEFAULT_MODEL

_RESULTS_KEPT = 32
_Result = TypeVar("_Result")


@dataclass
class Visit:
    """It lasts as long as the connection. A reload starts another, with the tab's stored work."""

    opened_with: Link
    work: Work = field(default_factory=Work)
    id: str = field(default_factory=lambda: uuid4().hex)
    is_restored: bool = False
    runs: int = 0  # begun, since a click can cut one short
    page: str | None = None
    has_moved: bool = False  # this run is the first on its page
    problems: list[str] = field(default_factory=list)  # of the link; shown once
    results: dict[Hashable, Any] = field(default_factory=dict)
    views: dict[str, dict[str, Any]] = field(default_factory=dict)  # by viewer: the pinned word, …
    heads: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)  # by grid
    word_to_pin: int | None = None


def visit() -> Visit:
    if "visit" not in st.session_state:
        new = Visit({name: st.query_params.get_all(name) for name in st.query_params})
        new.problems = new.work.read(new.opened_with)
        st.session_state.visit = new
    return st.session_state.visit


def current() -> Work:
    return visit().work


def open_workspace(page: str) -> None:
    notice_new_files()
    now = visit()
    now.runs += 1
    now.has_moved, now.page = now.page != page, page
    # Showing an example meanwhile would waste a search, and say that the text is lost.
    waits = not now.is_restored and now.opened_with.get("example") == [OWN_TEXT]
    tab_storage(now.id, now.work, now.is_restored, waits, _restore)
    if waits:
        st.stop()
    while now.problems:
        show_warning(now.problems.pop(0))


def _restore(stored: Stored) -> None:
    now = visit()
    if stored.link is not None and not now.is_restored:
        now.work, now.is_restored = Work(), True
        now.problems = now.work.read(stored.link, with_texts=True)
        if not (stored.is_reload and stored.link):  # on a reload, the URL may lag behind the work
            now.problems = now.work.read(now.opened_with)
    for name, text in stored.drafts.items():
        now.work.set_text(name, text)


def write_url(page: str) -> None:
    now, url = visit(), st.query_params
    link, shown = now.work.link(page), {name: url.get_all(name) for name in url}
    # On the first run, the tab's script is not yet there to keep this out of the history.
    if link != shown and now.runs > 1:
        url.from_dict(link)


def mirror(name: str) -> dict[str, Any]:
    """Arguments that make a widget show a field of the work, and change it."""
    st.session_state[name] = getattr(current(), name)
    return {"key": name, "on_change": lambda: setattr(current(), name, st.session_state[name])}


def mirror_text(name: str) -> dict[str, Any]:
    """The same for a text box, which is left alone while it may be being typed in."""
    key, text = f"text-{name}", current().texts()[name]
    if visit().has_moved or st.session_state.get(key) != text:
        st.session_state[key] = text
    return {"key": key, "on_change": lambda: current().set_text(name, st.session_state[key])}


def done(job: Job[_Result], label: str) -> _Result:
    """`label` is what the visitor reads meanwhile."""

    def compute() -> _Result:
        with waiting(label) as progress:
            if job.is_shared:
                return shared(job.key, partial(in_turn, progress))
            return in_turn(progress)

    def in_turn(progress: Progress) -> _Result:
        with turn():
            return job.compute(progress)

    return _kept(job.key, compute)


def remembered(key: Hashable, compute: Callable[[], _Result]) -> _Result:
    """For work that is too short to need a label."""
    return _kept(key, turn()(compute))


def _kept(key: Hashable, compute: Callable[[], _Result]) -> _Result:
    """Once for this visitor, so that touching a widget never decodes again."""
    results = visit().results
    if key not in results:
        results[key] = compute()
    result = results[key] = results.pop(key)
    if len(results) > _RESULTS_KEPT:
        del results[next(iter(results))]
    return result


def use_text(article: str, reference: str) -> None:
    current().use_text(article, reference)


def choose_example(name: str | None) -> None:
    current().example, current().section = name, 0


def use_model(name: str) -> None:
    current().model = name


def go_to(page: str) -> None:
    st.switch_page(st.session_state.pages[page])


def open_compare(columns: list[Column]) -> None:
    current().columns = columns
    go_to("compare")


def open_pasted(summary: str, model: str = DEFAULT_MODEL) -> None:
    open_compare([Column(PASTED, {}, summary), Column(model, {})])


def open_inspect(column: Column, word: int | None = None) -> None:
    current().column, visit().word_to_pin = column, word
    go_to("inspect")


def open_results(study: str) -> None:
    current().study = study
    go_to("results")
