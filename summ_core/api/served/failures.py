"""Why a server gave no summary, in one line that never holds the key."""

import re
from textwrap import shorten
from typing import Any

from summ_core.api.served.address import TIMEOUT_VARIABLE, Server
from summ_core.errors import SummscopeError
from summ_core.summary.result import Failure

TOO_LONG = "The text is too long for the model; try it by section."

_CONTEXT = re.compile(
    r"context[ _-](?:length|size|window)|(?:prompt|input) is too long|max[_-]model[_-]len",
    re.IGNORECASE,
)
_LONGEST_QUOTATION = 240
_SHORTEST_SECRET = 16  # local servers are given any word for a key, and a summary may have it too


class NoReply(SummscopeError):
    def __init__(self, message: str, failure: Failure) -> None:
        super().__init__(message)
        self.failure = failure


def without_key(text: str, server: Server) -> str:
    return text.replace(server.key, "[key]") if len(server.key) >= _SHORTEST_SECRET else text


def quotation(said: Any, server: Server) -> str:
    """Extract the message from a server's error body `said`, as ` It said: “…”`, or return "".

    Each kind of server wraps its message in its own way. The API key is masked.
    """
    while isinstance(said, dict | list) and said:
        names = ("message", "error", "detail", "msg")
        said = said[0] if isinstance(said, list) else next(filter(None, map(said.get, names)), "")
    text = without_key(str(said or ""), server)
    if server.key:
        text = re.sub(rf"(?<!\w){re.escape(server.key)}(?!\w)", "[key]", text)
    if not text.strip() or text.lstrip().startswith("<"):  # a proxy's page
        return ""
    return f" It said: “{shorten(text, _LONGEST_QUOTATION, placeholder='…')}”"


def failure_of(error: Exception, server: Server) -> NoReply:
    """Turn the OpenAI client's `error` into a `NoReply` with a message for the user.

    The client has already made its own retries.
    """
    import openai

    it = f"The server at {server.host}"
    if isinstance(error, openai.APITimeoutError):
        cause = f"{it} timed out; {TIMEOUT_VARIABLE} sets the wait, now {server.timeout:g} seconds."
        return NoReply(cause, "passing")
    if isinstance(error, openai.APIConnectionError):
        return NoReply(f"{it} cannot be reached. Is it running?", "passing")
    if not isinstance(error, openai.APIError):
        return not_the_api(server)
    said, status = quotation(error.body, server), getattr(error, "status_code", 0)
    if status in (401, 403):  # its message may quote a part of the key
        lack = "refused OPENAI_API_KEY" if server.key else "wants a key in OPENAI_API_KEY"
        return NoReply(f"{it} {lack} ({status}).", "passing")
    if status == 429:
        return NoReply(f"{it} is at its rate limit or quota (429).{said}", "passing")
    if status == 413 or _CONTEXT.search(str(error.body)):
        return NoReply(TOO_LONG + said, "passing")  # a server can be given a longer context
    if status == 404:
        cause = f"{it} has no such model, or OPENAI_BASE_URL lacks its /v1 (404)."
    elif 300 <= status < 400:
        cause, said = f"{it} redirects ({status}), and texts go only to OPENAI_BASE_URL.", ""
    elif 400 <= status < 500:
        cause = f"{it} refused the request ({status})."
    else:
        cause = f"{it} failed ({status})." if status else f"{it} failed during its reply."
    return NoReply(cause + said, "passing")


def not_the_api(server: Server) -> NoReply:
    cause = f"The server at {server.host} sent no stream of chat completions."
    return NoReply(f"{cause} Is OPENAI_BASE_URL its OpenAI address?", "passing")
