"""The default checker, which gives a verdict and points at the words."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from threading import Lock
from typing import Any, NamedTuple

import torch
from torch import Tensor

from summ_core.check.result import KINDS
from summ_core.check.verdict import DOUBTFUL_BELOW, Mark, Verdict
from summ_core.check.verdict.encoder import Claims, Memory
from summ_core.check.verdict.network import Logits, Network
from summ_core.check.verdict.windows import MOST_WINDOWS, Pieces, Windows, shared_runs

_WINDOW = 300  # pieces
_LONGEST_CLAIM = 400
_BATCH = 200  # pieces of claims
_MARKED = 0.5  # a piece is marked if its chance of error is this share of its claim's highest
_NO_CLAIM = 0.8  # to pass over a claim costs more than to judge a greeting
_WORD = re.compile(r"\w+(?:[-'’.,]\w+)*|\S")


class Encoded(NamedTuple):
    text: str
    pieces: Pieces
    spans: list[tuple[int, int]]  # of the pieces, in characters
    windows: tuple[int, ...]


class TrainedJudge:
    """It keeps the last windows that it read, so that a text's next summary costs only itself."""

    def __init__(self, network: Network, tokenizer: Any, windows_kept: int = MOST_WINDOWS) -> None:
        self.network = network
        self._tokenizer = tokenizer.backend_tokenizer
        self._first, self._last = tokenizer.cls_token_id, tokenizer.sep_token_id
        self._read = lru_cache(windows_kept)(self._read_afresh)
        self.windows = lru_cache(1)(self._windows_afresh)
        self._lock = Lock()  # visitors take turns, which bounds the memory

    def verdicts(self, statements: Sequence[str], claims: Sequence[str]) -> Iterator[Verdict]:
        text = self.windows(tuple(statements))
        for batch in batches([self.encode(text, claim) for claim in claims]):
            with self._lock, torch.no_grad():
                logits = self.logits(text, batch)
            errors = logits.errors.split([len(claim.pieces) + 2 for claim in batch])
            chances = logits.support.sigmoid().tolist(), logits.no_claim.sigmoid().tolist()
            for claim, support, no_claim, own in zip(batch, *chances, errors, strict=True):
                if no_claim > _NO_CLAIM:
                    yield Verdict(1.0, is_claim=False)
                else:
                    marks = _marks(claim, own[1:-1]) if support < DOUBTFUL_BELOW else ()
                    yield Verdict(support, marks=marks)

    def encode(self, text: Windows, claim: str) -> Encoded:
        found = self._encoding(text.with_capitals(claim))
        pieces, spans = tuple(found.ids[:_LONGEST_CLAIM]), found.offsets[:_LONGEST_CLAIM]
        return Encoded(claim, pieces, spans, text.chosen(claim))

    def logits(self, text: Windows, claims: Sequence[Encoded]) -> Logits:
        """Run claims that have the same windows. Each has a piece before it and one after."""
        windows = claims[0].windows
        read = [self._read(text.pieces_of(window)) for window in windows]
        memories = [
            Memory(*(torch.cat(parts, 1) for parts in zip(*layer, strict=True)))
            for layer in zip(*read, strict=True)
        ]
        # [S] each piece's statement; the [SEP] that ends a window has none
        holders = [
            number
            for window in windows
            for number in (*(n for n in text.windows[window] for _ in text.pieces[n]), -1)
        ]
        ratings = [text.relevance(claim.text) | {-1: 1.0} for claim in claims]
        relevance = self._tensor([[rating.get(n, 0.0) for n in holders] for rating in ratings])
        rows = [(self._first, *claim.pieces, self._last) for claim in claims]
        owners = self._tensor([number for number, row in enumerate(rows) for _ in row])
        pieces = self._tensor([piece for row in rows for piece in row])
        places = self._tensor([place for row in rows for place in range(len(row))])
        whole = tuple(piece for window in windows for piece in text.pieces_of(window))
        runs = self._tensor([run for row in rows for run in shared_runs(row, whole)])
        return self.network(memories, Claims(pieces, owners, places, relevance[owners] - 1), runs)

    def _windows_afresh(self, statements: tuple[str, ...]) -> Windows:
        return Windows(statements, lambda text: self._encoding(text).ids, _WINDOW)

    def _read_afresh(self, window: Pieces) -> list[Memory]:
        """A claim brings a [CLS] of its own, so the window's is left out."""
        memories = self.network.encoder.read(self._tensor([self._first, *window, self._last]))
        return [Memory(keys[:, 1:], values[:, 1:]) for keys, values in memories]

    def _encoding(self, text: str) -> Any:
        valid = text.encode(errors="replace").decode()
        return self._tokenizer.encode(valid, add_special_tokens=False)

    def _tensor(self, values: Sequence[Any]) -> Tensor:
        return torch.tensor(values, device=self.network.mixture.device)


def batches(claims: Sequence[Encoded]) -> Iterator[list[Encoded]]:
    """Put together neighbours that have the same windows, up to a size that runs well."""
    for _, group in groupby(claims, lambda claim: claim.windows):
        batch: list[Encoded] = []
        for claim in group:
            if batch and sum(len(x.pieces) for x in (*batch, claim)) > _BATCH:
                yield batch
                batch = []
            batch.append(claim)
        yield batch


def _marks(claim: Encoded, errors: Tensor) -> tuple[Mark, ...]:
    """Mark runs of whole words, each with its likeliest kind. `errors` is [pieces, kinds]."""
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
