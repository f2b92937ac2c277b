"""What is known about one mechanism: its entry, its parts and its loss terms."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypeVar

_Part = TypeVar("_Part", bound=type[Any])
_Loss = TypeVar("_Loss", bound=Callable[..., Any])


class LossTerm(NamedTuple):
    name: str  # a stage sets its weight as NAME_weight
    compute: Callable[..., Any]  # from a LossInput
    weight: float
    per: Literal["token", "word", "text"]  # it gives [B, T], [B, S] or [B], and the mean counts
    in_warm_start: bool


@dataclass
class Mechanism:
    """A mechanism is a piece of a model that a config can turn on.

    Its fields are described in docs/extending.md.
    """

    name: str
    title: str = ""
    group: str = "Plugins"
    paper: str = ""
    problem: str = ""
    equation: str = ""
    model: str = ""
    baseline: str = "C10001"
    modifies: str = ""
    switch: Mapping[str, Any] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    mends: Mapping[str, Any] = field(default_factory=dict)
    needs: Mapping[str, Any] = field(default_factory=dict)
    allows: Sequence[str] | None = None
    key: str = ""
    rank: int = 1000
    listed: bool = True
    only_extracts: bool = False  # it cannot write a reference, so it has no likelihood
    own_strategy: str = ""  # a training strategy that only it takes, and the only one that it takes
    plugin: str | None = field(default=None, init=False)  # the name of its file; None for ours
    parts: list[type[Any]] = field(default_factory=list, init=False)
    losses: list[LossTerm] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        self.title, self.switch = self.title or self.name, self.switch or {self.name: True}
        self.model, self.key = self.model or self.name, self.key or self.name

    @property
    def is_network(self) -> bool:
        """Tell whether the mechanism is a whole architecture, instead of an addition to the RNN."""
        return "architecture" in self.switch

    def part(self, kind: _Part) -> _Part:
        """Register the decorated class as one of this mechanism's parts.

        Its base class says which slot of the model it fills.
        """
        kind.signals = [replace(x, equation=x.equation or self.equation) for x in kind.signals]
        self.parts.append(kind)
        return kind

    def loss(
        self,
        name: str = "",
        weight: float = 1,
        per: Literal["token", "word", "text"] = "token",
        in_warm_start: bool = True,
    ) -> Callable[[_Loss], _Loss]:
        """Make a decorator that registers a function of a `LossInput` as a loss term.

        `name` is the mechanism's by default, and a training stage may override `weight` as
        NAME_weight. `per` says what the function gives a value for, to be averaged: each summary
        "token" [B, T], source "word" [B, S] or "text" [B]. Unless `in_warm_start`, the term is left
        out of warm-start stages, which train on single sentences.
        """

        def declare(compute: _Loss) -> _Loss:
            self.losses.append(LossTerm(name or self.name, compute, weight, per, in_warm_start))
            return compute

        return declare

    def loaded(self) -> "Mechanism":
        """Import the mechanism's parts and losses, which need torch, and return `self`."""
        if not self.plugin:
            importlib.import_module(f"summ_core.models.mechanisms.{self.name.replace('-', '_')}")
        return self
