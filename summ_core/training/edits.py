"""Writing a model where there is one already, without losing what its owner has changed."""

import shutil
from pathlib import Path
from typing import NamedTuple

from summ_core.checkpoint import records
from summ_core.checkpoint.records import Card
from summ_core.checkpoint.store import Checkpoint, load_checkpoint
from summ_core.errors import SummscopeError
from summ_core.io.outputs import replaced_name
from summ_core.schema import Schema
from summ_core.training.recipe import Recipe

MODEL_FILES = {
    records.CONFIG_FILE,
    records.CARD_FILE,
    records.VOCABULARY_FILE,
    records.WEIGHTS_FILE,
    records.RECIPE_FILE,
}


class Model(NamedTuple):
    checkpoint: Checkpoint
    card: Card


def with_edits(
    new: Model, weights_sha256: str, folder: Path, before: Recipe, now: Recipe
) -> Model | None:
    """Return `new`'s weights with the config and card in `folder`, which a user may have edited.

    `before` is the recipe that the folder's model was written with, and `now` is `new`'s. Only the
    search and card settings that differ between the two are updated. Return None if the folder's
    model is damaged or is from another run, as judged by `new`'s vocabulary and by
    `weights_sha256`, the checksum of `new`'s weights.
    """
    try:
        config, vocabulary, _ = load_checkpoint(folder)
        card = records.read_card(folder) if (folder / records.CARD_FILE).exists() else new.card
    except SummscopeError:
        return None
    has_same_weights = config.weights_sha256 == weights_sha256
    is_repacked = (before.precision, before.start_share) != (now.precision, now.start_share)
    if not (has_same_weights or is_repacked) or vocabulary.words != new.checkpoint.vocabulary.words:
        return None
    search = config.search.parse(
        dict(config.search) | _changes(before.search, now.search),
        f"The recipe's search does not fit that in {folder / records.CONFIG_FILE}",
    )
    # Scores hold only while the weights and the search stay as they were.
    scores = card.scores if has_same_weights and search == config.search else ()
    return Model(
        Checkpoint(config.model_copy(update={"search": search}), vocabulary, new.checkpoint.model),
        card.model_copy(update=_changes(before.card, now.card) | {"scores": scores}),
    )


def keep_aside(folder: Path) -> Path:
    """Copy the folder's model to a new folder, and return that folder."""
    kept = replaced_name(folder.resolve())
    try:
        kept.mkdir()
        for name in MODEL_FILES:
            if (folder / name).exists():
                shutil.copy2(folder / name, kept)
    except OSError as error:
        raise SummscopeError(f"Cannot write {kept}: {error.strerror}.") from None
    return kept


def _changes(before: Schema, now: Schema) -> dict[str, object]:
    return {name: value for name, value in now if value != getattr(before, name)}
