"""A text made ready for looking things up: its whole sentences, its words and its values."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from difflib import SequenceMatcher

from summ_core.check.claims import CITATION, with_line_feeds
from summ_core.check.result import Span
from summ_core.check.statements import statements_in
from summ_core.check.wording import Term, Wording
from summ_core.layout.marks import dateline_length
from summ_core.text.speakers import opening_label, turns_in
from summ_core.text.tokens import QUOTES, UNKNOWN_WORD, split_tokens

MOST_PLACES = 100  # looked at, of any one word or value, which keeps the work linear
_MOST_SENTENCES = 3
_LEAST_GAIN = 0.12  # of a claim's words, by weight, for a further sentence to be evidence
_FRONT = 5  # statements, among which a dateline may come


class Source:
    def __init__(self, text: str) -> None:
        self.text = text = with_line_feeds(text)
        self.statements = statements_in(text)
        self.wordings = [Wording(text, statement) for statement in self.statements]
        self.holders: dict[str, list[int]] = {}  # the statements that have each key
        self.amounts: dict[Decimal, list[tuple[Wording, int]]] = {}  # with the term's number
        for number, wording in enumerate(self.wordings):
            for key in wording.keys:
                self.holders.setdefault(key, []).append(number)
            for place, term in enumerate(wording.terms):
                for amount in term.value.amounts if term.value else ():
                    self.amounts.setdefault(amount, []).append((wording, place))
        labels = self._labels()
        self._speakers = {label.lower() for label in labels if label}
        self._wholes: dict[tuple[str, ...], int] = {}
        for number, label in enumerate(labels):
            for prose in self._ways_to_quote(number, label):
                self._wholes.setdefault(_sameness(prose), number)

    def labels_for(self, claims: Sequence[Wording]) -> list[str]:
        """Return the speaker's label, such as "Ann:", that each claim inherits, or "" for none.

        A claim without a label of its own takes the last one on its line of the summary.
        """
        labels, label, end = [], "", 0
        for claim in claims:
            own = self._own_label(claim.prose)
            if own or "\n" in claim.original[end : claim.span[0]]:
                label = ""
            labels.append(label)
            label, end = own or label, claim.span[1]
        return labels

    def copied(self, claim: Wording, label: str) -> int | None:
        """Return the index of the text's sentence that `claim` copies whole, or None.

        `label` is the speaker's label that the claim inherits, or "", and it must match too.
        """
        words = _sameness(f"{label} {claim.prose}")
        return None if UNKNOWN_WORD in words else self._wholes.get(words)

    def evidence(self, claim: Wording) -> list[int]:
        """Return the indices of up to three of the text's sentences that best cover `claim`.

        They are chosen greedily, each to match the most of the claim's remaining words.
        """
        keys = [term.key for term in claim.terms if term.is_content]
        size = len(self.wordings)
        left = {k: math.log(1 + size / len(self.holders[k])) for k in keys if k in self.holders}
        least, chosen = _LEAST_GAIN * sum(left.values()), list[int]()
        while left and len(chosen) < _MOST_SENTENCES:
            gains: dict[int, float] = defaultdict(float)
            for key, weight in left.items():
                for number in self.holders[key][:MOST_PLACES]:
                    gains[number] += weight
            best = min(gains, key=lambda n: (-gains[n], len(self.wordings[n].terms), n))
            if chosen and gains[best] < least:
                break
            chosen.append(best)
            left = {key: x for key, x in left.items() if key not in self.wordings[best].keys}
        return chosen

    def shared_runs(self, claim: Wording, evidence: Sequence[int]) -> list[tuple[Span, Span]]:
        """Find the runs of words that `claim` shares with its `evidence` sentences.

        Each is a span in the summary and a span in the text. The longest are matched first.
        """
        ours = [term for term in claim.terms if claim.is_written(term)]
        theirs: list[tuple[Wording, Term]] = []
        for wording in (self.wordings[number] for number in evidence):
            theirs += [(wording, term) for term in wording.terms if wording.is_written(term)]
            theirs.append((wording, Term("", 0, 0, False)))  # no run goes past a statement's end
        matcher = SequenceMatcher(None, [x.key for x in ours], [x.key for _, x in theirs])
        runs, parts = [], [(0, len(ours))]
        while parts:
            first, last = parts.pop()
            a, b, size = matcher.find_longest_match(first, last)
            if not size:
                continue
            parts += [(first, a), (a + size, last)]
            if any(term.is_content for term in ours[a : a + size]):
                (wording, opening), (_, closing) = theirs[b], theirs[b + size - 1]
                own = claim.place(ours[a].start, ours[a + size - 1].end)
                runs.append((own, wording.place(opening.start, closing.end)))
        return sorted(runs)

    def _labels(self) -> list[str]:
        """List the speaker's label of each of the text's sentences, or "" outside a transcript."""
        lines, starts, length, end = [], [], 0, 0
        for wording in self.wordings:
            is_new_line = "\n" in self.text[end : wording.span[0]]
            # A row's prose opens on a column's name, which is no speaker's.
            is_row = "|" in self.text[slice(*wording.span)] and "|" not in wording.prose
            lines.append(("\n" if is_new_line else " ") + ("|" if is_row else wording.prose))
            starts.append(length + 1)
            length, end = length + len(lines[-1]), wording.span[1]
        turns, labels = turns_in("".join(lines))[::-1], []
        for start in starts:
            while turns and turns[-1][1] <= start:
                turns.pop()
            is_within = turns and turns[-1][0].start() <= start
            labels.append(turns[-1][0]["label"] if is_within else "")
        return labels

    def _ways_to_quote(self, number: int, label: str) -> Iterator[str]:
        prose = self.wordings[number].prose
        if own := opening_label(prose) if label else None:
            yield from (prose, prose[own.start("label") :])
        elif label:
            yield f"{label} {prose}"
        else:
            yield prose
            if dateline := dateline_length(prose, is_first=number < _FRONT):
                yield prose[dateline:]

    def _own_label(self, prose: str) -> str:
        own = opening_label(prose)
        label = own["label"] if own else prose[: prose.find(":") + 1]
        return label if self._speakers and (own or label.lower() in self._speakers) else ""


def _sameness(prose: str) -> tuple[str, ...]:
    """Return the words by which copies are matched, ignoring case, quotes and a last full stop.

    Spacing and citations are ignored too.
    """
    tokens = split_tokens(CITATION.sub("", prose))
    words = [token.word for token in tokens if token.word not in QUOTES]
    return tuple(words[:-1] if words[-1:] == ["."] else words)
