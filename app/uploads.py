"""Reading visitors' files in a process of their own, which can be stopped where a thread cannot."""

import mmap
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from app.computing.cpu_queue import POLL_SECONDS, stop_if_unwanted
from summ_core import SummscopeError

READING_SECONDS = 60
READING_MEGABYTES = 2_000

_WORKER = Path(__file__).with_name("upload_worker.py")
_Result = TypeVar("_Result")


class Reader:
    """This context manager parses uploaded files in a subprocess, with time and memory limits.

    The subprocess is also killed if the visitor leaves.
    """

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def read(self, reader: Callable[..., _Result], data: bytes, name: str, **more: Any) -> _Result:
        """Return `reader(data, name, **more)`, run in the subprocess.

        `reader` is a core function such as `read_file`.
        """
        command = [sys.executable, "-P", str(_WORKER), *sys.path]
        pipe = subprocess.PIPE
        self._process = self._process or subprocess.Popen(command, stdin=pipe, stdout=pipe)
        deadline = time.monotonic() + READING_SECONDS
        with ThreadPoolExecutor(1) as thread:
            answer = thread.submit(_ask, self._process, (reader, (data, name), more))
            try:
                while wait([answer], POLL_SECONDS).not_done:
                    stop_if_unwanted()
                    if time.monotonic() > deadline:
                        raise SummscopeError(
                            f"Reading {name} is past the app's limit of {READING_SECONDS} seconds."
                        )
                    if _megabytes(self._process) > READING_MEGABYTES:
                        limit = f"{READING_MEGABYTES:,} MB of memory"
                        raise SummscopeError(f"Reading {name} is past the app's limit of {limit}.")
                if answer.exception():
                    raise SummscopeError(f"Cannot read {name}: it is damaged, or too large.")
            except BaseException:
                self._stop()
                raise
        if isinstance(result := answer.result(), SummscopeError):
            raise result
        return result

    def _stop(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()


def _megabytes(process: subprocess.Popen[bytes]) -> float:
    """Return a process's resident memory in megabytes, or 0 on systems other than Linux."""
    with suppress(OSError):
        return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * mmap.PAGESIZE / 1e6
    return 0


def _ask(process: subprocess.Popen[bytes], request: object) -> Any:
    assert process.stdin
    assert process.stdout
    pickle.dump(request, process.stdin)
    process.stdin.flush()
    return pickle.load(process.stdout)
