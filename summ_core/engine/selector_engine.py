"""Searching with a sentence selector, which ranks a summary by the sum of its sentences' scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import torch

from summ_core.checkpoint.finding import WRITER
from summ_core.engine.engine import Decoded, Encoded, Engine
from summ_core.engine.sentence_codec import SentenceCodec
from summ_core.errors import SummscopeError
from summ_core.models.protocol import STOP
from summ_core.models.selector.model import Selector
from summ_core.models.sentence_tensors import visible_sentences
from summ_core.models.source import Source
from summ_core.search.beam import BeamStep, Hypothesis, beam_search
from summ_core.search.extraction import ExtractRules, ScoreSteering
from summ_core.search.own_rules import OwnRules
from summ_core.search.settings import MAX_LENGTH, SearchSettings
from summ_core.text.document import Document

_TOKENS_A_SENTENCE = 18  # of a reference summary that is as long as the extract which was asked for
_TOKENS_A_WORD = 0.75


@dataclass(frozen=True)
class SelectorEngine(Engine):
    """This engine builds a summary by choosing whole sentences, one text at a time."""

    model: Selector
    codec: SentenceCodec

    def set_up_for(self, settings: SearchSettings) -> tuple[Engine, SearchSettings]:
        if not settings.copy_constraint or settings.whole_phrases:
            raise SummscopeError(
                "This model only quotes whole sentences. "
                f"For a summary in other words, use the model {WRITER}."
            )
        return self, settings

    def source(self, parts: Sequence[Document], settings: SearchSettings) -> Source:
        """Build the model's input tensors, with the summary's target length from `settings`.

        Without a target, the model would fill a long summary with the shortest sentences.
        """
        length: float = _TOKENS_A_SENTENCE * settings.sentences
        if settings.words:
            length = _TOKENS_A_WORD * settings.words
        return replace(self.codec.source(parts), target_lengths=torch.full((len(parts),), length))

    def rules(
        self, encoded: Encoded, settings: SearchSettings, prefix: Sequence[int] = ()
    ) -> ExtractRules:
        (part,), (visible,) = encoded.parts, visible_sentences(encoded.source).tolist()
        return ExtractRules(self.codec.extracts(part), settings, visible, prefix)

    @torch.no_grad()
    def search(
        self,
        encoded: Encoded,
        settings: SearchSettings,
        prefix: Sequence[int] = (),
        watch: Callable[[BeamStep], None] | None = None,
    ) -> list[list[Hypothesis]]:
        is_one_beam = settings.groups == 1 and not settings.samples
        steering = ScoreSteering(self.rules(encoded, settings, prefix), merges=is_one_beam)
        stop = torch.tensor([STOP], device=self.device)
        own = OwnRules(stop, False, steering, has_penalties=True, forces_end=False)
        # The rules hold the lengths, and the beam's own limit counts steps.
        by_step = settings.model_copy(
            update={"max_length": MAX_LENGTH, "n_best": settings.beam_size}
        )
        (found,) = beam_search(
            self.model, encoded.memory, stop[None], STOP, by_step, (), watch, own
        )
        distinct: dict[frozenset[int], Hypothesis] = {}
        for hypothesis in found:
            distinct.setdefault(frozenset(hypothesis.actions), hypothesis)
        wanted = list(distinct.values())
        if not settings.reranks:
            wanted = wanted[: settings.n_best]
        return [[self._finished(encoded, each, settings) for each in wanted]]

    def _write(
        self,
        encoded: Encoded,
        row: int,
        hypothesis: Hypothesis,
        settings: SearchSettings,
        given: str,
    ) -> Decoded:
        candidate, actions = super()._write(encoded, row, hypothesis, settings, given)
        rules, in_order = self.rules(encoded, settings), sorted(set(actions) - {STOP})
        added = (x for step, x in enumerate(actions) if rules.options(actions[:step]).forced == x)
        places = tuple(sorted(map(in_order.index, added)))
        return Decoded(replace(candidate, added_by_rule=places), actions)

    def _finished(
        self, encoded: Encoded, found: Hypothesis, settings: SearchSettings
    ) -> Hypothesis:
        log_prob = self.force(encoded.memory, [found.actions]).log_probs.sum().item()
        cut = self.codec.is_cut(found.actions, encoded.parts[0], settings)
        return replace(found, log_prob=log_prob, cut=cut)
