"""Words with no source at all."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from summ_core.check.alignment import Aligned
from summ_core.check.lexicon import LIGHT
from summ_core.check.mentions import is_in_text, mentions
from summ_core.check.passage import Passage
from summ_core.check.support import Sign
from summ_core.text.tokens import UNKNOWN_WORD


def unsourced(aligned: Aligned) -> Iterator[Sign]:
    """A plain word here and there in a reworded sentence is a writer's choice, and is let pass."""
    summary, new = aligned.summary, new_words(aligned)
    is_odd = any(summary.terms[i].word == UNKNOWN_WORD or _replaces_a_word(aligned, i) for i in new)
    is_phrase = any(a in new and b in new for a, b in pairwise(aligned.content))
    if is_odd or is_phrase or 3 * len(new) >= max(1, len(aligned.content)):
        # Amid copied words, new ones are more likely an invention than a rewording.
        is_amid_copy = len(aligned.runs) <= 2 and aligned.copied >= 0.5
        sign = unsourced_sign(summary, new)
        yield sign._replace(cause="inserted_words") if is_amid_copy else sign


def new_words(aligned: Aligned) -> list[int]:
    """The words that need a source and have none, names and numbers aside."""
    facts = {i for _, words in mentions(aligned) for i in words}
    terms = aligned.summary.terms
    return [
        i
        for i in aligned.content
        if i not in facts and terms[i].key not in LIGHT and not is_in_text(aligned, i)
    ]


def unsourced_sign(summary: Passage, positions: list[int]) -> Sign:
    groups = groupby(enumerate(positions), lambda pair: pair[1] - pair[0])
    runs = [[i for _, i in group] for _, group in groups]
    quotes = list(dict.fromkeys(summary.quote(run[0], run[-1]) for run in runs))
    listed = ", ".join(quotes[:5]) + f" and {len(quotes) - 5} more" * (len(quotes) > 5)
    spans = [summary.span(run[0], run[-1]) for run in runs]
    return Sign.of("new_words", "unsourced", f"No source in the text for {listed}.", spans)


def _replaces_a_word(aligned: Aligned, position: int) -> bool:
    """Whether all around it is copied, with another word in its place."""
    before, after = aligned.links.get(position - 1), aligned.links.get(position + 1)
    is_last = position == aligned.positions[-1]
    fits = before is not None and (is_last or after == before + 2)
    return fits and len(aligned.links) == len(aligned.positions) - 1
