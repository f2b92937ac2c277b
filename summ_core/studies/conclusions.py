"""What the shipped studies showed. Each conclusion is a TOML file beside the studies' own."""

import tomllib

from summ_core.locations import STUDIES
from summ_core.schema import Schema


class Evidence(Schema):
    """This names two models in a study, whose difference in ROUGE-1 supports a conclusion."""

    label: str
    study: str
    test: str
    model: str
    baseline: str
    is_gain: bool  # whether its interval is above zero; a test holds the stored scores to this


class Conclusion(Schema):
    text: str  # in Markdown
    evidence: tuple[Evidence, ...]


def list_conclusions() -> list[Conclusion]:
    """List the conclusions shown at the top of the Results page, in order of file name."""
    paths = sorted((STUDIES / "conclusions").glob("*.toml"))
    return [Conclusion(**tomllib.loads(path.read_text(encoding="utf-8"))) for path in paths]
