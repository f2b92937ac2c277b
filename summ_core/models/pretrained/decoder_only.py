"""A Hugging Face decoder-only model behind the Seq2Seq protocol. Its source is the whole prompt."""

from dataclasses import dataclass, replace
from inspect import signature
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor
from torch.nn import functional

from summ_core.models.pretrained.cache import continued
from summ_core.models.pretrained.network import Networks, Pass, PretrainedModel, beam_rows, step_of
from summ_core.models.pretrained.recomputing import recomputing
from summ_core.models.protocol import Step
from summ_core.models.source import Source
from summ_core.models.tensors import map_tensors


class Memory(NamedTuple):
    """This holds a prompt's key-value cache, and the embedding of its last token.

    That token takes the place of a start token, since it predicts the summary's first.
    """

    source: Source
    networks: Networks
    cache: Any  # of all the pieces before it
    last: Tensor  # [B, 1, E]


@dataclass(frozen=True)
class State:
    cache: Any  # it changes in place
    width: int = 1
    steps: int = 0

    def select(self, parents: Tensor) -> Self:
        if parents.shape[1] > 1 or self.width > 1:
            self.cache.reorder_cache(beam_rows(parents, self.width))
        return replace(self, width=parents.shape[1])


class DecoderOnly(PretrainedModel):
    attention_names = r"self_attn|attn|attention|self_attention"

    def __init__(self, network: Any) -> None:
        super().__init__(network)
        self._embedding = network.get_input_embeddings()
        self._takes_positions = "position_ids" in signature(network.forward).parameters

    def embed(self, source: Source) -> Tensor:
        return self._embedding(source.ids)

    def encode(
        self, source: Source, embeddings: Tensor | None = None, gate: Tensor | None = None
    ) -> Memory:
        assert source.mask.all(), "Prompts of different lengths go one at a time."
        networks = self.networks_for(source)
        inputs = self.embed(source) if embeddings is None else embeddings
        if inputs.requires_grad:
            networks = Networks(*map(recomputing, networks))
        output = networks.fused(inputs_embeds=inputs[:, :-1], use_cache=True, logits_to_keep=1)
        return Memory(source, networks, output.cache, inputs[:, -1:])

    def start(self, memory: Memory) -> State:
        return State(continued(memory.cache, for_search=True))

    def step(
        self, memory: Memory, state: State, previous: Tensor, fed: Tensor | None = None
    ) -> Step:
        inputs = self._embedding(previous.reshape(-1, 1)) if state.steps else memory.last
        output = memory.networks.fused(**self._after(memory, state, inputs))
        return step_of(output.logits, previous, replace(state, steps=state.steps + 1))

    def narrow(self, memory: Memory, state: State, rows: Tensor) -> tuple[Memory, State]:
        places = torch.arange(state.width, device=rows.device)
        state.cache.reorder_cache((state.width * rows[:, None] + places).flatten())
        return memory._replace(source=map_tensors(lambda x: x[rows], memory.source)), state

    def forced_pass(self, memory: Memory, actions: Tensor) -> Pass:
        inputs = torch.cat([memory.last, self._embedding(actions[:, :-1])], 1)
        state = State(continued(memory.cache, for_search=False))
        output = memory.networks.eager(**self._after(memory, state, inputs), output_attentions=True)
        length = memory.source.ids.shape[1]
        width = length + actions.shape[1] - 1
        # A layer with a sliding window has no column for what has left it.
        gaps = ((x, width - x.shape[-1]) for x in output.attentions)
        layers = [functional.pad(x, (gap, 0)) if gap else x for x, gap in gaps]
        on_source, on_summary = [x[..., :length] for x in layers], [x[..., length:] for x in layers]
        return Pass(output.logits, on_source, on_summary)

    def plain_logits(self, ids: Tensor, actions: Tensor) -> Tensor:
        logits = self.networks.eager(input_ids=torch.cat([ids, actions], 1)).logits
        return logits[:, ids.shape[1] - 1 : -1]

    def _after(self, memory: Memory, state: State, inputs: Tensor) -> dict[str, Any]:
        """Build the Hugging Face arguments that feed `inputs` [B K, n, E] after `state`'s cache."""
        arguments = {"inputs_embeds": inputs, "cache": state.cache, "use_cache": True}
        visible, count = memory.source.visible, inputs.shape[1]
        if visible.all():
            return arguments
        mask = functional.pad(visible.long(), (0, state.steps + count - 1), value=1)
        arguments["attention_mask"] = mask.repeat_interleave(state.width, 0)
        if self._takes_positions:  # or some would close the gap that a hidden word leaves
            positions = torch.arange(mask.shape[1], device=mask.device)[-count:]
            arguments["position_ids"] = positions.expand(len(inputs), -1)
        return arguments
