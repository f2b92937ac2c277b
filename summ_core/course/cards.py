"""A card for each method: what it did on a test set, and on one text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from summ_core.course.card_markup import findings_html
from summ_core.course.effects import Effect, effects_by_method
from summ_core.course.examples import Example, method_examples
from summ_core.models.methods import MethodInfo, list_methods
from summ_core.studies.analysis import Results, load_results


@dataclass(frozen=True)
class MethodCard:
    """A card holds a summarization method, its measured effects on ROUGE, and an example.

    Get cards from `summ_core.method_cards`.
    """

    ABOUT: ClassVar[str] = (
        "What each idea is for, where it sits in the network, and what it did in our small runs. "
        "A verdict comes from a whole test set. An example is one fictional text, chosen because "
        "it shows the idea's purpose, and says how typical it is."
    )

    method: MethodInfo
    effects: tuple[Effect, ...]  # the first is the one that the card leads with
    example: Example | None  # None if its weights are not shipped

    def to_html(self) -> str:
        """Return the card's findings as HTML, which render/site/cards.css styles."""
        return findings_html(self.method, self.effects, self.example)


def method_cards(
    own: Sequence[Results] = (), shipped: Sequence[Results] | None = None
) -> list[MethodCard]:
    """Make a `MethodCard` for each method, from the shipped studies' results and your `own`.

    `shipped` is what `load_results()` gave, if you have it already.
    """
    found = effects_by_method(load_results() if shipped is None else shipped, own)
    cards = []
    for method in list_methods():
        effects = sorted(found.get(method.name, ()), key=lambda x: _remoteness(x, method))
        cards.append(MethodCard(method, tuple(effects), method_examples().get(method.name)))
    return cards


def _remoteness(effect: Effect, method: MethodInfo) -> tuple[bool, ...]:
    """Return a sort key that puts first the effect measured on `method`'s model and baseline.

    Effects from shipped studies come before those from the user's own.
    """
    is_other = effect.after["model"] != method.model
    return effect.is_own, is_other, not is_other and effect.before["model"] != method.baseline
