"""The kinds of part that a mechanism adds. A model may have several of each kind here.

A part keeps nothing on itself: what changes by step goes in its history, which a search reorders.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from torch import Tensor, nn

from summ_core.models.protocol import Signals
from summ_core.models.rnn.config import RnnConfig
from summ_core.models.rnn.scorers import Concat, Dot, General, Scorer, Uniform
from summ_core.models.rnn.types import Encoding, Memory, StepInput
from summ_core.models.signals import Signal
from summ_core.models.source import Tokenized
from summ_core.text.vocabulary import UNKNOWN, Vocabulary

Vectors = tuple[Tensor, ...]  # [B, K, any width] each


@dataclass
class Blueprint:
    """This holds the config, vocabulary and sizes that each part of an RNN model is built from."""

    config: RnnConfig
    vocabulary: Vocabulary
    cell_inputs_size: int = 0  # known once those parts are built, as is the next
    contexts_size: int = 0

    @property
    def state_size(self) -> int:
        """Return D, the width of an encoder state."""
        return 2 * self.config.encoder_size

    @property
    def features_size(self) -> int:
        """Return the width of the readout's input: all contexts and the decoder's state."""
        return self.state_size + self.config.decoder_size + self.contexts_size

    @property
    def full_stop(self) -> int:
        return self.vocabulary.output_id(".") or UNKNOWN

    @property
    def rnn(self) -> type[nn.LSTM] | type[nn.GRU]:
        return nn.LSTM if self.config.rnn == "lstm" else nn.GRU

    def rnn_cell(self, input_size: int) -> nn.LSTMCell | nn.GRUCell:
        kind = nn.LSTMCell if self.config.rnn == "lstm" else nn.GRUCell
        return kind(input_size, self.config.decoder_size)

    def scorer(self, key_size: int) -> Scorer:
        config = self.config
        if config.attention == "concat":
            return Concat(
                key_size, config.decoder_size, config.attention_size, config.family == "nats"
            )
        if config.attention == "none":
            return Uniform(key_size)
        return Dot() if config.attention == "dot" else General(key_size, config.decoder_size)


class Part(nn.Module):
    signals: Sequence[Signal] = ()
    order = 100  # among the parts of its kind, the lowest runs first

    def __init__(self, blueprint: Blueprint | None = None) -> None:
        super().__init__()

    @classmethod
    def fits(cls, config: RnnConfig) -> bool:
        """Tell whether the part suits `config`. If not, the model is built without this part."""
        return True

    def read_corpus(self, texts: Sequence[Tokenized]) -> None:
        """Gather any statistics that the part needs from the training texts, before training."""

    def source_signals(self, encoding: Encoding) -> Signals:
        """Return the part's inner values about the source, by name, for a trace to show.

        By default, it looks for them in `encoding.values`.
        """
        return {x.name: encoding.values[x.name] for x in self.signals if x.name in encoding.values}


class Refiner(Part):
    """A refiner changes the encoder's output, or adds to it."""

    def forward(self, encoding: Encoding) -> Encoding:
        return encoding


class CellInput(Part):
    """This part's `forward(step)` gives a further input [B, K, width] for the decoder's cell."""

    width: int


class RuleInput(NamedTuple):
    step: StepInput
    hidden: Tensor  # [B, K, H] the decoder's new state
    history: Tensor  # [B, K, ...] the rule's own
    prepared: Any  # [B, ...] the rule's own


class AttentionRule(Part):
    """This kind of part changes the attention scores [B, K, S] before the softmax.

    Its methods run in the order in which they are defined here.
    """

    def shifts(self, encoding: Encoding) -> list[Tensor]:
        """Return vectors [B, A] to add to every key of a document, in concat attention.

        They go inside the tanh of its score, v · tanh(key + query).
        """
        return []

    def prepare(self, encoding: Encoding) -> Any:
        """Precompute `RuleInput.prepared`, once for each document: a tensor [B, ...] or a tuple."""
        return None

    def start(self, blank: Tensor) -> Tensor:
        """Return the rule's initial history (its state between steps), given zeros [B, 1, S]."""
        return blank[..., :0]

    def terms(self, history: Tensor) -> list[tuple[Tensor, Tensor]]:
        """Return (values [B, K, S], weights [A]) pairs, made from the rule's `history`.

        Each pair's product is added inside the tanh of concat attention's score, v ·
        tanh(key + query).
        """
        return []

    def forward(self, scores: Tensor, given: RuleInput) -> tuple[Tensor, Tensor, Signals]:
        """Return the new scores, the new history, and this step's signals."""
        return scores, given.history, {}

    def remember(self, history: Tensor, attention: Tensor) -> Tensor:
        """Return the rule's `history`, updated with this step's final `attention`."""
        return history


class ContextInput(NamedTuple):
    memory: Memory
    embedded: Tensor  # [B, K, E] the last word
    hidden: Tensor  # [B, K, H] the decoder's new state
    history: Tensor  # [B, K, ...] the context's own
    following: Tensor | None = None  # as in StepInput


class Context(Part):
    """This kind of part changes or adds to the vectors that a step's word is predicted from.

    The source context comes first among them, and the decoder's state last.
    """

    width = 0  # what it adds to their joint width

    def start(self, hidden: Tensor) -> Tensor:
        """Return the part's initial history (its state between steps), given `hidden` [B, 1, H]."""
        return hidden[..., :0]

    def forward(self, vectors: Vectors, given: ContextInput) -> tuple[Vectors, Tensor, Signals]:
        """Return the new vectors, the new history, and this step's signals."""
        return vectors, given.history, {}
