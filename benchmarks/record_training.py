"""Trains a small headline model, and records its attention for the course's slider.

python -m benchmarks.record_training --data DATA
"""

import argparse
import tempfile
import time
from pathlib import Path

from summ_core.api.neural import NeuralSummarizer
from summ_core.course.snapshots import SNAPSHOTS_FILE, Snapshot, Snapshots
from summ_core.engine.engine import Engine
from summ_core.engine.reranking import reranked
from summ_core.engine.word_codec import WordCodec
from summ_core.explain.trace import Trace
from summ_core.training.machine import tune_process
from summ_core.training.recipe import Recipe
from summ_core.training.run import open_run
from summ_core.training.state import Progress
from summ_core.training.trainer import Trainer

TEXT = "Parliament on Thursday approved a new budget after a week of protests."  # fictional
HEADLINE = "Parliament approves new budget after protests"
STEPS = (0, 3, 6, 12, 25, 50, 100, 200, 400, 800)  # and the last
# Without a pointer, attention takes far longer to sharpen.
RECIPE = {
    "task": "headline",
    "data": {
        "train": ["gigaword/train.jsonl*"],
        "validation": ["gigaword/validation.jsonl*"],
        "summary_tokens": 20,
        "vocabulary_size": 4000,
        "output_size": 3000,
    },
    "model": {
        "variant": "s2s-att-pointer",
        "weight_sharing": True,
        "embedding_size": 48,
        "encoder_size": 32,
        "decoder_size": 64,
        "attention_size": 32,
        "readout_size": 48,
    },
    "reading": {"max_tokens": 40, "first_sentence": True},
    "search": {"beam_size": 4, "min_length": 3, "max_length": 10, "unknown": "keep"},
    "training": {
        "batch_size": 32,
        "learning_rate": 1e-2,
        "schedule": "linear",
        "warmup_steps": 50,
        "validate_every": 10_000,
        "validation_examples": 50,
    },
    "stages": [{"epochs": 2}],
}


def look(trainer: Trainer) -> tuple[Trace, Snapshot]:
    recipe, progress = trainer.recipe, trainer.progress
    codec = WordCodec(progress.vocabulary, recipe.reading)
    engine = Engine(trainer.model.eval(), codec, trainer.device, reranked)
    model = NeuralSummarizer("small", engine, recipe.search)
    trace = model.explain(TEXT, summary=HEADLINE)
    return trace, Snapshot(
        pairs_seen=progress.pairs_seen,
        attention=[[round(100 * weight) for weight in row] for row in trace.attention or []],
        written=model.summarize(TEXT).text,
    )


def record(data: Path) -> Snapshots:
    with tempfile.TemporaryDirectory() as folder:
        trainer = open_run(Recipe.parse(RECIPE, "Impossible recipe"), data, Path(folder))
        trace, untrained = look(trainer)
        snapshots = [untrained]

        def report(progress: Progress, loss: float) -> None:
            if progress.step in (*STEPS, trainer.total_steps):
                snapshots.append(look(trainer)[1])
                print(f"step {progress.step}, loss {loss:.2f}: {snapshots[-1].written}", flush=True)

        trainer.run(Path(folder, "state"), report)
    return Snapshots(
        source_tokens=[TEXT[start:end] for start, end in trace.source_spans],
        summary_tokens=trace.summary_tokens,
        snapshots=snapshots,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    tune_process(1)
    SNAPSHOTS_FILE.write_text(record(parser.parse_args().data).model_dump_json() + "\n", "utf-8")
    print(f"Wrote {SNAPSHOTS_FILE} in {time.process_time() / 60:.1f} CPU minutes.")
