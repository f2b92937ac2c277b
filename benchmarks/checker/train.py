"""Train our part of the default checker, on the device that SUMMSCOPE_DEVICE names.

python -m benchmarks.checker.train DATA OUT.safetensors --passes N... [--start-from FILE]
"""

import argparse
import math
import random
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader, Dataset

from benchmarks.checker import claims as sources
from benchmarks.checker.batching import Batch, Labels, Row, collated, rows_of
from benchmarks.checker.claims import Case
from benchmarks.checker.edits import edited
from summ_core.check.statements import statements_in
from summ_core.check.verdict.inputs import Codec
from summ_core.check.verdict.network import Logits
from summ_core.check.verdict.stored import open_trained, save_trained
from summ_core.training.machine import tune_process

CASES_A_POOL = 48  # whose rows are sorted by size, so that batches hold little padding
CLAIMS_A_STEP = 100  # about; a fixed divisor weighs a claim alike in batches of any size
WARMUP = 0.04
WORD_WEIGHT, KIND_WEIGHT = 3.0, 0.3
SMOOTHING = 0.02
RATES = {"up": 7e-4, "down": 7e-4, "focus": 2e-2, "mixture": 3e-3}
HEAD_RATE = 7e-4


class Source(NamedTuple):
    read: Callable[[Path, random.Random], Iterable[Case]]
    is_edited: bool = True


SOURCES = [
    Source(lambda _, draw: sources.fictional(sources.FICTIONAL, draw)),
    Source(lambda _, draw: sources.fictional(sources.PAIRS, draw)),
    Source(lambda _, draw: sources.fictional(sources.FAMILIES, draw)),
    Source(lambda data, _: sources.summedits(data), is_edited=False),
    Source(lambda data, draw: sources.ragtruth(data, "qa", draw), is_edited=False),
    Source(lambda data, draw: sources.ragtruth(data, "data2txt", draw), is_edited=False),
    Source(lambda data, _: sources.defacto(data), is_edited=False),
    Source(lambda data, _: sources.news(data)),
    Source(sources.dialogues),
]


def planned(data: Path, passes: list[float], draw: random.Random) -> list[tuple[Case, bool]]:
    """List the cases in the order of training, each with whether edits are added to it."""
    found = []
    for source, count in zip(SOURCES, passes, strict=True):
        cases = list(source.read(data, draw)) if count else []
        every = cases * math.floor(count) + draw.sample(cases, round(count % 1 * len(cases)))
        found += [(case, source.is_edited) for case in every]
    return draw.sample(found, len(found))


@dataclass
class Pools(Dataset[list[Batch]]):
    codec: Codec
    cases: list[tuple[Case, bool]]
    seed: int
    rows: int

    def __len__(self) -> int:
        return math.ceil(len(self.cases) / CASES_A_POOL)

    def __getitem__(self, number: int) -> list[Batch]:
        draw, rows = random.Random(f"{self.seed} {number}"), list[Row]()
        for (text, claims), is_edited in self.cases[number :: len(self)]:
            added = edited(_statements(text), claims, draw) if is_edited else []
            every = [*added, *claims]  # where an edit repeats a claim, the claim's label holds
            rows += rows_of(self.codec, _statements(text), every)
        rows.sort(key=lambda row: len(row.encoded[0].windows) + draw.random())
        steps = [rows[i : i + self.rows] for i in range(0, len(rows), self.rows)]
        return [collated(self.codec, own) for own in draw.sample(steps, len(steps))]


@cache
def _statements(text: str) -> list[str]:
    return [statement.prose for statement in statements_in(text)]


def losses(logits: Logits, labels: Labels) -> Tensor:
    """Sum over the claims the losses of the verdict, of "no claim", of the words, and of kinds."""
    entropy = functional.binary_cross_entropy_with_logits
    is_claim, is_true, is_wrong, kinds, owners = labels
    wanted = torch.where(is_true, 1 - SMOOTHING, SMOOTHING)
    verdict = entropy(logits.support, wanted, is_claim.float(), reduction="sum")
    no_claim = entropy(logits.no_claim, (~is_claim).float(), reduction="sum")
    # Each claim counts once, however many pieces it has or marks.
    sizes, marked = (owners.bincount(x)[owners].float() for x in (None, (kinds >= 0).float()))
    words = entropy(logits.errors.logsumexp(1), is_wrong.float(), 1 / sizes, reduction="sum")
    each = functional.cross_entropy(logits.errors, kinds, ignore_index=-1, reduction="none")
    kind = (each / marked.clamp(min=1)).sum()
    return torch.stack([verdict, no_claim, WORD_WEIGHT * words, KIND_WEIGHT * kind])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--start-from", type=Path)
    parser.add_argument("--rows", type=int, default=1, help="of claims in a step; a GPU needs 8")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=0, help="processes that make the batches")
    parser.add_argument("--rate", type=float, default=1.0, help="a factor on all learning rates")
    parser.add_argument(
        "--passes",
        type=float,
        nargs=len(SOURCES),
        required=True,
        help="over each source of claims, as docs/check.md lists them",
    )
    args = parser.parse_args()
    tune_process(1)
    torch.manual_seed(args.seed)
    torch.set_float32_matmul_precision("high")
    judge = open_trained(args.start_from)
    own, device = judge.network.own_parameters(), judge.network.mixture.device
    rates = {name: args.rate * RATES.get(name.rpartition(".")[2], HEAD_RATE) for name in own}
    groups = [
        {"params": [own[name] for name in own if rates[name] == rate], "peak": rate}
        for rate in sorted(set(rates.values()))
    ]
    optimizer = torch.optim.Adam(groups, betas=(0.9, 0.99), fused=True)
    pools = Pools(
        judge.codec, planned(args.data, args.passes, random.Random(args.seed)), args.seed, args.rows
    )
    loader = DataLoader(pools, batch_size=None, num_workers=args.workers, collate_fn=list)
    started, sums, counted, seen = time.monotonic(), torch.zeros(4, device=device), 0, 0
    for number, pool in enumerate(loader, 1):
        for step, batch in enumerate(pool):
            done = (number - 1 + (step + 0.5) / len(pool)) / len(pools)
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * min(done / WARMUP, (1 - done) / (1 - WARMUP))
            placed = batch.to(device)
            parts = losses(placed.logits(judge.network), placed.labels)
            (parts.sum() / CLAIMS_A_STEP).backward()
            torch.nn.utils.clip_grad_norm_(own.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            sums, counted = sums + parts.detach(), counted + len(batch.labels.is_claim)
        if number % args.rows == 0 or number == len(pools):
            seen, means = seen + counted, " ".join(f"{x:.3f}" for x in sums / counted)
            print(
                f"{done:4.0%} {time.monotonic() - started:.0f} s, {seen:,} claims: {means}",
                flush=True,
            )
            save_trained(judge, args.out)
            sums, counted = torch.zeros_like(sums), 0


if __name__ == "__main__":
    main()
