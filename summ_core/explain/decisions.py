"""A sentence selector's steps, with every number that its search used."""

from summ_core.schema import Schema
from summ_core.search.bars import Bar, Cause


class Decision(Schema):
    """A decision records one step of a sentence selector.

    Lists run over the text's N sentences, and all scores are in ROUGE points.
    """

    sentence: int | None  # the one that was taken, or None for the stop, which scores 0
    scores: list[float]  # each is the sum of its terms
    terms: dict[str, list[float]]  # content, coverage, main_point, key_fact, dangling and debris
    bars: list[Bar | None]  # why a sentence could not be taken
    stop_bar: Bar | None
    forced_by: Cause | None  # what took the step, if the search had no choice
    said: list[int]  # the source tokens whose words the summary had already
