"""The catalogue of methods: parts of models, training strategies and decoders."""

import tomllib
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class MethodInfo:
    name: str  # a part's is the one in a model's `mechanisms`
    title: str
    group: str
    paper: str
    problem: str
    equation: str  # LaTeX
    model: str  # a model that shows it, which may not be shipped
    baseline: str  # the same without it
    settings: dict[str, Any] = field(default_factory=dict)  # a decoder's, for `summarize`


_ENTRIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

TITLES: dict[str, str] = {name: entry["title"] for name, entry in _ENTRIES.items()}
# Variants that go by a name: the variant that each modifies, and the settings that it changes.
NAMED_VARIANTS: dict[str, tuple[str, dict[str, Any]]] = {
    entry["model"]: (entry.get("modifies", entry["baseline"]), entry["switches"])
    for entry in _ENTRIES.values()
    if "switches" in entry
}


def list_methods() -> list[MethodInfo]:
    """In the survey's order."""
    return [
        MethodInfo(name, **{k: v for k, v in entry.items() if k not in ("modifies", "switches")})
        for name, entry in deepcopy(_ENTRIES).items()
    ]
