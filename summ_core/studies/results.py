"""A study's results on disk. They hold scores, and never a corpus's text.

FOLDER/MODEL/                              a checkpoint
FOLDER/results/STUDY/study.json            the plan
FOLDER/results/STUDY/examples/CORPUS.json  which examples were scored
FOLDER/results/STUDY/runs/MODEL.SEED.json  one training run and its scores
"""

import json
from collections.abc import Sequence
from math import isfinite
from pathlib import Path
from statistics import fmean
from typing import Any, TypeVar

from pydantic import Field

from summ_core.errors import SummscopeError
from summ_core.evaluation.corpus import example_key
from summ_core.evaluation.figures import interval
from summ_core.evaluation.support import FIGURES
from summ_core.io.corpus import Example
from summ_core.io.files import read_text
from summ_core.metrics.rouge import ROUGES
from summ_core.schema import Schema, refuse_newer
from summ_core.studies.plan import Study

EXAMPLES_VERSION = 1
# In version 1, an example had every score, and a missing one was stored as 0. Up to version 2,
# support came from rules, and no checker was named.
RUN_VERSION = 3
RESULTS_FOLDER = "results"

_Record = TypeVar("_Record", bound=Schema)


class Examples(Schema):
    format_version: int = EXAMPLES_VERSION
    keys: list[str]
    lengths: list[int]  # of each text, in words


class Scores(Schema):
    settings: str  # a digest of the test, to notice when it has changed
    means: dict[str, float]
    intervals: dict[str, tuple[float, float]]
    seconds_per_text: float
    # ROUGE has one decimal, and further metrics three. An example that doesn't count has None.
    by_example: dict[str, list[float | None]]
    checker: str | None = None  # whose verdicts gave `support`, with a digest of its weights

    def add_measure(self, name: str, column: list[float | None], is_mean: bool = True) -> None:
        places = 1 if name in ROUGES else 3
        self.by_example[name] = [None if x is None else round(x, places) for x in column]
        if is_mean:
            values = [x for x in column if x is not None]
            low, high = interval(name, values)
            self.means[name] = round(fmean(values), 3)
            if isfinite(high):
                self.intervals[name] = round(low, 3), round(high, 3)

    def rename_support(self, prefix: str | None) -> None:
        """Add `prefix` to the names of the support check's figures or, with none, delete them."""
        tables: tuple[dict[str, Any], ...] = (self.means, self.intervals, self.by_example)
        for table in tables:
            for name in [name for name in table if name in FIGURES]:
                value = table.pop(name)
                if prefix:
                    table[f"{prefix}_{name}"] = value


class Run(Schema):
    format_version: int = RUN_VERSION
    model: str
    seed: int | None = None  # None for a model that the study did not train
    identity: str  # a digest of its recipe or, if it was not trained here, of its config
    traits: dict[str, Any] = Field(default_factory=dict)  # its parts, size and training time
    curve: list[dict[str, float]] = Field(default_factory=list)
    scores: dict[str, Scores] = Field(default_factory=dict)  # by test


def run_path(study_folder: Path, model: str, seed: int | None) -> Path:
    stem = model.replace("/", "--").replace("\\", "--")
    return study_folder / "runs" / (f"{stem}.json" if seed is None else f"{stem}.{seed}.json")


def read_stored(path: Path, kind: type[_Record]) -> _Record:
    try:
        values = json.loads(read_text(path))
        int(values["format_version"])
    except (ValueError, KeyError, TypeError, RecursionError):
        raise SummscopeError(f"{path} is damaged, or is not one of a study's files.") from None
    refuse_newer(values, kind.model_fields["format_version"].default, path)
    return kind.parse(values, f"{path} is damaged")


def pick_examples(examples: Sequence[Example], path: Path) -> list[Example]:
    """Pick from `examples` those that the study's file at `path` lists, in that file's order."""
    keys = read_stored(path, Examples).keys
    by_key: dict[str, list[Example]] = {}
    for example in examples:
        by_key.setdefault(example_key(example), []).append(example)
    if missing := sum(key not in by_key for key in keys):
        raise SummscopeError(
            f"The corpus lacks {missing:,} of the {len(keys):,} examples in {path}."
        )
    # Texts that share a key are taken in turn.
    return [by_key[key].pop(0) if len(by_key[key]) > 1 else by_key[key][0] for key in keys]


def read_study_folder(folder: Path) -> tuple[Study, list[Run], dict[str, Examples]]:
    """Read a study's plan, its runs in the plan's order, and its examples by corpus name.

    A run that was scored on another number of examples raises an error.
    """
    study = read_stored(folder / "study.json", Study)
    wanted = [(r.name, seed) for r in study.rows for seed in ([None] if r.model else r.seeds)]
    listed = [run_path(folder, *run) for run in [*wanted, *((name, None) for name in study.others)]]
    paths = dict.fromkeys([*listed, *sorted(folder.glob("runs/*.json"))])
    runs = [read_stored(path, Run) for path in paths if path.exists()]
    examples = {path.stem: read_stored(path, Examples) for path in folder.glob("examples/*.json")}
    for test in study.tests:
        count = len(examples[test.corpus].keys) if test.corpus in examples else None
        for run in (run for run in runs if test.name in run.scores):
            if {len(scores) for scores in run.scores[test.name].by_example.values()} != {count}:
                raise SummscopeError(f"In {folder}, {run.model} was scored on other examples.")
    return study, runs, examples
