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
        """Return the mechanisms that are turned on."""
        return []

    @property
    def mechanisms(self) -> tuple[str, ...]:
        """List the names of the model's mechanisms, attention first.

        "pointer" is listed for any model that can copy source words, whichever way it does so.
        """
        names = ["attention", "pointer"] if self.can_copy else ["attention"]
        names += (x.name for x in self.active if x.listed)
        return tuple(dict.fromkeys(names))

    @property
    def can_copy(self) -> bool:
        return False

    @property
    def selects_sentences(self) -> bool:
        """Tell whether the model picks a whole sentence at each step, instead of a word."""
        return False

    @property
    def parts(self) -> dict[str, Any]:
        """Return the settings, besides the mechanisms, that distinguish the model's variant.

        They are its `family`, its kinds of `rnn` and `attention`, and whether it has `additions`:
        input features or unlisted mechanisms.
        """
        return {"family": self.architecture, "rnn": None, "attention": None, "additions": False}

    @property
    def description(self) -> str:
        return f"A {self.architecture} model."

    def check_needs(self) -> None:
        """Raise a ValueError if a mechanism lacks a setting or clashes with another."""
        for mechanism in (active := self.active):
            for name, value in mechanism.needs.items():
                if getattr(self, name) != value:
                    need = f"needs {name} = {value}" if value else f"cannot be combined with {name}"
                    raise ValueError(f"{mechanism.name} {need}")
            if mechanism.allows is None:
                continue
            for other in active:
                if other.name not in (mechanism.name, *mechanism.allows):
                    raise ValueError(f"{mechanism.name} cannot be combined with {other.name}")

    @abstractmethod
    def matrix_sizes(self, vocabulary: Vocabulary) -> tuple[int, int]:
        """Count the entries of the largest stored weight matrix, then of the largest of any kind.

        The second also covers an output matrix that is computed from the embeddings, and not
        stored.
        """
