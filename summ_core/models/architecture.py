"""What checkpoints, recipes and studies know about a model's config, whatever its architecture."""

from abc import abstractmethod
from typing import Annotated, Any

from pydantic import Field

from summ_core.models.mechanism import Mechanism
from summ_core.schema import OpenSchema
from summ_core.text.vocabulary import Vocabulary

Width = Annotated[int, Field(ge=1, le=4096)]


class Architecture(OpenSchema):
    architecture: str

    @property
    def active(self) -> list[Mechanism]:
        """The mechanisms that are turned on."""
        return []

    @property
    def mechanisms(self) -> tuple[str, ...]:
        """Attention, and the names of its further parts. Every head that copies is a pointer."""
        listed = (x.name for x in self.active if x.listed)
        return tuple(dict.fromkeys(["attention", *["pointer"] * self.can_copy, *listed]))

    @property
    def can_copy(self) -> bool:
        return False

    @property
    def selects_sentences(self) -> bool:
        """Whether its actions are the text's sentences, and not words."""
        return False

    @property
    def parts(self) -> dict[str, Any]:
        """What tells one variant from another, beside its mechanisms."""
        return {"family": self.architecture, "rnn": None, "attention": None, "additions": False}

    @property
    def description(self) -> str:
        return f"A {self.architecture} model."

    def check_needs(self) -> None:
        """For a validator."""
        for mechanism in (active := self.active):
            for name, value in mechanism.needs.items():
                if getattr(self, name) != value:
                    need = f"needs {name} = {value}" if value else f"cannot be combined with {name}"
                    raise ValueError(f"{mechanism.name} {need}")
            for other in active if mechanism.allows is not None else ():
                if other.name not in (mechanism.name, *(mechanism.allows or ())):
                    raise ValueError(f"{mechanism.name} cannot be combined with {other.name}")

    @abstractmethod
    def matrix_sizes(self, vocabulary: Vocabulary) -> tuple[int, int]:
        """How many numbers its largest stored matrix holds, and its largest of any kind."""
