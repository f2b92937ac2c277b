"""Saving a model, and loading it back."""

from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from safetensors import SafetensorError

from summ_core.checkpoint import records, weights
from summ_core.checkpoint.records import CONFIG_FILE, VOCABULARY_FILE, WEIGHTS_FILE, Config, damaged
from summ_core.models.rnn.builder import OwnModel, build_model
from summ_core.text.vocabulary import Vocabulary


class Checkpoint(NamedTuple):
    config: Config
    vocabulary: Vocabulary
    model: OwnModel


def save_checkpoint(
    folder: Path, checkpoint: Checkpoint, precision: weights.Precision = "float32"
) -> None:
    data = weights.pack(checkpoint.model.state_dict(), precision)
    config = checkpoint.config.model_copy(update={"weights_sha256": sha256(data).hexdigest()})
    records.write_whole(folder / WEIGHTS_FILE, data)
    records.write_record(folder, VOCABULARY_FILE, checkpoint.vocabulary, indent=None)
    records.write_record(folder, CONFIG_FILE, config)


def load_checkpoint(folder: Path) -> Checkpoint:
    config = records.read_config(folder)
    vocabulary = records.read_record(folder, VOCABULARY_FILE, Vocabulary)
    data = records.read_bytes(folder, WEIGHTS_FILE)
    if sha256(data).hexdigest() != config.weights_sha256:
        raise damaged(folder, f"{WEIGHTS_FILE} does not match the checksum in {CONFIG_FILE}")
    model = build_model(config.model, vocabulary)
    try:
        model.load_state_dict(weights.unpack(data))
    except (SafetensorError, KeyError, RuntimeError):
        raise damaged(
            folder, f"the weights do not fit {CONFIG_FILE} and {VOCABULARY_FILE}"
        ) from None
    return Checkpoint(config, vocabulary, model.frozen())
