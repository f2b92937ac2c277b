"""The summaries that a batch has made so far, kept beside its output until that is written."""

import json
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from summ_core.api.catalogue import checkpoint_of, fingerprint_of
from summ_core.errors import SummscopeError
from summ_core.locations import CHECKPOINTS

JOURNAL_VERSION = 1


class Journal(MutableMapping[str, list[Any]]):
    """A first line with the version and the models' configs, then lines of summaries by key.

    Only the place of each summary in the file is held in memory.
    """

    def __init__(self, out: Path, models: list[str]) -> None:
        self.path = out.with_name(f".{out.name}.unfinished")
        self.was_for_other_models = False
        self._places: dict[str, int] = {}
        heading = {"format_version": JOURNAL_VERSION, "models": list(map(fingerprint_of, models))}
        partial = self.path.with_name(self.path.name + ".partial")
        with self._opened(partial, "wb") as file:
            file.write(json.dumps(heading).encode() + b"\n")
            for key, summary in self._earlier(models):
                self._append(file, key, summary)
            file.close()
            partial.replace(self.path)

    def __setitem__(self, key: str, summary: list[Any]) -> None:
        with self._opened(self.path, "ab") as file:
            self._append(file, key, summary)

    def __getitem__(self, key: str) -> list[Any]:
        place = self._places[key]
        with self._opened(self.path, "rb") as file:
            file.seek(place)
            return json.loads(file.readline())[key]

    def __delitem__(self, key: str) -> None:
        del self._places[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def _append(self, file: IO[bytes], key: str, summary: list[Any]) -> None:
        self._places[key] = file.tell()
        file.write(json.dumps({key: summary}).encode() + b"\n")

    def _earlier(self, models: list[str]) -> Iterator[tuple[str, list[Any]]]:
        # A kill may have cut the last line short.
        damage = (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError)
        with suppress(*damage), self.path.open("rb") as file:
            heading = json.loads(file.readline())
            if heading["format_version"] > JOURNAL_VERSION:
                raise SummscopeError(f"The unfinished batch {self.path} needs a newer Summscope.")
            stored = heading["models"]
            if len(stored) != len(models) or not all(map(_is_same_model, stored, models)):
                self.was_for_other_models = True
                return
            for line in file:
                yield from json.loads(line).items()

    @contextmanager
    def _opened(self, path: Path, mode: str) -> Iterator[IO[bytes]]:
        try:
            with path.open(mode) as file:
                yield file
        except OSError as error:
            raise SummscopeError(f"Cannot write {self.path}: {error.strerror}.") from None


def _is_same_model(stored: str, model: str) -> bool:
    """A later release may add settings, and retune those of the models that it ships.

    A user who edits the config of their own model wants new summaries.
    """
    folder = checkpoint_of(model)
    if folder is None or not stored.startswith("{"):
        return stored == model
    then, now = json.loads(stored), json.loads(fingerprint_of(model))
    is_shipped = folder.parent == CHECKPOINTS
    return then["weights_sha256"] == now["weights_sha256"] and (is_shipped or _agree(then, now))


def _agree(then: Any, now: Any) -> bool:
    """In every setting that both have."""
    if isinstance(then, dict) and isinstance(now, dict):
        return all(_agree(then[name], now[name]) for name in then.keys() & now.keys())
    return bool(then == now)
