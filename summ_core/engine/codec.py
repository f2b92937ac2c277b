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
    """This holds a summary's actions, without the end action, and what the decoder did at each.

    That is its attention, and its copy share: the part of the probability that came from copying.
    """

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

    An action is the id that the model outputs at one step, for a word, a word piece or a sentence.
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
        """Return a message for the user on each `search` setting that this model cannot honour."""
        return ("This model takes no prompt, so yours was not used.",) if search.prompt else ()

    @abstractmethod
    def part_of(self, document: Document) -> Document: ...

    @abstractmethod
    def source(self, parts: Sequence[Document]) -> Source: ...

    @abstractmethod
    def shares(self, part: Document) -> Tensor | None:
        """Return the share of each model input position that belongs to each token. [S, tokens]

        A position that is not from the text has a row of zeros. A model whose positions are the
        tokens themselves returns None if it reads too many tokens for such a matrix.
        """

    @abstractmethod
    def bans(
        self, parts: Sequence[Tokenized], source: Source, search: SearchSettings
    ) -> list[Constraint]:
        """Return the search constraints that ban what this kind of model must never write."""

    def early_ends(self, min_lengths: Tensor, search: SearchSettings) -> list[Constraint]:
        """Return the search constraints that keep a summary from ending before `min_lengths`."""
        return [MinLength(min_lengths, self.end)]

    def own_rules(self, source: Source, search: SearchSettings, given: int) -> OwnRules | None:
        """Return the search rules from a pretrained model's generation config, or None.

        `given` counts the opening actions that the user chose, to which the rules do not apply.
        """
        return None

    def stop_early(self, source: Source, is_short: Tensor, min_lengths: Tensor) -> Constraint:
        """Return a constraint that ends the summaries of short texts early, so they have no filler.

        `is_short` [B] marks those texts in the batch, and `min_lengths` [B] has each summary's
        minimum.
        """
        nothing = source.mask[:, :0]
        return StopEarly(
            is_short, min_lengths, source.mask.sum(1), min_lengths[:0], nothing, self.end
        )

    @abstractmethod
    def actions(self, text: str, part: Document, can_copy: bool) -> list[int]:
        """Encode `text` as the decoder's actions (output ids), without the opening or end actions.

        With `can_copy`, an action may copy a word from `part`, the source that the model reads.
        """

    @abstractmethod
    def action_count(self, part: Document, can_copy: bool) -> int: ...

    @abstractmethod
    def label(self, action: int, part: Document) -> str:
        """Return the text that shows `action` to a reader, such as the word that it writes."""

    @abstractmethod
    def detokenize(
        self, output: DecoderOutput, part: Document, search: SearchSettings
    ) -> Detokenized: ...
