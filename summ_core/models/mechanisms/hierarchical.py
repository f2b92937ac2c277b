"""Hierarchical attention (Eq. 25), and the encoder that all the survey's chunk methods share.

Multiplying attention by a weight and renormalising is adding the weight's logarithm to the score.
"""

from torch import Tensor

from summ_core.models.protocol import IMPOSSIBLE, Signals
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.encoders import Bidirectional, Encoder
from summ_core.models.rnn.parts import AttentionRule, Blueprint, RuleInput
from summ_core.models.rnn.types import Encoding
from summ_core.models.sentence_tensors import by_position, sentence_lengths, visible_sentences
from summ_core.models.signals import Signal
from summ_core.models.source import Source

mechanism = mechanisms()["hierarchical"]

CHUNK_ATTENTION = Signal(
    "chunk_attention",
    ("summary", "sentences"),
    "The attention over whole sentences, beside the words' attention summed by sentence.",
    chart="Sentences and words",
    label="sentence attention",
)


@mechanism.part
class HierarchicalEncoder(Encoder):
    """This encoder runs an RNN within each sentence, then another across them (survey §2.7)."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        rnn, input_size, size = (
            blueprint.rnn,
            blueprint.config.embedding_size,
            blueprint.config.encoder_size,
        )
        self.words = Bidirectional(rnn, input_size, size)
        self.chunks = Bidirectional(rnn, 2 * size, size)

    def forward(self, source: Source, inputs: Tensor) -> Encoding:
        lengths = sentence_lengths(source)  # [B, N]
        states, (lasts, *_) = self.words.read_apart(source.mask, inputs, lengths)
        chunks, final = self.chunks.read(lengths > 0, lasts)
        return Encoding(source, inputs, states, final).adding(chunks=chunks)


@mechanism.part
class HierarchicalAttention(AttentionRule):
    order = 60
    signals = (CHUNK_ATTENTION,)

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.scorer = blueprint.scorer(blueprint.state_size)

    def prepare(self, encoding: Encoding) -> tuple[Tensor, Tensor]:
        return self.scorer.key(encoding.values["chunks"]), chunk_padding(encoding)

    def forward(self, scores: Tensor, given: RuleInput) -> tuple[Tensor, Tensor, Signals]:
        log_weights = self.log_weights(given)
        scores = scores + by_position(log_weights, given.step.memory.source)
        return scores, given.history, {"chunk_attention": log_weights.exp()}

    def log_weights(self, given: RuleInput) -> Tensor:
        keys, padding = given.prepared
        return (self.scorer(keys, given.hidden) + padding).log_softmax(-1)  # [B, K, N]


def chunk_padding(encoding: Encoding) -> Tensor:
    """Return the bias that keeps attention off padded and hidden sentences. [B, 1, N]"""
    return ~visible_sentences(encoding.source)[:, None] * IMPOSSIBLE
