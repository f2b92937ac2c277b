"""A Hugging Face encoder-decoder behind the Seq2Seq protocol."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor
from torch.nn import functional

from summ_core.models.pretrained.network import (
    Networks,
    Pass,
    PretrainedModel,
    beam_rows,
    step_of,
    twin,
)
from summ_core.models.protocol import Step
from summ_core.models.source import Source
from summ_core.models.tensors import map_tensors


class Memory(NamedTuple):
    source: Source
    networks: Networks
    states: Tensor  # [B, S, D] after the gate
    output_class: Any  # in which this model's decoder expects its encoder's states


@dataclass(frozen=True)
class State:
    cache: Any = None  # it changes in place
    width: int = 1

    def select(self, parents: Tensor) -> Self:
        rows, width = beam_rows(parents, self.width), parents.shape[1]
        if width > 1 or self.width > 1:
            self.cache.self_attention_cache.reorder_cache(rows)
        if width != self.width:  # a document's hypotheses share their cross-attention keys
            for layer in self.cache.cross_attention_cache.layers:
                layer.keys = _repeated(layer.keys[:: self.width], width)
                layer.values = _repeated(layer.values[:: self.width], width)
        return replace(self, width=width)


class EncoderDecoder(PretrainedModel):
    """This class runs a Hugging Face encoder-decoder.

    It multiplies the encoder's states by a gate of ones. That changes nothing, but lets a user
    close a word's gate, and an explanation measure how much the word's state matters.
    """

    attention_names = r"EncDecAttention|encoder_attn|cross_attn|crossattention"
    gate_of_ones = True

    def __init__(self, network: Any, start: int) -> None:
        super().__init__(network)
        self.start_action = start

    def embed(self, source: Source) -> Tensor:
        encoder = self.networks.fused.get_encoder()
        # Pegasus and Marian scale the embeddings that they look up, and not those they are given.
        return encoder.get_input_embeddings()(source.ids) * getattr(encoder, "embed_scale", 1)

    def encode(
        self, source: Source, embeddings: Tensor | None = None, gate: Tensor | None = None
    ) -> Memory:
        networks = self.networks_for(source)
        inputs = {"input_ids": source.ids} if embeddings is None else {"inputs_embeds": embeddings}
        encoder = _for_one_pass(networks.fused).get_encoder()
        output = encoder(**inputs, attention_mask=source.mask.long())
        states = output.last_hidden_state
        gate = source.gate_open[..., None] if gate is None else gate
        return Memory(source, networks, states * gate, type(output))

    def gate(self, memory: Memory) -> Tensor:
        return memory.source.gate_open[..., None].to(memory.states).expand_as(memory.states)

    def start(self, memory: Memory) -> State:
        return State()

    def step(
        self, memory: Memory, state: State, previous: Tensor, fed: Tensor | None = None
    ) -> Step:
        visible, states = memory.source.visible, _repeated(memory.states, state.width)
        output = memory.networks.fused(
            encoder_outputs=memory.output_class(last_hidden_state=states),
            attention_mask=None if visible.all() else _repeated(visible.long(), state.width),
            decoder_input_ids=previous.reshape(-1, 1),
            cache=state.cache,
            use_cache=True,
        )
        return step_of(output.logits, previous, replace(state, cache=output.cache))

    def narrow(self, memory: Memory, state: State, rows: Tensor) -> tuple[Memory, State]:
        places = torch.arange(state.width, device=rows.device)
        state.cache.reorder_cache((state.width * rows[:, None] + places).flatten())
        source = map_tensors(lambda tensor: tensor[rows], memory.source)
        return memory._replace(source=source, states=memory.states[rows]), state

    def forced_pass(self, memory: Memory, actions: Tensor) -> Pass:
        output = memory.networks.eager(
            encoder_outputs=memory.output_class(last_hidden_state=memory.states),
            attention_mask=memory.source.visible.long(),
            decoder_input_ids=self._inputs(actions),
            output_attentions=True,
            use_cache=False,
        )
        on_summary = [layer[..., 1:] for layer in output.decoder_attentions]
        return Pass(output.logits, output.cross_attentions, on_summary)

    def plain_logits(self, ids: Tensor, actions: Tensor) -> Tensor:
        network = _for_one_pass(self.networks.eager)
        return network(input_ids=ids, decoder_input_ids=self._inputs(actions)).logits

    def _inputs(self, actions: Tensor) -> Tensor:
        return functional.pad(actions[:, :-1], (1, 0), value=self.start_action)


def _for_one_pass(network: Any) -> Any:
    """Return `network`, or a weight-sharing copy if a forward pass would modify it.

    On a short text, BigBird's encoder swaps its sparse attention for full attention for good.
    """
    return twin(network) if hasattr(network.get_encoder(), "set_attention_type") else network


def _repeated(constant: Tensor, times: int) -> Tensor:
    """Repeat each row, with no copy if there is only one. [B, ...] -> [B times, ...]"""
    return constant[:, None].expand(-1, times, *constant.shape[1:]).flatten(0, 1)
