"""A column: a model, and the search settings that differ from its own. Compare shows several.

In the URL, one is `column=writer:beam_size=1:block_ngrams=0`.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import isfinite
from textwrap import shorten
from typing import Any
from urllib.parse import unquote
from uuid import uuid4

from app.models import METHODS, WRITER, catalogue, is_selector, is_served, sentence_case, title_of
from summ_core import DEFAULT_MODEL, SEARCH_SETTINGS, SummscopeError, checker_is_ready

FEWEST, MOST = 2, 4
PASTED = "pasted"  # stands for a model in the column of a visitor's own summary
CONSTRAINT, PROMPT, VERIFY = "copy_constraint", "prompt", "verify"
LONGEST_PROMPT = 4000
# Compare opens on these. Each adds a mechanism to the one before: the pointer, then coverage.
OPENING_MODELS = ("C00000", "C10000", "C10001")

# Those that a visitor may change; never one that names a file.
SETTINGS = {
    name: x
    for name, x in SEARCH_SETTINGS.items()
    if x.slider or x.choices or x.type is bool or name == PROMPT
}
# Each decoder's settings. The first is the one that turns it on.
DECODERS = {name: method.settings for name, method in METHODS.items() if method.settings}
SELECTOR_DECODERS = ("sibling_penalty", "diverse_beam", "top_k", "nucleus")
LIMITS = ("min_length", "max_length")
COUNTS = ("sentences", "words")  # a selector takes one of these in place of the limits

_OF_A_SERVER = {PROMPT, VERIFY, *DECODERS["nucleus"]}
_OF_A_SELECTOR = {"beam_size", *LIMITS, *COUNTS}.union(*(DECODERS[x] for x in SELECTOR_DECODERS))


@dataclass
class Column:
    model: str
    settings: dict[str, Any]
    summary: str = ""  # a pasted one, which never goes into the URL
    is_typed: bool = False  # the summary is the visitor's, and exists nowhere else
    id: str = field(default_factory=lambda: uuid4().hex[:8], compare=False)

    def __post_init__(self) -> None:
        # Older links and stored work name the writer's weights as the default's, unconstrained.
        if self.model == DEFAULT_MODEL and self.settings.get(CONSTRAINT) is False:
            self.model = WRITER
            self.settings = {name: x for name, x in self.settings.items() if name != CONSTRAINT}

    def use_model(self, name: str) -> None:
        """Switch to another model, which starts from its own settings."""
        if name != self.model:
            self.model, self.settings = name, {}

    @property
    def public_settings(self) -> dict[str, Any]:
        """Return the settings that a URL may hold: all but the prompt, which is private text."""
        return {name: value for name, value in self.settings.items() if name != PROMPT}

    @property
    def stored(self) -> dict[str, Any]:
        """Return the model's default search settings, which are empty if it does not search."""
        return {} if self.model == PASTED else catalogue()[self.model].search or {}

    @property
    def can_verify(self) -> bool:
        """Say whether to offer the `verify` setting, which checks and repairs each sentence.

        It is not offered for a model that only quotes, which needs no verifying. Nor is it offered
        before the checker is downloaded, since a visitor must not start that download.
        """
        writes = bool(self.stored) and not is_selector(self.model)
        return writes and not (self.stored | self.settings)[CONSTRAINT] and checker_is_ready()

    @property
    def usable(self) -> dict[str, Any]:
        """Return the column's settings, without any that its model would refuse or ignore.

        Settings that come from a URL may suit another model.
        """
        asked = {name: x for name, x in self.settings.items() if name != VERIFY or self.can_verify}
        if is_served(self.model):
            return {name: x for name, x in asked.items() if name in _OF_A_SERVER}
        if not is_selector(self.model):
            unused = {*COUNTS, *(x for x in ("target_length", PROMPT) if not self.stored.get(x))}
            return {name: x for name, x in asked.items() if name not in unused}
        usable = {name: x for name, x in asked.items() if name in _OF_A_SELECTOR}
        if count := next((x for x in COUNTS if (self.stored | usable)[x]), None):
            usable |= {name: self.stored[name] for name in LIMITS}
            usable |= {name: 0 for name in COUNTS if name != count}
        return usable

    @property
    def changes(self) -> dict[str, Any]:
        """Return the effective search settings that differ from the model's defaults."""
        stored = self.stored  # each reading goes through Streamlit's cache
        if not stored:
            return {}
        usable = self.usable
        run = stored | usable
        wide_enough = run["beam_size"] + -run["beam_size"] % run["groups"]
        changes = usable | {"beam_size": wide_enough}
        with suppress(SummscopeError):  # the page says why when it summarizes
            changes = catalogue()[self.model].search_with(**changes)
        return {name: value for name, value in changes.items() if value != stored[name]}

    @property
    def caption(self) -> str:
        values = {
            name: ("on" if x else "off") if isinstance(x, bool) else shorten(str(x), 70)
            for name, x in self.changes.items()
        }
        parts = [f"{SEARCH_SETTINGS[name].title}: {value}" for name, value in values.items()]
        if decoder := decoder_of(self.changes):
            parts.insert(0, sentence_case(METHODS[decoder].title))
        return ", ".join(parts)

    @property
    def title(self) -> str:
        title = "Pasted summary" if self.model == PASTED else title_of(self.model)
        return f"{title} ({self.caption})" if self.caption else title

    def __str__(self) -> str:
        parts = [self.model, *(f"{name}={value}" for name, value in self.public_settings.items())]
        return ":".join(part.replace("%", "%25").replace(":", "%3A") for part in parts)


def decoder_of(settings: Mapping[str, Any]) -> str | None:
    """Name the decoding method that `settings` turn on, or return None for plain search.

    The last in `DECODERS` wins, since a decoder may build on an earlier decoder.
    """
    return next((x for x in reversed(DECODERS) if next(iter(DECODERS[x])) in settings), None)


def read_columns(texts: Sequence[str]) -> list[Column]:
    """Parse a URL's `column` values for the Compare page, skipping unknown models and settings.

    Each of `texts` has the form "model:setting=value:setting=value".
    """
    columns = [
        Column(model, read_settings(change.partition("=")[::2] for change in changes))
        for model, *changes in (map(unquote, text.split(":")) for text in texts)
        if model == PASTED or model in catalogue()
    ]
    return within_limits(columns)


def within_limits(columns: list[Column]) -> list[Column]:
    """Return Compare's columns, cut or padded to a count between `FEWEST` and `MOST`.

    A lone column gets the default model beside it, and an empty list gives `OPENING_MODELS`.
    """
    if not columns:
        return [Column(name, {}) for name in OPENING_MODELS]
    return [*columns, Column(DEFAULT_MODEL, {})][: min(max(len(columns), FEWEST), MOST)]


def read_settings(texts: Iterable[Sequence[str]]) -> dict[str, Any]:
    """Parse (name, value) strings into search settings, clamping numbers and skipping bad pairs."""
    settings: dict[str, Any] = {}
    for name, value in texts:
        with suppress(KeyError, ValueError):
            setting = SETTINGS[name]
            if setting.type is bool:
                settings[name] = value.lower() in ("true", "1")
            elif value in setting.choices or (name == PROMPT and value.strip()):
                settings[name] = value[:LONGEST_PROMPT]
            elif setting.slider and isfinite(float(value)):
                lowest, highest = setting.slider
                settings[name] = setting.type(min(max(float(value), lowest), highest))
    if settings.get("min_length", 0) > settings.get("max_length", float("inf")):
        settings["min_length"] = settings["max_length"]
    return settings
