"""The model that picks sentences, one after another, until it picks the stop."""

from math import inf

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.protocol import IMPOSSIBLE, STOP
from summ_core.models.rnn.encoders import Bidirectional
from summ_core.models.rnn.scorers import Concat
from summ_core.models.sentence_tensors import pool_sentences, sentence_lengths, visible_sentences
from summ_core.models.source import Source
from summ_core.models.two_stage import MAX_PICKS, Extraction, PickPolicy


def best_sentence(step: int, log_probs: Tensor) -> Tensor:
    """Return the action [B] that picks each text's likeliest sentence, whatever the `step`.

    It is the stop, 0, only when no sentence is left, so that a search that needs a longer summary
    has more sentences to use.
    """
    sentences = log_probs[:, 1:]
    return (sentences.argmax(1) + 1) * (sentences.amax(1) > IMPOSSIBLE / 2)


class SentenceExtractor(nn.Module):
    """This network picks sentences in turn.

    It is a convolution over words, an LSTM over sentences, and a pointer network with a critic.
    """

    def __init__(self, embedding_size: int, size: int) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(nn.Conv1d(embedding_size, size, n) for n in (3, 4, 5))
        self.encoder = Bidirectional(nn.LSTM, 3 * size, size)
        self.stop = nn.Parameter(torch.randn(2 * size) * 0.1)
        self.cell = nn.LSTMCell(2 * size, 2 * size)
        self.scorer = Concat(2 * size, 2 * size, size, bias=True)
        self.critic = nn.Sequential(nn.Linear(4 * size, size), nn.Tanh(), nn.Linear(size, 1))

    def forward(self, source: Source, embeddings: Tensor, policy: PickPolicy) -> Extraction:
        sentences, state = self._encode(source, embeddings)
        choices = torch.cat([self.stop.expand(len(sentences), 1, -1), sentences], 1)
        keys = self.scorer.key(choices)  # [B, 1 + N, A]
        is_open = functional.pad(visible_sentences(source), (1, 0))  # no stop at the first step
        documents, last, steps = torch.arange(len(choices)), torch.zeros_like(state[0]), []
        for step in range(MAX_PICKS + 1):
            state = self.cell(last, state)
            scores = self.scorer(keys, state[0][:, None])[:, 0]
            log_probs = scores.masked_fill(~is_open, IMPOSSIBLE).log_softmax(-1)
            expected = (log_probs.exp()[:, None] @ choices)[:, 0]
            value = self.critic(torch.cat([state[0], expected], -1).detach())[:, 0]
            picks = policy(step, log_probs.detach().masked_fill(~is_open, -inf))
            steps.append((picks, log_probs, value))
            last, is_open = choices[documents, picks], is_open.scatter(1, picks[:, None], False)
            is_open[:, STOP] = True
        return Extraction(*(torch.stack(parts, 1) for parts in zip(*steps, strict=True)))

    def _encode(self, source: Source, embeddings: Tensor) -> tuple[Tensor, tuple[Tensor, ...]]:
        words = (embeddings * source.mask[..., None]).mT  # [B, E, S]
        windows = [
            layer(functional.pad(words, (0, width - 1)))
            for width, layer in enumerate(self.convolutions, start=3)
        ]
        sentences = pool_sentences(torch.cat(windows, 1).relu().mT.float(), source, "amax")
        return self.encoder.read(sentence_lengths(source) > 0, sentences)
