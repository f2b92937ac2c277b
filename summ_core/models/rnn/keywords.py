"""The key information guide network (Li et al. 2018; survey §2.8.2), in its three slots."""

from dataclasses import replace

import torch
from torch import Tensor, nn

from summ_core.models.rnn.contexts import (
    Context,
    ContextInput,
    ContextOutput,
    Vectors,
    with_further,
)
from summ_core.models.rnn.encoders import Bidirectional
from summ_core.models.rnn.rules import Rule
from summ_core.models.rnn.types import Encoding, Reader
from summ_core.text.english import is_content_word
from summ_core.text.vocabulary import UNKNOWN, Vocabulary

_KEYWORDS = 10
_DAMPING = 0.85


def textrank(words: Tensor, is_candidate: Tensor) -> tuple[Tensor, Tensor]:
    """Mihalcea and Tarau 2004: PageRank over candidates, linked where they follow each other.

    Takes one text's word ids [S]. Gives each distinct candidate's first position and its score,
    best first.
    """
    places = is_candidate.nonzero()[:, 0]
    distinct, nodes = words[places].unique(return_inverse=True)
    first = torch.zeros_like(distinct).scatter_reduce(0, nodes, places, "amin", include_self=False)
    identity = torch.eye(len(distinct), dtype=torch.float64)
    edges = torch.zeros_like(identity)
    edges[nodes[1:], nodes[:-1]] = edges[nodes[:-1], nodes[1:]] = 1
    edges.fill_diagonal_(0)
    walk = edges / edges.sum(0).clamp(min=1)
    scores = torch.linalg.solve(identity - _DAMPING * walk, (1 - _DAMPING) * identity.sum(0))
    by_place = first.argsort()  # of two equals, the earlier wins
    order = by_place[scores[by_place].round(decimals=6).argsort(descending=True, stable=True)]
    return first[order], scores[order].float()


class KeywordEncoder(Reader):
    """Reads the best keywords, in their order, into one vector."""

    def __init__(self, rnn: Bidirectional, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.rnn = rnn
        self.is_candidate = torch.tensor(list(map(is_content_word, vocabulary.words)))
        self.is_candidate[UNKNOWN] = True

    def forward(self, encoding: Encoding) -> Encoding:
        source, inputs = encoding.source, encoding.inputs
        candidates = self.is_candidate[source.ids.cpu()] & source.visible.cpu()
        candidates[:, 0] |= ~candidates.any(1)
        places = torch.zeros(len(inputs), _KEYWORDS, dtype=torch.long)
        scores = torch.zeros(places.shape)
        for row, words in enumerate(source.copy_ids.cpu()):
            first, ranks = (part[:_KEYWORDS] for part in textrank(words, candidates[row]))
            places[row, : len(first)], scores[row, : len(first)] = first, ranks
        places, scores = places.to(inputs.device), scores.to(inputs.device)
        _, final = self.rnn.read(scores > 0, inputs.take_along_dim(places[..., None], 1))
        keywords = torch.zeros_like(source.ids, dtype=scores.dtype).scatter_add(1, places, scores)
        return replace(encoding, keywords=keywords, key_vector=final[0])

    def marks(self, encoding: Encoding) -> dict[str, Tensor]:
        assert encoding.keywords is not None
        return {"keywords": encoding.keywords}


class KeywordGuide(Rule):
    """The key vector joins the concat score: v · tanh(W h + W s + W k)"""

    def __init__(self, key_size: int, attention_size: int) -> None:
        super().__init__()
        self.project = nn.Linear(key_size, attention_size, bias=False)

    def shifts(self, encoding: Encoding) -> list[Tensor]:
        return [self.project(encoding.key_vector)]


class KeywordContext(Context):
    """The readout and p_gen read the key vector too."""

    def __init__(self, key_size: int) -> None:
        super().__init__()
        self.width = key_size

    def forward(self, vectors: Vectors, given: ContextInput) -> ContextOutput:
        key = given.memory.encoding.key_vector
        assert key is not None
        each = key[:, None].expand(-1, given.hidden.shape[1], -1)
        return ContextOutput(with_further(vectors, each), given.history, {})
