"""How often the check is right. `benchmarks.check_accuracy --record` writes the figures."""

import json
from functools import cache
from pathlib import Path

DEFAULT_ENTAILMENT = "cross-encoder/nli-deberta-v3-xsmall"
ACCURACY_FILE = Path(__file__).with_name("accuracy.json")

_HINT = "The check is a hint for a reader, not a verdict."


@cache
def caveat(model: str | None = None) -> str:
    name = {None: "default", DEFAULT_ENTAILMENT: "entailment"}.get(model)
    figures = json.loads(ACCURACY_FILE.read_text(encoding="utf-8")).get(name)
    if not figures:
        return f"{_HINT} How often it is right with this model has not been measured."
    return (
        "{hint} On {summaries:,} news summaries that people judged, {precision:.0%} of those "
        "that it marked had an error, and it marked {recall:.0%} of those that had one."
    ).format(hint=_HINT, **figures["cnndm"])
