"""The default checker, which gives a verdict and points at the words."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from threading import Lock

import torch
from torch import Tensor

from summ_core.check.result import KINDS
from summ_core.check.verdict import DOUBTFUL_BELOW, Mark, Verdict
from summ_core.check.verdict.encoder import Claims, Memory
from summ_core.check.verdict.inputs import Codec, Encoded, batches
from summ_core.check.verdict.network import Logits, Network
from summ_core.check.verdict.windows import MOST_WINDOWS, Pieces, Windows

_MARKED = 0.5  # a piece is marked if its chance of error is this share of its claim's highest
_NO_CLAIM = 0.8  # to pass over a claim costs more than to judge a greeting
_WORD = re.compile(r"\w+(?:[-'’.,]\w+)*|\S")


class TrainedJudge:
    """This judge rates each claim's support with the trained network, and marks wrong words.

    It caches the last windows that it encoded, so a text's next summary does not encode them again.
    """

    def __init__(self, network: Network, codec: Codec) -> None:
        self.network, self.codec = network, codec
        self._device = network.mixture.device
        self._read = lru_cache(MOST_WINDOWS)(self._read_afresh)
        self._windows = lru_cache(1)(codec.windows)
        self._lock = Lock()  # visitors take turns, which bounds the memory

    def verdicts(self, statements: Sequence[str], claims: Sequence[str]) -> Iterator[Verdict]:
        text = self._windows(tuple(statements))
        for batch in batches([self.codec.encode(text, claim) for claim in claims]):
            with self._lock, torch.no_grad():
                logits = self._logits(text, batch)
            errors = logits.errors.cpu().split([len(claim.pieces) + 2 for claim in batch])
            chances = logits.support.sigmoid().tolist(), logits.no_claim.sigmoid().tolist()
            for claim, support, no_claim, own in zip(batch, *chances, errors, strict=True):
                if no_claim > _NO_CLAIM:
                    yield Verdict(1.0, is_claim=False)
                else:
                    marks = _marks(claim, own[1:-1]) if support < DOUBTFUL_BELOW else ()
                    yield Verdict(support, marks=marks)

    def _logits(self, text: Windows, claims: Sequence[Encoded]) -> Logits:
        read = [self._read(text.pieces_of(window)) for window in claims[0].windows]
        memories = [
            Memory(*map(torch.cat, zip(*layer, strict=True))) for layer in zip(*read, strict=True)
        ]
        joined = Claims(*(x.to(self._device) for x in self.codec.claims(text, claims)))
        return self.network(memories, joined)

    def _read_afresh(self, window: Pieces) -> list[Memory]:
        """Encode a window of the text, and return each layer's keys and values without [CLS].

        Each claim brings a [CLS] of its own.
        """
        pieces = torch.tensor(self.codec.framed(window), device=self._device)
        return [Memory(keys[1:], values[1:]) for keys, values in self.network.encoder.read(pieces)]


def _marks(claim: Encoded, errors: Tensor) -> tuple[Mark, ...]:
    """Return the claim's runs of words that are likely wrong, each with its kind, worst first.

    `errors` holds logits, [pieces, kinds].
    """
    chances = errors.logsumexp(1).sigmoid().tolist()
    least = _MARKED * max(chances, default=0)
    words = [word.span() for word in _WORD.finditer(claim.text)]
    held = [
        [i for i, (a, b) in enumerate(claim.spans) if a < end and start < b] for start, end in words
    ]
    found = []
    for is_marked, group in groupby(
        zip(words, held, strict=True), lambda word: any(chances[i] >= least for i in word[1])
    ):
        if is_marked:
            spans, pieces = zip(*group, strict=True)
            inside = [i for own in pieces for i in own]
            kind = list(KINDS)[int(errors[inside].logsumexp(0).argmax())]
            found.append((max(chances[i] for i in inside), Mark(spans[0][0], spans[-1][1], kind)))
    return tuple(mark for _, mark in sorted(found, reverse=True))
