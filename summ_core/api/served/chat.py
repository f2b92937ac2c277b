"""Asking a served model, through the official client."""

import re
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from summ_core.api.identity import digest
from summ_core.api.served.address import Server
from summ_core.api.served.failures import (
    TOO_LONG,
    NoReply,
    failure_of,
    not_the_api,
    quotation,
    without_key,
)
from summ_core.check.claims import without_thinking
from summ_core.search.settings import SearchSettings
from summ_core.text.tokens import split_tokens

if TYPE_CHECKING:  # it takes a second to load
    from openai import OpenAI

Message = dict[str, str]
Listener = Callable[[str], None]  # hears the text so far
Rated = list[tuple[str, float]]  # tokens, each with its log-probability

_Kept = TypeVar("_Kept")

_REPLIES_KEPT = 2048
_LONGEST_STREAM = 50_000  # characters, or chunks that hold none, reasoning included
_SMALLEST_CONTEXT = 512  # a count of the prompt's tokens below this is no sign of a full context
_SECONDS_TO_CONNECT = 5
_UNUSABLE_ENVIRONMENT = (
    "Nothing was sent, since a proxy variable, such as ALL_PROXY, or SSL_CERT_FILE cannot be used. "
    "A SOCKS proxy needs `pip install socksio`."
)
# These are vLLM's. With 0, each place in the prompt has only the token that stands there.
_RATING = {"prompt_logprobs": 0, "continue_final_message": True, "add_generation_prompt": False}
# The client checks no reply's shape, so another kind of server leads to one of these.
_MISSHAPEN = (ValueError, TypeError, AttributeError, LookupError, StopIteration)


class Reply(NamedTuple):
    text: str
    cut: bool  # by `max_length`


class _Piece(NamedTuple):
    content: str = ""
    refusal: str = ""
    finish: str = ""
    tokens_read: int = 0


class Chat:
    """This client sends chat requests to one model on an OpenAI-compatible server.

    It caches its latest replies, so that a summary and its trace cost one call.
    """

    def __init__(self, server: Server, model: str) -> None:
        self.server, self._model = server, model
        self.refused: set[str] = set()  # the options that this model does not take
        self._replies: dict[str, Any] = {}
        self._lock = Lock()

    def ask(self, messages: Sequence[Message], search: SearchSettings, hear: Listener) -> Reply:
        options: dict[str, Any] = {"temperature": 0}
        if search.top_p < 1:
            options = {"temperature": 1, "top_p": search.top_p, "seed": search.seed}
        key = digest(messages, options, search.max_length)
        reply = self._kept(key, lambda: self._read(messages, options, search.max_length, hear))
        hear(reply.text)
        return reply

    def rate(self, messages: Sequence[Message]) -> Rated:
        """Ask the server for the prompt's final tokens, each with its log-probability.

        They cover at least the last message. The list is empty if the server gives none.
        """
        return self._kept(digest(messages), lambda: self._rated(messages))

    def _kept(self, key: str, call: Callable[[], _Kept]) -> _Kept:
        if (reply := self._replies.get(key)) is None:
            reply = call()
        with self._lock:
            self._replies[key] = reply
            if len(self._replies) > _REPLIES_KEPT:
                del self._replies[next(iter(self._replies))]
        return reply

    def _rated(self, messages: Sequence[Message]) -> Rated:
        import openai

        request: dict[str, Any] = {"model": self._model, "messages": messages, "max_tokens": 1}
        try:
            reply = self._client.chat.completions.create(**request, extra_body=_RATING)
            places = (reply.model_extra.get("prompt_logprobs") or [])[1:]
            ending = places[-len(messages[-1]["content"].encode()) :]  # a token has a byte or more
            tokens = [next(iter(place.values())) for place in ending]
            return [(str(x["decoded_token"]), float(x["logprob"])) for x in tokens]
        except (openai.BadRequestError, openai.UnprocessableEntityError, *_MISSHAPEN):
            return []
        except openai.OpenAIError as error:
            failure = failure_of(error, self.server)
        raise failure

    def _read(
        self, messages: Sequence[Message], options: dict[str, Any], limit: int, hear: Listener
    ) -> Reply:
        """Request a reply and read its stream, passing the text so far to `hear`.

        The reply is cut here at `limit` tokens, since a server's limit would count reasoning too.
        """
        content, text, refusal, finish, tokens_read, length = "", "", "", "", 0, 0
        with closing(self._pieces(messages, options)) as pieces:
            for piece in pieces:
                content, refusal = content + piece.content, refusal + piece.refusal
                finish, tokens_read = piece.finish or finish, piece.tokens_read or tokens_read
                if piece.content:
                    text = without_key(without_thinking(content), self.server).strip()
                    if beyond := split_tokens(text)[limit:]:
                        return Reply(text[: beyond[0].start].rstrip(), cut=True)
                    hear(text)
                length += max(1, len(piece.content))
                if length > _LONGEST_STREAM:
                    raise NoReply("The model's reasoning did not end, so it was stopped.", "final")
        if not length:
            raise not_the_api(self.server)
        if refusal or finish == "content_filter":
            said = quotation(refusal, self.server) or " Its content filter stopped the reply."
            raise NoReply(f"The model refused.{said}", "final")
        # Ollama drops what doesn't fit, and says nothing. No tokenizer has fewer tokens than words.
        if _SMALLEST_CONTEXT <= tokens_read < sum(len(x["content"].split()) for x in messages):
            raise NoReply(f"{TOO_LONG} The server read only {tokens_read:,} tokens.", "final")
        if finish == "length":
            raise NoReply("The reply was cut off at the server's own limit on tokens.", "final")
        if finish not in ("stop", "eos", "end_turn", "tool_calls"):
            raise NoReply("The reply was cut off: the server broke off its stream.", "passing")
        if not any(map(str.isalnum, text)):
            raise NoReply("The model's reply has no words.", "final")
        return Reply(text, cut=False)

    def _pieces(
        self, messages: Sequence[Message], options: dict[str, Any]
    ) -> Generator[_Piece, None, None]:
        import openai

        has_begun = False
        try:
            with self._open(messages, options) as stream:
                for chunk in stream:
                    has_begun = True
                    yield _piece_of(chunk)
        except (openai.OpenAIError, *_MISSHAPEN) as error:
            if has_begun and type(error) is openai.APIConnectionError:
                return
            failure = failure_of(error, self.server)
        else:
            return
        raise failure  # outside the handler, since the client's error may quote the key

    def _open(self, messages: Sequence[Message], options: dict[str, Any]) -> Any:
        """Open the stream, and try again without any option that the model refuses by name.

        Reasoning models refuse a temperature, for instance.
        """
        import openai

        wanted = options | {"stream_options": {"include_usage": True}}
        refused = self.refused
        while True:
            sent = {name: value for name, value in wanted.items() if name not in refused}
            request: dict[str, Any] = {"model": self._model, "messages": messages, **sent}
            try:
                stream = self._client.chat.completions.create(stream=True, **request)
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                if not (named := _options_named(error.body) & sent.keys()):
                    raise
                refused = refused | named
            else:
                self.refused = refused
                return stream

    @cached_property
    def _client(self) -> "OpenAI":
        import openai

        server = self.server
        return openai.OpenAI(
            base_url=server.url,
            api_key=server.key or "none",  # the client wants one, and a local server doesn't
            timeout=openai.Timeout(server.timeout, connect=_SECONDS_TO_CONNECT),
            http_client=_http_client(server),
        )


def _http_client(server: Server) -> Any:
    """Make a client that follows no redirect, and uses no proxy for a local server.

    Either could take a text somewhere else.
    """
    import openai

    with suppress(ImportError, OSError, ValueError):  # the error may quote a proxy's password
        return openai.DefaultHttpxClient(follow_redirects=False, trust_env=not server.is_local)
    raise NoReply(_UNUSABLE_ENVIRONMENT, "passing")


def _piece_of(chunk: Any) -> _Piece:
    tokens_read = int(chunk.usage.prompt_tokens or 0) if chunk.usage else 0
    if not chunk.choices:
        return _Piece(tokens_read=tokens_read)
    choice = chunk.choices[0]
    content, refusal = (getattr(choice.delta, x, None) or "" for x in ("content", "refusal"))
    return _Piece("" + content, "" + refusal, choice.finish_reason or "", tokens_read)


def _options_named(body: object) -> set[str]:
    """Return the names of the request options that a server's error `body` complains of.

    OpenAI gives the name in `param`, and other servers put it in quotes.
    """
    param = body.get("param") if isinstance(body, dict) else None
    if isinstance(param, str):
        return {param}
    return set(re.findall(r"""(?<=['"`])\w+(?=['"`\\])""", str(body)))
