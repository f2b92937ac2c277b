"""Signals: the inner values that a model shows. A trace, the viewer and the charts follow these."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from summ_core.errors import SummscopeError

Axis = Literal["summary", "source", "sentences", "draft"]

_STEP_AXES = [("summary",), *(("summary", axis) for axis in get_args(Axis))]
_AXES = [*_STEP_AXES, ("source",), ("sentences",)]


@dataclass(frozen=True)
class Signal:
    """This describes one of a model's inner values, such as attention, and how to chart it.

    If its first axis is the summary, each decoder step gives it. Otherwise the encoder does.
    """

    name: str
    axes: Sequence[Axis]
    meaning: str
    chart: str = ""  # its title; signals with the same title and axes share a chart
    label: str = ""  # in a legend
    equation: str = ""  # LaTeX; by default, its mechanism's
    featured: bool = True  # Inspect opens on its chart, and Compare shows it
    min_scale: float = 0  # the axis reaches at least this, so that noise looks like noise
    is_sentence_number: bool = False

    def __post_init__(self) -> None:
        if tuple(self.axes) not in _AXES:
            raise SummscopeError(f"The axes of the signal {self.name} must be one of {_AXES}.")
        label = self.label or self.name.replace("_", " ")
        vars(self).update(
            axes=tuple(self.axes), label=label, chart=self.chart or label.capitalize()
        )


ATTENTION = Signal(
    "attention",
    ("summary", "source"),
    "A row for each summary word and a column for each article word; a diagonal is a copied "
    "phrase. Drag to zoom in; double-click to see it all.",
    chart="Attention map",
    equation=r"\alpha_{t,j} = \operatorname{softmax}_j \operatorname{score}(s_t, h_j)",
    featured=False,
)
