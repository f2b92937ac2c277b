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
    """This record holds a summary's actions, less the end, and what the model showed for each."""

    actions: Sequence[int]
    attention: Tensor | None  # [T, S]
    copy_share: Sequence[float]
    given: str = ""  # the user's own text for the first actions
    ended: bool = False  # whether the model chose to end there


class Detokenized(NamedTuple):
    words: tuple[Word, ...]
    steps: list[list[int]]  # the actions that wrote each word, by their places


class Codec(ABC):
    """A codec turns a document into a model's input, and the model's actions into words.

    A `part` is as much of a document as the model reads.
    """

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
        """Word a note on each setting that a search cannot honour."""
        return ("This model takes no prompt, so yours was not used.",) if search.prompt else ()

    @abstractmethod
    def part_of(self, document: Document) -> Document: ...

    @abstractmethod
    def source(self, parts: Sequence[Document]) -> Source: ...

    @abstractmethod
    def shares(self, part: Document) -> Tensor | None:
        """Say how each source position divides among the part's tokens. [S, tokens]

        A position that is not from the text has a row of zeros. None means that the positions are
        the tokens, for a model that reads too many for such a matrix.
        """

    @abstractmethod
    def bans(
        self, parts: Sequence[Tokenized], source: Source, search: SearchSettings
    ) -> list[Constraint]:
        """Return the constraints against what this kind of model must never write."""

    def early_ends(self, min_lengths: Tensor, search: SearchSettings) -> list[Constraint]:
        """Return the constraints against ending too soon."""
        return [MinLength(min_lengths, self.end)]

    def own_rules(self, source: Source, search: SearchSettings, given: int) -> OwnRules | None:
        """Return a pretrained model's own rules, which spare the `given` first actions."""
        return None

    def stop_early(self, source: Source, is_short: Tensor, min_lengths: Tensor) -> Constraint:
        """Keep a model from padding out its summary of a text that is too short for one."""
        nothing = source.mask[:, :0]
        return StopEarly(
            is_short, min_lengths, source.mask.sum(1), min_lengths[:0], nothing, self.end
        )

    @abstractmethod
    def actions(self, text: str, part: Document, can_copy: bool) -> list[int]:
        """Return the actions that write `text`, without the opening or the end."""

    @abstractmethod
    def action_count(self, part: Document, can_copy: bool) -> int: ...

    @abstractmethod
    def label(self, action: int, part: Document) -> str:
        """Name one action for a reader."""

    @abstractmethod
    def detokenize(
        self, output: DecoderOutput, part: Document, search: SearchSettings
    ) -> Detokenized: ...
