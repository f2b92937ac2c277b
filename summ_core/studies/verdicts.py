"""A study's figures for support. They come last, so that the checker reads each text once."""

import json
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from summ_core import processes
from summ_core.check.accuracy import DEFAULT_CHECKER
from summ_core.check.judges import identity_of
from summ_core.check.kept import KeptJudge
from summ_core.check.timing import estimate_note
from summ_core.checkpoint import records
from summ_core.errors import SummscopeError
from summ_core.evaluation.figures import tested
from summ_core.evaluation.rows import totals
from summ_core.evaluation.support import FIGURES, support_rows
from summ_core.io.corpus import Example
from summ_core.studies.plan import Test
from summ_core.studies.results import Run, Scores, read_stored


class Written(NamedTuple):
    """This holds one run's summaries for one test, until they are checked for support."""

    path: Path  # of the run
    summaries: list[str]
    copy: Path  # of the summaries, for a study that is stopped before it has the verdicts


@dataclass
class VerdictQueue:
    locks: Path  # the folder that holds each run's lock
    tell: Callable[[str], None]
    _waiting: dict[str, list[Written]] = field(default_factory=dict)  # by test

    def put(self, test: Test, written: Written) -> None:
        """Queue a run's summaries for `add_verdicts`, if the test asks for the support metric."""
        if _checker_of(test):
            written.copy.write_text(json.dumps(written.summaries))
            self._waiting.setdefault(test.name, []).append(written)

    def add_verdicts(self, test: Test, examples: Sequence[Example]) -> None:
        """Check the support of the summaries queued for `test`, and save it in each run's file."""
        if not (waiting := self._waiting.pop(test.name, None)):
            return
        judge = KeptJudge(_checker_of(test))
        texts = [example.text for example in examples]
        systems = [written.summaries for written in waiting]
        pairs = (pair for system in systems for pair in zip(texts, system, strict=True))
        self.tell(f"{test.title}: {estimate_note(pairs)}")
        # Copies of a study take the texts in different orders, and so use each other's verdicts.
        order = random.SystemRandom().sample(range(len(texts)), len(texts))
        figures = support_rows(
            texts, systems, judge, order=order if processes.count() == 1 else None
        )
        for (path, _, copy), rows in zip(waiting, figures, strict=True):
            with FileLock(self.locks / f"{path.stem}.lock"):
                run = read_stored(path, Run)
                scores = run.scores[test.name].model_copy(update={"checker": judge.identity})
                scores.rename_support(None)
                scores.means.update({name: round(x, 3) for name, x in totals(rows).items()})
                for name in (name for name in tested(FIGURES) if name in totals(rows)):
                    scores.add_measure(name, [row.get(name) for row in rows])
                run.scores[test.name] = scores
                records.write_record(path.parent, path.name, run, indent=None)
            copy.unlink(missing_ok=True)
            if "support" in scores.means:
                self.tell(f"{path.stem} on {test.title}: support {scores.means['support']:.3f}")


def lacks_verdicts(scores: Scores, test: Test) -> bool:
    """Say whether `test` asks for support figures from a checker that `scores` did not use.

    If that checker is unavailable, any checker's figures will do.
    """
    if not (name := _checker_of(test)):
        return False
    try:
        return scores.checker != identity_of(name)
    except SummscopeError:
        return scores.checker is None


def read_summaries(copy: Path) -> list[str] | None:
    try:
        return json.loads(copy.read_text())
    except (OSError, ValueError):
        return None


def _checker_of(test: Test) -> str:
    """Return the name of the checker that the test asks for, or else an empty string."""
    requests = (request.partition(":") for request in test.metrics)
    return next((model or DEFAULT_CHECKER for name, _, model in requests if name == "support"), "")
