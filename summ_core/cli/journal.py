"""The summaries that a batch has made so far, kept beside its output until that is written."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, MutableMapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from summ_core.api.batch import maker_of
from summ_core.errors import SummscopeError
from summ_core.schema import refuse_newer

JOURNAL_VERSION = 2  # in version 1, a summary does not say what made it


class Journal(MutableMapping[str, list[Any]]):
    """This mapping stores a batch's finished summaries on disk, so that the batch can resume.

    The file has a line with its version, then lines of summaries by key, as `summarize_table`'s
    `done` holds them. Only summaries by a model in `identities` are mapped; the rest stay in the
    file, for `take_earlier`. Memory holds only each summary's offset in the file.
    """

    def __init__(self, out: Path, identities: Collection[str]) -> None:
        self.path = out.with_name(f".{out.name}.unfinished")
        self._places: dict[str, int] = {}
        self._earlier: dict[str, list[int]] = defaultdict(list)
        partial = self.path.with_name(self.path.name + ".partial")
        with self._opened(partial, "wb") as file:
            file.write(json.dumps({"format_version": JOURNAL_VERSION}).encode() + b"\n")
            for key, summary in self._stored():
                place = _append(file, key, summary)
                if maker_of(summary) in identities:
                    self._places[key] = place
                elif summary[0]:
                    self._earlier[key].append(place)
            file.close()
            partial.replace(self.path)

    @property
    def earlier_keys(self) -> Collection[str]:
        return self._earlier.keys()

    def take_earlier(self, key: str) -> list[str]:
        """Pop the summaries stored under `key` by models or settings other than this run's."""
        return [self._read(key, place)[0] for place in self._earlier.pop(key, ())]

    def __setitem__(self, key: str, summary: list[Any]) -> None:
        with self._opened(self.path, "ab") as file:
            self._places[key] = _append(file, key, summary)

    def __getitem__(self, key: str) -> list[Any]:
        return self._read(key, self._places[key])

    def __delitem__(self, key: str) -> None:
        del self._places[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def _read(self, key: str, place: int) -> list[Any]:
        with self._opened(self.path, "rb") as file:
            file.seek(place)
            return json.loads(file.readline())[key]

    def _stored(self) -> Iterator[tuple[str, list[Any]]]:
        with suppress(FileNotFoundError), self.path.open("rb") as file:
            for line in file:
                with suppress(ValueError, AttributeError):  # a kill may have cut the line short
                    values = json.loads(line)
                    refuse_newer(values, JOURNAL_VERSION, f"The unfinished batch {self.path}")
                    if "format_version" not in values:
                        yield from ((k, x) for k, x in values.items() if x and isinstance(x, list))

    @contextmanager
    def _opened(self, path: Path, mode: str) -> Iterator[IO[bytes]]:
        try:
            with path.open(mode) as file:
                yield file
        except OSError as error:
            raise SummscopeError(f"Cannot write {self.path}: {error.strerror}.") from None


def _append(file: IO[bytes], key: str, summary: list[Any]) -> int:
    place = file.tell()
    file.write(json.dumps({key: summary}).encode() + b"\n")
    return place
