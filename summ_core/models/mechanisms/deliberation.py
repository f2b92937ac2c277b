"""A deliberation network: one decoder drafts, and a second attends to the text and the draft."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.kernels.cell import run_cell, shared_weights
from summ_core.models.networks.config import NetworkConfig
from summ_core.models.networks.layers import stack
from summ_core.models.networks.model import Decoded, Memory, Network
from summ_core.models.networks.past import Cache, Past, Vectors
from summ_core.models.protocol import IMPOSSIBLE, LossInput, Signals
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.encoders import Bidirectional
from summ_core.models.rnn.scorers import Concat
from summ_core.models.signals import Signal
from summ_core.models.source import Source
from summ_core.text.vocabulary import END, PAD, START, UNKNOWN, Vocabulary

mechanism = mechanisms()["deliberation"]

_LONGEST_DRAFT = 20


class Decoder(nn.Module):
    """This GRU decoder (Bahdanau et al.) attends to any number of sequences at each step."""

    def __init__(self, config: NetworkConfig, widths: Sequence[int]) -> None:
        super().__init__()
        width, size = config.embedding_size, config.hidden_size
        self.attends_after_word = config.attends_after_word
        self.scorers = stack(Concat(n, size, max(1, 3 * size // 5), True) for n in widths)
        self.bridge = nn.Linear(widths[0], size)
        self.cell = nn.GRUCell(width + sum(widths), size)
        self.readout = nn.Linear(width + sum(widths) + size, width)

    def forward(self, words: Tensor, past: Past, final: Tensor, *read: Vectors) -> Vectors:
        """Return the readouts, the states and the attention to each sequence in `read`.

        `words` [B, K, T, E] embeds the word before each step, and `past` holds the earlier steps'
        state. `final` is the encoder's final state, from which the decoder starts. Each item of
        `read` is a tuple of keys, values and padding.
        """
        weights = shared_weights(self.cell)

        def attend(hidden: Tensor) -> tuple[list[Tensor], list[Tensor]]:
            attention, contexts = [], []
            for scorer, (keys, values, padding) in zip(self.scorers, read, strict=True):
                attention.append((scorer(keys, hidden) + padding).softmax(-1))
                contexts.append(attention[-1] @ values)
            return attention, contexts

        def advance(word: Tensor, hidden: Tensor) -> tuple[Vectors, Vectors]:
            attention, contexts = attend(hidden)
            (hidden,) = run_cell(self.cell, torch.cat([word, *contexts], -1), (hidden,), weights)
            return (hidden,), (torch.cat([word, *contexts, hidden], -1), hidden, *attention)

        def step_first(word: Tensor, hidden: Tensor, *before: Tensor) -> tuple[Vectors, Vectors]:
            (hidden,) = run_cell(self.cell, torch.cat([word, *before], -1), (hidden,), weights)
            attention, contexts = attend(hidden)
            features = torch.cat([word, *contexts, hidden], -1)
            return (hidden, *contexts), (features, hidden, *attention)

        start = self.bridge(final).tanh()
        if self.attends_after_word:
            blanks = (torch.zeros_like(values[:, 0]) for _, values, _ in read)
            features, *others = past.recur(step_first, words, (start, *blanks))
        else:
            features, *others = past.recur(advance, words, (start,))
        return self.readout(features), *others


@mechanism.part
class Deliberation(Network):
    signals = (
        Signal(
            "draft_attention",
            ("summary", "draft"),
            "The first decoder's draft runs along the bottom. Each row is the second decoder's "
            "attention to it.",
            chart="Draft",
            label="attention to the draft",
        ),
    )

    def __init__(self, config: NetworkConfig, vocabulary: Vocabulary) -> None:
        half = max(1, config.hidden_size // 2)
        super().__init__(config, vocabulary, 2 * half)
        self.encoder = Bidirectional(nn.GRU, config.embedding_size, half)
        self.first = Decoder(config, [2 * half])
        self.second = Decoder(config, [2 * half, config.hidden_size + config.embedding_size])

    def read(self, source: Source, words: Tensor, padding: Tensor) -> Vectors:
        states, (final,) = self.encoder.read(source.mask, words)
        first_keys = self.first.scorers[0].key(states)
        draft, drafted = self._draft(final, (first_keys, states, padding))
        keys = (
            scorer.key(x) for scorer, x in zip(self.second.scorers, (states, drafted), strict=True)
        )
        return states, final, first_keys, draft, drafted, *keys

    def decode(self, memory: Memory, words: Tensor, past: Past) -> Decoded:
        states, final, _, draft, drafted, keys, draft_keys = memory.encoded
        read = (
            (keys, states, memory.padding),
            (draft_keys, drafted, (draft == PAD)[:, None] * IMPOSSIBLE),
        )
        readout, _, attention, to_draft = self.second(words, past, final, *read)
        return Decoded(readout, attention, {"draft_attention": to_draft})

    def source_signals(self, memory: Memory) -> Signals:
        return {"draft": memory.encoded[3]}

    def first_pass_loss(self, memory: Memory, actions: Tensor) -> Tensor:
        states, final, keys, *_ = memory.encoded
        actions = actions.where(actions < self.output_size, UNKNOWN)  # it has no pointer
        read = (keys, states, memory.padding)
        readout, *_ = self.first(*self.forcing(memory, actions), final, read)
        return -self.head.generating(memory, self.drop(readout[:, 0]), actions)

    @torch.no_grad()
    def _draft(self, final: Tensor, read: Vectors) -> tuple[Tensor, Tensor]:
        """Write a draft of M words by greedy search with the first-pass decoder.

        `final` is the encoder's final state, and `read` the source's keys, values and padding. It
        returns the words [B, M], and each one's decoder state joined to its embedding
        [B, M, H + E].
        """
        last, cache = torch.full((len(final), 1, 1), START, device=final.device), Cache()
        ended, words, states = torch.zeros_like(last, dtype=torch.bool), [], []
        table = self.output_weights
        while cache.position < _LONGEST_DRAFT and not ended.all():
            past = Past(cache, last)
            readout, hidden, _ = self.first(self.embedding(last), past, final, read)
            logits = functional.linear(readout, table, self.head.bias)
            best = logits[..., UNKNOWN:].max(-1).indices + UNKNOWN  # never padding
            last, cache = best.masked_fill(ended, PAD), past.cache
            ended = ended | (last == END)
            words.append(last[:, 0])
            states.append(hidden[:, 0])
        draft = torch.cat(words, 1)
        return draft, torch.cat([torch.cat(states, 1), self.embedding(draft)], -1)


@mechanism.loss("draft")
def drafting(given: LossInput) -> Tensor:
    """Return the cross-entropy of the first-pass (draft) decoder on the reference."""
    return given.model.first_pass_loss(given.memory, given.actions)
