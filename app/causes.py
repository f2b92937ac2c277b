"""A summary's causes: the source sentences that ContextCite finds for it, on request."""

from typing import Any

from app.columns import PASTED
from app.computing.jobs import Job
from app.models import get_model, server_of
from app.traces import Traced, is_too_long_for_saliency
from app.visitor import session
from summ_core import SummscopeError, checker_is_ready

_STOPPED = "It was stopped before it had finished."
_NO_CHECKER = "Finding this model's causes needs the checker, which is not on this machine."


def with_causes(found: Traced, view: dict[str, Any]) -> Traced:
    """Return `found` with ContextCite's attribution added, if it is cached or `view` requests it.

    ContextCite leaves source sentences out to see which ones cause the summary. `view` is the trace
    viewer's stored state. The request is removed from it at once, so that no reload repeats the
    model calls.
    """
    model, trace = get_model(found.name), found.trace
    job = Job(
        (found.id, trace.candidate, "contextcite"),
        lambda progress: model.attribute(trace, "contextcite", progress=progress),
        ask=(lambda _: model.attribute(trace, "contextcite")) if model.server else None,
    )
    request = view.pop("causesRequest", None)
    if job.key not in session.visit().results:
        if not request:
            return found
        view["failed"] = {"request": request, "failure": _STOPPED}
    try:
        if trace.attention is None and not checker_is_ready():  # a visitor starts no download
            raise SummscopeError(_NO_CHECKER)
        causes = session.done(job, "Leaving sentences out…")
    except SummscopeError as error:
        session.visit().results.pop(job.key, None)  # a server's failure would be kept
        view["failed"] = {"request": request, "failure": str(error)}
        return found
    view.pop("failed", None)
    return found._replace(trace=trace.including(causes))


def causes_on_offer(found: Traced, view: dict[str, Any]) -> dict[str, Any] | None:
    """Return the cost of running ContextCite on the trace, or None if it is not offered.

    The result has the number of model calls and the server. If the last request failed, it also has
    the reason, which is read from the trace viewer's stored state, `view`.
    """
    trace = found.trace
    if found.name == PASTED or is_too_long_for_saliency(trace) or not trace.source_sentences[-1]:
        return None
    model = get_model(found.name)
    failed = view.get("failed")
    cost = {"calls": model.count_calls(trace), "server": model.server and server_of(found.name)}
    return cost | failed if isinstance(failed, dict) else cost
