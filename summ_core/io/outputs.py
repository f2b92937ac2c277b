"""Output files are locked against other commands, and any file that they replace is backed up."""

import filecmp
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout

from summ_core.errors import SummscopeError


@contextmanager
def claimed(path: Path, lock_file: Path | None = None) -> Iterator[None]:
    """Lock the output at `path` for a `with` block, or raise an error if another command has it.

    The lock is held on `lock_file`, by default a hidden file beside `path`. It ends with the
    process, even a killed one.
    """
    lock_file = lock_file or path.with_name(f".{path.name}.lock")
    lock = FileLock(lock_file, timeout=0)
    try:
        lock_file.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise SummscopeError(
            f"Another command is writing {path}; let it end, or choose another place."
        ) from None
    except OSError as error:
        raise _cannot_write(path, error) from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows deletes it on release
            lock_file.unlink()
        lock.release()


def check_output(path: Path) -> None:
    if os.path.exists(path) and not os.path.isfile(path):
        kind = "a folder" if os.path.isdir(path) else "no ordinary file"
        raise SummscopeError(f"Cannot write {path}: it is {kind}.")


def write_output(path: Path, write: Callable[[IO[bytes]], object]) -> Path | None:
    """Write `path` by calling `write`, and return the path of the old file's backup, or None.

    An old file is backed up unless it is empty or the same as the new file. Earlier backups are
    kept too, since a second run must not lose what the first run saved.
    """
    check_output(path)
    partial, kept = path.with_name(f".{path.name}.partial"), None
    try:
        with partial.open("wb") as file:
            write(file)
            file.flush()
            os.fsync(file.fileno())
        if path.exists() and path.stat().st_size and not filecmp.cmp(path, partial, shallow=False):
            kept = path.rename(replaced_name(path))
        partial.replace(path)
    except OSError as error:
        raise _cannot_write(path, error) from None
    finally:
        with suppress(OSError):
            partial.unlink()
    return kept


def replaced_name(path: Path) -> Path:
    """Return an unused path for a backup of `path`, such as out.replaced-1.csv for out.csv."""
    stem, suffix = (path.name, "") if path.is_dir() else (path.stem, path.suffix)
    names = (path.with_name(f"{stem}.replaced-{number}{suffix}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _cannot_write(path: Path, error: OSError) -> SummscopeError:
    return SummscopeError(f"Cannot write {path}: {error.strerror}.")
