"""What checkpoints, recipes and studies know about a model's config, whatever its architecture."""

from abc import abstractmethod
from typing import Any

from summ_core.models.registry import Mechanism
from summ_core.schema import OpenSchema
from summ_core.text.vocabulary import Vocabulary


class Architecture(OpenSchema):
    architecture: str

    @property
    def active(self) -> list[Mechanism]:
        """The mechanisms that are turned on."""
        return []

    @property
    def mechanisms(self) -> tuple[str, ...]:
        """Attention, and the names of its further parts in the catalogue of methods."""
        return ("attention", *(x.name for x in self.active if x.listed))

    @property
    def can_copy(self) -> bool:
        return False

    @property
    def is_two_stage(self) -> bool:
        return False

    @property
    def parts(self) -> dict[str, Any]:
        """What tells one variant from another, beside its mechanisms."""
        return {"family": self.architecture, "rnn": None, "attention": None, "additions": False}

    @property
    def description(self) -> str:
        return f"A {self.architecture} model."

    @abstractmethod
    def matrix_sizes(self, vocabulary: Vocabulary) -> tuple[int, int]:
        """How many numbers its largest stored matrix holds, and its largest of any kind."""
