"""The docs' worked examples, run as they are written."""

from pathlib import Path

import summ_core
from summ_core import limits

ROOT = Path(__file__).parent.parent


def test_the_limits_that_the_docs_state_are_those_in_force():
    page = (ROOT / "docs/limits.md").read_text()
    for name, value in vars(limits).items():
        if name.endswith("BYTES"):
            assert f"{value // limits.MEGABYTE:,} MB" in page
        elif name in ("PAGES", "CHARACTERS", "WORDS", "WORD_CHARACTERS", "TABLE_ROWS"):
            assert f"{value:,}" in page


def test_every_decoder_in_the_catalogue_changes_the_candidates():
    text = "The council said on Friday that the city museum will close for six days for repairs."
    for method in (method for method in summ_core.list_methods() if method.settings):
        model = summ_core.load(method.model)
        plain, own = (model.explain(text, **each).candidates for each in ({}, method.settings))
        assert [each.summary for each in own] != [each.summary for each in plain], method.name
