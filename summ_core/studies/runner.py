"""Training and scoring whatever a study still lacks. Several copies may share the work."""

import csv
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from summ_core import locations
from summ_core.api.catalogue import checkpoint_of, load
from summ_core.checkpoint import records
from summ_core.errors import SummscopeError
from summ_core.evaluation.corpus import (
    LIKELIHOOD,
    checkpoint_has_likelihood,
    cut_to,
    example_key,
    has_likelihood,
    score_outputs,
    summarize_all,
)
from summ_core.evaluation.figures import tested
from summ_core.evaluation.likelihood import reference_likelihoods
from summ_core.evaluation.rows import unreferenced_note
from summ_core.io.corpus import Example, find_files, read_corpus
from summ_core.io.tables.table import references_in
from summ_core.metrics.rouge import ROUGES
from summ_core.studies.identity import digest, identity_of
from summ_core.studies.plan import Row, Study, Test
from summ_core.studies.results import (
    RESULTS_FOLDER,
    RUN_VERSION,
    Examples,
    Run,
    Scores,
    read_stored,
    run_path,
)
from summ_core.studies.verdicts import VerdictQueue, Written, lacks_verdicts, read_summaries
from summ_core.training.machine import seconds_spent
from summ_core.training.recipe import Recipe, read_recipe


class Job(NamedTuple):
    """A job is one run of a study: a row's model, to be trained with one seed and scored.

    A row that names an existing model has neither seed nor recipe.
    """

    row: Row
    seed: int | None
    recipe: Recipe | None

    @property
    def keeps(self) -> bool:
        return self.row.keep and self.seed == self.row.seeds[0]

    @property
    def identity(self) -> str:
        if self.recipe:
            return identity_of(self.recipe)
        folder, search = checkpoint_of(str(self.row.model)), sorted(self.row.search.items())
        return (
            identity_of(records.read_config(folder), *search) if folder else digest(None, *search)
        )

    @property
    def has_likelihood(self) -> bool:
        if self.recipe:
            return has_likelihood(self.recipe.model.mechanisms)
        return checkpoint_has_likelihood(checkpoint_of(str(self.row.model)))

    def takes(self, test: Test) -> bool:
        is_listed = not test.rows or self.row.name in test.rows
        return is_listed and (test.all_seeds or self.seed in (None, self.row.seeds[0]))


@dataclass
class Runner:
    study: Study
    name: str
    data: Path
    out: Path
    train: Callable[[Recipe, Path], None] | None  # trains, or resumes, in a folder
    tell: Callable[[str], None]

    def __post_init__(self) -> None:
        self.folder = self.out / RESULTS_FOLDER / self.name
        # Training state is large and soon useless, so it stays out of the results.
        self.work = locations.cache_folder() / "studies" / digest(self.folder.resolve())
        self._verdicts = VerdictQueue(self.work, self.tell)

    def run(self, only: Sequence[str] = ()) -> None:
        """Train and score the study's unfinished rows, or just the rows named in `only`.

        A row is one model of the study. A name in `only` that the study lacks is read as the name
        of a model variant, which is trained with the study's shared recipe.
        """
        rows = [Row.model_construct(name=name, model=name) for name in self.study.others]
        rows += self.study.rows
        names = [row.name for row in rows]
        rows += [Row.parse({"name": x}, "Impossible row") for x in only if x not in names]
        jobs = [job for row in rows if row.name in (only or names) for job in self._jobs(row)]
        for job in (job for job in jobs if job.recipe):
            path = run_path(self.folder, job.row.name, job.seed)
            if path.exists() and read_stored(path, Run).identity != job.identity:
                raise SummscopeError(f"{path} is from another recipe; choose another --out.")
        self._check_columns()
        self.corpora = {test.corpus: self._read(test) for test in self.study.tests}
        with FileLock(self.work / "plan.lock"):
            self._write_plan()
        for job in jobs:
            path = run_path(self.folder, job.row.name, job.seed)
            with self._claim(path.stem) as is_ours:
                if is_ours:
                    self._complete(job, path)
                else:
                    self.tell(f"{path.stem}: another process is at work on it.")
        for test in self.study.tests:
            self._verdicts.add_verdicts(test, self.corpora[test.corpus])

    def _jobs(self, row: Row) -> list[Job]:
        if row.model:
            return [Job(row, None, None)]
        return [Job(row, seed, self.study.recipe_of(row, seed)) for seed in row.seeds]

    def _check_columns(self) -> None:
        """Refuse to read one corpus in two ways, since scores are stored under its name alone."""
        stored = self.folder / "study.json"
        earlier = read_stored(stored, Study).tests if stored.exists() else ()
        readings = {test.corpus: test.reading for test in self.study.tests}
        for test in (*self.study.tests, *earlier):
            if test.reading != readings.get(test.corpus, test.reading):
                raise SummscopeError(
                    f"The corpus {test.corpus} has been given another task, text_column or "
                    "reference_column. Give each of its tests a new corpus name."
                )

    def _read(self, test: Test) -> list[Example]:
        files = find_files(self.data, test.data)
        read = [example for file in files for example in read_corpus(file, *test.reading)]
        examples = [
            Example(text, tuple(filter(str.strip, references_in(list(references)))))
            for text, references in read[: test.limit]
        ]
        if not any(example.references for example in examples):
            raise SummscopeError(f"Every reference of the test {test.name} is empty.")
        if lacking := sum(not example.references for example in examples):
            self.tell(f"{test.title}: {unreferenced_note(lacking)}")
        return examples

    def _write_plan(self) -> None:
        for corpus, examples in self.corpora.items():
            lengths = [len(example.text.split()) for example in examples]
            listed = Examples(keys=list(map(example_key, examples)), lengths=lengths)
            path = self.folder / "examples" / f"{corpus}.json"
            if path.exists() and read_stored(path, Examples).keys != listed.keys:
                raise SummscopeError(f"{self.folder} was scored on other {corpus} examples.")
            records.write_record(path.parent, path.name, listed, indent=None)
        records.write_record(self.folder, "study.json", self.study)

    def _complete(self, job: Job, path: Path) -> None:
        name = job.row.name
        run = read_stored(path, Run) if path.exists() else None
        if run and run.identity != job.identity:
            run = None  # a model from outside the study has been replaced
        tests = list(filter(job.takes, self.study.tests))
        missing = [test for test in tests if not (run and self._is_complete(run, test, job))]
        if not missing and (not job.keeps or (self.out / name).exists()):
            return
        model = job.row.model or self._trained(job, path.stem)
        if not model:
            self.tell(f"{path.stem}: there are no weights to score.")
            return
        fresh = Run(model=name, seed=job.seed, identity=job.identity, **_facts(model))
        # Another machine trains other weights from one seed, and a run's scores are of one model.
        if not (run and missing) or _losses(run) != _losses(fresh):
            run, missing = fresh, tests
        for test in missing:
            self._score(run, path, model, test, job.row)
            scores = run.scores[test.name]
            lacks_likelihood = test.likelihood and LIKELIHOOD not in scores.means
            if lacks_likelihood and job.has_likelihood and (folder := checkpoint_of(model)):
                scores.add_measure(
                    LIKELIHOOD, reference_likelihoods(folder, self.corpora[test.corpus])
                )
            is_sample = test.limit and (test.metrics or test.likelihood)  # so no card's score
            if job.recipe and job.keeps and _is_as_stored(test, job.recipe) and not is_sample:
                _add_to_card(self.out / name, test, scores)
            run = run.model_copy(update={"format_version": RUN_VERSION})
            records.write_record(path.parent, path.name, run, indent=None)
            figures = " / ".join(f"{scores.means[measure]:.2f}" for measure in ROUGES)
            if LIKELIHOOD in scores.means and job.has_likelihood:
                figures += f"; {scores.means[LIKELIHOOD]:.3f} nats a word"
            self.tell(f"{path.stem} on {test.title}: {figures}")

    def _trained(self, job: Job, stem: str) -> Path | None:
        assert job.recipe
        kept, work = self.out / job.row.name, self.work / f"{stem}-{job.identity}"
        if job.keeps and kept.exists():
            if identity_of(read_recipe(kept / records.RECIPE_FILE)) != job.identity:
                raise SummscopeError(f"{kept} holds another model; choose another --out.")
            return kept
        if self.train:
            self.tell(f"{stem}: training in {work}")
            self.train(job.recipe, work)
        elif not (work / records.RECIPE_FILE).exists():  # a run writes it once it has ended
            return None
        if not job.keeps:
            return work
        partial = self.folder / f"{kept.name}.partial"  # so that a kill leaves no half of a model
        skipped = shutil.ignore_patterns(records.STATE_FILE + "*")
        return Path(shutil.copytree(work, partial, ignore=skipped, dirs_exist_ok=True)).rename(kept)

    def _score(self, run: Run, path: Path, model: str | Path, test: Test, row: Row) -> None:
        """Add any missing scores on `test` to `run`, and queue its summaries for the support check.

        `path` is the run's results file, `model` is the name or folder to load, and `row` is its
        entry in the study. The check waits until every run has written its summaries.
        """
        before = run.scores[test.name] if self._has_scores(run, test) else None
        if before and not lacks_verdicts(before, test):
            return
        copy = self.work / f"{path.stem}-{digest(run.identity, _losses(run), test.name)}.json"
        summaries = read_summaries(copy) if before else None
        if summaries is None:
            scores, summaries = self._summarize(model, test, row)
            # The same summaries keep their first timing, which other runs' were taken beside.
            if not (before and all(before.by_example[x] == scores.by_example[x] for x in ROUGES)):
                run.scores[test.name] = scores
        self._verdicts.put(test, Written(path, summaries, copy))

    def _summarize(self, model: str | Path, test: Test, row: Row) -> tuple[Scores, list[str]]:
        summarizer, examples = load(model), self.corpora[test.corpus]
        started = seconds_spent()
        outputs = summarize_all(summarizer, examples, **test.search_for(row))
        seconds = seconds_spent() - started
        outputs = cut_to(test.equal_length, outputs)
        metrics = [name for name in test.metrics if name.partition(":")[0] != "support"]
        result = score_outputs(outputs, examples, test.max_bytes, metrics)
        for note in result.notes:
            self.tell(f"Note: {note}")
        scores = Scores(
            settings=self._settings(test),
            means={name: round(value, 3) for name, value in result.totals().items()},
            intervals={},
            seconds_per_text=round(seconds / len(examples), 5),
            by_example={},
        )
        for name in tested(result.further):
            column = [row.get(name) for row in result.rows]
            scores.add_measure(name, column, is_mean=name not in result.pooled)
        return scores, [candidates[0] for candidates in outputs]

    def _settings(self, test: Test) -> str:
        """Hash a test's settings, except `likelihood`, which can be added to existing scores."""
        # Scores that took missing references for 0 get another digest, and so are made again.
        lacking = [n for n, x in enumerate(self.corpora[test.corpus]) if not x.references]
        search = sorted(test.search_for().items())
        return digest(search, test.max_bytes, test.corpus, *test.metrics, *lacking)

    def _has_scores(self, run: Run, test: Test) -> bool:
        return test.name in run.scores and run.scores[test.name].settings == self._settings(test)

    def _is_complete(self, run: Run, test: Test, job: Job) -> bool:
        if not self._has_scores(run, test) or lacks_verdicts(run.scores[test.name], test):
            return False
        return LIKELIHOOD in run.scores[test.name].means or not (
            test.likelihood and job.has_likelihood
        )

    @contextmanager
    def _claim(self, stem: str) -> Iterator[bool]:
        lock = FileLock(self.work / f"{stem}.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            yield False
            return
        try:
            yield True
        finally:
            lock.release()


def _losses(run: Run) -> list[float | None]:
    return [point.get("validation_loss") for point in run.curve]


def _is_as_stored(test: Test, recipe: Recipe) -> bool:
    return recipe.search.changed(**test.search_for()) == recipe.search and not test.max_bytes


def _facts(model: str | Path) -> dict[str, Any]:
    folder = checkpoint_of(model)
    if folder is None:
        return {}
    config, card = records.read_config(folder).model, records.read_card(folder)
    traits = {
        **config.parts,
        "mechanisms": config.mechanisms,
        "parameters": card.parameters,
        "minutes": card.training and card.training.minutes,
    }
    table = folder / records.CURVE_FILE
    curve = list(csv.DictReader(table.read_text().splitlines())) if table.exists() else []
    return {"traits": traits, "curve": [{k: v for k, v in row.items() if v} for row in curve]}


def _add_to_card(folder: Path, test: Test, scores: Scores) -> None:
    means = {name: round(scores.means[name], 2) for name in ROUGES}
    count = sum(x is not None for x in scores.by_example["rouge1"])
    records.add_score(folder, records.Score(data=test.title, examples=count, **means))
