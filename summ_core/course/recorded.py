"""Verdicts on the examples and lessons. `benchmarks/record_verdicts.py` records them."""

import json
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from summ_core.check.result import Check

RECORDED_FILE = Path(__file__).with_suffix(".json")


def recorded_check(text: str, summary: str) -> Check | None:
    """The default checker's result, if this is an example or a lesson. It needs no model."""
    found = read_records()["checks"].get(key_of(text, summary))
    return found and Check.from_dict(found | {"summary": summary}, text)


def key_of(text: str, summary: str) -> str:
    return sha256(ascii((text, summary)).encode()).hexdigest()[:16]


@cache
def read_records() -> dict[str, Any]:
    return dict(json.loads(RECORDED_FILE.read_bytes()))
