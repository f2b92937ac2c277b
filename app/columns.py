"""The Compare page's columns, each a model and the settings that differ from its own.

In the URL, one column is `column=article:beam_size=1:block_ngrams=0`.
"""

from collections.abc import Iterable, Mapping, Sequence
from math import isfinite
from typing import Any, NamedTuple

from app.models import METHODS, catalogue
from summ_core import SEARCH_SETTINGS

FEWEST, MOST = 2, 4
PASTED = "pasted"  # stands for a model in the column of a visitor's own summary
CONSTRAINT = "copy_constraint"


class Setting(NamedTuple):
    label: str
    lowest: float  # its type is the setting's type
    highest: float


SETTINGS = {name: Setting(x.title, *x.slider) for name, x in SEARCH_SETTINGS.items() if x.slider}
LONGEST_SUMMARY, WIDEST_BEAM = (int(SETTINGS[name].highest) for name in ("max_length", "beam_size"))
# Each decoder's settings. The first is the one that turns it on.
DECODERS = {name: method.settings for name, method in METHODS.items() if method.settings}
DECODER_SETTINGS = {name for settings in DECODERS.values() for name in settings}
CARRIED_SETTINGS = {*DECODER_SETTINGS, CONSTRAINT}  # beside the length and the beam, on every page


class Column(NamedTuple):
    model: str
    settings: dict[str, Any]
    summary: str = ""  # a pasted one, which never goes into the URL

    @property
    def changes(self) -> list[str]:
        return [f"{name}={value}" for name, value in self.settings.items()]

    def __str__(self) -> str:
        return ":".join([self.model, *self.changes])


def decoder_of(settings: Mapping[str, Any]) -> str | None:
    return next((name for name, own in DECODERS.items() if next(iter(own)) in settings), None)


def fitted(settings: Mapping[str, Any], model: str) -> dict[str, Any]:
    """With the beam widened until it divides into its groups."""
    groups = settings.get("groups", 1)
    size = settings.get("beam_size") or (catalogue()[model].search or {}).get("beam_size", 1)
    return {**settings, "beam_size": size + -size % groups} if size % groups else dict(settings)


def read_columns(texts: Sequence[str]) -> list[Column]:
    """Unknown models and settings are left out, and the default columns fill any lack."""
    columns = [_read_column(text) for text in texts if text.split(":")[0] in (PASTED, *catalogue())]
    defaults = [Column(name, {}) for name in ("article", "headline", "lead-3")]
    if not columns:
        return defaults
    return (columns + defaults)[: min(max(len(columns), FEWEST), MOST)]


def _read_column(text: str) -> Column:
    model, *changes = text.split(":")
    return Column(model, read_settings(change.partition("=")[::2] for change in changes))


def read_settings(texts: Iterable[Sequence[str]]) -> dict[str, Any]:
    """From names and values, each kept within its limits."""
    settings: dict[str, Any] = {}
    for name, value in texts:
        if name == CONSTRAINT:
            settings[name] = value.lower() in ("true", "1")
        try:
            _, lowest, highest = SETTINGS[name]
            if isfinite(float(value)):
                settings[name] = type(lowest)(min(max(float(value), lowest), highest))
        except (KeyError, ValueError):
            continue
    return settings
