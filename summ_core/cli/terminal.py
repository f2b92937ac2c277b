"""Safe printing. A terminal obeys escape codes, and a text or a file's name may hold them."""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any, TextIO

from summ_core.errors import SummscopeError

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def harmless(text: str) -> str:
    """Replace control characters with `\\uXXXX` escapes, so that a terminal cannot obey them.

    Tabs and line breaks stay. The escapes are JSON's, so printed JSON keeps its meaning.
    """
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


@contextmanager
def guarded_output() -> Iterator[None]:
    """Wrap standard output to escape control characters, and report write errors in one line."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows pipes default to a narrow code page
    output: Any = _Output(sys.stdout or io.StringIO())
    with redirect_stdout(output):
        try:
            yield
        finally:
            output.flush()


class _Output:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._reporting():
            return self._stream.write(harmless(text))

    def flush(self) -> None:
        with self._reporting():
            self._stream.flush()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            with suppress(OSError):  # or Python tries again at exit, and prints that failure
                os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            if isinstance(error, BrokenPipeError):  # the reader has all that it wants
                sys.exit(1)
            raise SummscopeError(f"Cannot write to standard output: {error.strerror}.") from None
