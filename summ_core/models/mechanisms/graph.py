"""Graph attention (Eq. 27)."""

from dataclasses import replace
from math import sqrt

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.mechanisms.hierarchical import (
    CHUNK_ATTENTION,
    HierarchicalEncoder,
    chunk_padding,
)
from summ_core.models.protocol import IMPOSSIBLE, Signals
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.parts import AttentionRule, Blueprint, RuleInput
from summ_core.models.rnn.types import Encoding
from summ_core.models.sentence_tensors import by_position
from summ_core.models.signals import Signal

mechanism = mechanisms()["graph"]

mechanism.part(HierarchicalEncoder)

DAMPING = 0.9
MIN_GRAPH_WEIGHT = 1e-3  # or a word whose sentence has not risen could never be copied


@mechanism.part
class GraphAttention(AttentionRule):
    """This attention rule favours the words of source sentences whose PageRank has risen.

    The graph's nodes are the sentences and a topic, which is the decoder's state. The graph
    attention paper decodes a sentence at a step, so here the rise is counted from the end of the
    previous summary sentence. With `held_topic`, the ranks also stay as they were at the current
    summary sentence's first word.

    The edge between nodes h and h' weighs exp(h W h' / √width). PageRank needs it positive, and
    without the √width a sentence's edge to itself would drown the others.
    """

    order = 60
    signals = (
        Signal(
            "pagerank",
            ("summary", "sentences"),
            "Each sentence's PageRank.",
            "PageRank",
            "PageRank",
        ),
        replace(CHUNK_ATTENTION, chart="PageRank"),
    )

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.topic = nn.Linear(blueprint.config.decoder_size, blueprint.state_size, bias=False)
        self.edges = nn.Parameter(torch.eye(blueprint.state_size))
        self.stop = blueprint.full_stop
        self.holds = blueprint.config.held_topic

    def prepare(self, encoding: Encoding) -> tuple[Tensor, ...]:
        chunks, padding = encoding.values["chunks"], chunk_padding(encoding)  # [B, N, D]
        edges = self.edges / sqrt(len(self.edges))
        left, right = chunks @ edges, chunks @ edges.T
        return left, right, left @ chunks.mT + padding.mT, padding

    def forward(self, scores: Tensor, given: RuleInput) -> tuple[Tensor, Tensor, Signals]:
        ranks = self._pagerank(given)  # [B, K, N]
        earlier = torch.zeros_like(ranks)
        if given.history.numel():
            last, earlier = given.history.unbind(2)
            is_new = given.step.previous[..., None] == self.stop
            earlier = last.where(is_new, earlier)
            ranks = ranks.where(is_new, last) if self.holds else ranks
        rise = (ranks - earlier).relu()
        rise = rise.where(rise.sum(-1, keepdim=True) > 0, ranks)
        weights = functional.normalize(rise, p=1, dim=-1)
        bias = by_position((weights + MIN_GRAPH_WEIGHT).log(), given.step.memory.source)
        signals = {"chunk_attention": weights, "pagerank": ranks}
        return scores + bias, torch.stack([ranks, earlier], 2), signals

    def _pagerank(self, given: RuleInput) -> Tensor:
        """Compute each sentence's PageRank, with the decoder's state as the topic. -> [B, K, N]

        The ranks are (1 - δ) (I - δ G D⁻¹)⁻¹ χ, where δ is the damping, G D⁻¹ holds the edges with
        each column scaled to sum to 1, and χ is one-hot at the topic. The topic is the last node,
        with no edge to itself.
        """
        left, right, among, padding = given.prepared
        topic = self.topic(given.hidden)
        from_topic = functional.pad(topic @ left.mT + padding, (0, 1), value=IMPOSSIBLE)
        among = among[:, None].expand(-1, topic.shape[1], -1, -1)  # [B, K, to, from]
        from_chunks = torch.cat([among, (topic @ right.mT)[:, :, None]], 2)
        walk = torch.cat([from_chunks, from_topic[..., None]], 3).float().softmax(2)
        identity = torch.eye(walk.shape[-1], device=walk.device)
        restart = (1 - DAMPING) * identity[:, -1:].expand(*walk.shape[:-1], 1)
        # Damping keeps the matrix invertible, and a check would stall a GPU at every step.
        return torch.linalg.solve_ex(identity - DAMPING * walk, restart).result[..., :-1, 0]
