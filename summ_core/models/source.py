"""Documents as the tensors that a model reads, and summaries as the actions that it takes.

An action below the output size V generates that vocabulary word. Action V + j copies the word
that first appears at source position j, so each word has one action however often it appears.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from summ_core.models.tensors import map_tensors
from summ_core.text.tokens import fold
from summ_core.text.vocabulary import PAD, UNKNOWN, Vocabulary


@dataclass(frozen=True)
class Source:
    """A source is a padded batch of documents. Each tensor is [B, S] unless it is marked."""

    ids: Tensor  # rows of the embedding table
    copy_ids: Tensor  # the action that writes each word
    counts: Tensor  # how often each word appears in its document
    sentences: Tensor  # the sentence that each word is in
    mask: Tensor  # true on real tokens
    visible: Tensor  # true where attention may go: the real tokens, less any that a user hid
    gate_open: Tensor  # false where a user closed the selective gate
    heads_off: tuple[tuple[int, int], ...] = ()  # each a layer and a head that a user switched off
    target_lengths: Tensor | None = None  # [B] of the summaries, for a model that is told them
    second_task: Tensor | None = None  # [B] true for the texts of a training's second task
    pieces: Tensor | None = None  # [B, S, P] each token's word pieces, for a model that reads those

    def to(self, device: torch.device) -> "Source":
        is_queued = device.type == "cuda"  # behind the GPU's work, so the host need not wait
        return map_tensors(lambda tensor: tensor.to(device, non_blocking=is_queued), self)

    def repeated(self, times: int) -> "Source":
        return map_tensors(lambda tensor: torch.cat([tensor] * times), self)

    def heads_on(self, layer: int, heads: int) -> Tensor:
        """Mark the attention heads of `layer` that are not switched off. -> [heads]

        `heads` is how many the layer has.
        """
        if not self.heads_off:
            return self.mask.new_ones(heads)
        return self.mask.new_tensor([(layer, head) not in self.heads_off for head in range(heads)])


class Tokenized(Protocol):
    @property
    def words(self) -> list[str]: ...

    @property
    def sentence_of(self) -> Sequence[int]: ...


def make_source(documents: Sequence[Tokenized], vocabulary: Vocabulary) -> Source:
    ids, copy_ids, counts = [], [], []
    for document in documents:
        actions = _copy_actions(document, vocabulary)
        seen = Counter(document.words)
        rows = {word: vocabulary.input_id(word) for word in seen}
        ids.append([rows[word] for word in document.words])
        copy_ids.append([actions[word] for word in document.words])
        counts.append([seen[word] for word in document.words])
    padded_ids = pad(ids)
    sentences = pad([document.sentence_of for document in documents])
    mask = padded_ids != PAD
    return Source(padded_ids, pad(copy_ids), pad(counts), sentences, mask, mask, mask)


def plain_source(ids: Tensor) -> Source:
    """Make a source for a model that reads nothing but its `ids` [B, S], with no padding."""
    mask = torch.ones_like(ids, dtype=torch.bool)
    return Source(ids, ids, mask.long(), torch.zeros_like(ids), mask, mask, mask)


def to_actions(
    words: Sequence[str], document: Tokenized, vocabulary: Vocabulary, can_copy: bool
) -> list[int]:
    """Convert a summary's `words` to the action ids that write them.

    Each is a copy from `document` if the model `can_copy` and the word is there. Otherwise it is
    the vocabulary's id for the word as `fold` normalises it, or failing that UNKNOWN.
    """
    copies = _copy_actions(document, vocabulary) if can_copy else {}
    return [copies.get(word) or vocabulary.output_id(fold(word)) or UNKNOWN for word in words]


def input_ids(source: Source, actions: Tensor, output_size: int) -> Tensor:
    """Find each action's row in the embedding table.

    An action of `output_size` or more copies a source word, and takes that word's row, since the
    table also has words that the model can read but not generate.
    """
    copied = source.ids.gather(1, (actions - output_size).clamp(min=0))
    return actions.where(actions < output_size, copied)


def to_word(action: int, document: Tokenized, vocabulary: Vocabulary) -> str:
    position = action - vocabulary.output_size
    return vocabulary.words[action] if position < 0 else document.words[position]


def pad(rows: Sequence[Sequence[int]]) -> Tensor:
    table = np.full((len(rows), max(map(len, rows))), PAD, dtype=np.int64)
    for padded, row in zip(table, rows, strict=True):
        padded[: len(row)] = row
    return torch.from_numpy(table)


def _copy_actions(document: Tokenized, vocabulary: Vocabulary) -> dict[str, int]:
    actions: dict[str, int] = {}
    for position, word in enumerate(document.words):
        if word not in actions:
            actions[word] = vocabulary.output_id(word) or vocabulary.output_size + position
    return actions
