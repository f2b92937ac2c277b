"""Settings of this process that make training faster on a CPU."""

import ctypes
import platform
import time

import torch

from summ_core.processes import fit_threads

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # glibc's names for them
_KEPT_BYTES = 1 << 30


def tune_process(threads: int | None = None) -> None:
    torch.set_flush_denormal(True)  # denormals slow a CPU many times over
    fit_threads()
    torch.set_num_threads(threads or torch.get_num_threads())
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each step hands its large tensors back to the system, and faults them in again.
        for setting in (_TRIM_THRESHOLD, _MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(setting, _KEPT_BYTES)


def seconds_spent(on_cpu: bool = True) -> float:
    """Return the time in seconds on the clock that times training.

    If training is `on_cpu` with one thread, the clock is this process's CPU time, which leaves out
    other work on its core. Otherwise it is the wall clock.
    """
    return time.process_time() if on_cpu and torch.get_num_threads() == 1 else time.perf_counter()
