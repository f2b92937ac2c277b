"""Our checker's network: the base model, low-rank updates, and heads for claims and their words."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from summ_core.check.result import KINDS
from summ_core.check.verdict.encoder import Claims, Encoder, Memory
from summ_core.check.verdict.windows import LONGEST_RUN

_HIDDEN = 256
_BASE_WEIGHT = 0.4  # the base model is surer of itself than summaries bear out
_RARE = -5.0  # the logit that a kind of error starts from


class Logits(NamedTuple):
    support: Tensor  # [N]
    no_claim: Tensor  # [N]
    errors: Tensor  # [Q, kinds] each against a logit of 0 for no error


class Network(nn.Module):
    """This network rates a sentence's support, whether it is a claim, and each word piece's error.

    The base model is frozen: only the added parameters need gradients, and only they are stored.
    """

    def __init__(self, base: Any) -> None:
        super().__init__()
        base.requires_grad_(False)
        self.encoder = Encoder(base.deberta)
        self.pooler, self.classifier = base.pooler.float(), base.classifier.float()
        self.entailment = base.config.label2id["entailment"]
        size = base.config.hidden_size
        self.word = nn.Linear(2 * size, _HIDDEN)
        self.runs = nn.Embedding((LONGEST_RUN + 1) ** 2, _HIDDEN)
        self.stem = nn.Embedding(2, _HIDDEN)
        self.kinds = nn.Linear(_HIDDEN, len(KINDS))
        self.whole = nn.Linear(size + _HIDDEN, _HIDDEN)
        self.verdict = nn.Linear(_HIDDEN, 2)
        self.mixture = nn.Parameter(torch.tensor([_BASE_WEIGHT, -0.2]))
        nn.init.normal_(self.runs.weight, std=0.2)
        nn.init.normal_(self.stem.weight, std=0.2)
        nn.init.constant_(self.kinds.bias, _RARE)
        nn.init.zeros_(self.verdict.weight)
        self.verdict.bias.data = torch.tensor([0.0, _RARE])

    def own_parameters(self) -> dict[str, nn.Parameter]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    def forward(self, text: list[Memory], claims: Claims) -> Logits:
        """Compute the logits of each claim's support, of its being no claim, and of its errors.

        The claims of a batch's texts come out concatenated, without their padding.
        """
        layers = self.encoder(text, claims)
        held = claims.owners >= 0
        is_first, (before, after, stem) = claims.places[held] == 0, claims.overlap[held].T
        # The last layer knows the verdict, and an earlier one still knows which word it rests on.
        last, earlier = layers[-1][held], layers[2 * len(layers) // 3 - 1][held]
        overlap = self.runs(before * (LONGEST_RUN + 1) + after) + self.stem(stem)
        words = nn.functional.gelu(self.word(torch.cat([last, earlier], 1)) + overlap)  # [Q, H]
        errors = self.kinds(words)

        firsts = last[is_first]  # [N, D]
        numbers = torch.arange(len(firsts), device=firsts.device)
        is_other = (is_first.cumsum(0) - 1 != numbers[:, None]) | is_first  # [N, Q]
        doubts = errors.logsumexp(1).masked_fill(is_other, -torch.inf)
        worst = doubts.softmax(1) @ words
        own = self.verdict(nn.functional.gelu(self.whole(torch.cat([firsts, worst], 1))))

        labels = self.classifier(self.pooler(firsts[:, None]))  # [N, labels]
        is_entailment = torch.arange(labels.shape[1], device=labels.device) == self.entailment
        entailed = labels[:, self.entailment] - labels[:, ~is_entailment].logsumexp(1)
        support = own[:, 0] + torch.stack([entailed, doubts.amax(1)], 1) @ self.mixture
        return Logits(support, own[:, 1], errors)
