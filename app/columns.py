"""The Compare page's columns, each a model and the settings that differ from its own.

In the URL, one column is `column=article:beam_size=1:block_ngrams=0`.
"""

from collections.abc import Sequence
from math import isfinite
from typing import Any, NamedTuple

from app.models import catalogue

FEWEST, MOST = 2, 4
LONGEST_SUMMARY = 200
WIDEST_BEAM = 12


class Setting(NamedTuple):
    label: str
    lowest: float  # its type is the setting's type
    highest: float


SETTINGS = {
    "beam_size": Setting("Beam size", 1, WIDEST_BEAM),
    "min_length": Setting("Fewest tokens", 0, LONGEST_SUMMARY),
    "max_length": Setting("Most tokens", 1, LONGEST_SUMMARY),
    "block_ngrams": Setting("Block repeats of this many tokens (0 allows all)", 0, 6),
    "length_penalty": Setting("Length penalty", 0.0, 3.0),
}


class Column(NamedTuple):
    model: str
    settings: dict[str, Any]

    @property
    def changes(self) -> list[str]:
        return [f"{name}={value}" for name, value in self.settings.items()]

    def __str__(self) -> str:
        return ":".join([self.model, *self.changes])


def read_columns(texts: Sequence[str]) -> list[Column]:
    """Unknown models and settings are left out, and the default columns fill any lack."""
    columns = [_read_column(text) for text in texts if text.split(":")[0] in catalogue()]
    defaults = [Column(name, {}) for name in ("article", "headline", "lead-3")]
    if not columns:
        return defaults
    return (columns + defaults)[: min(max(len(columns), FEWEST), MOST)]


def _read_column(text: str) -> Column:
    model, *changes = text.split(":")
    settings = {}
    for name, _, value in (change.partition("=") for change in changes):
        try:
            _, lowest, highest = SETTINGS[name]
            if isfinite(float(value)):
                settings[name] = type(lowest)(min(max(float(value), lowest), highest))
        except (KeyError, ValueError):
            continue
    return Column(model, settings)
