"""Which model gives the verdicts. Each is loaded once, and shared between threads."""

import os
import sys
import time
from functools import lru_cache
from hashlib import file_digest, sha256
from pathlib import Path
from threading import Lock
from typing import Protocol, runtime_checkable

from summ_core.check.accuracy import DEFAULT_CHECKER
from summ_core.check.verdict import Judge
from summ_core.check.verdict.other import OtherJudge
from summ_core.checkpoint.hub import CHECKER_BASE
from summ_core.errors import SummscopeError
from summ_core.io import hub
from summ_core.locations import CHECKPOINTS

WEIGHTS = CHECKPOINTS / "checker.safetensors"
SETTING = "SUMMSCOPE_CHECKER"

_RETRY_SECONDS = 600
_loading = Lock()
# By the setting, and whether the checker was on disk: when it failed, and why.
_failures: dict[tuple[str, bool], tuple[float, str]] = {}


class NeedsChecker(SummscopeError):
    """This error says that the checker model is missing, and stops work on all further texts."""


@runtime_checkable
class NamedJudge(Judge, Protocol):
    """This is a `Judge` that carries its checker's `name`, such as one that caches verdicts."""

    name: str


def checker_is_ready() -> bool:
    """Tell whether the default checker is on disk, so that using it starts no download."""
    setting = os.environ.get(SETTING)
    if setting:
        return setting != "none" and os.path.isfile(Path(setting, WEIGHTS.name))
    return WEIGHTS.is_file() and hub.cached_folder(CHECKER_BASE) is not None


def identity_of(name: str) -> str:
    """Return an identifier that changes with the checker's weights, without loading the model."""
    if name == DEFAULT_CHECKER:
        files = [_weights(os.environ.get(SETTING, ""))]
    elif os.path.isdir(name):
        files = sorted([*Path(name).glob("*.safetensors"), *Path(name).glob("config.json")])
    else:
        return name
    digest = sha256()
    for file in filter(os.path.isfile, files):
        with file.open("rb") as stream:
            digest.update(file_digest(stream, "sha256").digest())
    return f"{Path(name).resolve().name}-{digest.hexdigest()[:12]}"


def open_judge(name: str) -> Judge:
    with _loading:
        return _default() if name == DEFAULT_CHECKER else other_judge(name)


def _default() -> Judge:
    """Load the default checker, or raise the same error again if loading failed recently.

    A failure is remembered, or each row would wait for the network again.
    """
    setting = os.environ.get(SETTING, "")
    state = setting, checker_is_ready()
    failed_at, cause = _failures.get(state, (None, ""))
    if failed_at is not None and time.monotonic() < failed_at + _RETRY_SECONDS:
        raise SummscopeError(cause)
    try:
        return _trained(setting)
    except SummscopeError as error:
        _failures[state] = time.monotonic(), str(error)
        raise


def _weights(setting: str) -> Path:
    if setting == "none":
        raise SummscopeError(f"The checker is turned off, by {SETTING}=none.")
    weights = Path(setting, WEIGHTS.name) if setting else WEIGHTS
    if not os.path.isfile(weights):
        raise SummscopeError(f"Cannot load the checker: there is no {weights}.")
    return weights


@lru_cache(maxsize=1)
def _trained(setting: str) -> Judge:
    weights = _weights(setting)
    if not (setting or checker_is_ready()):
        notice = f"Fetching the checker's base model, {CHECKER_BASE} (380 MB), once."
        print(notice, file=sys.stderr)
    base = Path(setting) if setting else hub.fetch(CHECKER_BASE)
    from summ_core.check.verdict.stored import open_trained  # late: torch is slow to load

    return open_trained(weights, base)


@lru_cache(maxsize=1)
def other_judge(name: str) -> OtherJudge:
    return OtherJudge(name)
