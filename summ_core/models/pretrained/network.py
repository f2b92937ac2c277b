"""What encoder-decoders and decoder-only models share: the library's network, and its heads."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from summ_core.errors import SummscopeError
from summ_core.models.protocol import Forced, Signals, Step
from summ_core.models.signals import ATTENTION, Signal
from summ_core.models.source import Source

_ON_SUMMARY = Signal(
    "decoder_attention",
    ("summary", "summary"),
    "How much each summary word attended to each of the words before it, as a mean of all heads.",
    chart="Attention on its own words",
    featured=False,
)
_OUTPUT_PROJECTION = r"(\.\w+)?\.(o|o_proj|out_proj|c_proj|dense)$"


class Networks(NamedTuple):
    """This pair holds one Hugging Face model twice, with fused and with eager attention."""

    fused: Any  # as `generate` runs it
    eager: Any  # slower, but it gives its attention back


class Pass(NamedTuple):
    """This holds a teacher-forced pass's logits, and its attention as a tensor for each layer."""

    logits: Tensor  # [B, T, V]
    on_source: Sequence[Tensor]  # [B, heads, T, S]
    on_summary: Sequence[Tensor]  # [B, heads, T, T - 1] on each action but the last


class PretrainedModel(ABC):
    """This base class adapts a Hugging Face model to the Seq2Seq protocol.

    The attention that it reports is the mean of all the heads that attend to the source.
    """

    signals = (ATTENTION, _ON_SUMMARY)
    can_copy = False
    heads = (0, 0)  # known once it has run
    attention_names: str  # a pattern for the library's names of the modules that hold those heads

    def __init__(self, network: Any) -> None:
        eager = network.eval().requires_grad_(False)
        self.networks = Networks(twin(eager), eager)
        fastest = eager.get_correct_attn_implementation(None)
        self.networks.fused.set_attn_implementation(fastest)

    @abstractmethod
    def embed(self, source: Source) -> Tensor: ...

    @abstractmethod
    def encode(
        self, source: Source, embeddings: Tensor | None = None, gate: Tensor | None = None
    ) -> Any:
        """Encode `source`, and return a memory that must have it as the attribute `source`."""

    @abstractmethod
    def start(self, memory: Any) -> Any: ...

    @abstractmethod
    def step(
        self, memory: Any, state: Any, previous: Tensor, fed: Tensor | None = None
    ) -> Step: ...

    @abstractmethod
    def narrow(self, memory: Any, state: Any, rows: Tensor) -> tuple[Any, Any]: ...

    @abstractmethod
    def forced_pass(self, memory: Any, actions: Tensor) -> Pass:
        """Teacher-force `actions` [B, T], and return the logits with each layer's attention."""

    @abstractmethod
    def plain_logits(self, ids: Tensor, actions: Tensor) -> Tensor:
        """Return the logits [B, T, V] of a plain Hugging Face call, to check this adapter by."""

    def gate(self, memory: Any) -> Tensor | None:
        return None

    def source_signals(self, memory: Any) -> Signals:
        return {}

    def force(self, memory: Any, actions: Tensor, distributions: bool = False) -> Forced:
        if actions.dim() == 3:
            each = [self.force(memory, rows, distributions) for rows in actions.unbind(1)]
            return _stacked(each)
        logits, on_source, on_summary = self.forced_pass(memory, actions)
        every = logits.log_softmax(-1)
        own = torch.stack([layer.detach().mean(1) for layer in on_summary]).mean(0)
        total = torch.stack([x.sum(1) for x in self._while_on(memory.source, on_source)]).sum(0)
        count = len(on_source) * on_source[0].shape[1] - len(memory.source.heads_off)
        signals = {
            "attention": total / max(count, 1),
            "decoder_attention": functional.pad(own, (0, 1)),
        }
        log_probs = every.gather(-1, actions[..., None]).squeeze(-1)
        return Forced(log_probs, signals, None, every if distributions else None)

    def attention_by_head(self, memory: Any, actions: Tensor) -> Tensor:
        layers = self.forced_pass(memory, actions).on_source
        return torch.stack(self._while_on(memory.source, layers), 1)

    def networks_for(self, source: Source) -> Networks:
        """Return the networks, with the attention heads in `source.heads_off` switched off.

        That is done in copies, since the app's visitors share the model. A head's slice of the
        output projection's input is zeroed, which is the same as zeroing the head's attention
        weights.
        """
        if not source.heads_off:
            return self.networks
        pattern = re.compile(rf"\.({self.attention_names}){_OUTPUT_PROJECTION}")
        copies = Networks(*map(twin, self.networks))
        for copy in copies:
            projections = [x for name, x in copy.named_modules() if pattern.search(name)]
            if len(projections) != self.heads[0]:
                raise SummscopeError("The heads of this kind of model cannot be switched off.")
            for layer in {layer for layer, _ in source.heads_off}:
                is_on = source.heads_on(layer, self.heads[1])
                projections[layer].register_forward_pre_hook(partial(_blanked, is_on))
        return copies

    def _while_on(self, source: Source, layers: Sequence[Tensor]) -> list[Tensor]:
        kept = [weights.detach() for weights in layers]
        for layer in {layer for layer, _ in source.heads_off}:
            kept[layer] = kept[layer] * source.heads_on(layer, self.heads[1])[:, None, None]
        return kept


def step_of(logits: Tensor, previous: Tensor, state: Any) -> Step:
    logits = logits.view(*previous.shape, -1)
    return Step(logits.log_softmax(-1), state, {}, logits=logits)


def beam_rows(parents: Tensor, width: int) -> Tensor:
    """Find each parent's row in a cache of `width` rows for each document. [B, K] -> [B K]"""
    return (parents + width * torch.arange(len(parents), device=parents.device)[:, None]).flatten()


def twin(network: Any) -> Any:
    """Copy a network's modules, but share its tensors."""
    return deepcopy(network, {id(x): x for x in (*network.parameters(), *network.buffers())})


def _blanked(is_on: Tensor, module: Any, inputs: tuple[Tensor, ...]) -> Tensor:
    return (inputs[0].unflatten(-1, (len(is_on), -1)) * is_on[:, None]).flatten(-2)


def _stacked(each: Sequence[Forced]) -> Forced:
    signals = {name: torch.stack([x.signals[name] for x in each], 1) for name in each[0].signals}
    every = [x.distributions for x in each if x.distributions is not None]
    log_probs = torch.stack([x.log_probs for x in each], 1)
    return Forced(log_probs, signals, None, torch.stack(every, 1) if every else None)
