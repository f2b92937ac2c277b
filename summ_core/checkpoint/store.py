"""Saving a model, and loading it back."""

import json
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from safetensors import SafetensorError

from summ_core import limits
from summ_core.checkpoint import records, weights
from summ_core.checkpoint.records import CONFIG_FILE, VOCABULARY_FILE, WEIGHTS_FILE, Config, damaged
from summ_core.io.files import write_whole
from summ_core.models.builder import build_model
from summ_core.models.protocol import Trainable
from summ_core.text.vocabulary import Vocabulary


class Checkpoint(NamedTuple):
    config: Config
    vocabulary: Vocabulary
    model: Trainable


def save_checkpoint(
    folder: Path, checkpoint: Checkpoint, precision: weights.Precision = "float32"
) -> None:
    data = weights.pack(checkpoint.model.state_dict(), precision)
    plugins = {x.name: x.plugin for x in checkpoint.config.model.active if x.plugin}
    checksums = {
        "weights_sha256": sha256(data).hexdigest(),
        "vocabulary_sha256": _checksum(checkpoint.vocabulary),
    }
    config = checkpoint.config.model_copy(update={**checksums, "plugins": plugins})
    write_whole(folder / WEIGHTS_FILE, data)
    records.write_record(folder, VOCABULARY_FILE, checkpoint.vocabulary, indent=None)
    records.write_record(folder, CONFIG_FILE, config)


def load_checkpoint(folder: Path) -> Checkpoint:
    config = records.read_config(folder)
    vocabulary = records.read_record(folder, VOCABULARY_FILE, Vocabulary)
    data = records.read_bytes(folder, WEIGHTS_FILE)
    if sha256(data).hexdigest() != config.weights_sha256:
        raise damaged(folder, f"{WEIGHTS_FILE} does not match the checksum in {CONFIG_FILE}")
    if config.vocabulary_sha256 not in ("", _checksum(vocabulary)):
        raise damaged(folder, f"{VOCABULARY_FILE} does not match the checksum in {CONFIG_FILE}")
    misfit = damaged(folder, f"the weights do not fit {CONFIG_FILE} and {VOCABULARY_FILE}")
    stored, largest = config.model.matrix_sizes(vocabulary)  # checked before memory is spent
    if stored > len(data):
        raise misfit
    limits.check(f"A matrix of {folder}", largest, limits.MATRIX_NUMBERS, "numbers")
    model = build_model(config.model, vocabulary)
    try:
        model.load_state_dict(weights.unpack(data))
    except (SafetensorError, KeyError, RuntimeError):
        raise misfit from None
    return Checkpoint(config, vocabulary, model.frozen())


def _checksum(vocabulary: Vocabulary) -> str:
    """Hash the vocabulary's words and output size, which are all that the weights depend on.

    Spellings and the file's layout may thus change.
    """
    return sha256(json.dumps([vocabulary.words, vocabulary.output_size]).encode()).hexdigest()
