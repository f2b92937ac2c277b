"""A summary's log-probability, from a server that rates its prompt's tokens, as vLLM does."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import accumulate
from math import expm1, isfinite, log

from summ_core.api.served.chat import Chat, Message, Rated
from summ_core.api.served.failures import NoReply
from summ_core.explain.contextcite import HIGHEST_LOG_PROB, CallFailed, Scorer
from summ_core.explain.trace import Trace
from summ_core.text.document import Document
from summ_core.text.leaving_out import keeping

# Tokenizers spell spaces and split other characters in their own ways, so only these are aligned.
_NOT_ALIGNED = re.compile(r"[^A-Za-z0-9]")


def rating_scorer(
    chat: Chat, asking: Callable[[str], Message], part: Document, trace: Trace
) -> Scorer | None:
    """Make a ContextCite scorer from the server's log-probabilities, or None if it gives none.

    The scorer rates the trace's summary with sentences left out of `part`, the text that the model
    read. `asking` turns a text into the message that asks for its summary. One trial call, which
    holds the summary and not the text, shows whether the server gives log-probabilities.
    """

    def by_sentence(text: str) -> list[list[float]] | None:
        said = {"role": "assistant", "content": trace.summary}
        return _by_sentence(chat.rate([asking(text), said]), trace)

    def scores(kept: Sequence[bool]) -> list[float]:
        try:
            found = by_sentence(keeping(part, kept).text)
        except NoReply as error:
            raise CallFailed(str(error)) from None
        if found is None:
            raise CallFailed("The server gave no log-probabilities for the summary.")
        sums = [min(sum(log_probs), HIGHEST_LOG_PROB) for log_probs in found]
        return [x - log(-expm1(x)) for x in (*sums, sum(sums))]

    try:
        probed = by_sentence("…")
    except NoReply:
        return None
    if probed is None:
        return None
    sizes = [max(1, len(log_probs)) for log_probs in probed]
    return Scorer("logit", scores, [*sizes, sum(sizes)])


def _by_sentence(rated: Rated, trace: Trace) -> list[list[float]] | None:
    """Group the log-probabilities of the prompt's final tokens by the summary's sentences.

    Punctuation goes with the letter before it. Tokens that don't spell the summary give None.
    """
    letters = [""] * (trace.summary_sentences[-1] + 1)
    for number, token in zip(trace.summary_sentences, trace.summary_tokens, strict=True):
        letters[number] += _NOT_ALIGNED.sub("", token)
    left, ends = "".join(letters), list(accumulate(map(len, letters)))
    found: list[list[float]] = [[] for _ in letters]
    for token, log_prob in reversed(rated):
        own = _NOT_ALIGNED.sub("", token)
        if not (left.endswith(own) and isfinite(log_prob)):
            return None
        found[bisect_left(ends, len(left))].append(log_prob)
        if not (left := left.removesuffix(own)):
            return found if any(letters) else None
    return None
