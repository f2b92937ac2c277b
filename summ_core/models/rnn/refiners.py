"""Memory refiners: applied in order to the encoder's output."""

from dataclasses import replace

import torch
from torch import Tensor, nn

from summ_core.models.rnn.encoders import Bidirectional
from summ_core.models.rnn.sentences import pool_sentences, sentence_lengths
from summ_core.models.rnn.types import Encoding, Reader


class SelectiveGate(Reader):
    """SEASS (Zhou et al. 2017); Eq. 19 and 20. h'_j = h_j * sigmoid(W h_j + U s + b)"""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.word = nn.Linear(width, width, bias=False)
        self.sentence = nn.Linear(width, width)

    def forward(self, encoding: Encoding) -> Encoding:
        gate = encoding.gate  # set beforehand when the gate is being explained
        if gate is None:
            whole = self.sentence(encoding.final[0])[:, None]
            gate = torch.sigmoid(self.word(encoding.states) + whole)
            gate = gate * encoding.source.gate_open[..., None]
        return replace(encoding, states=encoding.states * gate, gate=gate)


class Importance(Reader):
    """How likely each word is to be used: a content selector after Gehrmann et al. 2018.

    It follows the gate, so that the gate's saliency accounts for it.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.score = nn.Linear(width, 1)

    def forward(self, encoding: Encoding) -> Encoding:
        return replace(encoding, importance=self.score(encoding.states).squeeze(-1))


class Extractor(Reader):
    """Hsu et al. 2018; survey §2.8.1. How likely each sentence is to belong in the summary."""

    def __init__(self, width: int) -> None:
        super().__init__()
        size = max(1, width // 4)
        self.rnn = Bidirectional(nn.GRU, width, size)
        self.score = nn.Linear(2 * size, 1)

    def forward(self, encoding: Encoding) -> Encoding:
        means = pool_sentences(encoding.states, encoding.source, "mean")
        states, _ = self.rnn.read(sentence_lengths(encoding.source) > 0, means)
        return replace(encoding, sentence_scores=self.score(states).squeeze(-1))

    def marks(self, encoding: Encoding) -> dict[str, Tensor]:
        assert encoding.sentence_scores is not None
        return {"sentence_scores": encoding.sentence_scores.sigmoid()}
