"""Where each word of a summary sentence comes from, as in Jing and McKeown 1999.

The best path takes as many words as it can with the fewest jumps through the text.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from itertools import pairwise
from math import log

from summ_core.check.lexicon import alike, root
from summ_core.check.passage import MOST_PLACES, Passage, Term
from summ_core.check.result import Span

_CANDIDATES = 8  # sentences
_BEAM = 12
_MOST_EVIDENCE = 3

_CONTENT_GAIN, _MINOR_GAIN, _ALIKE_GAIN = 3.0, 1.0, 1.5
_START_COST, _SKIP_COST, _BACK_COST, _LEAVE_COST = 0.9, 0.9, 1.5, 2.5
_COST_A_WORD = 0.01


@dataclass(frozen=True)
class Aligned:
    """A sentence of the summary, beside the text."""

    source: Passage
    summary: Passage
    positions: range  # in the summary
    links: dict[int, int]  # from those to positions in the source, in order
    candidates: tuple[int, ...] = ()  # the source sentences that were searched, likeliest first

    @property
    def span(self) -> Span:
        return self.summary.spans[self.summary.terms[self.positions[0]].sentence]

    @cached_property
    def content(self) -> list[int]:
        return [i for i in self.positions if self.summary.terms[i].is_content]

    @cached_property
    def keys(self) -> set[str]:
        return {self.summary.terms[i].key for i in self.positions}

    @cached_property
    def taken(self) -> dict[int, int]:
        """`links`, from the source to the summary."""
        return {place: i for i, place in self.links.items()}

    @cached_property
    def runs(self) -> list[list[int]]:
        """The summary's positions, grouped where both sides go on word for word."""
        runs: list[list[int]] = []
        for i, place in self.links.items():
            if self.links.get(i - 1) == place - 1:
                runs[-1].append(i)
            else:
                runs.append([i])
        return runs

    @cached_property
    def shares(self) -> Counter[int]:
        """How many content words each source sentence gives."""
        linked = (self.links[i] for i in self.content if i in self.links)
        return Counter(self.source.terms[place].sentence for place in linked)

    @cached_property
    def evidence(self) -> list[int]:
        """Source sentences, the one that gives most first."""
        if not self.shares and self.is_copy:
            return [self.source.terms[self.links[self.positions[0]]].sentence]
        return [sentence for sentence, _ in self.shares.most_common(_MOST_EVIDENCE)]

    @cached_property
    def copied(self) -> float:
        """The share of its words that stand in runs of three or more from the text."""
        return sum(len(run) for run in self.runs if len(run) > 2) / len(self.positions)

    @cached_property
    def is_spliced(self) -> bool:
        """Whether it is cut and pasted, and not reworded. Only then does a seam mean much."""
        reworded = sum(
            i not in self.links or self.source.terms[self.links[i]].key != self.summary.terms[i].key
            for i in self.content
        )
        return 10 * reworded <= len(self.content) and self.copied >= 0.5

    @cached_property
    def is_copy(self) -> bool:
        """Whether it is one unbroken run of the text."""
        words = ((self.summary.terms[i], self.source.terms[x]) for i, x in self.links.items())
        is_run = len(self.runs) == 1 and len(self.links) == len(self.positions)
        return is_run and all(ours.key == theirs.key for ours, theirs in words)

    @cached_property
    def is_whole_copy(self) -> bool:
        if not self.is_copy:
            return False
        first, last = self.links[self.positions[0]], self.links[self.positions[-1]]
        return self.source.opens_sentence(first) and last == self.source.sentence_at(last)[-1]

    def is_anchored(self, position: int) -> bool:
        """Whether a content word beside this one comes from the same sentence as it does."""
        if position not in self.links:
            return False
        sentence = self.source.sentence_at(self.links[position])
        near = (i for i in self.content if 0 < abs(i - position) <= 3)
        return any(self.links.get(i, -1) in sentence for i in near)

    def is_anchored_before(self, place: int) -> bool:
        """Whether the summary also takes a content word shortly before this one of the source."""
        before = range(max(self.source.sentence_at(place)[0], place - 6), place)
        return any(i in self.taken and self.source.terms[i].is_content for i in before)

    def slots(self, first: int, last: int | None = None, reach: int = 1) -> list[int]:
        """Where the source would have these words, to judge by the words on each side of them."""
        last = first if last is None else last
        slots = []
        for edge, step in ((first, -1), (last, 1)):
            for distance in range(1, reach + 1):
                place = self.links.get(edge + step * distance)
                if place is not None:
                    near = (place - step * n for n in range(1, reach + 1))
                    slots += [i for i in near if i in self.source.sentence_at(place)]
                    break
        return slots

    def has_source(self, position: int) -> bool:
        """Whether the text has this word anywhere, or one like it."""
        term, places = self.summary.terms[position], self.source.places
        if term.key in places or any(key in places for key in alike(term.key)):
            return True
        return term.value is None and root(term.key) in self.source.roots and len(term.key) > 4


def align(source: Passage, summary: Passage, positions: range) -> Aligned:
    terms = [summary.terms[i] for i in positions]
    start = source.openings.get(tuple(term.key for term in terms))
    if start is not None:
        return Aligned(source, summary, positions, {i: start + n for n, i in enumerate(positions)})
    places: dict[str, list[int]] = {}
    candidates = tuple(_candidates(source, terms))
    for sentence in candidates:
        for place in source.sentences[sentence]:
            places.setdefault(source.terms[place].key, []).append(place)
    links = {positions[n]: place for n, place in _best_path(source, terms, places)}
    return Aligned(source, summary, positions, links, candidates)


def _candidates(source: Passage, terms: list[Term]) -> list[int]:
    """The sentences that share the most and the rarest words and pairs."""
    keys = dict.fromkeys(term.key for term in terms if term.is_content)
    pairs = dict.fromkeys((a.key, b.key) for a, b in pairwise(terms))
    found = [source.places.get(key, []) for key in keys]
    found += [source.pairs.get(pair, []) for pair in pairs]
    clues = [
        (
            log(1 + len(source.sentences) / len(x)),
            {source.terms[i].sentence for i in x[:MOST_PLACES]},
        )
        for x in found
        if x
    ]
    chosen: list[int] = []
    # The second round looks for what the first round's sentences lack.
    for _ in range(2):
        scores: Counter[int] = Counter()
        for weight, sentences in clues:
            if sentences.isdisjoint(chosen[:1]):
                scores.update(dict.fromkeys(sorted(sentences.difference(chosen)), weight))
        chosen += [sentence for sentence, _ in scores.most_common(_CANDIDATES // 2)]
    return chosen


def _best_path(
    source: Passage, terms: list[Term], places: dict[str, list[int]]
) -> list[tuple[int, int]]:
    # Each path is its score, and its links.
    paths: list[tuple[float, tuple[tuple[int, int], ...]]] = [(0.0, ())]
    for n, term in enumerate(terms):
        gain = _CONTENT_GAIN if term.is_content else _MINOR_GAIN
        options = [(place, gain) for place in places.get(term.key, [])[: _BEAM * 2]]
        similar = sorted(alike(term.key) - {term.key}) if term.is_content else []
        options += [(place, _ALIKE_GAIN) for key in similar for place in places.get(key, [])]
        longer = []
        for place, gain in options:
            score, links = max(
                ((score - _cost(source, links, n, place), links) for score, links in paths),
                key=lambda path: path[0],
            )
            longer.append((score + gain, (*links, (n, place))))
        paths = nlargest(_BEAM, paths, key=lambda path: path[0]) + longer
    return list(max(paths, key=lambda path: path[0])[1])


def _cost(source: Passage, links: tuple[tuple[int, int], ...], n: int, place: int) -> float:
    if not links:
        return _START_COST
    last_n, last = links[-1]
    if source.terms[last].sentence != source.terms[place].sentence:
        return _SKIP_COST if (n, place) == (last_n + 1, last + 1) else _LEAVE_COST
    if place <= last:
        return _BACK_COST + _COST_A_WORD * (last - place) + _CONTENT_GAIN * (place == last)
    if place - last == n - last_n <= 2:  # word for word, or with one word replaced
        return 0.0
    return _SKIP_COST + _COST_A_WORD * (place - last)
