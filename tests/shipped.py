"""The shipped models as test cases. Only a few are quick, so that CI stays short."""

import pytest

from summ_core.training.recipe import (
    RECIPE_VERSION,
    Recipe,
    find_recipe,
    merged,
    read_recipe,
    read_toml,
)

_QUICK = {"article", "writer", "headline", "lead-3", "seass", "G00000", "C10001", "rewrite"}


def cases(names):
    return [pytest.param(name, marks=() if name in _QUICK else pytest.mark.slow) for name in names]


def shipped_recipe(path):
    """Read a recipe. If its start is a run that is not shipped, inherit from that run's recipe."""
    values = read_toml(path, "recipe", RECIPE_VERSION)
    start = values.get("start_from", "")
    if not start.startswith("runs/"):
        return read_recipe(path)
    base = read_recipe(find_recipe(start.removeprefix("runs/")))
    return Recipe(**merged(base.model_dump(include={"task", "model", "reading", "search"}), values))
