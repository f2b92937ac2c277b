"""The mechanisms that a config can turn on: ours, and those that plugins add."""

from typing import Any

from summ_core.errors import SummscopeError
from summ_core.models.built_in import BUILT_IN
from summ_core.models.mechanism import Mechanism

_MECHANISMS = {x.name: x for x in sorted(BUILT_IN, key=lambda x: x.rank)}


def mechanisms() -> dict[str, Mechanism]:
    """Return every mechanism by its name, the built-in ones before those of plugins."""
    return _MECHANISMS


def add_mechanism(name: str, **entry: Any) -> Mechanism:
    """Register and return a plugin's mechanism, with `entry` as its other `Mechanism` fields.

    The plugin then decorates its classes with the mechanism's `part`, and its losses with `loss`.
    """
    declared = Mechanism(name, **entry)
    if name in _MECHANISMS:
        raise SummscopeError(f"There is already a mechanism named {name}.")
    declared.plugin = "a plugin"  # until `load_plugin` gives it the file's name
    _MECHANISMS[name] = declared
    return declared
