"""Devices, threads, and the processes that torchrun starts. Importing this does not load torch."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from summ_core.errors import SummscopeError

if TYPE_CHECKING:
    import torch

DEVICE_VARIABLE = "SUMMSCOPE_DEVICE"
THREADS_VARIABLE = "OMP_NUM_THREADS"

_Value = TypeVar("_Value")


def processors() -> int:
    """Count the CPUs that this process may use, given its CPU affinity and cgroup quota."""
    import joblib  # type: ignore[import-untyped]

    return joblib.cpu_count()


@cache
def fit_threads() -> None:
    """Cap torch's threads at the number of usable CPUs, unless OMP_NUM_THREADS is set.

    This runs once. Torch itself knows nothing of a CPU quota.
    """
    import torch

    if not os.environ.get(THREADS_VARIABLE):
        torch.set_num_threads(min(torch.get_num_threads(), processors()))


def find_device(name: str | None = None) -> "torch.device":
    """Return the torch device `name`; by default, that in SUMMSCOPE_DEVICE, or else the CPU."""
    import torch

    fit_threads()  # every network is placed through here
    name = name or os.environ.get(DEVICE_VARIABLE) or "cpu"
    try:
        device = torch.device(name)
        torch.ones(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError):
        raise SummscopeError(f"The device {name!r} is not available here; try cpu.") from None
    return device


@contextmanager
def joined(device: str = "cpu") -> Iterator[str]:
    """Join torchrun's process group, if there is one, and yield this process's device name."""
    if "LOCAL_RANK" not in os.environ or "MASTER_ADDR" not in os.environ:
        yield device
        return
    import torch

    on_gpus = device == "cuda" and torch.cuda.is_available()
    if on_gpus:
        device = f"cuda:{os.environ['LOCAL_RANK']}"
        torch.cuda.set_device(device)
    torch.distributed.init_process_group("nccl" if on_gpus else "gloo")
    try:
        yield device
    finally:
        torch.distributed.destroy_process_group()


def rank() -> int:
    return _group().get_rank() if _group() else 0


def count() -> int:
    return _group().get_world_size() if _group() else 1


def own_share(items: list[_Value]) -> list[_Value]:
    return items[rank() :: count()]


def gathered(share: list[_Value]) -> list[_Value]:
    """Gather all processes' results for their `own_share` of a list, in that list's order."""
    if count() == 1:
        return share
    shares: list[Any] = [None] * count()
    _group().all_gather_object(shares, share)
    return [shares[i % len(shares)][i // len(shares)] for i in range(sum(map(len, shares)))]


def _group() -> Any:
    module = sys.modules.get("torch.distributed")
    return module if module and module.is_available() and module.is_initialized() else None
