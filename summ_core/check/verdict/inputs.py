"""Texts and claims as the tensors that the checker's network reads."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import torch

from summ_core.check.verdict.encoder import Claims
from summ_core.check.verdict.windows import Pieces, Windows, shared_runs

_WINDOW = 300  # pieces
_LONGEST_CLAIM = 400
_BATCH = 200  # pieces of claims


class Encoded(NamedTuple):
    text: str
    pieces: Pieces
    spans: list[tuple[int, int]]  # of the pieces, in characters
    windows: tuple[int, ...]


class Codec:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer.backend_tokenizer
        self._first, self._last = tokenizer.cls_token_id, tokenizer.sep_token_id

    def windows(self, statements: Sequence[str]) -> Windows:
        return Windows(statements, lambda text: self._encoding(text).ids, _WINDOW)

    def encode(self, text: Windows, claim: str) -> Encoded:
        found = self._encoding(text.with_capitals(claim))
        pieces, spans = tuple(found.ids[:_LONGEST_CLAIM]), found.offsets[:_LONGEST_CLAIM]
        return Encoded(claim, pieces, spans, text.chosen(claim))

    def framed(self, pieces: Pieces) -> Pieces:
        return self._first, *pieces, self._last

    def claims(self, text: Windows, claims: Sequence[Encoded]) -> Claims:
        """Build one batch of input tensors from claims that read the same windows of the text.

        The claims see all of each window except its [CLS].
        """
        windows = claims[0].windows
        # [S] each piece's statement; the [SEP] that ends a window has none
        holders = [
            number
            for window in windows
            for number in (*(n for n in text.windows[window] for _ in text.pieces[n]), -1)
        ]
        ratings = [text.relevance(claim.text) | {-1: 1.0} for claim in claims]
        relevance = torch.tensor([[rating.get(n, 0.0) for n in holders] for rating in ratings])
        rows = [self.framed(claim.pieces) for claim in claims]
        whole = tuple(piece for window in windows for piece in text.pieces_of(window))
        runs = [run for row in rows for run in shared_runs(row, whole)]
        known = [x for claim in claims for x in (0, *text.has_stems(claim.text, claim.spans), 0)]
        return Claims(
            pieces=torch.tensor([piece for row in rows for piece in row]),
            owners=torch.tensor([number for number, row in enumerate(rows) for _ in row]),
            places=torch.tensor([place for row in rows for place in range(len(row))]),
            overlap=torch.column_stack([torch.tensor(runs), torch.tensor(known)]),
            relevance=relevance - 1,
            is_text=torch.ones(len(holders), dtype=torch.bool),
        )

    def _encoding(self, text: str) -> Any:
        valid = text.encode(errors="replace").decode()
        return self._tokenizer.encode(valid, add_special_tokens=False)


def batches(claims: Sequence[Encoded], size: int = _BATCH) -> Iterator[list[Encoded]]:
    """Batch consecutive claims that read the same windows, up to `size` pieces in a batch."""
    for _, group in groupby(claims, lambda claim: claim.windows):
        batch: list[Encoded] = []
        for claim in group:
            if batch and sum(len(x.pieces) for x in (*batch, claim)) > size:
                yield batch
                batch = []
            batch.append(claim)
        yield batch
