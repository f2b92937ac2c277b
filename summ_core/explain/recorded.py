"""The input that a trace recorded, which today's rules might choose otherwise."""

from dataclasses import replace

from summ_core.errors import SummscopeError
from summ_core.explain.trace import Trace
from summ_core.text.document import Document
from summ_core.text.part_to_read import run_of
from summ_core.text.tokens import surface


def recorded_part(whole: Document, trace: Trace) -> Document:
    """Return the part of `whole` that the trace's model read, with the trace's sentence splits."""
    tokens, count = [surface(whole.text, x) for x in whole.tokens], len(trace.source_tokens)
    starts = (i for i, token in enumerate(tokens) if [token] == trace.source_tokens[:1])
    start = next((i for i in starts if tokens[i : i + count] == trace.source_tokens), None)
    if start is None:
        raise SummscopeError(
            "This trace cannot be replayed: its text no longer divides into the tokens that it "
            "recorded. Explain the text again."
        )
    part = run_of(whole, start, start + count)
    return replace(part, sentence_of=tuple(trace.source_sentences))
