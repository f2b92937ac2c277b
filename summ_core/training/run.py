"""A training run's folder: starting or resuming in it, and writing the model to it."""

import csv
import io
import platform
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

import tomli_w
import torch

from summ_core import processes
from summ_core.api.catalogue import find_checkpoint
from summ_core.checkpoint import records, weights
from summ_core.checkpoint.records import STATE_FILE, Card, TrainingRecord
from summ_core.checkpoint.store import Checkpoint, load_checkpoint, save_checkpoint
from summ_core.errors import SummscopeError
from summ_core.io.files import write_whole
from summ_core.io.outputs import claimed
from summ_core.models.selector.config import SelectorConfig
from summ_core.models.selector.model import Selector
from summ_core.training.edits import MODEL_FILES, Model, keep_aside, with_edits
from summ_core.training.loading import load_training_data, vocabulary_for
from summ_core.training.new_words import weights_for, with_new_words
from summ_core.training.pretrained_encoder import open_bert
from summ_core.training.recipe import Recipe, read_recipe
from summ_core.training.rewards import load_reward
from summ_core.training.state import CurvePoint, Progress, SavedState, load_state, save_state
from summ_core.training.strategies import PolicyGradient
from summ_core.training.trainer import Trainer

# The parts of a recipe that may change once a run has ended, since its state fits any of them.
_FREE_TO_CHANGE = {"card", "precision", "search", "start_share"}
_LOCK_FILE = ".training.lock"


@contextmanager
def claimed_run(out: Path) -> Iterator[None]:
    """Lock a run's folder, so that no two runs share it."""
    if out.is_file():
        raise _in_use(out)
    is_new = not out.exists()
    try:
        with claimed(out, out / _LOCK_FILE):
            yield
    finally:
        if is_new:
            with suppress(OSError):
                out.rmdir()  # if the run was refused


def open_run(recipe: Recipe, data_folder: Path, out: Path, device_name: str = "cpu") -> Trainer:
    """Return a trainer that resumes the run in `out` or, if there is none, starts the recipe."""
    device = processes.find_device(device_name)
    saved = load_state(out / STATE_FILE) if (out / STATE_FILE).exists() else None
    if saved:
        _refuse_other_recipe(saved.progress.recipe, recipe, out)
    elif out.exists() and not _can_start_in(out, recipe):
        raise _in_use(out)

    for stage in recipe.stages:
        if isinstance(stage.strategy, PolicyGradient):
            for name in stage.strategy.rewards:
                load_reward(name)([])  # a bad one is refused before hours go by
    start = _start_of(recipe) if recipe.start_from and not saved else None
    data = load_training_data(recipe, data_folder)
    if not saved:
        encoder = recipe.model.encoder if isinstance(recipe.model, SelectorConfig) else ""
        bert = open_bert(encoder) if encoder and not start else None
        if bert:
            vocabulary = bert.vocabulary
        elif start:
            vocabulary = with_new_words(start, data.train, recipe.data.new_words)
        else:
            vocabulary = vocabulary_for(recipe, data.train, data_folder)
        progress = Progress(recipe=recipe, data_sha256=data.fingerprint(), vocabulary=vocabulary)
        trainer = Trainer(progress, data, device)
        if start:
            trainer.model.load_state_dict(weights_for(vocabulary, start))
        elif bert and isinstance(trainer.model, Selector):
            bert.load_into(trainer.model)
        else:
            trainer.model.read_corpus(data.train)
        return trainer

    if saved.progress.data_sha256 != data.fingerprint():
        raise SummscopeError(f"The run in {out} was started on other data; choose another --out.")
    has_other_search = saved.progress.recipe.search != recipe.search
    saved.progress.recipe = recipe
    trainer = Trainer(saved.progress, data, device)
    if has_other_search and saved.progress.step < trainer.total_steps:
        raise _other_settings("search", out)  # it shapes samples, and which weights are kept
    trainer.restore(saved.tensors)
    return trainer


def write_model(trainer: Trainer, out: Path) -> Path | None:
    """Write the trained model to `out`, keeping a user's edits to its earlier config and card.

    If `out` holds a model that this run did not write, that model is copied aside and the copy's
    folder is returned. Otherwise the result is None.
    """
    recipe, progress = trainer.recipe, trainer.progress
    trainer.model.load_state_dict(_final_weights(trainer))
    card = Card(
        **recipe.card.model_dump(),
        parameters=sum(parameter.numel() for parameter in trainer.model.parameters()),
        training=TrainingRecord(
            pairs=len(trainer.data.train),
            empty_pairs_dropped=trainer.data.empty_pairs,
            pairs_seen=progress.pairs_seen,
            steps=progress.step,
            kept_step=progress.kept_step,
            minutes=round(progress.seconds / 60, 1),
            hardware=_hardware(trainer.device),
        ),
    )
    model, kept = Model(Checkpoint(recipe.config, progress.vocabulary, trainer.model), card), None
    saved = load_state(out / STATE_FILE) if (out / records.CONFIG_FILE).exists() else None
    if saved:
        checksum = sha256(weights.pack(trainer.model.state_dict(), recipe.precision)).hexdigest()
        edited = with_edits(model, checksum, out, saved.progress.recipe, recipe)
        model, kept = (edited, None) if edited else (model, keep_aside(out))
    save_checkpoint(out, model.checkpoint, recipe.precision)
    records.write_record(out, records.CARD_FILE, model.card)
    settings = recipe.model_dump(mode="json", exclude_none=True)
    write_whole(out / records.RECIPE_FILE, tomli_w.dumps(settings).encode())
    write_curve(progress.curve, out)
    if saved and saved.progress.recipe != recipe:  # the next run finds what changed against it
        save_state(out / STATE_FILE, SavedState(progress, saved.tensors))
    return kept


def write_curve(curve: list[CurvePoint], out: Path) -> None:
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    has_rewards = any(point.reward is not None for point in curve)
    columns = [name for name in CurvePoint.model_fields if has_rewards or name != "reward"]
    writer.writerow(columns)
    for point in curve:
        values = (getattr(point, name) for name in columns)
        writer.writerow(f"{value:.5g}" if isinstance(value, float) else value for value in values)
    write_whole(out / records.CURVE_FILE, table.getvalue().encode())


def _final_weights(trainer: Trainer) -> dict[str, torch.Tensor]:
    """Return the weights chosen at validation, blended with `start_share` of the initial weights.

    Blending keeps some of what fine-tuning would forget (Wortsman et al. 2022).
    """
    recipe = trainer.recipe
    if not recipe.start_share:
        return trainer.kept
    start = weights_for(trainer.progress.vocabulary, _start_of(recipe))
    return {
        name: value.cpu().lerp(start[name], recipe.start_share)
        for name, value in trainer.kept.items()
    }


def _start_of(recipe: Recipe) -> Checkpoint:
    start = load_checkpoint(find_checkpoint(str(recipe.start_from)))
    kept, given = start.config.model.model_dump(), recipe.model.model_dump()
    for name in kept | given:
        if name not in ("dropout", "worth") and (value := kept.get(name)) != given.get(name):
            raise SummscopeError(
                f"A run from {recipe.start_from} must keep its model.{name}, which is {value}."
            )
    return start


def _can_start_in(out: Path, recipe: Recipe) -> bool:
    """Tell whether a folder is empty, or holds a run of this recipe whose state was deleted."""
    if not out.is_dir():
        return False
    names = {path.name for path in out.iterdir() if path.suffix != ".partial"}
    names -= {_LOCK_FILE, records.CURVE_FILE}
    with suppress(SummscopeError):
        return not names or (
            names <= MODEL_FILES and read_recipe(out / records.RECIPE_FILE) == recipe
        )
    return False


def _in_use(out: Path) -> SummscopeError:
    return SummscopeError(f"{out} is in use and holds no run to resume; choose another --out.")


def _refuse_other_recipe(saved: Recipe, given: Recipe, out: Path) -> None:
    for part in Recipe.model_fields:
        if part not in _FREE_TO_CHANGE and getattr(saved, part) != getattr(given, part):
            raise _other_settings(part, out)


def _other_settings(part: str, out: Path) -> SummscopeError:
    return SummscopeError(
        f"The run in {out} was started with other settings in {part!r}; "
        "restore them or choose another --out."
    )


def _hardware(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    threads = torch.get_num_threads()
    unit = "threads" if threads > 1 else "thread"
    return f"{platform.machine()} {device.type.upper()}, {threads} {unit}"
