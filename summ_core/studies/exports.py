"""A study's tables as files beside its results, for a spreadsheet and for a paper."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from summ_core.io.outputs import write_output
from summ_core.studies.analysis import Results

TABLES_FOLDER = "tables"


def write_tables(folder: Path, work: Path) -> dict[Path, Path | None]:
    """Write a study's tables as CSV and LaTeX, and map each file to its backup, or to None.

    An earlier file is backed up only if someone had edited it.
    `folder` holds one study's results, and `work` a copy of what was last written.
    """
    written = {}
    with FileLock(
        work / "tables.lock"
    ):  # so that the last copy of a study to end has the last word
        for name, content in _files(Results(folder)):
            path, copy = folder / TABLES_FOLDER / name, work / name
            if path.is_file() and copy.exists() and path.read_bytes() == copy.read_bytes():
                path.unlink()
            written[path] = _write(path, content)
            copy.write_bytes(content)
    return written


def _files(results: Results) -> Iterator[tuple[str, bytes]]:
    for test in results.tests:
        yield f"{test}.csv", results.table(test, Results.DETAILS).to_csv()
        yield f"{test}.tex", results.table(test).to_latex().encode()


def _write(path: Path, content: bytes) -> Path | None:
    with suppress(OSError):  # writing the file then names the cause
        path.parent.mkdir(exist_ok=True)
    return write_output(path, lambda file: file.write(content))
