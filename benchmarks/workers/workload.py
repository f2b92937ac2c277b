"""The work that every RNN is given, and the loop that serves it. Needs torch alone."""

import sys
import time
from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor

SOURCE, TARGET, BATCH, BEAM = 400, 60, 16, 5
# JoeyNMT's attention and readout are as wide as its decoder, so ours are too.
WORDS, OUTPUT_WORDS, EMBEDDING, ENCODER, DECODER = 12_000, 4_000, 96, 96, 192
LAYERS, HEADS, FEED_FORWARD = 2, 4, 384  # a Transformer is as wide as its embeddings
FIRST_WORD = 4  # both systems keep lower ids for special tokens

Job = Callable[[], object]


class Work(NamedTuple):
    source: Tensor  # [B, S] with ids in the padding too
    lengths: Tensor  # [B] longest first, down to half of it
    target: Tensor  # [B, T]

    @property
    def mask(self) -> Tensor:
        return torch.arange(self.source.shape[1]) < self.lengths[:, None]


def random_work(documents: int = BATCH, source: int = SOURCE) -> Work:
    torch.manual_seed(0)
    return Work(
        torch.randint(FIRST_WORD, WORDS, (documents, source)),
        torch.linspace(source, source // 2, documents).long(),
        torch.randint(FIRST_WORD, OUTPUT_WORDS, (documents, TARGET)),
    )


def serve(makers: Mapping[str, Callable[..., Job]]) -> None:
    """Read lines such as `train concat`, and answer each with the seconds that the job took."""
    torch.set_flush_denormal(True)
    answers, sys.stdout = sys.stdout, sys.stderr

    @cache
    def warmed_up(request: str) -> Job:
        name, *arguments = request.split()
        job = makers[name](*arguments)
        job()
        return job

    for request in sys.stdin:
        job = warmed_up(request)
        started = time.perf_counter()
        job()
        print(time.perf_counter() - started, file=answers, flush=True)
