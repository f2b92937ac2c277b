"""The copy constraint: a summary is some of the text's sentences, whole and in order."""

from collections.abc import Sequence
from itertools import groupby
from math import inf

import torch
from torch import Tensor

from summ_core.models.source import Source
from summ_core.search.constraints import LOWEST_LOG_PROB

# Where a summary may stand: at a word of a sentence, by the sentence's place and the word's.
Places = frozenset[tuple[int, int]]


class Quotable:
    """This holds the sentences that a summary may copy from a text, as sequences of actions.

    Sentences with a word that the user hid from attention are left out, unless all have one.
    """

    def __init__(self, source: Source, row: int) -> None:
        length = int(source.mask[row].sum())
        self.copy_ids: list[int] = source.copy_ids[row, :length].tolist()
        numbers, visible = source.sentences[row].tolist(), source.visible[row].tolist()
        every = [list(group) for _, group in groupby(range(length), numbers.__getitem__)]
        self.positions = [x for x in every if all(visible[i] for i in x)] or every
        self.sentences = [[self.copy_ids[i] for i in positions] for positions in self.positions]
        self._known: dict[tuple[int, ...], Places] = {(): self._openings(0)}

    def places_after(self, actions: tuple[int, ...]) -> Places:
        """Return the (sentence, word) indices of each word that may be copied after `actions`.

        A sentence index one past the last means that the summary may end.
        """
        known = next(n for n in range(len(actions), -1, -1) if actions[:n] in self._known)
        places = self._known[actions[:known]]
        for action in actions[known:]:
            onward: set[tuple[int, int]] = set()
            for sentence, word in places:
                if sentence < len(self.sentences) and self.sentences[sentence][word] == action:
                    if word + 1 < len(self.sentences[sentence]):
                        onward.add((sentence, word + 1))
                    else:
                        onward |= self._openings(sentence + 1) | {(len(self.sentences), 0)}
            places = frozenset(onward)
        self._known[actions] = places
        return places

    def locate(self, actions: Sequence[int]) -> list[int] | None:
        """Return each action's source position, or None unless they copy sentences in order."""
        found: list[int] = []
        for positions, written in zip(self.positions, self.sentences, strict=True):
            rest = list(actions[len(found) :])
            if written[: len(rest)] == rest[: len(written)]:
                found += positions[: len(rest)]
        return found if len(found) == len(actions) else None

    def _openings(self, first: int) -> Places:
        return frozenset((sentence, 0) for sentence in range(first, len(self.sentences)))


class CopyConstraint:
    """This constraint allows only the text's own sentences, whole and in order.

    It serves one search, since it remembers where each hypothesis stands.
    """

    def __init__(self, source: Source, min_lengths: Tensor, max_length: int, end: int) -> None:
        self.texts = [Quotable(source, row) for row in range(len(source.ids))]
        self.min_lengths, self.max_length, self.end = min_lengths.tolist(), max_length, end

    def __call__(self, log_probs: Tensor, history: Tensor, documents: Tensor) -> None:
        allowed = [
            (row, place, action)
            for row, (document, beam) in enumerate(
                zip(documents.tolist(), history.tolist(), strict=True)
            )
            for place, actions in enumerate(beam)
            for action in self.allowed(document, tuple(actions))
        ]
        index = tuple(torch.tensor(allowed, device=log_probs.device).T)
        kept = log_probs[index].clamp(min=LOWEST_LOG_PROB)
        log_probs.fill_(-inf)[index] = kept

    def allowed(self, document: int, actions: tuple[int, ...]) -> set[int]:
        text, room = self.texts[document], self.max_length - len(actions)
        places, last = text.places_after(actions), len(text.sentences)
        words = [(text.sentences[sentence], word) for sentence, word in places if sentence < last]
        # A sentence starts only if it has room, unless the summary would be empty without it.
        fitting = {written[word] for written, word in words if word or len(written) < room}
        if not actions:
            return fitting or {written[0] for written, _ in words}
        may_end = (last, 0) in places and len(actions) >= self.min_lengths[document]
        return fitting | {self.end} if may_end or not fitting else fitting
