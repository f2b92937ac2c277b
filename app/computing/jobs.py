"""The computations behind the pages. Results for the example texts are shared by all visitors."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from hashlib import sha256
from threading import Lock
from typing import Any, Generic, NamedTuple, TypeVar

import streamlit as st

import summ_core
from app.computing.server_calls import Listener
from app.examples import EXAMPLES
from app.models import get_model, is_served, version_of
from summ_core import Check, Omissions, Summarizer, Summary, Trace

Progress = Callable[[float], None]
Result = TypeVar("Result")

_MOST_SHARED = 32


class Job(NamedTuple, Generic[Result]):
    key: Hashable
    compute: Callable[[Progress], Result]
    is_shared: bool = False
    ask: Callable[[Listener], Result] | None = None  # in place of `compute`, for a served model


def summarizing(name: str, article: str, **settings: Any) -> Job[Summary]:
    return Job(
        ("summary", name, version_of(name), article, *settings.items()),
        lambda _: get_model(name).summarize(article, **settings),
        _is_example(article) and not settings,
        _asking(name, lambda model: model.summarize(article, **settings)),
    )


def checking(text: str, summary: str) -> Job[Check]:
    """Make the job that checks a summary by rules alone. Verdicts come from `checker_queue`."""
    return Job(("check", text, summary), lambda _: summ_core.check(text, summary, model=False))


def finding_omissions(text: str, summary: str) -> Job[Omissions]:
    return Job(("omissions", text, summary), lambda _: summ_core.omissions(text, summary))


def explaining(name: str, article: str, **options: Any) -> Job[Trace]:
    """Make the job that summarizes `article` with the model `name` and returns the `Trace`.

    The job's key is short, since the browser uses it as the trace's id.
    """
    return Job(
        short_digest((name, version_of(name), article, sorted(options.items()))),
        lambda progress: get_model(name).explain(article, progress=progress, **options),
        _is_example(article) and not options,
        _asking(name, lambda model: model.explain(article, **options)),
    )


def _asking(name: str, ask: Callable[[Summarizer], Result]) -> Callable[[Listener], Result] | None:
    if not is_served(name):
        return None
    model = get_model(name)  # the call's own thread has no visitor
    return lambda listener: ask(model.streaming_to(listener))


def short_digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()[:16]


def shared(key: Hashable, compute: Callable[[], Result]) -> Result:
    """Return `compute()`, cached under `key` for all visitors. Concurrent callers wait for it."""
    results, locks = _shared_results()
    with locks[key]:
        result = results[key] = results.pop(key) if key in results else compute()
    for old in list(results)[:-_MOST_SHARED]:
        results.pop(old, None)
        locks.pop(old, None)
    return result


@st.cache_resource(show_spinner=False)
def _shared_results() -> tuple[dict[Hashable, Any], defaultdict[Hashable, Lock]]:
    return {}, defaultdict(Lock)


def _is_example(article: str) -> bool:
    return any(article == example.text for example in EXAMPLES.values())
