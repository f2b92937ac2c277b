"""The Transformer, with each sublayer's norm before it."""

from math import sqrt

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.networks.config import NetworkConfig
from summ_core.models.networks.layers import places_of, stack
from summ_core.models.networks.model import Decoded, Layered, Memory
from summ_core.models.networks.past import Past, Vectors
from summ_core.models.protocol import IMPOSSIBLE
from summ_core.models.registry import mechanisms
from summ_core.models.source import Source
from summ_core.text.vocabulary import Vocabulary

mechanism = mechanisms()["transformer"]


def with_positions(words: Tensor, places: Tensor) -> Tensor:
    """Add position encodings: sines in the even dimensions, and cosines in the odd."""
    width = words.shape[-1]
    dimensions = torch.arange(width, device=words.device)
    angles = places[:, None] * 10_000 ** (-(dimensions // 2) * 2 / width)
    return words * sqrt(width) + angles.sin().where(dimensions % 2 == 0, angles.cos())


class MultiHead(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        width, self.count = config.embedding_size, config.heads
        self.norm = nn.LayerNorm(width)
        self.query, self.out = nn.Linear(width, width), nn.Linear(width, width)
        self.key_value = nn.Linear(width, 2 * width, bias=False)

    def split(self, vectors: Tensor) -> Tensor:
        """Divide vectors among the heads. [..., T, E] -> [..., heads, T, E / heads]"""
        return vectors.unflatten(-1, (self.count, -1)).transpose(-2, -3)

    def keys_and_values(self, projected: Tensor) -> Vectors:
        return tuple(map(self.split, projected.chunk(2, -1)))

    def weights(self, normed: Tensor, keys: Tensor, bias: Tensor) -> Tensor:
        """Compute each head's attention weights over `keys`. -> [..., heads, T, S]

        The queries are made from `normed`, the layer-normalised states. `bias` is added to the
        scores, to mask positions out.
        """
        queries = self.split(self.query(normed)) / sqrt(keys.shape[-1])
        return (queries @ keys.mT + bias).softmax(-1)

    def read(self, weights: Tensor, values: Tensor) -> Tensor:
        return self.out((weights @ values).transpose(-2, -3).flatten(-2))

    def attend_to_itself(self, states: Tensor, bias: Tensor, past: Past | None = None) -> Tensor:
        normed = self.norm(states)
        projected = self.key_value(normed)
        keys, values = self.keys_and_values(past.so_far(projected) if past else projected)
        # The fused kernel never stores the weights, and takes four axes alone.
        queries = self.split(self.query(normed))
        queries, keys, values = (x.flatten(0, -4) for x in (queries, keys, values))
        read = functional.scaled_dot_product_attention(queries, keys, values, bias.to(keys.dtype))
        return self.out(read.transpose(1, 2).reshape(states.shape))


class Layer(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        width, size = config.embedding_size, config.hidden_size
        self.own = MultiHead(config)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, size), nn.ReLU(), nn.Linear(size, width)
        )


@mechanism.part
class Transformer(Layered):
    def __init__(self, config: NetworkConfig, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary, config.embedding_size)
        self.heads = (config.layers, config.heads)
        self.encoder = stack(Layer(config) for _ in range(config.layers))
        self.decoder = stack(Layer(config) for _ in range(config.layers))
        self.across = stack(MultiHead(config) for _ in range(config.layers))
        self.encoder_norm = nn.LayerNorm(config.embedding_size)
        self.decoder_norm = nn.LayerNorm(config.embedding_size)

    def read(self, source: Source, words: Tensor, padding: Tensor) -> Vectors:
        states, bias = with_positions(words, places_of(words)), ~source.mask * IMPOSSIBLE
        for layer in self.encoder:
            states = states + self.drop(layer.own.attend_to_itself(states, bias[:, None, None]))
            states = states + self.drop(layer.feed_forward(states))
        states = self.encoder_norm(states)
        pairs = (across.keys_and_values(across.key_value(states)) for across in self.across)
        return states, *(tensor.contiguous() for pair in pairs for tensor in pair)

    def decode(self, memory: Memory, words: Tensor, past: Past) -> Decoded:
        states, attention = with_positions(words, past.places), []
        steps = torch.arange(past.cache.position, device=words.device)
        later = (steps > past.places[:, None]) * IMPOSSIBLE
        for i, (layer, across) in enumerate(zip(self.decoder, self.across, strict=True)):
            states = states + self.drop(layer.own.attend_to_itself(states, later, past))
            # A document's hypotheses and steps are all rows of one product with its keys.
            keys, values = memory.encoded[2 * i + 1 : 2 * i + 3]
            weights = across.weights(
                across.norm(states).flatten(1, 2), keys, memory.padding[:, None]
            )
            if memory.source.heads_off:
                weights = weights * memory.source.heads_on(i, across.count)[:, None, None]
            states = states + self.drop(across.read(weights, values)).view_as(states)
            states = states + self.drop(layer.feed_forward(states))
            attention.append(weights)
        by_step = torch.stack(attention, 1).movedim(3, 1).unflatten(1, words.shape[1:3])
        return Decoded(self.decoder_norm(states), by_step)
