"""Every sentence that a summary of one text may have, and which may follow which."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from summ_core.models.source import Tokenized
from summ_core.search.copying.captions import without_captions
from summ_core.search.copying.deletions import versions_of
from summ_core.search.copying.main_event import main_event_chances
from summ_core.search.copying.referents import Link, links_of
from summ_core.search.copying.sentences import Sentence, read_sentences

_LATEST_START = 4  # sentences
_REPEATED_SHARE = 0.7  # of a sentence's content words, which an earlier one has too


class _Version(NamedTuple):
    sentence: int
    positions: list[int]
    needs: set[tuple[int, ...]]


@dataclass(frozen=True)
class Passages:
    """A passage is a source sentence, whole or shortened. N counts them, and F their needs."""

    positions: np.ndarray  # [N, L] of their words in the text, padded with -1
    needs: np.ndarray  # [N, F] the referents that the summary must have already
    gives: np.ndarray  # [N, F] those that the passage brings
    opens: np.ndarray  # [N] whether a summary may start with it
    follows: np.ndarray  # [N, N] whether the column's may come anywhere after the row's
    news: np.ndarray  # [N] the chance that it is the sentence with the main event
    doubts: np.ndarray  # [N] the chance that it is a caption
    numbers: np.ndarray  # [N] its place among the story's sentences, which debris is not

    def narrowed(self, visible: np.ndarray, max_length: int) -> "Passages":
        """For one search: without the words that a user hid, and opening on a passage that fits.

        Each wish holds only if some passage grants it, so that a summary can always start. A lead
        that is too long is cut by the length limit, since another sentence would miss the point.
        """
        is_real = self.positions >= 0
        is_visible = (visible[self.positions] | ~is_real).all(1)
        needs = self.needs
        if needs[is_visible].any(1).all():  # all lean on hidden words, so the first is excused
            needs = needs & ~needs[is_visible.argmax()]
        opens = needs.sum(1) == 0
        follows = self.follows & is_visible if is_visible.any() else self.follows
        for wish in (is_visible, self.opens, is_real.sum(1) < max_length):
            opens = opens & wish if (opens & wish).any() else opens
        return replace(self, needs=needs, opens=opens, follows=follows)

    def locate(self, actions: Sequence[int], copy_ids: Sequence[int]) -> list[int] | None:
        """The source position of each action, or None if no run of passages starts that way."""
        rows = [[x for x in row if x >= 0] for row in self.positions.tolist()]
        written = [[copy_ids[position] for position in row] for row in rows]
        found: list[int] = []
        is_open, had = np.ones(len(rows), bool), np.zeros(self.needs.shape[1], bool)
        while rest := list(actions[len(found) :]):
            ready = np.flatnonzero(is_open & ~(self.needs & ~had).any(1))
            fits = [n for n in ready if written[n][: len(rest)] == rest[: len(written[n])]]
            if not fits:
                return None
            chosen = min(fits, key=lambda n: len(rows[n]))
            found += rows[chosen][: len(rest)]
            is_open, had = is_open & self.follows[chosen], had | self.gives[chosen]
        return found


def passages_of(part: Tokenized, spellings: Mapping[str, str]) -> Passages:
    sentences = without_captions(read_sentences(part, spellings), part)
    chances, versions = main_event_chances(sentences), _from_early_start(sentences)
    if versions and (main := int(chances.argmax())) not in {x.sentence for x in versions}:
        # It leans on a question or a fragment, which is a lesser fault than to miss it.
        before = [replace(x, is_quotable=not x.is_debris) for x in sentences[:main]]
        relaxed = _from_early_start([*before, *sentences[main:]])
        versions = relaxed if main in {x.sentence for x in relaxed} else versions
    versions = versions or [
        # A list, a dialogue or a fragment has no sentence that passes, and is quoted as it is.
        _Version(number, list(range(x.start, x.start + len(x.words))), set())
        for number, x in enumerate(sentences)
    ]
    needs = sorted(set().union(*(version.needs for version in versions)))
    positions = np.full((len(versions), max(len(x.positions) for x in versions)), -1)
    holds = np.zeros((len(versions), len(part.words)), np.float32)
    for row, version in enumerate(versions):
        positions[row, : len(version.positions)] = version.positions
        holds[row, version.positions] = 1
    meets = np.zeros((len(part.words), len(needs)), np.float32)
    for column, antecedents in enumerate(needs):
        meets[list(antecedents), column] = 1
    numbers = [version.sentence for version in versions]
    news = chances[numbers]
    # A later sentence may open the summary if the first is only there to draw a reader in.
    openers = {n for n in numbers if n <= numbers[news.argmax()] and sentences[n].is_quotable}
    opens = np.array([x.sentence in {numbers[0], *openers} and not x.needs for x in versions])
    return Passages(
        positions,
        np.array([[need in version.needs for need in needs] for version in versions], bool),
        holds @ meets > 0,
        opens,
        _may_follow(sentences)[np.ix_(numbers, numbers)],
        news,
        np.array([x.doubt for x in sentences])[numbers],
        np.cumsum([not x.is_debris for x in sentences])[numbers],
    )


def _from_early_start(sentences: Sequence[Sentence]) -> list[_Version]:
    """If the first sentences all lean on one that cannot be quoted, the text starts after it."""
    for start in range(len(sentences)):
        if start == 0 or sentences[start].is_quotable:
            found = _reachable(sentences, start)
            if (
                found
                and sum(not x.is_debris for x in sentences[start : found[0].sentence])
                < _LATEST_START
            ):
                return found
    return []


def _reachable(sentences: Sequence[Sentence], start: int) -> list[_Version]:
    """The versions of the quotable sentences, less those whose referents no summary can have."""
    found: list[_Version] = []
    available: set[int] = set()
    for number, links in enumerate(links_of(sentences[start:]), start):
        sentence = sentences[number]
        if not sentence.is_quotable:
            continue
        for places in versions_of(sentence, is_opening=not found):
            positions = [sentence.start + place for place in places]
            needs = _needs(links, set(positions))
            if not any(map(available.isdisjoint, needs)):
                found.append(_Version(number, positions, needs))
                available.update(positions)
    return found


def _needs(links: Sequence[Link], kept: set[int]) -> set[tuple[int, ...]]:
    return {link.antecedents for link in links if link.position in kept}


def _may_follow(sentences: Sequence[Sentence]) -> np.ndarray:
    """[M, M] true where the column's sentence comes later than the row's, and says more."""
    contents = [x.content or frozenset(x.words) for x in sentences]
    follows = np.zeros((len(sentences), len(sentences)), bool)
    for later, words in enumerate(contents):
        most = _REPEATED_SHARE * len(words)
        follows[:later, later] = [len(words & earlier) < most for earlier in contents[:later]]
    return follows
