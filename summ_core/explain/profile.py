"""Attribution summed over a corpus: where in its texts a model finds what it writes."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from summ_core.explain.trace import Method, Trace
from summ_core.schema import Schema

ProfileMethod = Method | Literal["attention"]

_SENTENCES = 10  # those after them count as one more


class Profile(Schema):
    """A profile says which parts of a corpus's texts a model draws on for its summaries.

    Its figures are percentages of a text's total absolute attribution, averaged so that each text
    counts alike.
    """

    model: str
    method: ProfileMethod
    texts: int
    skipped: int  # texts that have no summary
    read: float  # the percentage of a text that the model read, on average; the rest is left out
    by_tenth: list[float]
    by_sentence: list[float]  # the first ten, and then all the rest
    words_by_sentence: list[float]  # their shares of the tokens, which is what no bias would give


def shares_of(trace: Trace, values: Sequence[float]) -> list[NDArray[np.float64]]:
    """Return one text's figures for a `Profile`, as fractions, from its attribution `values`.

    `values` has one for each source token. The figures are the profile's fields `read`, `by_tenth`,
    `by_sentence` and `words_by_sentence`, in that order.
    """
    sizes = np.abs(values) + 1e-30
    sizes, count = sizes / sizes.sum(), len(sizes)
    # A token that lies across two tenths is divided between them.
    so_far = np.interp(np.linspace(0, count, 11), range(count + 1), [0, *sizes.cumsum()])
    sentences = np.minimum(trace.source_sentences, _SENTENCES)
    read = trace.text[trace.source_spans[0][0] : trace.source_spans[-1][1]]
    return [
        np.array(len(read) / len(trace.text.strip())),
        np.diff(so_far),
        np.bincount(sentences, sizes, _SENTENCES + 1).astype(float),
        np.bincount(sentences, minlength=_SENTENCES + 1) / count,
    ]


def profile_of(
    model: str, method: ProfileMethod, shares: Sequence[list[NDArray[np.float64]]], skipped: int
) -> Profile:
    names = ("read", "by_tenth", "by_sentence", "words_by_sentence")
    means = ((100 * np.mean(each, 0)).round(2).tolist() for each in zip(*shares, strict=True))
    figures = dict(zip(names, means, strict=True))
    return Profile(model=model, method=method, texts=len(shares), skipped=skipped, **figures)
