"""Study files: the variants, the one recipe that they share, and how they are scored."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from summ_core.checkpoint.records import Task
from summ_core.errors import SummscopeError
from summ_core.evaluation.corpus import at_length
from summ_core.evaluation.metrics import named_metric
from summ_core.locations import STUDIES
from summ_core.models.config import WithModel
from summ_core.schema import Schema
from summ_core.search.settings import MAX_LENGTH
from summ_core.training.recipe import (
    Patterns,
    Recipe,
    find_toml,
    merged,
    read_toml,
    unused_weights,
    with_inherited,
)

STUDY_VERSION = 1

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$")]  # it names files


class Row(Schema):
    name: Name  # also its variant, unless `recipe` names another
    seeds: tuple[int, ...] = Field((1,), min_length=1)  # the first one's weights are kept
    recipe: dict[str, Any] = Field(default_factory=dict)  # changes to the shared one
    keep: bool = True  # false keeps its scores alone
    model: str | None = None  # nothing is trained: this model is scored
    search: dict[str, Any] = Field(default_factory=dict)  # with these settings
    # Rows that differ in one part are paired anyway. These name any other pair, and what differs.
    baseline: str | None = None
    change: str = ""


class Test(Schema):
    """A test names a corpus on which a study's models are scored, with its search and metrics."""

    name: Name
    title: str
    corpus: Name  # tests of one corpus share its list of examples
    data: Patterns = Field(min_length=1)
    search: dict[str, Any] = Field(default_factory=dict)  # changes to each model's own
    max_bytes: int | None = Field(None, ge=1)
    equal_length: int | None = Field(None, ge=1, le=MAX_LENGTH)  # of every summary, in tokens
    likelihood: bool = False  # of the references, for the rows that have a checkpoint
    limit: int | None = Field(None, ge=1)  # only the first examples
    metrics: tuple[str, ...] = ()  # beside ROUGE: support, completeness, bleu, bertscore
    all_seeds: bool = True
    rows: tuple[Name, ...] = ()  # only these; by default, all
    task: Task = "article"  # "headline" takes titles as the references, if there are both
    text_column: str | None = None
    reference_column: str | None = None

    @property
    def reading(self) -> tuple[str, str | None, str | None]:
        return self.task, self.text_column, self.reference_column

    def search_for(self, row: Row | None = None) -> dict[str, Any]:
        return self.search | (row.search if row else {}) | at_length(self.equal_length)


class Published(Schema):
    """This holds the ROUGE scores that a paper reports for one system on one test set.

    If one of the study's rows is our own run of that system, `system` is that row's name.
    """

    system: str
    test: str  # a test's name if the measure and the corpus match; otherwise a description
    rouge1: float | None = None
    rouge2: float | None = None
    rougeL: float | None = None
    source: str


class Study(Schema):
    format_version: int = Field(STUDY_VERSION, ge=1)
    title: str
    setting: str = ""  # the data and the budget, and how they differ from the paper's
    others: tuple[str, ...] = ()  # models that are scored and not trained, such as lead-3
    recipe: dict[str, Any] = Field(default_factory=dict)
    rows: tuple[Row, ...] = ()
    tests: tuple[Test, ...] = Field(min_length=1)
    published: tuple[Published, ...] = ()

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        rows = [*(row.name for row in self.rows), *self.others, "results"]
        for names in (rows, [test.name for test in self.tests]):
            name, count = Counter(name.lower() for name in names).most_common(1)[0]
            if count > 1:
                raise ValueError(f"the name {name} is taken")
        named = {row.baseline for row in self.rows} | {x for test in self.tests for x in test.rows}
        if unknown := sorted(filter(None, named - set(rows))):
            raise ValueError(f"there is no row named {unknown[0]}")
        for row in self.rows:
            if row.recipe if row.model else row.search:
                raise ValueError(f"{row.name} needs either a recipe, or a model and its search")
        for request in (request for test in self.tests for request in test.metrics):
            named_metric(request)
        corpora = {(test.corpus, test.data, test.limit) for test in self.tests}
        if len(corpora) > len({test.corpus for test in self.tests}):
            raise ValueError("tests of one corpus must have the same data and limit")
        return self

    def recipe_of(self, row: Row, seed: int) -> Recipe:
        """Return the study's shared recipe with `row`'s changes and this `seed`.

        The weights of loss terms that the row's model lacks are dropped.
        """
        shared = self.recipe
        if "architecture" in row.recipe.get("model", {}):  # its sizes are of another kind
            shared = shared | {"model": {}}
        elif "start_from" not in shared | row.recipe:
            shared = merged({"model": {"variant": row.name}}, shared)
        values = with_inherited(merged(shared, row.recipe))
        values = merged(values, {"training": {"seed": seed}})
        failure = f"The recipe of {row.name} is impossible"
        model = WithModel.parse({"model": values["model"]}, failure).model
        lacks = unused_weights(model)
        if isinstance(stages := values.get("stages"), list):
            values["stages"] = [
                {k: v for k, v in stage.items() if k not in lacks}
                if isinstance(stage, dict)
                else stage
                for stage in stages
            ]
        recipe = Recipe.parse(values, failure)
        for test in self.tests:
            recipe.search.changed(**test.search_for())
        about = {"title": row.name, "description": model.description}
        card = {name: getattr(recipe.card, name) or value for name, value in about.items()}
        return recipe.model_copy(update={"card": recipe.card.model_copy(update=card)})


def find_study(name_or_file: str) -> Path:
    return find_toml(name_or_file, STUDIES, "study")


def read_study(path: Path) -> Study:
    values = read_toml(path, "study", STUDY_VERSION)
    if "extends" in values:  # the same recipe and tests as a shipped study, or one beside it
        name = str(values.pop("extends"))
        beside = path.parent / name
        base = read_toml(beside if beside.is_file() else find_study(name), "study", STUDY_VERSION)
        values = merged({key: base[key] for key in ("recipe", "tests") if key in base}, values)
    study = Study.parse(values, f"The study {path} is impossible")
    if not (study.rows or study.others):
        raise SummscopeError(f"The study {path} has no rows.")
    for row in study.rows:  # refuse a bad row before hours go into the others
        if not row.model:
            study.recipe_of(row, row.seeds[0])
    return study
