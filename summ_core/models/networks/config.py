"""The sizes of a network. Its `architecture` names the mechanism whose file holds it."""

from typing import Self

from pydantic import Field, model_validator

from summ_core.models.architecture import Architecture, Width
from summ_core.models.mechanism import Mechanism
from summ_core.models.registry import mechanisms
from summ_core.text.vocabulary import Vocabulary


class NetworkConfig(Architecture):
    """This config holds the sizes and options of a `Network`, such as the Transformer.

    docs/methods.md says which of them each network uses.
    """

    pointer: bool = False
    embedding_size: Width = 128
    hidden_size: Width = 256
    layers: int = Field(2, ge=1, le=32)  # in the encoder, and as many in the decoder
    heads: int = Field(1, ge=1, le=64)
    window: int = Field(3, ge=1, le=15)  # the words that a convolution sees
    dropout: float = Field(0.0, ge=0, lt=1)
    projected_output: bool = False  # output weights of tanh(E W), and not the embeddings E
    ordered_window: bool = False  # abs: a convolution, where its paper has a sum of neighbours
    window_keys: bool = False  # abs: it finds a word by its neighbours, as ras-elman does
    unfolding: float | None = Field(None, gt=0, le=1)  # bytenet: columns for each source word
    learned_start: bool = False  # ras-elman: from zeros, its first attention is flat
    attends_after_word: bool = False  # ras-elman and deliberation, against their papers

    @model_validator(mode="after")
    def _refuse_impossible(self) -> Self:
        if self.embedding_size % self.heads:
            raise ValueError("heads must divide embedding_size")
        self.check_needs()
        return self

    @property
    def active(self) -> list[Mechanism]:
        return [mechanisms()[self.architecture]]

    @property
    def can_copy(self) -> bool:
        return self.pointer

    @property
    def description(self) -> str:
        (network,) = self.active
        pointer = ", with a pointer" if self.pointer and "pointer" not in network.needs else ""
        return f"{network.title} ({network.paper.partition(';')[0]}){pointer}."

    def matrix_sizes(self, vocabulary: Vocabulary) -> tuple[int, int]:
        words, hidden = len(vocabulary.words), self.hidden_size
        largest = max(words * self.embedding_size, hidden * self.embedding_size)
        return largest, max(largest, self.layers * self.window * hidden * hidden)
