"""Gradients in little memory: a layer's activations are worked out again when they are needed.

A small chat model would otherwise hold a gigabyte of them for one article (Chen et al. 2016).
"""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

from torch.utils.checkpoint import checkpoint
from transformers.cache_utils import Cache, DynamicLayer
from transformers.modeling_layers import GradientCheckpointingLayer

from summ_core.models.pretrained.cache import continued
from summ_core.models.pretrained.network import twin


def recomputing(network: Any) -> Any:
    """Return a weight-sharing copy of `network` that uses gradient checkpointing.

    Hugging Face's own switch for that needs training mode, and no cache.
    """
    copy = twin(network)
    for layer in copy.modules():
        if isinstance(layer, GradientCheckpointingLayer):
            vars(layer)["forward"] = partial(_recomputed, layer.forward)
    return copy


def _recomputed(forward: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Run a layer without keeping its activations.

    A layer adds to the cache, so its second run gets the cache as the first run found it.
    """
    cache = next((x for x in (*args, *kwargs.values()) if isinstance(x, Cache)), None)
    if cache is None or any(type(layer) is not DynamicLayer for layer in cache.layers):
        return forward(*args, **kwargs)  # other kinds change in place
    before, runs = continued(cache, for_search=False), count()

    def run() -> Any:
        own = continued(before, for_search=False) if next(runs) else cache
        return forward(
            *(own if x is cache else x for x in args),
            **{name: own if x is cache else x for name, x in kwargs.items()},
        )

    return checkpoint(run, use_reentrant=False)
