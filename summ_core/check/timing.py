"""How long verdicts will take, so that a user can decide whether to ask for them."""

from collections import defaultdict
from collections.abc import Iterable

from summ_core.check.checker import CannotCheck, checkable_text, examine

# On one core, in characters.
_TEXT_A_SECOND, _CLAIMS_A_SECOND = 1800, 1250
_READ_FOR_A_CLAIM = 5000  # at most, of a long text
_TEXTS_SAMPLED = 10


def check_seconds(pairs: Iterable[tuple[str, str]]) -> float:
    """Estimate the seconds that the default checker, once loaded, takes on (text, summary) pairs.

    A text is read once for all of its summaries, and a sentence copied whole costs nothing.
    """
    summaries: dict[str, set[str]] = defaultdict(set)
    for text, summary in pairs:
        summaries[text].add(summary)
    texts = list(summaries)
    sample = texts[:: max(1, len(texts) // _TEXTS_SAMPLED)]
    seconds = sum(_seconds(text, summaries[text]) for text in sample)
    return seconds * len(texts) / max(1, len(sample))


def estimate_note(pairs: Iterable[tuple[str, str]]) -> str:
    minutes = check_seconds(pairs) / 60
    if minutes < 1.5:
        time = "a minute or less"
    else:
        time = (
            f"about {minutes:.0f} minutes" if minutes < 100 else f"about {minutes / 60:.0f} hours"
        )
    return f"Verdicts take {time} on one core. Ctrl-C stops, and keeps those that have come."


def _seconds(text: str, summaries: set[str]) -> float:
    claims: list[str] = []
    for summary in summaries:
        try:
            examined = examine(checkable_text(text), summary)
        except CannotCheck:
            continue
        claims += [part for x in examined if x.question for part in x.question.parts]
    if not claims:
        return 0.0
    read = min(len(text), _READ_FOR_A_CLAIM * len(claims))
    return read / _TEXT_A_SECOND + sum(map(len, claims)) / _CLAIMS_A_SECOND
