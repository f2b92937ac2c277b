"""A training step as a share of this machine's matrix-product peak, and where the rest goes."""

import time
from collections import Counter

import torch
from torch.profiler import profile

from benchmarks.workers import ours, workload
from benchmarks.workers.workload import BATCH, DECODER, EMBEDDING, ENCODER, SOURCE, TARGET, Job

_KINDS = {
    "the encoder's LSTMs": ("mkldnn_rnn",),
    "products at each step, which wait on memory": ("bmm", "_Product"),
    "other matrix products": ("mm",),
    "elementwise passes, mostly the concat score's": ("_Score", "div", "sigmoid", "add", "sum"),
    "softmaxes, over words and in attention": ("softmax",),
}


def fastest(job: Job, times: int = 7) -> float:
    def seconds() -> float:
        started = time.perf_counter()
        job()
        return time.perf_counter() - started

    return min(seconds() for _ in range(times))


def operations(attention: str) -> int:
    """Count the operations of one training step's matrix products, padding included."""
    width = 2 * ENCODER
    keys = width * DECODER * (attention == "concat")
    for_a_source_word = 2 * 4 * ENCODER * (EMBEDDING + ENCODER) + keys
    cell = 4 * DECODER * (EMBEDDING + 2 * DECODER)
    reading = DECODER * width + 2 * SOURCE * width
    writing = (width + DECODER) * DECODER + DECODER * workload.OUTPUT_WORDS
    return 6 * BATCH * (SOURCE * for_a_source_word + TARGET * (cell + reading + writing))


def main() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    square = torch.randn(2048, 2048)
    peak = 2 * len(square) ** 3 / fastest(lambda: square @ square)
    print(f"Peak on one thread: {peak / 1e9:.0f} GFLOPS")
    for attention in ("concat", "general"):
        step = ours.train(attention)
        rate = operations(attention) / fastest(step)
        print(f"{attention}: {rate / 1e9:.0f} GFLOPS, {rate / peak:.0%} of the peak")
        with profile() as profiled:
            step()
        spent: Counter[str] = Counter()
        for event in profiled.key_averages():
            kinds = (kind for kind, names in _KINDS.items() if any(n in event.key for n in names))
            spent[next(kinds, "small operations and copies")] += event.self_cpu_time_total
        for kind, microseconds in spent.most_common():
            print(f"  {microseconds / spent.total():4.0%}  {kind}")


if __name__ == "__main__":
    main()
