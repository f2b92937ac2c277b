"""Verdicts on the examples and lessons. `benchmarks/record_verdicts.py` records them.

Only the model's answers are kept, so the evidence and the wording are always those of today's code.
"""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from summ_core.check.accuracy import DEFAULT_CHECKER
from summ_core.check.checker import check
from summ_core.check.result import Check
from summ_core.check.verdict import Mark, Verdict

RECORDED_FILE = Path(__file__).with_suffix(".json")


class _Stale(Exception):
    """This is raised when the checker's input differs from that of the recorded verdicts."""


class _Replay:
    name = DEFAULT_CHECKER

    def __init__(self, asked: str, verdicts: list[Any]) -> None:
        self._asked, self._verdicts = asked, verdicts

    def verdicts(self, statements: Sequence[str], claims: Sequence[str]) -> Iterator[Verdict]:
        if digest(statements, claims) != self._asked:
            raise _Stale
        for support, is_claim, marks in self._verdicts:
            yield Verdict(support, is_claim, tuple(Mark(*mark) for mark in marks))


def recorded_check(text: str, summary: str) -> Check | None:
    """Check a built-in example's summary by replaying the default checker's stored verdicts.

    No model is run. Any pair but the app's examples and lessons gives None, as does a summary that
    is copied whole and so needs no model.
    """
    return _replayed(text, summary) if digest(text, summary) in read_records()["pairs"] else None


def digest(*values: str | Sequence[str]) -> str:
    return sha256(json.dumps(values).encode()).hexdigest()[:16]


@cache
def read_records() -> dict[str, Any]:
    return dict(json.loads(RECORDED_FILE.read_bytes()))


@cache
def _replayed(text: str, summary: str) -> Check | None:
    try:
        return check(text, summary, _Replay(*read_records()["pairs"][digest(text, summary)]))
    except _Stale:
        return None
