"""DeBERTa's encoder (He et al. 2021), arranged so that a text is read once for all of its claims.

A text's pieces attend to their own window, with the weights as downloaded. A claim's pieces attend
to the text and to their own claim, with low-rank updates (Hu et al. 2022) that are ours. In
training, every shape below has a further axis in front, for the texts of a batch.
"""

import math
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

Side = Literal["text", "claim"]

_RANK = 16
# A claim sees every piece of the text at the mean of these distances, so a text may be of any size.
_TEXT_DISTANCES = range(16, 128)
_FOCUS = 2.0


class Memory(NamedTuple):
    """This holds one layer's attention keys and values for a sequence of word pieces."""

    keys: Tensor  # [S, D]
    values: Tensor  # [S, D]


class Distances(NamedTuple):
    """This says which relative position embedding belongs to each pair of word pieces.

    `rows` lists the embedding table's rows in use, and `places` has each pair's index in `rows`.
    """

    rows: Tensor  # [R]
    places: Tensor  # [Q, Q] in `rows`


class Claims(NamedTuple):
    """This holds the input tensors of several claims, concatenated, each as [CLS] pieces [SEP]."""

    pieces: Tensor  # [Q]
    owners: Tensor  # [Q] the number of each piece's claim, or -1 for padding
    places: Tensor  # [Q] within that claim
    overlap: Tensor  # [Q, 3] the two `shared_runs`, and whether the text has the word's stem
    relevance: Tensor  # [N, S] of the sentence that holds each piece of the text, from -1 to 0
    is_text: Tensor  # [S] false for padding


class Updated(nn.Module):
    """This is a frozen linear layer with a low-rank (LoRA) update.

    The update applies to a claim's states, and not to the text's.
    """

    def __init__(self, base: nn.Linear) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.randn(_RANK, base.in_features) / math.sqrt(base.in_features))
        self.up = nn.Parameter(torch.zeros(base.out_features, _RANK))

    def forward(self, states: Tensor, side: Side) -> Tensor:
        if side == "text":
            return self.base(states)
        rows = states.flatten(0, -2)
        return self.base(rows).addmm_(rows @ self.down.T, self.up.T).unflatten(0, states.shape[:-1])


class Layer(nn.Module):
    position_keys: Tensor
    position_queries: Tensor
    far_keys: Tensor
    far_queries: Tensor

    def __init__(self, base: Any, positions: Tensor) -> None:
        super().__init__()
        attention = base.attention.self
        self.heads = attention.num_attention_heads
        self.scale = 1 / math.sqrt(3 * attention.attention_head_size)
        self.query = Updated(attention.query_proj)
        self.key = Updated(attention.key_proj)
        self.value = Updated(attention.value_proj)
        self.mix = Updated(base.attention.output.dense)
        self.widen = Updated(base.intermediate.dense)
        self.narrow = Updated(base.output.dense)
        self.first_norm, self.second_norm = base.attention.output.LayerNorm, base.output.LayerNorm
        self.focus = nn.Parameter(torch.full((self.heads, 1, 1), _FOCUS))  # on relevant sentences
        # These depend on no input, so they are worked out once.
        for name, project in {"keys": attention.key_proj, "queries": attention.query_proj}.items():
            table = self._split(project(positions)).contiguous()  # [heads, positions, size]
            self.register_buffer(f"position_{name}", table)
            self.register_buffer(f"far_{name}", _at_text_distance(table))

    def memory(self, states: Tensor, side: Side) -> Memory:
        return Memory(self.key(states, side), self.value(states, side))

    def read(self, states: Tensor, own: Memory, distances: Distances, is_text: Tensor) -> Tensor:
        """Run this layer on the hidden states of one window of the text. [S, D] -> [S, D]

        `own` has that window's keys and values, and `is_text` [S] is False at padding.
        """
        queries = self._split(self.query(states, "text"))
        scores = self._scores(queries, self._split(own.keys), distances)
        weights = scores.masked_fill_(~is_text[..., None, None, :], -torch.inf).softmax(-1)
        return self._finish(states, weights @ self._split(own.values), "text")

    def forward(self, states: Tensor, text: Memory, claims: Claims, distances: Distances) -> Tensor:
        """Run this layer on the claims' states, which also attend to the text. [Q, D] -> [Q, D]"""
        own = self.memory(states, "claim")
        queries = self._split(self.query(states, "claim"))  # [heads, Q, size]
        within = self._scores(queries, self._split(own.keys), distances)  # [heads, Q, Q]
        owners = claims.owners.unsqueeze(-2)
        within.masked_fill_(owners[..., None] != owners[..., None, :], -torch.inf)

        is_first = (claims.places == 0)[..., None, :, None]
        far_keys = torch.where(is_first, self.far_keys[0], self.far_keys[1])
        to_text = (queries * far_keys).sum(-1, keepdim=True)
        moved = queries + torch.where(is_first, self.far_queries[0], self.far_queries[1])
        across = (self.scale * moved) @ self._split(text.keys).mT  # [heads, Q, S]
        across.add_(self.scale * to_text).addcmul_(self.focus, claims.relevance.unsqueeze(-3))
        across.masked_fill_(~claims.is_text[..., None, None, :], -torch.inf)

        weights = torch.cat([across, within], -1).softmax(-1)
        on_text, on_own = weights.split([across.shape[-1], within.shape[-1]], -1)
        found = on_text @ self._split(text.values) + on_own @ self._split(own.values)
        return self._finish(states, found, "claim")

    def _scores(self, queries: Tensor, keys: Tensor, distances: Distances) -> Tensor:
        """Compute DeBERTa's disentangled attention scores of `queries` against `keys`.

        Each score sums three products: the query with the key, the query with the embedding of the
        two pieces' relative position, and the key with that embedding.
        """
        queries, rows = self.scale * queries, distances.rows
        scores = queries @ keys.mT
        index = distances.places.unsqueeze(-3).expand_as(scores)
        scores += (queries @ self.position_keys[:, rows].mT).gather(-1, index)
        return scores.add_(
            (self.position_queries[:, rows] @ keys.mT).gather(-2, index), alpha=self.scale
        )

    def _finish(self, states: Tensor, found: Tensor, side: Side) -> Tensor:
        states = self.first_norm(states + self.mix(found.transpose(-3, -2).flatten(-2), side))
        wide = functional.gelu(self.widen(states, side))
        return self.second_norm(states + self.narrow(wide, side))

    def _split(self, states: Tensor) -> Tensor:
        return states.unflatten(-1, (self.heads, -1)).transpose(-3, -2)


def _at_text_distance(table: Tensor) -> Tensor:
    """Average the position `table` over the distances at which a claim sees the text.

    There is one mean for [CLS], which stands before the text, and one for the claim's other pieces,
    which stand after. [heads, R, size] -> [2, heads, 1, size]
    """
    middle, distances = table.shape[1] // 2, torch.tensor(_TEXT_DISTANCES)
    return torch.stack([table[:, middle + x * distances].mean(1, keepdim=True) for x in (-1, 1)])


class Encoder(nn.Module):
    buckets: Tensor

    def __init__(self, base: Any) -> None:
        """Build the encoder from a `DebertaV2Model`, whose embeddings may stay half-precision."""
        super().__init__()
        self.embedding = base.embeddings.word_embeddings
        self.norm = base.embeddings.LayerNorm.float()
        positions = base.encoder.float().get_rel_embedding()
        self.layers = nn.ModuleList(Layer(layer, positions) for layer in base.encoder.layer)
        self.reach = base.encoder.max_relative_positions
        self.register_buffer("buckets", _buckets(self.reach, base.encoder.position_buckets))

    @torch.no_grad()
    def read(self, pieces: Tensor) -> list[Memory]:
        """Encode a window of a text, and return each layer's keys and values. Padding is -1."""
        states, is_text = self._embed(pieces), pieces >= 0
        distances = self._distances(torch.arange(pieces.shape[-1], device=pieces.device))
        memories = []
        for layer in cast(Iterable[Layer], self.layers):
            memories.append(layer.memory(states, "text"))
            if layer is not self.layers[-1]:
                states = layer.read(states, memories[-1], distances, is_text)
        return memories

    def forward(self, text: list[Memory], claims: Claims) -> list[Tensor]:
        """Encode the claims against the `text`, and return each layer's hidden states. [Q, D]"""
        gap = _TEXT_DISTANCES.stop // 2  # where the text would stand
        distances = self._distances(torch.where(claims.places == 0, -gap, claims.places))
        owners = claims.owners.clamp(min=0)[..., None]
        claims = claims._replace(relevance=claims.relevance.take_along_dim(owners, -2))  # [Q, S]
        states = [self._embed(claims.pieces)]
        for layer, memory in zip(self.layers, text, strict=True):
            states.append(layer(states[-1], memory, claims, distances))
        return states[1:]

    def _embed(self, pieces: Tensor) -> Tensor:
        return self.norm(self.embedding(pieces.clamp(min=0)).float())

    def _distances(self, places: Tensor) -> Distances:
        offsets = (places[..., None] - places[..., None, :]).clamp(-self.reach, self.reach)
        return Distances(*self.buckets[offsets + self.reach].unique(return_inverse=True))


def _buckets(reach: int, count: int) -> Tensor:
    """Map each relative position from -`reach` to `reach` to its row of position embeddings.

    Near positions have a row each, and far ones share rows on a logarithmic scale.
    """
    offsets, near = torch.arange(-reach, reach + 1), count // 2
    steps = (offsets.abs().clamp(min=near) / near).log() / math.log((reach - 1) / near)
    far = offsets.sign() * (near + (steps * (near - 1)).ceil().long())
    return (torch.where(offsets.abs() <= near, offsets, far) + count).clamp(0, 2 * count - 1)
