"""The bridge between a document's words and a model's own units."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, Self

from torch import Tensor

from summ_core.models.source import Source, Tokenized
from summ_core.search.constraints import Constraint, MinLength, StopEarly
from summ_core.search.own_rules import OwnRules
from summ_core.search.settings import MAX_LENGTH, SearchSettings
from summ_core.summary.result import Word
from summ_core.text.document import Document


class DecoderOutput(NamedTuple):
    """A summary's actions, without the end, and what the model showed as it took them."""

    actions: Sequence[int]
    attention: Tensor | None  # [T, S]
    copy_share: Sequence[float]
    given: str = ""  # the user's own text for the first actions
    ended: bool = False  # whether the model chose to end there


class Detokenized(NamedTuple):
    words: tuple[Word, ...]
    steps: list[list[int]]  # the actions that wrote each word, by their places


class Codec(ABC):
    """A `part` is the opening of a document: as much as the model reads."""

    start: int  # the action before a summary's first
    end: int
    other_ends: Sequence[int] = ()
    longest = MAX_LENGTH  # the most actions in a summary
    opening: tuple[int, ...] = ()  # actions that every summary must begin with
    is_heavy: bool  # whether a pass takes seconds, so that explanations must be frugal

    @property
    def ends(self) -> tuple[int, ...]:
        return (self.end, *self.other_ends)

    def with_prompt(self, prompt: str | None) -> Self:
        return self

    def notes(self, search: SearchSettings) -> tuple[str, ...]:
        """On any setting that a search cannot honour."""
        return ("This model takes no prompt, so yours was not used.",) * bool(search.prompt)

    @abstractmethod
    def part_of(self, document: Document) -> Document: ...

    @abstractmethod
    def source(self, parts: Sequence[Document]) -> Source: ...

    @abstractmethod
    def shares(self, part: Document) -> Tensor | None:
        """[S, tokens] how each source position divides among the part's tokens.

        A position that is not from the text has a row of zeros. None means that the positions are
        the tokens, for a model that reads too many for such a matrix.
        """

    @abstractmethod
    def bans(
        self, parts: Sequence[Tokenized], source: Source, search: SearchSettings
    ) -> list[Constraint]:
        """What this kind of model must never write."""

    def early_ends(self, min_lengths: Tensor, search: SearchSettings) -> list[Constraint]:
        """Bans on ending too soon."""
        return [MinLength(min_lengths, self.end)]

    def own_rules(self, source: Source, search: SearchSettings, given: int) -> OwnRules | None:
        """A pretrained model's. The user wrote the `given` first actions."""
        return None

    def stop_early(self, source: Source, is_short: Tensor, min_lengths: Tensor) -> Constraint:
        """Keeps a model from filling out its summary of the texts that are too short for one."""
        nothing = source.mask[:, :0]
        return StopEarly(
            is_short, min_lengths, source.mask.sum(1), min_lengths[:0], nothing, self.end
        )

    @abstractmethod
    def actions(self, text: str, part: Document, can_copy: bool) -> list[int]:
        """The actions that write `text`, without the opening or the end."""

    @abstractmethod
    def action_count(self, part: Document, can_copy: bool) -> int: ...

    @abstractmethod
    def label(self, action: int, part: Document) -> str:
        """One action, for a reader."""

    @abstractmethod
    def detokenize(
        self, output: DecoderOutput, part: Document, search: SearchSettings
    ) -> Detokenized: ...
