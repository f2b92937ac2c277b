"""How often the check is right. `benchmarks.checker.accuracy --record` writes the figures."""

import json
from functools import cache
from pathlib import Path

DEFAULT_CHECKER = "checker"
ACCURACY_FILE = Path(__file__).with_name("accuracy.json")

_HINT = "A verdict is a model's opinion, so read the evidence."


@cache
def caveat(model: str | None = None) -> str:
    figures = json.loads(ACCURACY_FILE.read_text(encoding="utf-8")).get("ragtruth")
    if not figures or model not in (None, DEFAULT_CHECKER):
        return f"{_HINT} How often this checker is right has not been measured."
    return (
        "{hint} Of {summaries:,} summaries by language models that people judged, the checker "
        "marked {recall:.0%} of those with an error, and {false_alarms:.0%} of those with none."
    ).format(hint=_HINT, **figures)
