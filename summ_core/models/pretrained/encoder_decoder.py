"""A Hugging Face encoder-decoder behind the Seq2Seq protocol."""

from dataclasses import dataclass, replace
from typing import Any, Self

import torch
from torch import Tensor
from torch.nn import functional

from summ_core.models.protocol import Forced, Signals, Step
from summ_core.models.signals import ATTENTION
from summ_core.models.source import Source


@dataclass(frozen=True)
class TransformerMemory:
    states: Tensor  # [B, S, D]
    visible: Tensor  # [B, S]


@dataclass(frozen=True)
class TransformerState:
    cache: Any = None  # rows are hypotheses, document by document; it changes in place
    width: int = 1

    def select(self, parents: Tensor) -> Self:
        documents, width = parents.shape
        rows = parents + self.width * torch.arange(documents, device=parents.device)[:, None]
        # A document's hypotheses share their cross-attention keys, which only a new width moves.
        moved = self.cache.self_attention_cache if width == self.width else self.cache
        moved.reorder_cache(rows.flatten())
        return replace(self, width=width)


class Transformer:
    """Its attention is the mean of all cross-attention heads in all layers."""

    signals = (ATTENTION,)
    can_copy = False

    def __init__(self, network: Any, start: int) -> None:
        self.network = network.eval().requires_grad_(False)
        self.start_action = start

    def embed(self, source: Source) -> Tensor:
        return self.network.get_encoder().get_input_embeddings()(source.ids)

    def encode(
        self, source: Source, embeddings: Tensor | None = None, gate: Tensor | None = None
    ) -> TransformerMemory:
        inputs = self.embed(source) if embeddings is None else embeddings
        output = self.network.get_encoder()(inputs_embeds=inputs, attention_mask=source.mask)
        return TransformerMemory(output.last_hidden_state, source.visible)

    def gate(self, memory: TransformerMemory) -> None:
        return None

    def source_signals(self, memory: TransformerMemory) -> Signals:
        return {}

    def start(self, memory: TransformerMemory) -> TransformerState:
        return TransformerState()

    def step(
        self,
        memory: TransformerMemory,
        state: TransformerState,
        previous: Tensor,
        fed: Tensor | None = None,
    ) -> Step:
        def repeated(constant: Tensor) -> Tensor:
            return constant[:, None].expand(-1, state.width, *constant.shape[1:]).flatten(0, 1)

        output = self.network(
            encoder_outputs=(repeated(memory.states),),
            attention_mask=repeated(memory.visible),
            decoder_input_ids=previous.reshape(-1, 1) if fed is None else None,
            decoder_inputs_embeds=None if fed is None else fed.flatten(0, 1)[:, None],
            cache=state.cache,
            use_cache=True,
        )
        log_probs = output.logits.log_softmax(-1).view(*previous.shape, -1)
        return Step(log_probs, replace(state, cache=output.cache), {})

    def narrow(
        self, memory: TransformerMemory, state: TransformerState, rows: Tensor
    ) -> tuple[TransformerMemory, TransformerState]:
        places = torch.arange(state.width, device=rows.device)
        state.cache.reorder_cache((state.width * rows[:, None] + places).flatten())
        return TransformerMemory(memory.states[rows], memory.visible[rows]), state

    def force(
        self, memory: TransformerMemory, actions: Tensor, distributions: bool = False
    ) -> Forced:
        rows = actions.flatten(0, -2)  # [B K, T]
        count = len(rows) // len(actions)
        output = self.network(
            encoder_outputs=(memory.states.repeat_interleave(count, 0),),
            attention_mask=memory.visible.repeat_interleave(count, 0),
            decoder_input_ids=functional.pad(rows[:, :-1], (1, 0), value=self.start_action),
            output_attentions=True,
            use_cache=False,
        )
        every = output.logits.log_softmax(-1).view(*actions.shape, -1)
        attention = torch.stack([layer.mean(1) for layer in output.cross_attentions]).mean(0)
        signals = {"attention": attention.view(*actions.shape, -1)}
        log_probs = every.gather(-1, actions[..., None]).squeeze(-1)
        return Forced(log_probs, signals, None, every if distributions else None)
