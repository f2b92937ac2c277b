"""One visitor's work and results, which outlive a page, and the moves between pages."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar
from uuid import uuid4

import streamlit as st
from pydantic import ValidationError

from app.columns import PASTED, Column
from app.components.messages import show_warning
from app.components.tab_storage import Message, Typed, tab_storage
from app.components.waiting import waiting
from app.computing.checker_queue import Order, Pair
from app.computing.cpu_queue import turn
from app.computing.jobs import Job, Progress, shared
from app.computing.server_calls import Reply, awaited
from app.examples import OFFERED
from app.models import notice_new_files
from app.visitor.links import OWN_TEXT, Link, follow, link_to, no_such_model
from app.visitor.work import Work
from app.widgets import Binding, attribute, key_of
from summ_core import DEFAULT_MODEL, Check, Trace

_RESULTS_KEPT = 32
_LARGE_TRACE = 200_000  # pairs of a summary's token and a text's, at about 20 bytes each
_LARGE_TRACES_KEPT = 8  # a page may need two for each of four columns
_CANNOT_SAVE = (
    "The browser would not store your work, so a reload would lose your latest changes. "
    "Its storage is switched off, or full: forgetting a long text makes room."
)
_Result = TypeVar("_Result")


@dataclass
class Visit:
    """This holds a visitor's work and cached results for as long as their connection lasts.

    A reload starts a new visit, with the work that the browser tab has stored.
    """

    opened_with: Link
    work: Work = field(default_factory=Work)
    id: str = field(default_factory=lambda: uuid4().hex)
    is_restored: bool = False
    heard: str = ""  # the id of the tab's last message
    typed: dict[str, Typed] = field(default_factory=dict)  # the last text from each box
    text_to_show: str | None = None
    runs: int = 0  # begun, since a click can cut one short
    problems: list[str] = field(default_factory=list)  # shown once
    results: dict[Hashable, Any] = field(default_factory=dict)
    heads: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)  # by grid
    checks: dict[Pair, Check] = field(default_factory=dict)  # as the checker gives them
    order: Order | None = None  # the last that a page placed with it
    word_to_pin: int | None = None
    before_repair: tuple[str, Column] | None = None  # the repaired model, and what was chosen then
    swapped_from: str = ""  # the model that the diagram's last switch left

    @property
    def drawing(self) -> str:
        """Return an id that changes when the tab restores the work, so that components redraw."""
        return f"{self.id} {self.is_restored}"

    def take(self, box: str, typed: Typed) -> None:
        """Store the text typed into `box` in the visitor's work, unless it was stored already.

        The same text may come twice: from the box, and from the tab as an unsent draft.
        """
        if self.typed.get(box) != typed:
            self.typed[box] = typed
            self.work.type_in(box, typed.text)


def visit() -> Visit:
    if "visit" not in st.session_state:
        new = Visit({name: st.query_params.get_all(name) for name in st.query_params})
        new.problems = follow(new.opened_with, new.work)
        st.session_state.visit = new
    return st.session_state.visit


def current() -> Work:
    return visit().work


def open_session(is_first_screen: bool = False) -> None:
    notice_new_files()
    now = visit()
    if is_first_screen and not (now.runs or now.opened_with):
        now.work.texts.show(OFFERED[0])
    now.runs += 1
    if now.text_to_show:
        now.work.texts.show(now.text_to_show)
        now.text_to_show = None
    save()
    if _waits_for_tab(now):
        st.stop()
    with st.container(key="if-any-problems"):  # always there, as what moves is drawn anew
        while now.problems:
            show_warning(now.problems.pop(0))


def save(fragment: str = "") -> None:
    """Send the visitor's work to their browser tab's storage, so that it survives a reload.

    A Streamlit fragment that changes the work calls this too, with its name as `fragment`.
    """
    now = visit()
    data = {
        "visit": now.id,
        "work": now.work.to_storage(),
        "heard": now.heard,
        "typed": {box: typed.model_dump() for box, typed in now.typed.items()},
        "isRestored": now.is_restored,
        "waits": _waits_for_tab(now),
        "listens": not fragment,
    }
    tab_storage(f"tab-storage{fragment}", data, _hear)


def _waits_for_tab(now: Visit) -> bool:
    """Say whether the page must wait for the browser tab to send its stored work.

    It must if the URL refers to the visitor's own text. Otherwise the page would summarize an
    example for nothing, and wrongly tell the visitor that their text is lost.
    """
    return not now.is_restored and now.opened_with.get("example") == [OWN_TEXT]


def _hear(sent: Any) -> None:
    now = visit()
    with suppress(ValidationError):
        message = Message.model_validate(sent)
        if message.id == now.heard:
            return
        now.heard = message.id
        is_opening = message.work is not None and not now.is_restored
        is_kept = is_opening and _restore(now, message.work)
        typed_meanwhile = dict(now.typed) if is_kept else {}
        for box, typed in message.drafts.items():
            now.take(box, typed)
        if is_kept and message.follows_link:  # on a reload, the URL may lag behind the work
            now.problems += follow(now.opened_with, now.work)
        for box, typed in typed_meanwhile.items():  # it went into the work that was just replaced
            now.typed[box] = typed
            now.work.type_in(box, typed.text)
        if message.cannot_save:
            now.problems.append(_CANNOT_SAVE)


def _restore(now: Visit, stored: Any) -> bool:
    now.is_restored = True
    with suppress(ValidationError):
        if stored:
            now.work, gone = Work.from_storage(stored)
            now.problems = list(map(no_such_model, gone))
            return True
    return False


def write_url(page: str) -> None:
    now, url = visit(), st.query_params
    link, shown = link_to(now.work, page), {name: url.get_all(name) for name in url}
    # On the first run, the tab's script is not yet there to keep this out of the history.
    if link != shown and now.runs > 1:
        url.from_dict(link)


def choice(name: str) -> Binding:
    """Return a widget `Binding` to the field `name` of the visitor's `Work`."""
    return attribute(current(), name)


def text_box(box: str, text: str | None = None) -> Binding:
    """Return a `Binding` for the text box named `box`, whose typing is kept even if unsubmitted.

    The box shows `text`, or by default what the visitor last typed into it.
    """
    name = f"text-{box}"
    shown = current().typed.get(box, "") if text is None else text
    return Binding(name, shown, lambda new: visit().take(box, Typed(key=key_of(name), text=new)))


def done(job: Job[_Result], label: str) -> _Result:
    """Return a job's result from the visitor's cache, or else run the job and cache the result.

    The job waits for its turn in the processor queue, under a spinner that shows `label`. A job
    with `is_shared` is cached for all visitors. A served model's job skips that queue: `job.ask`
    calls the server, and the reply is shown as it streams.
    """

    def compute() -> _Result:
        with waiting(label) as progress:
            if job.is_shared:
                return shared(job.key, partial(in_turn, progress))
            return in_turn(progress)

    def in_turn(progress: Progress) -> _Result:
        with turn():
            return job.compute(progress)

    if job.ask:
        reply = _kept(job.key, partial(Reply, job.ask))
        return awaited(reply, label, partial(visit().results.pop, job.key, None))
    return _kept(job.key, compute)


def remembered(key: Hashable, compute: Callable[[], _Result]) -> _Result:
    """Return `compute()`, cached under `key` for this visitor, with no spinner (for quick work)."""
    return _kept(key, turn()(compute))


def _kept(key: Hashable, compute: Callable[[], _Result]) -> _Result:
    """Return the visitor's cached result for `key`, calling `compute` if there is none.

    A rerun caused by a widget thus does not run a model again. When the cache is full, the least
    recently used result is dropped.
    """
    results = visit().results
    if key not in results:
        results[key] = compute()
    result = results[key] = results.pop(key)
    if len(results) > _RESULTS_KEPT:
        del results[next(iter(results))]
    for old in [key for key, x in results.items() if _is_large(x)][:-_LARGE_TRACES_KEPT]:
        del results[old]
    return result


def _is_large(result: object) -> bool:
    if not isinstance(result, Trace):
        return False
    return len(result.summary_tokens) * len(result.source_tokens) > _LARGE_TRACE


def open_text(article: str, reference: str) -> None:
    """Make `article` the current text, without replacing the visitor's own texts.

    It will be summarized whole, not by section. `reference` is its reference summary.
    """
    current().texts.open(article, reference)


def show_text(name: str) -> None:
    """Make the text `name` the current text, from the next run of the page.

    The delay is because the same click may bring an edit of the old text.
    """
    visit().text_to_show = name


def use_model(name: str) -> None:
    current().model = name


def go_to(page: str) -> None:
    st.switch_page(st.session_state.pages[page])


def open_compare(columns: list[Column]) -> None:
    current().use_columns([replace(x, settings=dict(x.settings)) for x in columns])
    go_to("compare")


def open_pasted(summary: str, model: str = DEFAULT_MODEL) -> None:
    open_compare([Column(PASTED, {}, summary), Column(model, {})])


def open_check(summary: str) -> None:
    current().texts.show_summary(summary)
    go_to("check")


def open_inspect(column: Column, word: int | None = None) -> None:
    current().column, visit().word_to_pin = column, word
    go_to("inspect")


def open_results(study: str) -> None:
    current().study = study
    go_to("results")
