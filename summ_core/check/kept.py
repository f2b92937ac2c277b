"""Verdicts kept on disk as they come, so that a long table can be stopped and taken up again."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path

from summ_core.check.judges import identity_of, open_judge
from summ_core.check.verdict import Mark, Verdict
from summ_core.locations import cache_folder


class KeptJudge:
    """This judge caches verdicts on disk, by text and claim, and computes only new ones."""

    def __init__(self, name: str) -> None:
        self.name, self.identity = name, identity_of(name)
        code = sorted(Path(__file__).with_name("verdict").glob("*.py"))
        version = sha256(b"".join([self.identity.encode(), *map(Path.read_bytes, code)]))
        self._file = cache_folder() / "verdicts" / f"{version.hexdigest()[:16]}.sqlite"

    def verdicts(self, statements: Sequence[str], claims: Sequence[str]) -> Iterator[Verdict]:
        text = sha256(json.dumps(statements).encode()).hexdigest()
        keys = [sha256(json.dumps([text, claim]).encode()).hexdigest() for claim in claims]
        known = {key: self._recalled(key) for key in keys}
        new = {key: claim for key, claim in zip(keys, claims, strict=True) if not known[key]}
        fresh = open_judge(self.name).verdicts(statements, list(new.values())) if new else iter(())
        for key in keys:
            if (verdict := known[key]) is None:
                known[key] = verdict = next(fresh)
                self._run("INSERT OR REPLACE INTO kept VALUES (?, ?)", key, json.dumps(verdict))
            yield verdict

    def _recalled(self, key: str) -> Verdict | None:
        for (stored,) in self._run("SELECT verdict FROM kept WHERE key = ?", key):
            support, is_claim, marks = json.loads(stored)
            return Verdict(support, is_claim, tuple(Mark(*mark) for mark in marks))
        return None

    def _run(self, statement: str, *values: str) -> list[tuple[str]]:
        """Run one SQL statement. Errors are ignored, since a broken cache costs only time."""
        with suppress(OSError, sqlite3.Error):
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._file, isolation_level=None)) as store:
                store.execute("PRAGMA synchronous = OFF")
                store.execute("CREATE TABLE IF NOT EXISTS kept (key TEXT PRIMARY KEY, verdict)")
                return store.execute(statement, values).fetchall()
        return []
