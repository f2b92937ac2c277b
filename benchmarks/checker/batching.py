"""Several texts with their claims as one padded batch, which a GPU needs to be kept busy."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from benchmarks.checker.claims import Claim
from summ_core.check.result import KINDS
from summ_core.check.verdict.encoder import Claims, Memory
from summ_core.check.verdict.inputs import Codec, Encoded, batches
from summ_core.check.verdict.network import Logits, Network
from summ_core.check.verdict.windows import Windows

_PIECES = 400  # of the claims that share a row
_NO_KIND = -1


class Row(NamedTuple):
    """A row holds the claims that are set against the same windows of one text."""

    text: Windows
    encoded: list[Encoded]
    claims: list[Claim]


class Labels(NamedTuple):
    is_claim: Tensor  # [N]
    is_true: Tensor  # [N]
    is_wrong: Tensor  # [Q] of all the claims' pieces, end to end
    kinds: Tensor  # [Q] the number of a wrong piece's kind, if it is known
    owners: Tensor  # [Q]


class Batch(NamedTuple):
    windows: Tensor  # [W, pieces]
    seen: Tensor  # [B, S] each row's text, as places in the flattened windows
    claims: Claims
    labels: Labels

    def to(self, device: torch.device) -> "Batch":
        claims, labels = ([x.to(device) for x in own] for own in (self.claims, self.labels))
        return Batch(
            self.windows.to(device), self.seen.to(device), Claims(*claims), Labels(*labels)
        )

    def logits(self, network: Network) -> Logits:
        places, read = self.seen.flatten(), network.encoder.read(self.windows)
        memories = [
            Memory(
                *(x.flatten(0, 1).index_select(0, places).view(*self.seen.shape, -1) for x in own)
            )
            for own in read
        ]
        return network(memories, self.claims)


def rows_of(codec: Codec, statements: Sequence[str], claims: Sequence[Claim]) -> Iterator[Row]:
    text, by_text = codec.windows(statements), {claim.text: claim for claim in claims}
    encoded = sorted((codec.encode(text, claim) for claim in by_text), key=lambda x: x.windows)
    for group in batches(encoded, _PIECES):
        yield Row(text, group, [by_text[claim.text] for claim in group])


def collated(codec: Codec, rows: Sequence[Row]) -> Batch:
    needed = [[codec.framed(x.text.pieces_of(n)) for n in x.encoded[0].windows] for x in rows]
    windows = {window: n for n, window in enumerate(dict.fromkeys(chain(*needed)))}
    width = max(map(len, windows))
    seen = [[windows[x] * width + i for x in own for i in range(1, len(x))] for own in needed]
    each = [codec.claims(row.text, row.encoded) for row in rows]
    longest = max(map(len, seen))
    claims = Claims(
        pieces=_padded([x.pieces for x in each], -1),
        owners=_padded([x.owners for x in each], -1),
        places=_padded([x.places for x in each], 1),
        overlap=_padded([x.overlap for x in each], 0),
        relevance=_padded(
            [functional.pad(x.relevance, (0, longest - len(x.is_text))) for x in each], 0
        ),
        is_text=_padded([x.is_text for x in each], 0),
    )
    pieces, places = list(map(torch.tensor, windows)), list(map(torch.tensor, seen))
    return Batch(_padded(pieces, -1), _padded(places, 0), claims, _labels(rows))


def _padded(rows: list[Tensor], value: int) -> Tensor:
    return pad_sequence(rows, batch_first=True, padding_value=value)


def _labels(rows: Sequence[Row]) -> Labels:
    pairs = [pair for row in rows for pair in zip(row.encoded, row.claims, strict=True)]
    pieces = []
    for number, (encoded, claim) in enumerate(pairs):
        for a, b in [(0, 0), *encoded.spans, (0, 0)]:
            kinds = [kind for start, end, kind in claim.errors if a < end and start < b]
            kind = list(KINDS).index(kinds[0]) if kinds and kinds[0] else _NO_KIND
            pieces.append((bool(kinds), kind, number))
    is_claim, is_true = torch.tensor([(x.is_claim, not x.errors) for _, x in pairs]).T
    return Labels(is_claim, is_true, *torch.tensor(pieces).T)
