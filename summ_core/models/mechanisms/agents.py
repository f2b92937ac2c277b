"""Deep communicating agents: each reads a part of the text, and hears from the others."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.protocol import IMPOSSIBLE, LossInput, Signals
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.encoders import Bidirectional, Encoder
from summ_core.models.rnn.parts import (
    AttentionRule,
    Blueprint,
    Context,
    ContextInput,
    RuleInput,
    Vectors,
)
from summ_core.models.rnn.types import Encoding
from summ_core.models.sentence_tensors import sentence_lengths
from summ_core.models.signals import Signal
from summ_core.models.source import Source

mechanism = mechanisms()["agents"]

AGENTS = 3


@mechanism.part
class CommunicatingEncoder(Encoder):
    """In this encoder, three agents each read a third of the text, and swap messages.

    An agent is a two-layer RNN, and all three share weights. Between the layers, each hears the
    mean of the others' final states. A sentence goes to the agent in whose third it starts.
    """

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        size, width = blueprint.config.encoder_size, blueprint.state_size
        self.local = Bidirectional(blueprint.rnn, blueprint.config.embedding_size, size)
        self.own, self.heard = nn.Linear(width, size), nn.Linear(width, size, bias=False)
        self.mix = nn.Linear(size, size, bias=False)
        self.contextual = Bidirectional(blueprint.rnn, size, size)

    def forward(self, source: Source, inputs: Tensor) -> Encoding:
        sentences = sentence_lengths(source)
        starts = (sentences.cumsum(1) - sentences) * AGENTS // sentences.sum(1, keepdim=True)
        of_sentence = starts.clamp(max=AGENTS - 1)  # [B, N]
        of_word = of_sentence.gather(1, source.sentences)  # [B, S]
        reads = functional.one_hot(of_word, AGENTS) * source.mask[..., None]  # [B, S, M]
        lengths = reads.sum(1)
        states, (last, *_) = self.local.read_apart(source.mask, inputs, lengths)
        others = ((lengths > 0).sum(1) - 1).clamp(min=1)[:, None, None]
        messages = (last.sum(1, keepdim=True) - last) / others  # [B, M, D]
        heard = reads.to(messages.dtype) @ self.heard(messages)
        mixed = self.mix((self.own(states) + heard).tanh())
        states, final = self.contextual.read_apart(source.mask, mixed, lengths)
        encoding = Encoding(source, inputs, states, tuple(part[:, 0] for part in final))
        return encoding.adding(agent_of_word=of_word, agent_of_sentence=of_sentence)


@mechanism.part
class AgentAttention(AttentionRule):
    order = 80
    signals = (
        Signal(
            "agent_attention",
            ("summary", "sentences"),
            "The attention to each agent, over the sentences that it read.",
            chart="Agents",
        ),
    )

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.scorer = blueprint.scorer(blueprint.state_size)

    def prepare(self, encoding: Encoding) -> tuple[Tensor, Tensor]:
        reads = functional.one_hot(encoding.values["agent_of_word"], AGENTS).mT.bool()
        return reads & encoding.source.visible[:, None], self.scorer.key(encoding.states)

    def forward(self, scores: Tensor, given: RuleInput) -> tuple[Tensor, Tensor, Signals]:
        reads, keys = given.prepared  # [B, M, S] and [B, S, A]
        values = given.step.memory.encoding.values
        within = scores[:, :, None].masked_fill(~reads[:, None], IMPOSSIBLE).log_softmax(-1)
        # A key is linear in its state, so that of an agent's context is the same mean of keys.
        contexts = (within.exp().flatten(1, 2) @ keys).view(-1, AGENTS, keys.shape[-1])
        between = self.scorer(contexts, given.hidden.flatten(0, 1)[:, None]).view(within.shape[:3])
        between = between.masked_fill(~reads.any(-1)[:, None], IMPOSSIBLE).log_softmax(-1)
        both = (within + between[..., None]).take_along_dim(
            values["agent_of_word"][:, None, None], 2
        )
        shown = between.exp().take_along_dim(values["agent_of_sentence"][:, None], 2)
        return both[:, :, 0], given.history, {"agent_attention": shown}


@mechanism.part
class LastContext(Context):
    """This part gives the readout the previous step's attention context, beside the current one.

    That steadies the choice of which agent (the encoder of a third of the text) to attend to.
    """

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.width, self.full_stop = blueprint.state_size, blueprint.full_stop

    def start(self, hidden: Tensor) -> Tensor:
        return hidden.new_zeros(*hidden.shape[:2], self.width)

    def forward(self, vectors: Vectors, given: ContextInput) -> tuple[Vectors, Tensor, Signals]:
        return (*vectors[:-1], given.history, vectors[-1]), vectors[0], {"state": given.hidden}


@mechanism.loss("cohesion", weight=0.1, per="text")
def semantic_cohesion(given: LossInput) -> Tensor:
    """Sum the cosine similarities of the decoder's states at consecutive full stops."""
    (last_context,) = (x for x in given.model.modules() if isinstance(x, LastContext))
    states, is_stop = given.signals["state"], given.actions == last_context.full_stop
    steps = torch.arange(is_stop.shape[1], device=is_stop.device)
    before = functional.pad(steps.where(is_stop, -1).cummax(1).values[:, :-1], (1, 0), value=-1)
    earlier = states.take_along_dim(before.clamp(min=0)[..., None], 1)
    return (functional.cosine_similarity(states, earlier, -1) * (is_stop & (before >= 0))).sum(1)
