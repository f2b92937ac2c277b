"""A server of chat completions on loopback, whose every answer a test decides."""

import json
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

KEY = "sk-fictional-0123456789abcdef"
MODEL = "openai:mock:1b"
STORY = (
    "The Harbour Museum will close on Monday for repairs to its roof. Director Ada Quill said the "
    "work will cost 40,000 euros. The cafe stays open. Tickets remain valid until June."
)
REPLY = "The Harbour Museum will close on Monday. The cafe stays open."


def chunk(finish=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


def saying(text, finish="stop", tokens_read=None):
    """The chunks of a reply, a word at a time."""
    first, *others = text.split(" ")
    chunks = [
        chunk(role="assistant"),
        *(chunk(content=x) for x in [first, *(f" {x}" for x in others)]),
    ]
    chunks += [chunk(finish)] if finish else []
    return chunks + (
        [{"choices": [], "usage": {"prompt_tokens": tokens_read}}] if tokens_read else []
    )


def status(code, message="", headers=None, **more):
    return code, {"error": {"message": message, **more}}, headers or {}


class Mock(ThreadingHTTPServer):
    """`answer` takes a request's body. It gives a text, chunks, or a status, a body and headers.

    Among chunks, an `Event` is waited for, and bytes are written as they are.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}/v1"
        self.requests, self.keys, self.closing = [], [], Event()
        self.answer = lambda request: REPLY

    @property
    def asked(self):
        return [request["messages"][-1]["content"] for request in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.keys.append(self.headers["Authorization"])
        answer = self.server.answer(request) if self.path == "/v1/chat/completions" else status(404)
        with suppress(OSError):  # the client has stopped reading
            if isinstance(answer, tuple):
                self._send(*answer)
            else:
                self._stream(saying(answer) if isinstance(answer, str) else answer)

    def _send(self, code, body, headers):
        self.send_response(code)
        usual = {"Content-Type": "application/json", "Retry-After-Ms": "1"}
        for name, value in (usual | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def _stream(self, chunks):
        self._send(200, "", {"Content-Type": "text/event-stream"})
        for each in chunks:
            if isinstance(each, Event):
                each.wait(120)
            elif isinstance(each, bytes):
                self.wfile.write(each)
            else:
                self.wfile.write(f"data: {json.dumps(each)}\n\n".encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def mock_server():
    with Mock() as server:
        Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
