"""Saving the default checker's trained weights, and loading them onto its base model."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from summ_core.check.verdict.inputs import Codec
from summ_core.check.verdict.network import Network
from summ_core.check.verdict.trained import TrainedJudge
from summ_core.checkpoint.hub import CHECKER_BASE
from summ_core.io import hub
from summ_core.io.transformer import open_as_stored, refusing
from summ_core.processes import find_device

FORMAT = {"format_version": "1"}


def open_trained(weights: Path | None, base: Path | None = None) -> TrainedJudge:
    """Load the checker from its base model and the trained `weights` that are added to it.

    Without `weights`, the added parameters are untrained. `base` is a folder to use in place of the
    base model on the Hub.
    """
    from transformers import AutoModelForSequenceClassification

    folder = base or hub.fetch(CHECKER_BASE)
    with refusing(f"{CHECKER_BASE} as the checker"):
        # Half of the weights are embeddings. As stored, they are read from disk only when used.
        model, tokenizer = open_as_stored(folder, AutoModelForSequenceClassification)
        network = Network(model)
        if weights:
            stored = load_file(weights)
            for name, parameter in network.own_parameters().items():
                parameter.data.copy_(stored[name])
    return TrainedJudge(network.to(find_device()), Codec(tokenizer))


def save_trained(judge: TrainedJudge, file: Path) -> None:
    own = judge.network.own_parameters()
    save_file({name: x.detach().to(torch.float16) for name, x in own.items()}, file, FORMAT)
