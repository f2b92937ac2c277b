"""Rewording a claim for the checker model, and mapping the model's marks back to the summary."""

import re
from collections.abc import Iterator, Sequence

from summ_core.check.evidence import MOST_PLACES, Source
from summ_core.check.result import Finding
from summ_core.check.verdict import Verdict
from summ_core.check.wording import Wording
from summ_core.layout.edits import Edit, Edited

# No tokenizer makes many more pieces than this finds, so a judge reads all of each part.
_PART = re.compile(r"(?:\s*+(?>[a-zA-Z]{1,4}|\d{1,2}|\S)){1,300}(?!\S)|\s*+\S{1,300}")
_MESSAGES = {
    "joined": "The text does not seem to connect {} with the rest of this.",
    "negation": "The text seems to say the opposite, at {}.",
    "attribution": "The text seems to differ on who says or claims {}.",
    "hedge": "The text seems to differ on how certain this is, at {}.",
    "condition": "The text seems to differ on the conditions for {}.",
    "name": "The text does not seem to say this of {}.",
    "number": "The text does not seem to give {} for this.",
    "date": "The text does not seem to give {} as the time of this.",
    "pronoun": "{} may not stand for the one that the text means.",
    "unsourced": "The text does not seem to support {}.",
}
_UNMARKED = "The text does not seem to support this sentence."


class Question:
    """This holds a summary's sentence, reworded for the checker model to judge.

    In a transcript's summary, the `label` of who is speaking, such as "Ann:", is put in front.
    Numbers are spelled as the source text spells them. `parts` has the result, cut into lengths
    that the model can read whole.
    """

    def __init__(self, source: Source, claim: Wording, label: str) -> None:
        self._claim = claim
        opening = [Edit(0, 0, f"{label} ")] if label else []
        self._asked = Edited(claim.prose, [*opening, *_notations(source, claim)])
        parts = list(_PART.finditer(self._asked.text))
        self.parts = [part[0].lstrip() for part in parts]
        self._starts = [x.end() - len(part) for x, part in zip(parts, self.parts, strict=True)]

    def findings(self, verdicts: Sequence[Verdict]) -> list[Finding]:
        """Turn the words that `verdicts` mark as wrong into findings, with spans in the summary."""
        findings = []
        pairs = zip(self._starts, verdicts, strict=True)
        for offset, verdict in sorted(pairs, key=lambda pair: pair[1].support):
            for start, end, kind in verdict.marks:
                first = self._asked.start_before(offset + start)
                last = self._asked.end_before(offset + end)
                if first < last:
                    message = _MESSAGES[kind].format(self._claim.quote(first, last))
                    findings.append(Finding(kind, message, (self._claim.place(first, last),)))
        return list(dict.fromkeys(findings)) or [
            Finding("unsourced", _UNMARKED, (self._claim.span,))
        ]


def _notations(source: Source, claim: Wording) -> Iterator[Edit]:
    """Yield edits that respell the claim's numbers as the source text writes them.

    Numbers under 1,000 without a unit stay as they are: "second" must not replace "2", and the
    model already knows that "two" means "2".
    """
    for value in claim.values:
        if not value.unit and (value.amounts[0] < 1000 or len(value.amounts) > 1):
            continue
        places = source.amounts.get(value.amounts[0], [])[:MOST_PLACES]
        terms = ((wording, wording.terms[place]) for wording, place in places)
        forms = [x.prose[term.start : term.end] for x, term in terms if term.key == value.key]
        if forms and claim.prose[value.start : value.end].lower() not in map(str.lower, forms):
            yield Edit(value.start, value.end, forms[0])
