import pytest

from summ_core.training.recipe import read_recipe
from tests.tiny import FIXTURES


@pytest.fixture
def recipe_with(tmp_path):
    """The toy recipe with pieces of its text replaced."""

    def edit(replacements=None):
        text = (FIXTURES / "recipe.toml").read_text()
        for old, new in (replacements or {}).items():
            assert old in text
            text = text.replace(old, new)
        (tmp_path / "recipe.toml").write_text(text)
        return read_recipe(tmp_path / "recipe.toml")

    return edit
