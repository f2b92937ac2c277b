"""Every sentence that a summary of one text may have, and which may follow which."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from summ_core.models.source import Tokenized
from summ_core.search.copying.captions import without_captions
from summ_core.search.copying.main_event import main_event_chances
from summ_core.search.copying.referents import needs_of
from summ_core.search.copying.sentences import Sentence, read_sentences
from summ_core.text.qualifiers import denials, may_frame, may_object, reverses

_LATEST_START = 4  # sentences
_BRIEF = 24  # tokens
_REPEATED_SHARE = 0.7  # of a sentence's content words, which an earlier one has too


class _Passage(NamedTuple):
    sentence: int  # its first
    last: int
    positions: list[int]
    needs: set[tuple[int, ...]]


@dataclass(frozen=True)
class Passages:
    """A passage is a source sentence, with any that answer it. N counts them, and F their needs."""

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
            chosen = fits[0]
            found += rows[chosen][: len(rest)]
            is_open, had = is_open & self.follows[chosen], had | self.gives[chosen]
        return found


def passages_of(part: Tokenized, spellings: Mapping[str, str]) -> Passages:
    sentences = without_captions(read_sentences(part, spellings), part)
    chances, passages = main_event_chances(sentences), _from_early_start(sentences)
    if passages and (main := int(chances.argmax())) not in {x.sentence for x in passages}:
        # It leans on a question or a fragment, which is a lesser fault than to miss it.
        before = [replace(x, is_quotable=not x.is_debris) for x in sentences[:main]]
        relaxed = _from_early_start([*before, *sentences[main:]])
        passages = relaxed if main in {x.sentence for x in relaxed} else passages
    passages = passages or [
        # A list, a dialogue or a fragment has no sentence that passes, and is quoted as it is.
        _Passage(number, number, list(x.positions), set())
        for number, x in enumerate(sentences)
    ]
    needs = sorted(set().union(*(passage.needs for passage in passages)))
    positions = np.full((len(passages), max(len(x.positions) for x in passages)), -1)
    holds = np.zeros((len(passages), len(part.words)), np.float32)
    for row, passage in enumerate(passages):
        positions[row, : len(passage.positions)] = passage.positions
        holds[row, passage.positions] = 1
    meets = np.zeros((len(part.words), len(needs)), np.float32)
    for column, antecedents in enumerate(needs):
        meets[list(antecedents), column] = 1
    numbers = [passage.sentence for passage in passages]
    news = chances[numbers]
    # A later sentence may open the summary if the first is only there to draw a reader in.
    latest = min([numbers[news.argmax()], *(n for n in numbers if may_frame(sentences[n].words))])
    openers = {n for n in numbers if n <= latest and sentences[n].is_quotable}
    opens = np.array([x.sentence in {numbers[0], *openers} and not x.needs for x in passages])
    return Passages(
        positions,
        np.array([[need in passage.needs for need in needs] for passage in passages], bool),
        holds @ meets > 0,
        opens,
        _may_follow(sentences, passages),
        news,
        np.array([x.doubt for x in sentences])[numbers],
        np.cumsum([not x.is_debris for x in sentences])[numbers],
    )


def _from_early_start(sentences: Sequence[Sentence]) -> list[_Passage]:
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


def _reachable(sentences: Sequence[Sentence], start: int) -> list[_Passage]:
    """A passage for each quotable sentence, less those whose referents no summary can have."""
    found: list[_Passage] = []
    available: set[int] = set()
    for number, needs in enumerate(needs_of(sentences[start:]), start):
        if not sentences[number].is_quotable or any(map(available.isdisjoint, needs)):
            continue
        run = _with_answers(sentences, number, is_lead=not found)
        positions = [position for n in run for position in sentences[n].positions]
        first, *rest = sentences[number].words
        if first == "but" and rest[:1] not in ([], ["for"], [","]):
            del positions[0]
        found.append(_Passage(number, run[-1], positions, needs))
        available.update(positions)
    return found


def _with_answers(sentences: Sequence[Sentence], number: int, is_lead: bool) -> list[int]:
    """The sentence and those after it, up to the last that may deny it or one of them."""
    run = [number]
    for n, later in enumerate(sentences[number + 1 :], number + 1):
        is_text = not later.is_debris or reverses(later.words)  # "Correction:" looks like a label
        if is_text and later.words != sentences[run[-1]].words:
            run.append(n)
    words = [sentences[n].words for n in run]
    count = 1
    if len(run) > 1 and sentences[run[1]].is_quotable:
        # The lead's claim matters most, and a brief sentence costs little to keep.
        signs = [is_lead, len(words[1]) <= _BRIEF, may_object(words[1])]
        count = 2 if sum(signs) >= 2 else 1
    for place in range(len(run)):
        if place < count:
            count = max([count, *(place + 2 + x for x in denials(words[place + 1 :]))])
    return run[:count]


def _may_follow(sentences: Sequence[Sentence], passages: Sequence[_Passage]) -> np.ndarray:
    """[N, N] true where the column's passage comes later than the row's, and says more."""
    contents = [x.content or frozenset(x.words) for x in sentences]
    follows = np.zeros((len(passages), len(passages)), bool)
    for row, (first, last, _, _) in enumerate(passages):
        for column, later in enumerate(passages):
            words = contents[later.sentence]
            shared = (len(words & earlier) for earlier in contents[first : last + 1])
            if later.sentence > last and max(shared) < _REPEATED_SHARE * len(words):
                follows[row, column] = True
    return follows
