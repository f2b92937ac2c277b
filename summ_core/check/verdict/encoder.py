"""DeBERTa's encoder (He et al. 2021), arranged so that a text is read once for all of its claims.

A text's pieces attend to their own window, with the weights as downloaded. A claim's pieces attend
to the text and to their own claim, with low-rank updates (Hu et al. 2022) that are ours.
"""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

# A claim sees every piece of the text at the mean of these distances, so a text may be of any size.
_TEXT_DISTANCES = range(16, 128)
_FOCUS = 2.0


class Memory(NamedTuple):
    """One layer's keys and values."""

    keys: Tensor  # [heads, S, size]
    values: Tensor  # [heads, S, size]


class Distances(NamedTuple):
    """Only the position embeddings that are needed, and the one that each pair of pieces takes."""

    rows: Tensor  # [R]
    places: Tensor  # [Q, Q] in `rows`


class Claims(NamedTuple):
    """Several claims, end to end. Each has [CLS], its own pieces and [SEP]."""

    pieces: Tensor  # [Q]
    owners: Tensor  # [Q] the number of each piece's claim
    places: Tensor  # [Q] within that claim
    relevance: Tensor  # [Q, S] of the sentence that holds each piece of the text, from 0 to 1


class Updated(nn.Module):
    """A frozen linear map, and a low-rank update that only claims get."""

    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.randn(rank, base.in_features) / math.sqrt(base.in_features))
        self.up = nn.Parameter(torch.zeros(base.out_features, rank))

    def forward(self, states: Tensor, is_claim: bool) -> Tensor:
        if not is_claim:
            return self.base(states)
        return self.base(states).addmm_(states @ self.down.T, self.up.T)


class Layer(nn.Module):
    position_keys: Tensor
    position_queries: Tensor

    def __init__(self, base: Any, positions: Tensor, rank: int) -> None:
        super().__init__()
        attention = base.attention.self
        self.heads = attention.num_attention_heads
        self.scale = 1 / math.sqrt(3 * attention.attention_head_size)
        self.query = Updated(attention.query_proj, rank)
        self.key = Updated(attention.key_proj, rank)
        self.value = Updated(attention.value_proj, rank)
        self.mix = Updated(base.attention.output.dense, rank)
        self.widen = Updated(base.intermediate.dense, rank)
        self.narrow = Updated(base.output.dense, rank)
        self.first_norm, self.second_norm = base.attention.output.LayerNorm, base.output.LayerNorm
        self.focus = nn.Parameter(torch.full((self.heads, 1, 1), _FOCUS))  # on relevant sentences
        # These depend on no input, so they are worked out once. [heads, positions, size]
        self.register_buffer("position_keys", self._split(attention.key_proj(positions)))
        self.register_buffer("position_queries", self._split(attention.query_proj(positions)))

    def memory(self, states: Tensor, is_claim: bool = False) -> Memory:
        keys, values = self.key(states, is_claim), self.value(states, is_claim)
        return Memory(self._split(keys), self._split(values))

    def read(self, states: Tensor, own: Memory, distances: Distances) -> Tensor:
        """Advance a window of the text by one layer. [S, D] -> [S, D]"""
        queries = self._split(self.query(states, is_claim=False))
        weights = self._scores(queries, own.keys, distances).softmax(2)
        return self._finish(states, weights @ own.values, is_claim=False)

    def forward(self, states: Tensor, text: Memory, claims: Claims, distances: Distances) -> Tensor:
        """Advance the claims by one layer. [Q, D] -> [Q, D]"""
        own = self.memory(states, is_claim=True)
        queries = self._split(self.query(states, is_claim=True))  # [heads, Q, size]
        within = self._scores(queries, own.keys, distances)  # [heads, Q, Q]
        within = within.masked_fill(claims.owners[:, None] != claims.owners, -torch.inf)

        is_first = claims.places == 0
        to_text = (queries * _from_text(self.position_keys, is_first)).sum(2, keepdim=True)
        prior = torch.addcmul(self.scale * to_text, self.focus, claims.relevance)  # [heads, Q, S]
        moved = queries + _from_text(self.position_queries, is_first)
        across = prior.baddbmm_(moved, text.keys.mT, alpha=self.scale)

        weights = torch.cat([across, within], 2).softmax(2)
        on_text, on_own = weights.split([across.shape[2], within.shape[2]], 2)
        return self._finish(states, on_text @ text.values + on_own @ own.values, is_claim=True)

    def _scores(self, queries: Tensor, keys: Tensor, distances: Distances) -> Tensor:
        """Sum content to position, position to content, and content to content."""
        rows, index = distances.rows, distances.places.expand(self.heads, -1, -1)
        scores = (queries @ self.position_keys[:, rows].mT).gather(2, index)
        scores = scores + (self.position_queries[:, rows] @ keys.mT).gather(1, index)
        return scores.baddbmm_(queries, keys.mT, beta=self.scale, alpha=self.scale)

    def _finish(self, states: Tensor, found: Tensor, is_claim: bool) -> Tensor:
        states = self.first_norm(states + self.mix(found.transpose(0, 1).flatten(1), is_claim))
        wide = functional.gelu(self.widen(states, is_claim))
        return self.second_norm(states + self.narrow(wide, is_claim))

    def _split(self, states: Tensor) -> Tensor:
        return states.unflatten(1, (self.heads, -1)).transpose(0, 1).contiguous()


def _from_text(table: Tensor, is_first: Tensor) -> Tensor:
    """[CLS] stands before the text, and the rest after it. [heads, R, size] -> [heads, Q, size]"""
    middle, distances = table.shape[1] // 2, torch.tensor(_TEXT_DISTANCES)
    after, before = (table[:, middle + sign * distances].mean(1, keepdim=True) for sign in (1, -1))
    return torch.where(is_first[:, None], before, after)


class Encoder(nn.Module):
    buckets: Tensor

    def __init__(self, base: Any, rank: int) -> None:
        """Take the parts of a `DebertaV2Model`. Its embeddings may stay in half precision."""
        super().__init__()
        self.embedding = base.embeddings.word_embeddings
        self.norm = base.embeddings.LayerNorm.float()
        positions = base.encoder.float().get_rel_embedding()
        self.layers = nn.ModuleList(Layer(layer, positions, rank) for layer in base.encoder.layer)
        self.reach = base.encoder.max_relative_positions
        self.register_buffer("buckets", _buckets(self.reach, base.encoder.position_buckets))

    @torch.no_grad()
    def read(self, pieces: Tensor) -> list[Memory]:
        """Encode one window of a text, and return each layer's memory of it."""
        states = self._embed(pieces)
        distances = self._distances(torch.arange(len(pieces), device=pieces.device))
        memories = []
        for layer in cast(Iterable[Layer], self.layers):
            memories.append(layer.memory(states))
            if layer is not self.layers[-1]:
                states = layer.read(states, memories[-1], distances)
        return memories

    def forward(self, text: list[Memory], claims: Claims) -> list[Tensor]:
        """Return each layer's states of the claims' pieces. [Q, D]"""
        gap = _TEXT_DISTANCES.stop // 2  # where the text would stand
        distances = self._distances(torch.where(claims.places == 0, -gap, claims.places))
        states = [self._embed(claims.pieces)]
        for layer, memory in zip(self.layers, text, strict=True):
            states.append(layer(states[-1], memory, claims, distances))
        return states[1:]

    def _embed(self, pieces: Tensor) -> Tensor:
        return self.norm(self.embedding(pieces).float())

    def _distances(self, places: Tensor) -> Distances:
        offsets = (places[:, None] - places).clamp(-self.reach, self.reach)
        return Distances(*self.buckets[offsets + self.reach].unique(return_inverse=True))


def _buckets(reach: int, count: int) -> Tensor:
    """Number the offsets from -`reach` to `reach`: near ones singly, and far ones by their log."""
    offsets, near = torch.arange(-reach, reach + 1), count // 2
    steps = (offsets.abs().clamp(min=near) / near).log() / math.log((reach - 1) / near)
    far = offsets.sign() * (near + (steps * (near - 1)).ceil().long())
    return (torch.where(offsets.abs() <= near, offsets, far) + count).clamp(0, 2 * count - 1)
