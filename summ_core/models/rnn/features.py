"""Source features: learned vectors added to a word's embedding. Neither paper has them."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from summ_core.models.source import Source


def _position(source: Source) -> Tensor:
    # Buckets widen with distance: early places matter one by one, late ones only roughly.
    places = torch.arange(source.ids.shape[1], device=source.ids.device)
    return (2 * places.sqrt()).long()[None]


_FEATURES: dict[str, tuple[Callable[[Source], Tensor], int]] = {
    "position": (_position, 40),
    "sentence": (lambda source: source.sentences, 20),
    "count": (lambda source: source.counts, 12),
}


class SourceFeature(nn.Module):
    def __init__(self, name: str, width: int) -> None:
        super().__init__()
        self.bucket_of, buckets = _FEATURES[name]
        self.table = nn.Embedding(buckets, width)
        nn.init.zeros_(self.table.weight)

    def forward(self, source: Source) -> Tensor:
        return self.table(self.bucket_of(source).clamp(max=self.table.num_embeddings - 1))
