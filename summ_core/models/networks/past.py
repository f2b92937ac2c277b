"""What a decoder's layers keep of earlier steps."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

Vectors = tuple[Tensor, ...]


@dataclass(frozen=True)
class Cache:
    position: int = 0  # the steps taken
    kept: Vectors = ()  # [B, K, ...] each, in the order that the layers asked

    def select(self, parents: Tensor) -> Self:
        documents = torch.arange(len(parents), device=parents.device)[:, None]
        return type(self)(self.position, tuple(x[documents, parents] for x in self.kept))


class Past:
    """This gives decoder layers their cached history, whether they run one step or many.

    A search passes T = 1 with the last cache; teacher forcing passes every step with an empty
    cache.
    """

    def __init__(self, cache: Cache, previous: Tensor) -> None:
        self.previous = previous  # [B, K, T] the action before each step
        self._end = cache.position + previous.shape[2]
        self.places = torch.arange(cache.position, self._end, device=previous.device)  # [T]
        self._stored = iter(cache.kept)
        self._kept: list[Tensor] = []

    @property
    def cache(self) -> Cache:
        return Cache(self._end, tuple(self._kept))

    def so_far(self, new: Tensor) -> Tensor:
        """Cache the `new` steps, and return all so far. [B, K, T, W] -> [B, K, earlier + T, W]"""
        earlier = next(self._stored, None)
        self._kept.append(new if earlier is None else torch.cat([earlier, new], 2))
        return self._kept[-1]

    def windows(self, new: Tensor, size: int, dilation: int = 1) -> Tensor:
        """Concatenate each step with the `size` - 1 before it, zero-padded at the start.

        [B, K, T, W] -> [B, K, T, size W]
        """
        documents, hypotheses, steps, width = new.shape
        blank = new.new_zeros(documents, hypotheses, (size - 1) * dilation, width)
        whole = torch.cat([next(self._stored, blank), new], 2)
        self._kept.append(whole[:, :, steps:])
        return torch.cat([whole.narrow(2, i * dilation, steps) for i in range(size)], -1)

    def recur(
        self, advance: Callable[..., tuple[Vectors, Vectors]], inputs: Tensor, first: Vectors
    ) -> Vectors:
        """Repeat `advance(input, *state) -> (state, outputs)` over `inputs` [B, K, T, W].

        It resumes from the cached state or, if there is none, starts from `first`, whose parts are
        [B, any width]. It returns each of the outputs stacked over the steps, [B, K, T, ...].
        """
        state = tuple(next(self._stored, x[:, None].expand(-1, inputs.shape[1], -1)) for x in first)
        steps = []
        for vector in inputs.unbind(2):
            state, outputs = advance(vector, *state)
            steps.append(outputs)
        self._kept += state
        return tuple(torch.stack(output, 2) for output in zip(*steps, strict=True))
