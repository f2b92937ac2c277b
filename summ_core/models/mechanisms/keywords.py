"""The key information guide network (survey §2.8.2)."""

import torch
from torch import Tensor, nn

from summ_core.models.protocol import Signals
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.encoders import Bidirectional
from summ_core.models.rnn.parts import (
    AttentionRule,
    Blueprint,
    Context,
    ContextInput,
    Refiner,
    Vectors,
)
from summ_core.models.rnn.types import Encoding
from summ_core.models.signals import Signal
from summ_core.text.english import is_content_word
from summ_core.text.vocabulary import UNKNOWN

mechanism = mechanisms()["keywords"]

_KEYWORDS = 10
_DAMPING = 0.85


def textrank(words: Tensor, is_candidate: Tensor) -> tuple[Tensor, Tensor]:
    """Rank one text's candidate keywords by TextRank (Mihalcea and Tarau 2004).

    `words` [S] holds word ids, and consecutive candidates are linked. It returns each distinct
    candidate's first position and its score, best first.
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


@mechanism.part
class KeywordEncoder(Refiner):
    """This part encodes the text's top TextRank keywords, best first, into one key vector."""

    order = 40
    signals = (
        Signal("keywords", ("source",), "The keywords that guide the decoder, by their TextRank."),
    )

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.rnn = Bidirectional(
            blueprint.rnn, blueprint.config.embedding_size, blueprint.config.encoder_size
        )
        self.is_candidate = torch.tensor(list(map(is_content_word, blueprint.vocabulary.words)))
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
        return encoding.adding(keywords=keywords, key_vector=final[0])


@mechanism.part
class KeywordGuide(AttentionRule):
    """This rule adds the keywords' vector k to the concat score: v · tanh(W h + W s + W k).

    There h is an encoder state, s is the decoder's state, and each W is a matrix of its own.
    """

    order = 20

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.project = nn.Linear(blueprint.state_size, blueprint.config.attention_size, bias=False)

    def shifts(self, encoding: Encoding) -> list[Tensor]:
        return [self.project(encoding.values["key_vector"])]


@mechanism.part
class KeywordContext(Context):
    """This part adds the keywords' vector to the inputs of the readout and of p_gen."""

    order = 40

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.width = blueprint.state_size

    def forward(self, vectors: Vectors, given: ContextInput) -> tuple[Vectors, Tensor, Signals]:
        key = given.memory.encoding.values["key_vector"][:, None].expand(
            -1, given.hidden.shape[1], -1
        )
        return (*vectors[:-1], key, vectors[-1]), given.history, {}
