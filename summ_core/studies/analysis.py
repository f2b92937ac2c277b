"""A study's results as the tables that a reader wants. Each is a list of plain dictionaries."""

import os
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from pathlib import Path
from statistics import fmean, median, stdev
from typing import TYPE_CHECKING, Any

from summ_core.errors import SummscopeError
from summ_core.evaluation.corpus import LIKELIHOOD, has_likelihood
from summ_core.evaluation.figures import possible
from summ_core.evaluation.rows import totals
from summ_core.io.corpus import find_files, read_corpus
from summ_core.io.tables.figures import Figures
from summ_core.io.tables.records import HUB_PREFIX
from summ_core.locations import CHECKPOINTS
from summ_core.metrics.rouge import ROUGES
from summ_core.models.methods import list_methods
from summ_core.studies.plan import Test
from summ_core.studies.results import RESULTS_FOLDER, Run, Scores, pick_examples, read_study_folder
from summ_core.studies.table import DETAILS, study_table

if TYPE_CHECKING:
    from summ_core.metrics.intervals import Estimate, SeedNoise

Table = list[dict[str, Any]]

_SENTENCE_GROUP, _ARTICLE_GROUP = 4, 100  # words; the first is SEASS's
_FEWEST_IN_A_GROUP = 10


class Results:
    """This class gives one study's results as tables. Get it from `summ_core.load_results`.

    A method's `test` argument is a key of `tests`.
    """

    DETAILS = DETAILS  # the groups of further columns that `table` can have

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._study, runs, self._examples = read_study_folder(folder)
        self._runs: dict[str, list[Run]] = {}  # the seed whose weights were kept comes first
        for run in runs:
            self._runs.setdefault(run.model, []).append(run)
            if not has_likelihood(run.traits.get("mechanisms", ())):
                for scores in run.scores.values():
                    for figures in (scores.means, scores.intervals, scores.by_example):
                        figures.pop(LIKELIHOOD, None)
        for test in self._study.tests:
            _keep_checkers_apart([run.scores[test.name] for run in runs if test.name in run.scores])
        self._rows = {row.name: row for row in self._study.rows}
        self.name, self.title, self.setting = folder.name, self._study.title, self._study.setting
        self.missing = [row.name for row in self._study.rows if row.name not in self._runs]
        scored = {name for run in runs for name in run.scores}
        self.tests = {test.name: test.title for test in self._study.tests if test.name in scored}

    def rows(self, test: str) -> Table:
        """Return each model's scores from its first seed, the one whose weights are kept."""
        return [self._row(test, runs, runs[:1]) for runs in self._scored(test).values()]

    def means(self, test: str) -> Table:
        """Return each model's mean scores over its seeds, with intervals that cover seed noise."""
        return [self._row(test, runs, runs) for runs in self._scored(test).values()]

    def rouge1(self, test: str) -> Table:
        """Return each model's first-seed ROUGE-1. It has no intervals, so is faster than `rows`."""
        return [
            {
                "model": model,
                "trained_here": first.seed is not None,
                "rouge1": first.scores[test].means["rouge1"],
            }
            for model, (first, *_) in self._scored(test).items()
        ]

    def table(self, test: str, details: Sequence[str] = DETAILS[:1]) -> Figures:
        """Return the Results page's table of mean scores, with the column groups in `details`.

        These may be "Published", "Intervals and seeds", "Precision and recall" and "Summaries".
        """
        if unknown := [name for name in details if name not in DETAILS]:
            raise SummscopeError(f"A table has no {unknown[0]!r}; it has {', '.join(DETAILS)}.")
        kept = [runs[0].scores[test].means for runs in self._scored(test).values()]
        return study_table(self.means(test), kept, details)

    def seed_deviation(
        self, test: str, measure: str = "rouge1", others: Iterable["Results"] = ()
    ) -> tuple[float, str] | None:
        """Return the largest standard deviation between any model's seeds, and that model's name.

        If no model here has several seeds, use the first study in `others` that ran the same test
        on a model with several. Return None if there is no such study.
        """
        flags = self.flags(test)
        alike = [(x, name) for x in others for name in x.tests if flags and x.flags(name) == flags]
        for study, name in [(self, test), *alike]:
            by_model = {
                model: [run.scores[name].means[measure] for run in runs]
                for model, runs in study._scored(name, measure).items()
            }
            if deviations := [(stdev(x), model) for model, x in by_model.items() if x[1:]]:
                return max(deviations)
        return None

    def effects(self, test: str, measure: str = "rouge1") -> Table:
        """Estimate each part's effect, by a paired test of two models that differ in it alone.

        Scores are averaged over seeds.
        If either model has several seeds, the interval covers seed noise too (`covers_seeds`).
        """
        table, titles = [], {method.name: method.title for method in list_methods()}
        for part, model, baseline in self._pairs(test, measure):
            ours, covers_seeds = self._difference(model, baseline, test, measure)
            with_it, without = (self._published(m, test, measure) for m in (model, baseline))
            published = None if with_it is None or without is None else with_it - without
            pair = {"part": titles.get(part, part), "method": part if part in titles else None}
            pair |= {"model": model, "baseline": baseline}
            table.append(
                pair | ours._asdict() | {"published": published, "covers_seeds": covers_seeds}
            )
        return sorted(table, key=lambda effect: effect["part"])

    def by_length(self, test: str, measure: str = "rouge2") -> Table:
        """Average each model's scores over groups of texts of similar length.

        A group's `length` is its upper limit, in words.
        """
        lengths = self._examples[self._test(test).corpus].lengths
        width = _ARTICLE_GROUP if median(lengths) > _ARTICLE_GROUP else _SENTENCE_GROUP
        groups: dict[int, list[int]] = {}
        for index, length in enumerate(lengths):
            groups.setdefault(length + -length % width, []).append(index)
        table = []
        for model, runs in self._scored(test, measure).items():
            scores = _mean_scores(runs, test, measure)
            for length, members in sorted(groups.items()):
                values = [scores[index] for index in members if index in scores]
                if len(values) >= _FEWEST_IN_A_GROUP:
                    group = {"model": model, "length": length, "examples": len(values)}
                    table.append(group | {measure: fmean(values)})
        return table

    def curves(self) -> Table:
        """Return the learning curves of the study's training runs, a row for each validation."""
        runs = (run for seeds in self._runs.values() for run in seeds if run.seed is not None)
        return [{"model": r.model, "seed": r.seed, **point} for r in runs for point in r.curve]

    def published(self) -> Table:
        return [figure.model_dump() for figure in self._study.published]

    def gains(
        self,
        test: str,
        model: str,
        baseline: str,
        measure: str = "rouge1",
        data: str | os.PathLike[str] | None = None,
    ) -> Table:
        """Rank the examples by how much `model` scored above `baseline`, largest gain first.

        Given `data`, the study's data folder, each row also has its `text` and its `references`.
        """
        plan, runs = self._test(test), self._scored(test, measure)
        if missing := [name for name in (model, baseline) if name not in runs]:
            raise SummscopeError(f"The study has no scores for {missing[0]} on {test}.")
        scores, others = (_mean_scores(runs[x][:1], test, measure) for x in (model, baseline))
        keys = self._examples[plan.corpus].keys
        table: dict[int, dict[str, Any]] = {
            i: {"key": keys[i], "gain": x - others[i]} for i, x in scores.items() if i in others
        }
        if data:
            corpus = [
                example
                for file in find_files(Path(data), plan.data)
                for example in read_corpus(file, *plan.reading)
            ]
            picked = pick_examples(corpus, self._folder / "examples" / f"{plan.corpus}.json")
            table = {index: row | picked[index]._asdict() for index, row in table.items()}
        return sorted(table.values(), key=lambda row: -row["gain"])

    def flags(self, test: str, model: str | None = None) -> str:
        """Return the `summscope evaluate` options that repeat a test.

        With `model`, they include the search settings that the study gives that model. `evaluate`
        reads one corpus, so a test that lists several gives an empty string.
        """
        plan, search = self._test(test), self._rows[model].search if model in self._rows else {}
        if len(plan.data) > 1:
            return ""
        settings = plan.search | search
        settings |= plan.model_dump(include={"max_bytes", "equal_length", "limit"})
        for column in ("text_column", "reference_column"):
            settings[column] = getattr(plan, column) and shlex.quote(getattr(plan, column))
        given = ((name, value) for name, value in settings.items() if value is not None)
        flags = [f"--{name.replace('_', '-')} {value}" for name, value in given]
        runs = self._scored(test, LIKELIHOOD)
        if model in runs or (runs and not model):
            flags.append("--likelihood")
        for name, _, scorer in (request.partition(":") for request in plan.metrics):
            if name == "support":
                flags.append(f"--checker {scorer}" if scorer else "--verdict")
            elif name == "bertscore":
                flags.append(f"--bertscore-model {scorer}" if scorer else "--bertscore")
        folder = "" if plan.data[0].startswith(HUB_PREFIX) else "DATA/"
        return " ".join([f"--data {folder}{plan.data[0]}", *flags])

    def _test(self, name: str) -> Test:
        if name not in self.tests:
            raise SummscopeError(f"The study has no test {name!r}; it has {', '.join(self.tests)}.")
        return next(test for test in self._study.tests if test.name == name)

    def _scored(self, test: str, measure: str = "rouge1") -> dict[str, list[Run]]:
        """Return, by model, the runs that have this measure on this test.

        A seed whose weights were not kept lacks any test or measure that was added later.
        """
        self._test(test)
        scored = {
            model: [r for r in runs if test in r.scores and measure in r.scores[test].by_example]
            for model, runs in self._runs.items()
        }
        return {model: runs for model, runs in scored.items() if runs}

    def _row(self, test: str, runs: list[Run], counted: list[Run]) -> dict[str, Any]:
        """Make one model's table row for the test of that name, from `runs`, one for each seed.

        Scores are averaged over `counted`, which is the first run or all of them.
        """
        first, plan = runs[0], self._rows.get(runs[0].model)
        row = {"model": first.model, "trained_here": first.seed is not None, **first.traits}
        row["runs_as"] = (plan.model, plan.search) if plan and plan.model else (first.model, {})
        row["search"] = self._test(test).search_for(plan)
        kept, scores = first.scores[test], [run.scores[test] for run in counted]
        row |= totals([each.means for each in scores])
        row |= {"seconds_per_text": fmean(x.seconds_per_text for x in scores), "seeds": len(runs)}
        row["checker"] = kept.checker
        row["metrics"] = [name for name in kept.by_example if name not in ROUGES]
        for name in kept.intervals:
            having = [run for run in counted if name in run.scores[test].by_example]
            row[f"{name}_interval"] = _interval(having, test, name)
        for name in [*ROUGES, LIKELIHOOD] if LIKELIHOOD in kept.means else ROUGES:
            by_seed = [x.scores[test].means[name] for x in runs if name in x.scores[test].means]
            row[f"{name}_seeds"] = (fmean(by_seed), stdev(by_seed)) if by_seed[1:] else None
            row[f"{name}_published"] = self._published(first.model, test, name)
        return row

    def _difference(
        self, model: str, baseline: str, test: str, measure: str
    ) -> tuple["Estimate", bool]:
        """Estimate `model`'s gain over `baseline`, and say whether the interval covers seed noise.

        A model with one seed is taken to vary as the study's others do.
        """
        from summ_core.metrics.intervals import mean_of, paired_difference

        scored = self._scored(test, measure)
        scores, others = (_mean_scores(scored[x], test, measure) for x in (model, baseline))
        gains = [score - others[index] for index, score in scores.items() if index in others]
        trained = [scored[x] for x in (model, baseline) if scored[x][0].seed is not None]
        seeds = list(map(len, trained))
        if max(seeds, default=1) == 1:
            return paired_difference(gains, [0] * len(gains)), False
        noise = _seed_noise(trained if min(seeds) > 1 else list(scored.values()), test, measure)
        return mean_of(gains, noise, seeds), True

    def _published(self, model: str, test: str, measure: str) -> float | None:
        figures = (p for p in self._study.published if (p.system, p.test) == (model, test))
        return next((getattr(figure, measure, None) for figure in figures), None)

    def _pairs(self, test: str, measure: str) -> Iterator[tuple[str, str, str]]:
        scored = self._scored(test, measure)
        named = {row.name: row for row in self._study.rows if row.baseline}
        for name, row in named.items():
            if name in scored and row.baseline in scored:
                yield row.change or name, name, row.baseline
        trained = [runs[0] for name, runs in scored.items() if name not in named]
        for model, baseline in permutations((run for run in trained if run.seed is not None), 2):
            if part := _added_part(model.traits, baseline.traits):
                yield part, model.model, baseline.model


def _keep_checkers_apart(scored: list[Scores]) -> None:
    """Prefix the support figures' names with their checker's, unless it is the most used checker.

    Figures with no checker came from rules, and get names such as `rules_support`.
    """
    usual = Counter(scores.checker for scores in scored if scores.checker).most_common(1)
    for scores in scored:
        if not usual or scores.checker != usual[0][0]:
            scores.rename_support(scores.checker or "rules")


def _counted(runs: list[Run], test: str, measure: str) -> dict[int, tuple[float, ...]]:
    """Map each example's index to its score in each run, leaving out examples that a run lacks."""
    by_seed = (run.scores[test].by_example[measure] for run in runs)
    return {i: each for i, each in enumerate(zip(*by_seed, strict=True)) if None not in each}


def _mean_scores(runs: list[Run], test: str, measure: str) -> dict[int, float]:
    return {i: sum(each) / len(each) for i, each in _counted(runs, test, measure).items()}


def _seed_noise(models: list[list[Run]], test: str, measure: str) -> "SeedNoise | None":
    from summ_core.metrics.intervals import seed_noise

    tables = (_counted(runs, test, measure).values() for runs in models if runs[1:])
    return seed_noise([list(zip(*table, strict=True)) for table in tables])


def _interval(runs: list[Run], test: str, measure: str) -> tuple[float, float]:
    from summ_core.metrics.intervals import mean_of

    values = list(_mean_scores(runs, test, measure).values())
    found = mean_of(values, _seed_noise([runs], test, measure), [len(runs)])
    return possible(measure, found.low, found.high)


def _added_part(model: dict[str, Any], other: dict[str, Any]) -> str | None:
    """Name the part that `model` adds to or replaces in `other`, if nothing else differs.

    Each dict holds a model's traits. A replacement counts only if it is for general attention or
    for the LSTM, which are the standard parts. Any other difference, or none, gives None.
    """
    changed = [
        key for key in ("family", "rnn", "attention", "additions") if model[key] != other[key]
    ]
    added = set(model["mechanisms"]) - set(other["mechanisms"])
    if set(other["mechanisms"]) - set(model["mechanisms"]) or len(changed) + len(added) != 1:
        return None
    if added:
        return str(added.pop())
    if changed == ["attention"] and other["attention"] == "none":
        return "attention"
    if (
        changed == ["attention"]
        and other["attention"] == "general"
        and model["attention"] != "none"
    ):
        return f"{model['attention']} for general attention"
    return "GRU for LSTM" if changed == ["rnn"] and model["rnn"] == "gru" else None


def load_results(folder: str | os.PathLike[str] | None = None) -> list[Results]:
    """Load the studies in a folder that `summscope study` wrote; by default, the shipped ones."""
    plans = sorted(Path(folder or CHECKPOINTS, RESULTS_FOLDER).glob("*/study.json"))
    return [Results(plan.parent) for plan in plans]
