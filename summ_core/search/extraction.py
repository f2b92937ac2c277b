"""The rules of a search whose steps are sentences. Action 0 stops, and n + 1 takes sentence n."""

from collections.abc import Collection, Sequence
from itertools import combinations
from math import ceil, inf
from typing import NamedTuple

import torch
from torch import Tensor

from summ_core.models.protocol import STOP, Step
from summ_core.search.bars import Bar, Cause
from summ_core.search.settings import MAX_LENGTH, SearchSettings
from summ_core.text.extracts import Extracts
from summ_core.text.tokens import is_word

_LEAST_SHARE = 0.8  # of the words that were asked for


class Options(NamedTuple):
    bars: list[Bar | None]  # by action, why it may not be taken
    forced: int | None = None  # the action that must be taken, whatever the bars say
    cause: Cause | None = None


class ExtractRules:
    """These rules say which of one text's sentences a summary may take next."""

    def __init__(
        self,
        extracts: Extracts,
        settings: SearchSettings,
        visible: Sequence[bool],
        prefix: Sequence[int] = (),
    ) -> None:
        self.extracts, self.visible, self.prefix = extracts, visible, prefix
        self.count = settings.sentences
        measure = extracts.word_count if settings.words else extracts.token_count
        self.lengths = [measure(number) for number in range(len(visible))]
        self.most: float = settings.words or (inf if self.count else settings.max_length)
        if settings.words or self.count:
            self.least = ceil(_LEAST_SHARE * settings.words)
        else:
            self.least = min(settings.min_length, sum(self.lengths) // 2)

    def options(self, actions: Sequence[int]) -> Options:
        chosen = dict.fromkeys(action - 1 for action in actions)  # in order, and quick to search
        used, said = sum(self.lengths[n] for n in chosen), {self.extracts.words[n] for n in chosen}
        bars = [self._bar(number, chosen, said, used) for number in range(len(self.lengths))]
        for lifted in ("too long", "no words"):
            if not chosen and all(bars):  # a summary needs a sentence, even if it must be cut
                bars = [None if bar == lifted else bar for bar in bars]
        is_short = len(chosen) < self.count if self.count else used < self.least
        stop: Bar | None = "too short" if (is_short or not chosen) and not all(bars) else None

        if len(actions) < len(self.prefix):
            return Options([stop, *bars], self.prefix[len(actions)], "user")
        for number in chosen:
            if companions := self._companions(number, chosen):
                return Options([stop, *bars], companions[0] + 1, "rule")
        return Options([stop, *bars])

    def _bar(
        self, number: int, chosen: Collection[int], said: set[tuple[str, ...]], used: int
    ) -> Bar | None:
        if number in chosen:
            return "taken"
        if not self.visible[number]:
            return "hidden"
        if not any(map(is_word, self.extracts.words[number])):
            return "no words"
        if self.extracts.words[number] in said:
            return "duplicate"
        if self.count and len(chosen) >= self.count:
            return "enough"
        together, known, tokens = [number], {number}, 0
        for member in together:  # it grows, since a denial may be denied in turn
            used += self.lengths[member]
            tokens += len(self.extracts.sentences[member])
            if used > self.most or tokens > MAX_LENGTH:
                return "too long"
            new = [n for n in self._companions(member, chosen) if n not in known]
            together += new
            known.update(new)
        # The first sentence may bring more than were asked for, or the main point could be lost.
        if self.count and chosen and len(chosen) + len(together) > self.count:
            return "too long"
        return None

    def _companions(self, number: int, chosen: Collection[int]) -> list[int]:
        return [n for n in self.extracts.companions[number] if self.visible[n] and n not in chosen]


class ScoreSteering:
    """This hook makes beam search add up sentence scores, in place of log-probabilities.

    It also bans the sentences that `rules` do not allow. With `merges`, only the better of two
    orders of the same sentences goes on. An instance serves only one search.
    """

    def __init__(self, rules: ExtractRules, merges: bool) -> None:
        self.rules, self.merges = rules, merges
        self._totals: dict[tuple[int, ...], Tensor] = {}  # of each hypothesis's extensions

    def __call__(self, step: Step, history: Tensor) -> None:
        assert step.logits is not None
        (scores,), rows = step.log_probs, [tuple(row) for row in history[0].tolist()]
        scores.fill_(-inf)
        totals = [float(self._totals[row[:-1]][row[-1]]) if row else 0 for row in rows]
        live = [k for k, row in enumerate(rows) if totals[k] > -inf and STOP not in row]
        for k in live:
            bars, forced, _ = self.rules.options(rows[k])
            allowed = [forced] if forced is not None else [a for a, x in enumerate(bars) if not x]
            scores[k, allowed] = step.logits[0, k, allowed]

        # Two orders of the same sentences are one summary, so only the better goes on.
        for one, other in combinations(live if self.merges else (), 2):
            lacks, has = set(rows[other]) - set(rows[one]), set(rows[one]) - set(rows[other])
            if len(lacks) == 1:
                ways = [(one, lacks.pop()), (other, has.pop())]
                scores[min(reversed(ways), key=lambda way: totals[way[0]] + scores[way])] = -inf
        self._totals = dict.fromkeys(rows, torch.full_like(scores[0], -inf))
        self._totals |= {rows[k]: totals[k] + scores[k] for k in live}
