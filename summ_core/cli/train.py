"""`summscope train`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from summ_core.cli import options
from summ_core.training.recipe import find_recipe, read_recipe

if TYPE_CHECKING:
    from summ_core.training.state import CurvePoint, Progress


def train(
    recipe: Annotated[str, Argument(help="A TOML file, or the name of a shipped recipe.")],
    data: Annotated[Path, Option(help="The folder that holds the recipe's data files.")],
    out: Annotated[
        Path | None, Option(help="The model's folder; by default, runs/ and the recipe's name.")
    ] = None,
    device: Annotated[str, Option(help="cpu, cuda, cuda:1, mps, ...")] = "cpu",
    seed: Annotated[int | None, Option(help="Replaces the recipe's seed.")] = None,
    threads: Annotated[int | None, Option(min=1, help="CPU threads; by default, all.")] = None,
) -> None:
    """Train a model. The same command resumes a run that was stopped."""
    path = find_recipe(recipe)
    settings = read_recipe(path, seed)
    folder = out or Path("runs") / path.stem

    import torch

    from summ_core.training.run import open_run, write_curve, write_model
    from summ_core.training.state import STATE_FILE

    torch.set_flush_denormal(True)  # denormals slow a CPU many times over
    torch.set_num_threads(threads or torch.get_num_threads())
    trainer = open_run(settings, data, folder, device)
    done, total = trainer.progress.step, trainer.total_steps
    options.tell(
        f"{'Resuming at' if done else 'Starting at'} step {done:,} of {total:,}, with "
        f"{len(trainer.data.train):,} pairs ({trainer.data.empty_pairs:,} empty ones dropped)."
    )
    with options.progress_bar() as bar:
        task = bar.add_task("Training", total=total, completed=done)

        def report(progress: "Progress", loss: float) -> None:
            bar.update(task, completed=progress.step, description=f"loss {loss:.2f}")
            if progress.curve and progress.curve[-1].step == progress.step:
                write_curve(progress.curve, folder)
                options.tell(_describe(progress.curve[-1]))

        try:
            trainer.run(folder / STATE_FILE, report)
        except KeyboardInterrupt:
            options.tell("Stopped. Run the same command to resume.")
            raise Exit(130) from None
    write_model(trainer, folder)
    print(f"Saved the model. Try it: summscope summarize --model {folder} FILE")


def _describe(point: "CurvePoint") -> str:
    return (
        f"step {point.step:,}  {point.minutes:.1f} min  loss {point.train_loss:.3f}  "
        f"validation loss {point.validation_loss:.3f}  "
        f"ROUGE {point.rouge1:.2f} / {point.rouge2:.2f} / {point.rougeL:.2f}"
    )
