"""The catalogue of methods: parts of models, training strategies and decoders."""

import tomllib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from summ_core.models.registry import mechanisms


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
    only_extracts: bool = False  # a model with it picks sentences, and rates no other words


def list_methods() -> list[MethodInfo]:
    """List the methods in the survey's order, with any plugin's last."""
    names = [x.name for x in fields(MethodInfo) if x.name != "settings"]
    ours, added = (
        [
            MethodInfo(**{name: getattr(mechanism, name) for name in names})
            for mechanism in mechanisms().values()
            if mechanism.listed and bool(mechanism.plugin) == is_plugin
        ]
        for is_plugin in (False, True)
    )
    others = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [*ours, *(MethodInfo(name, **entry) for name, entry in others.items()), *added]


def short_title(mechanism: str) -> str:
    """Return a short label for the named mechanism, for use where there is little room."""
    titles = {"weight_sharing": "sharing", "intra_decoder": "intra-decoder"}
    return titles.get(mechanism, mechanism.replace("_", " "))
