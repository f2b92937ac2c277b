"""Train our part of the default checker.

python -m benchmarks.checker.train DATA OUT.safetensors --shares N... [--start-from FILE] [--seed N]
"""

import argparse
import random
import time
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from benchmarks.checker import claims as sources
from benchmarks.checker.claims import Case, Claim
from benchmarks.checker.edits import with_edits
from summ_core.check.result import KINDS
from summ_core.check.statements import statements_in
from summ_core.check.verdict.network import Logits
from summ_core.check.verdict.stored import open_trained, save_trained
from summ_core.check.verdict.trained import Encoded, TrainedJudge, batches
from summ_core.check.verdict.windows import MOST_WINDOWS, Windows
from summ_core.training.machine import tune_process

OPEN_TEXTS = 12  # whose batches are mixed, and whose windows are kept meanwhile
CLAIMS_A_STEP = 12
WARMUP = 0.03
WORD_WEIGHT, KIND_WEIGHT = 3.0, 0.3
SMOOTHING = 0.02
RATES = {"up": 5e-4, "down": 5e-4, "focus": 2e-2, "mixture": 3e-3}
HEAD_RATE = 7e-4

Batch = tuple[Windows, list[Encoded], list[Claim]]


def cases(data: Path, draw: random.Random, shares: list[float]) -> list[Case]:
    every = [
        sources.fictional(sources.FICTIONAL, draw),
        sources.summedits(data),
        sources.ragtruth(data, "qa", draw),
        sources.ragtruth(data, "data2txt", draw),
        sources.defacto(data),
        (with_edits(case, draw) for case in sources.fictional(sources.PAIRS, draw)),
    ]
    found = [
        x for share, part in zip(shares, every, strict=False) for x in part if draw.random() < share
    ]
    return draw.sample(found, len(found))


def mixed_batches(judge: TrainedJudge, waiting: list[Case], draw: random.Random) -> Iterator[Batch]:
    opened: list[list[Batch]] = []
    while waiting or opened:
        while waiting and len(opened) < OPEN_TEXTS:
            opened.append(list(_batches_of(judge, waiting.pop(), draw)))
        yield from (own.pop() for own in opened)
        opened = list(filter(None, opened))


def _batches_of(judge: TrainedJudge, case: Case, draw: random.Random) -> Iterator[Batch]:
    text = judge.windows(tuple(statement.prose for statement in statements_in(case.text)))
    labels = {claim.text: claim for claim in case.claims}
    encoded = [judge.encode(text, claim) for claim in draw.sample(list(labels), len(labels))]
    for batch in batches(sorted(encoded, key=lambda claim: claim.windows)):
        yield text, batch, [labels[claim.text] for claim in batch]


def losses(logits: Logits, encoded: list[Encoded], claims: list[Claim]) -> Tensor:
    """Sum over the claims the losses of the verdict, of "no claim", of the words, and of kinds."""
    entropy = functional.binary_cross_entropy_with_logits
    is_claim = torch.tensor([claim.is_claim for claim in claims])
    wanted = torch.tensor([SMOOTHING if claim.errors else 1 - SMOOTHING for claim in claims])
    verdict = entropy(logits.support[is_claim], wanted[is_claim], reduction="sum")
    no_claim = entropy(logits.no_claim, (~is_claim).float(), reduction="sum")
    words = kinds = torch.zeros(())
    every = logits.errors.split([len(claim.pieces) + 2 for claim in encoded])
    for own, pieces, claim in zip(every, encoded, claims, strict=True):
        is_wrong = torch.zeros(len(own))
        for start, end, kind in claim.errors:
            inside = [1 + i for i, (a, b) in enumerate(pieces.spans) if a < end and start < b]
            is_wrong[inside] = 1
            if kind and inside:
                kinds = kinds - own[inside].log_softmax(1)[:, list(KINDS).index(kind)].mean()
        words = words + entropy(own.logsumexp(1), is_wrong)
    return torch.stack([verdict, no_claim, WORD_WEIGHT * words, KIND_WEIGHT * kinds])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--start-from", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rate", type=float, default=1.0, help="a factor on all learning rates")
    parser.add_argument(
        "--shares",
        type=float,
        nargs="+",
        required=True,
        help="of each source of claims, as docs/checker.md lists them; the last may be left out",
    )
    args = parser.parse_args()
    tune_process(args.threads)
    torch.manual_seed(args.seed)
    draw = random.Random(args.seed)
    judge = open_trained(args.start_from, windows_kept=2 * OPEN_TEXTS * MOST_WINDOWS)
    planned = list(mixed_batches(judge, cases(args.data, draw, args.shares), draw))
    own = judge.network.own_parameters()
    rates = [args.rate * RATES.get(name.rpartition(".")[2], HEAD_RATE) for name in own]
    optimizer = torch.optim.Adam(
        [{"params": [x]} for x in own.values()], betas=(0.9, 0.99), fused=True
    )
    print(f"{sum(len(batch[1]) for batch in planned):,} claims in {len(planned):,} batches")
    started, sums, counted, held = time.process_time(), torch.zeros(4), 0, 0
    for number, (text, encoded, claims) in enumerate(planned, 1):
        parts = losses(judge.logits(text, encoded), encoded, claims)
        (parts.sum() / CLAIMS_A_STEP).backward()
        sums, counted, held = sums + parts.detach(), counted + len(claims), held + len(claims)
        if held >= CLAIMS_A_STEP:
            done = number / len(planned)
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(done / WARMUP, (1 - done) / (1 - WARMUP))
            torch.nn.utils.clip_grad_norm_(own.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            held = 0
        if number % 50 == 0 or number == len(planned):
            means = " ".join(f"{x:.3f}" for x in sums / counted)
            print(f"{number} {(time.process_time() - started) / 60:.1f} min  {means}", flush=True)
            save_trained(judge, args.out)
            sums, counted = torch.zeros(4), 0


if __name__ == "__main__":
    main()
