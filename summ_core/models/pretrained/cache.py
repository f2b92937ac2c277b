"""A decoder-only model's key-value cache, most of which holds the prompt."""

from copy import copy
from typing import Any

from torch import Tensor
from torch.nn import functional
from transformers.cache_utils import DynamicLayer

from summ_core.models.tensors import map_tensors

_ROOM = 128  # steps


class RoomyLayer(DynamicLayer):
    """This key-value cache layer keeps spare room, so that each step is written in place.

    The library's layer copies the prompt at every step, and again whenever the beam is reordered.
    """

    keys: Tensor
    values: Tensor

    def __init__(self, prompt: Any) -> None:
        vars(self).update(vars(prompt))
        self._prompt_length = self.keys.shape[2]
        self._stores = [self.keys, self.values]  # [B K, heads, room, D]; full, so never written to

    def update(
        self, key_states: Tensor, value_states: Tensor, *args: Any, **kwargs: Any
    ) -> tuple[Tensor, Tensor]:
        start, end = self.keys.shape[2], self.keys.shape[2] + key_states.shape[2]
        if end > self._stores[0].shape[2]:
            self._stores = [functional.pad(x, (0, 0, 0, _ROOM)) for x in self._stores]
        for store, new in zip(self._stores, (key_states, value_states), strict=True):
            store[:, :, start:end] = new
        self.keys, self.values = (store[:, :, :end] for store in self._stores)
        return self.keys, self.values

    def reorder_cache(self, beam_idx: Tensor) -> None:
        if len(beam_idx) == len(self.keys):  # each row stays with its document, and so its prompt
            for summary in (x[:, :, self._prompt_length :] for x in (self.keys, self.values)):
                summary.copy_(summary[beam_idx])
        else:
            self._stores = [store[beam_idx] for store in self._stores]
            self.keys, self.values = (x[:, :, : self.keys.shape[2]] for x in self._stores)


def continued(prompt: Any, for_search: bool) -> Any:
    """Copy the `prompt`'s key-value cache, so that decoding can extend it without changing it."""

    def own(layer: Any) -> Any:
        if type(layer) is DynamicLayer:
            return RoomyLayer(layer) if for_search else copy(layer)
        other = copy(layer)  # a sliding window or a recurrent state, which may change in place
        vars(other).update(map_tensors(Tensor.clone, vars(layer)))
        return other

    cache = copy(prompt)
    cache.layers = list(map(own, prompt.layers))
    return cache
