"""`summscope train`"""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from summ_core import processes
from summ_core.checkpoint.records import STATE_FILE
from summ_core.cli import options
from summ_core.errors import SummscopeError
from summ_core.evaluation.corpus import has_likelihood
from summ_core.io.tables.records import HUB_PREFIX
from summ_core.locations import RECIPES
from summ_core.training.own_recipe import recipe_for
from summ_core.training.recipe import Recipe, find_recipe, read_recipe

if TYPE_CHECKING:
    from summ_core.training.state import CurvePoint, Progress


def train(
    source: Annotated[
        str,
        Argument(help="Your own corpus; or a recipe, as a TOML file or by a shipped one's name."),
    ],
    data: Annotated[
        Path | None, Option(help="The folder that holds a recipe's data files.")
    ] = None,
    out: Annotated[
        Path | None, Option(help="The model's folder; by default, runs/ and the file's name.")
    ] = None,
    start_from: Annotated[
        str | None, Option("--from", metavar="MODEL", help="Fine-tune this model on your corpus.")
    ] = None,
    task: Annotated[
        str | None, Option(help="article or headline; by default, as the summaries suggest.")
    ] = None,
    epochs: Annotated[
        float | None, Option(min=0.001, max=1e6, help="Passes over your corpus.")
    ] = None,
    text_column: options.TextColumn = None,
    reference_column: options.ReferenceColumn = None,
    device: options.Device = "cpu",
    seed: Annotated[int | None, Option(help="Replaces the recipe's seed.")] = None,
    threads: options.Threads = None,
) -> None:
    """Train a model. The same command resumes a run that was stopped."""
    columns = {"text_column": text_column, "reference_column": reference_column}
    if _is_corpus(source):
        if data:
            raise SummscopeError("--data goes with a recipe; give a corpus by its own path.")
        settings, data = recipe_for(Path(source), start_from, task, epochs, columns, seed)
    else:
        settings = read_recipe(find_recipe(source), seed)
        if any([start_from, task, epochs, *columns.values()]):
            raise SummscopeError("A recipe sets its own start, task, length and columns.")
        if not data:
            raise SummscopeError("A recipe needs --data, the folder that holds its files.")
    name = Path(source).resolve().name.replace(":", "-").lstrip(".").split(".")[0]
    folder = out or Path("runs") / name

    from summ_core.training.machine import tune_process

    tune_process(threads)
    with processes.joined(device) as own_device:
        run_training(settings, data, folder, own_device)
        options.say(f"Saved the model. Try it: summscope summarize --model {folder} FILE")
        options.say(f"Compare it with ours: summscope app --models {folder.parent}")


def _is_corpus(source: str) -> bool:
    path = Path(source)
    if path.suffix.lower() == ".toml" or (RECIPES / f"{source}.toml").is_file():
        return False
    return bool(path.suffix) or path.exists() or source.startswith(HUB_PREFIX)


def run_training(recipe: Recipe, data: Path, out: Path, device: str) -> None:
    from summ_core.training.run import claimed_run

    with claimed_run(out) if processes.rank() == 0 else nullcontext():
        _train(recipe, data, out, device)


def _train(recipe: Recipe, data: Path, out: Path, device: str) -> None:
    from summ_core.training.run import open_run, write_curve, write_model

    options.tell("Reading the data. A large corpus takes some minutes the first time.")
    trainer = open_run(recipe, data, out, device)
    done, total = trainer.progress.step, trainer.total_steps
    options.tell(
        f"{'Resuming at' if done else 'Starting at'} step {done:,} of {total:,}, with "
        f"{len(trainer.data.train):,} pairs ({trainer.data.empty_pairs:,} empty ones dropped)."
    )
    writes, has_loss = processes.rank() == 0, has_likelihood(recipe.model.mechanisms)
    with options.progress_bar() as bar:
        task = bar.add_task("Training", total=total, completed=done)

        def report(progress: "Progress", loss: float) -> None:
            description = f"loss {loss:.2f}" if has_loss else "Training"
            bar.update(task, completed=progress.step, description=description)
            if writes and progress.curve and progress.curve[-1].step == progress.step:
                write_curve(progress.curve, out)
                options.tell(_describe(progress.curve[-1], has_loss))

        try:
            trainer.run(out / STATE_FILE, report)
        except KeyboardInterrupt:
            options.tell("Stopped. Run the same command to resume.")
            raise Exit(130) from None
    if writes and (kept := write_model(trainer, out)):
        options.tell(f"{out} held another model, or a damaged one. It is kept as {kept}.")


def _describe(point: "CurvePoint", has_loss: bool) -> str:
    parts = [f"step {point.step:,}", f"{point.minutes:.1f} min"]
    if has_loss:
        parts += [f"loss {point.train_loss:.3f}", f"validation loss {point.validation_loss:.3f}"]
    parts.append(f"ROUGE {point.rouge1:.2f} / {point.rouge2:.2f} / {point.rougeL:.2f}")
    if point.reward is not None:
        parts.append(f"reward {point.reward:.3f}")
    return "  ".join(parts)
