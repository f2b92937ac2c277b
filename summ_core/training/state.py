"""A run's resumable state: one safetensors file, replaced whole."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
from pydantic import ConfigDict, Field
from safetensors import SafetensorError, safe_open
from torch import Tensor

from summ_core.checkpoint.weights import refuse_non_finite
from summ_core.errors import SummscopeError
from summ_core.io.files import write_whole
from summ_core.schema import Schema, refuse_newer
from summ_core.text.vocabulary import Vocabulary
from summ_core.training.recipe import Recipe

STATE_VERSION = 1


class CurvePoint(Schema):
    """This is one validation's point on the learning curve.

    Losses are cross-entropy for each token, and ROUGE is F1.
    """

    step: int
    pairs_seen: int
    minutes: float
    learning_rate: float
    train_loss: float
    validation_loss: float
    rouge1: float
    rouge2: float
    rougeL: float
    reward: float | None = None  # of the summaries that training sampled


class Progress(Schema):
    model_config = ConfigDict(frozen=False)

    format_version: int = STATE_VERSION
    recipe: Recipe
    data_sha256: str
    vocabulary: Vocabulary
    step: int = 0
    pairs_seen: int = 0
    seconds: float = 0
    loss_sum: float = 0  # since the last validation
    reward_sum: float = 0
    rewarded_steps: int = 0
    kept_step: int = 0
    curve: list[CurvePoint] = Field(default_factory=list)


class SavedState(NamedTuple):
    progress: Progress
    tensors: dict[str, dict[str, Tensor]]  # by group: model, kept, estimators, optimizer.N


def save_state(path: Path, state: SavedState) -> None:
    refuse_non_finite(state.tensors["model"])
    flat = {
        f"{group}/{name}": tensor.detach().cpu().contiguous()
        for group, tensors in state.tensors.items()
        for name, tensor in tensors.items()
    }
    write_whole(path, safetensors.torch.save(flat, {"progress": state.progress.model_dump_json()}))


def load_state(path: Path) -> SavedState:
    failure = f"The training state {path} is damaged; delete it to start again"
    tensors: defaultdict[str, dict[str, Tensor]] = defaultdict(dict)
    try:
        with safe_open(path, "pt") as file:
            values: dict[str, Any] = json.loads(file.metadata()["progress"])
        for key, tensor in safetensors.torch.load(path.read_bytes()).items():
            group, name = key.split("/")
            tensors[group][name] = tensor
    except (SafetensorError, OSError, ValueError, KeyError, TypeError):
        raise SummscopeError(f"{failure}.") from None
    refuse_newer(values, STATE_VERSION, f"The training state {path}")
    return SavedState(Progress.parse(values, failure), tensors)
