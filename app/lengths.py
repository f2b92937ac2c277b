"""How long a text may be, in tokens, for the app to look inside a model that reads all of it."""

import summ_core

MOST_TRACED = 15_000  # the core refuses more
MOST_FOR_SALIENCY = 2_500  # a gradient through the encoder takes about 100 kB for each


def token_count(text: str) -> int:
    """Count a text's tokens. A text that no model can read has 0."""
    (summary,) = summ_core.load("lead-3").summarize_many([text])
    return summary.tokens_total
