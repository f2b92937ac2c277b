"""The fields of a trace that come from text alone, and so need no model."""

from collections.abc import Sequence
from typing import Any

from summ_core.explain.trace import TracedCandidate
from summ_core.metrics.statistics import describe
from summ_core.summary.result import Candidate
from summ_core.text.document import Document
from summ_core.text.tokens import surface


def source_fields(part: Document) -> dict[str, Any]:
    return {
        "text": part.text,
        "source_tokens": [surface(part.text, token) for token in part.tokens],
        "source_spans": [token[1:] for token in part.tokens],
        "source_sentences": list(part.sentence_of),
    }


def summary_fields(candidate: Candidate, whole: Document) -> dict[str, Any]:
    tokens = [word.text for word in candidate.words]
    replaced = {i for i, word in enumerate(candidate.words) if word.origin == "replaced"}
    return {
        "summary": candidate.text,
        "summary_tokens": tokens,
        "summary_sentences": [word.sentence for word in candidate.words],
        "origins": [word.origin for word in candidate.words],
        **describe(tokens, candidate.text, whole, replaced)._asdict(),
    }


def traced(candidate: Candidate, actions: Sequence[int] = ()) -> TracedCandidate:
    words = candidate.words
    return TracedCandidate(
        summary=candidate.text,
        tokens=[word.text for word in words],
        spaces=[
            i > 0 and (word.space_before or word.sentence != words[i - 1].sentence)
            for i, word in enumerate(words)
        ],
        log_prob=candidate.log_prob,
        score=candidate.score,
        cut=candidate.cut,
        actions=list(actions),
        group=candidate.group,
        reverse_log_prob=candidate.reverse_log_prob,
        first_rank=candidate.first_rank,
    )
