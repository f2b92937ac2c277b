"""The chat server's address, from the environment. Without one, no text is sent anywhere."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from math import inf
from urllib.parse import urlsplit

from summ_core.errors import SummscopeError

PREFIX = "openai:"
TIMEOUT_VARIABLE = "SUMMSCOPE_SERVER_TIMEOUT"

_TIMEOUT = "120"
_EXAMPLES = "http://127.0.0.1:11434/v1 for Ollama, or https://api.openai.com/v1"


@dataclass(frozen=True)
class Server:
    url: str = field(repr=False)  # a gateway's path may hold an account's name
    key: str = field(repr=False)
    host: str  # with its port
    is_local: bool
    timeout: float  # seconds of silence

    @property
    def place(self) -> str:
        """Describe the server for display: its host, and whether it is local or unencrypted.

        The description holds no secret, so it may be shown to anyone.
        """
        if self.is_local:
            return f"{self.host}, on this machine"
        return self.host if urlsplit(self.url).scheme == "https" else f"{self.host}, unencrypted"


def is_served(name: object) -> bool:
    return isinstance(name, str) and name.startswith(PREFIX)


def name_on_server(name: str) -> str:
    own = name.removeprefix(PREFIX)
    if not own.strip() or not own.isprintable():
        raise SummscopeError(f"Give the server's name for the model, as in {PREFIX}llama3.2.")
    if "://" in own:
        raise SummscopeError(
            f"{PREFIX} takes the name of a model. The server's address goes in OPENAI_BASE_URL."
        )
    return own


def named_server() -> Server:
    """Build a `Server` from OPENAI_BASE_URL and OPENAI_API_KEY; raise if the URL is not set.

    The client would fall back on OpenAI's own host, which nobody has named. No message quotes a
    variable, since a key may have been put in the wrong one.
    """
    url, key = (os.environ.get(f"OPENAI_{x}", "").strip() for x in ("BASE_URL", "API_KEY"))
    if not url:
        raise SummscopeError(
            f"No server is named, so nothing was sent. Set OPENAI_BASE_URL, such as {_EXAMPLES}."
        )
    if any(mark in url for mark in "@?#"):
        raise SummscopeError(
            "OPENAI_BASE_URL must hold no password and no query. Put the key in OPENAI_API_KEY."
        )
    if not (key.isascii() and key.isprintable()):
        raise SummscopeError("OPENAI_API_KEY has a line break or a character that no key has.")
    name, port = _host_of(url)
    host = (f"[{name}]" if ":" in name else name) + (f":{port}" if port else "")
    return Server(url.rstrip("/"), key, host, _is_local(name), _timeout())


def _host_of(url: str) -> tuple[str, int | None]:
    with suppress(ValueError):
        parts = urlsplit(url)
        is_plain = url.isascii() and url.isprintable() and " " not in url and "\\" not in url
        if is_plain and parts.scheme in ("http", "https") and parts.hostname:
            parts.hostname.encode("idna")  # refuses an empty or an overlong label
            return parts.hostname, parts.port
    raise SummscopeError(f"OPENAI_BASE_URL is not a web address, such as {_EXAMPLES}.")


def _is_local(name: str) -> bool:
    try:
        address = ip_address(name)
    except ValueError:
        return name == "localhost"
    return address.is_loopback or address.is_unspecified


def _timeout() -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(os.environ.get(TIMEOUT_VARIABLE) or _TIMEOUT)) < inf:
            return min(seconds, 86_400)
    raise SummscopeError(f"{TIMEOUT_VARIABLE} must be a number of seconds, above 0.")
