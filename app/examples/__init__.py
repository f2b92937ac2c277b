"""Example articles. Every person, place and event in them is fictional."""

import tomllib
from pathlib import Path
from typing import NamedTuple


class Example(NamedTuple):
    title: str
    text: str
    reference: str


def _read(name: str) -> Example:
    fields = tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))
    return Example(**{field: value.strip() for field, value in fields.items()})


EXAMPLES = {name: _read(name) for name in ("ferry", "fossil", "football", "factory", "flood")}
