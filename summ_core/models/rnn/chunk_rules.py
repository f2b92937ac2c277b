"""Attention rules that weigh whole sentences, the survey's chunks (§2.7 and §2.8.1).

Multiplying attention by a weight and renormalising is adding the weight's logarithm to the score.
"""

from math import sqrt

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.kernels.shared import SharedMatrix
from summ_core.models.rnn.rules import Rule, RuleInput, RuleOutput
from summ_core.models.rnn.scorers import Scorer
from summ_core.models.rnn.sentences import by_position, visible_sentences
from summ_core.models.rnn.types import IMPOSSIBLE, Encoding

DAMPING = 0.9
LEAST_GRAPH_WEIGHT = 1e-3  # or a word whose sentence has not risen could never be copied
_SOFT_SHARE = 0.5


class HierarchicalAttention(Rule):
    """Nallapati et al. 2016; Eq. 25. A word's attention is scaled by its sentence's."""

    signals = frozenset({"chunk_attention"})

    def __init__(self, scorer: Scorer) -> None:
        super().__init__()
        self.scorer = scorer

    def prepare(self, encoding: Encoding) -> tuple[SharedMatrix, Tensor]:
        assert encoding.chunks is not None
        return self.scorer.keys(SharedMatrix(encoding.chunks)), _padding(encoding)

    def forward(self, scores: Tensor, given: RuleInput) -> RuleOutput:
        log_weights = self._log_weights(given)
        scores = scores + by_position(log_weights, given.moment.memory.source)
        return RuleOutput(scores, given.history, {"chunk_attention": log_weights.exp()})

    def _log_weights(self, given: RuleInput) -> Tensor:
        keys, padding = given.prepared
        return (self.scorer(keys, given.hidden) + padding).log_softmax(-1)


class DiscourseAttention(HierarchicalAttention):
    """Cohan et al. 2018; Eq. 26. A word's score is scaled by its sentence's attention."""

    def forward(self, scores: Tensor, given: RuleInput) -> RuleOutput:
        weights = self._log_weights(given).exp()
        scores = scores * by_position(weights, given.moment.memory.source)
        return RuleOutput(scores, given.history, {"chunk_attention": weights})


class CoarseToFine(HierarchicalAttention):
    """Ling and Rush 2017; survey §2.7.3. Attention stays within one sentence.

    That is the likeliest one, and in training a sampled one. Half the training steps use Eq. 25
    instead, so that the choice is good enough for REINFORCE to start from.
    """

    signals = frozenset({"chunk_attention", "choice_log_prob"})

    def forward(self, scores: Tensor, given: RuleInput) -> RuleOutput:
        log_weights = self._log_weights(given)
        weights = log_weights.exp()
        chosen = log_weights.argmax(-1, keepdim=True)
        is_soft = torch.zeros_like(chosen, dtype=torch.bool)
        if self.training:
            chosen = weights.flatten(0, 1).multinomial(1).view_as(chosen)
            is_soft = torch.rand(chosen.shape, device=chosen.device) < _SOFT_SHARE
        hard = torch.full_like(log_weights, IMPOSSIBLE).scatter(-1, chosen, 0.0)
        bias = by_position(log_weights.where(is_soft, hard), given.moment.memory.source)
        choice = log_weights.gather(-1, chosen).masked_fill(is_soft, 0.0).squeeze(-1)
        signals = {"chunk_attention": weights, "choice_log_prob": choice}
        return RuleOutput(scores + bias, given.history, signals)


class GraphAttention(Rule):
    """Tan et al. 2017; Eq. 27. Sentences whose PageRank has risen get the attention.

    The decoder's state is the topic node. The paper's steps are summary sentences, so the rise is
    counted from the end of the last one. An edge is exp(h W h' / √width): PageRank needs it
    positive, and unscaled, a sentence's edge to itself would drown the others.
    """

    signals = frozenset({"chunk_attention", "pagerank"})

    def __init__(self, width: int, decoder_size: int, stop: int) -> None:
        super().__init__()
        self.topic = nn.Linear(decoder_size, width, bias=False)
        self.edges = nn.Parameter(torch.eye(width))
        self.stop = stop

    def prepare(self, encoding: Encoding) -> tuple[Tensor, ...]:
        chunks, padding = encoding.chunks, _padding(encoding)
        assert chunks is not None
        edges = self.edges / sqrt(len(self.edges))
        left, right = chunks @ edges, chunks @ edges.T
        return left, right, left @ chunks.mT + padding.mT, padding

    def forward(self, scores: Tensor, given: RuleInput) -> RuleOutput:
        ranks = self._pagerank(given)  # [B, K, N]
        earlier = torch.zeros_like(ranks)
        if given.history.numel():
            last, earlier = given.history.unbind(2)
            earlier = last.where(given.moment.previous[..., None] == self.stop, earlier)
        rise = (ranks - earlier).relu()
        rise = rise.where(rise.sum(-1, keepdim=True) > 0, ranks)
        weights = functional.normalize(rise, p=1, dim=-1)
        bias = by_position((weights + LEAST_GRAPH_WEIGHT).log(), given.moment.memory.source)
        signals = {"chunk_attention": weights, "pagerank": ranks}
        return RuleOutput(scores + bias, torch.stack([ranks, earlier], 2), signals)

    def _pagerank(self, given: RuleInput) -> Tensor:
        """(1 - λ) (I - λ W D⁻¹)⁻¹ χ. The topic is the last node, with no edge to itself."""
        left, right, among, padding = given.prepared
        topic = self.topic(given.hidden)
        from_topic = functional.pad(topic @ left.mT + padding, (0, 1), value=IMPOSSIBLE)
        among = among[:, None].expand(-1, topic.shape[1], -1, -1)  # [B, K, to, from]
        from_chunks = torch.cat([among, (topic @ right.mT)[:, :, None]], 2)
        walk = torch.cat([from_chunks, from_topic[..., None]], 3).float().softmax(2)
        identity = torch.eye(walk.shape[-1], device=walk.device)
        restart = (1 - DAMPING) * identity[:, -1:].expand(*walk.shape[:-1], 1)
        return torch.linalg.solve(identity - DAMPING * walk, restart)[..., :-1, 0]


class ExtractorScaling(Rule):
    """Hsu et al. 2018; survey §2.8.1. A word's attention is scaled by its sentence's score."""

    def prepare(self, encoding: Encoding) -> Tensor:
        assert encoding.sentence_scores is not None
        return by_position(
            functional.logsigmoid(encoding.sentence_scores)[:, None], encoding.source
        )

    def forward(self, scores: Tensor, given: RuleInput) -> RuleOutput:
        return RuleOutput(scores + given.prepared, given.history)


def _padding(encoding: Encoding) -> Tensor:
    """[B, 1, N]"""
    return ~visible_sentences(encoding.source)[:, None] * IMPOSSIBLE
