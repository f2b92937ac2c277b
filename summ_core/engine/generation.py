"""A generation config as rules for our search, through Hugging Face's own processors."""

from collections.abc import Mapping
from math import inf
from typing import Any

import torch
from torch import Tensor
from transformers.generation import logits_process as library

from summ_core.models.protocol import Step
from summ_core.search.own_rules import OwnRules
from summ_core.search.settings import SearchSettings

_NEUTRAL = {"repetition_penalty": 1, "encoder_repetition_penalty": 1}
_BANS = {
    "no_repeat_ngram_size",
    "encoder_no_repeat_ngram_size",
    "bad_words_ids",
    "suppress_tokens",
    "begin_suppress_tokens",
}


def own_rules(
    values: Mapping[str, Any],
    settings: SearchSettings,
    ends: Tensor,
    source: Any,
    before: Tensor,
    given: int,
) -> OwnRules:
    """Turn a Hugging Face generation config, `values`, into the search rules for one text.

    `ends` are the ids that end a summary, and `source` [1, S] has the input's ids. `before` [1, n]
    is what the decoder reads first: the start token, or in a decoder-only model `source` itself.
    `given` counts the opening actions that the user wrote, for which no rule holds.
    """
    device, first = source.device, before.shape[1]
    first_free = 2 if first == 1 and "forced_bos_token_id" in values else first
    makers: dict[str, Any] = {  # in the order in which `generate` applies them
        "sequence_bias": library.SequenceBiasLogitsProcessor,
        "encoder_repetition_penalty": lambda x: library.EncoderRepetitionPenaltyLogitsProcessor(
            float(x), source
        ),
        "repetition_penalty": lambda x: library.RepetitionPenaltyLogitsProcessor(float(x)),
        "no_repeat_ngram_size": library.NoRepeatNGramLogitsProcessor,
        "encoder_no_repeat_ngram_size": lambda x: library.EncoderNoRepeatNGramLogitsProcessor(
            x, source
        ),
        "bad_words_ids": lambda x: library.NoBadWordsLogitsProcessor(x, ends),
        "forced_bos_token_id": library.ForcedBOSTokenLogitsProcessor,
        "forced_eos_token_id": lambda x: library.ForcedEOSTokenLogitsProcessor(
            first + settings.max_length, x, str(device)
        ),
        "exponential_decay_length_penalty": lambda x: library.ExponentialDecayLengthPenalty(
            x, ends, first
        ),
        "suppress_tokens": lambda x: library.SuppressTokensLogitsProcessor(x, str(device)),
        "begin_suppress_tokens": lambda x: library.SuppressTokensAtBeginLogitsProcessor(
            x, first_free, str(device)
        ),
        "renormalize_logits": lambda x: library.LogitNormalization(),
    }
    values = {**values, "no_repeat_ngram_size": settings.block_ngrams}
    names = [x for x in makers if _is_set(x, values.get(x))]
    processors = [makers[name](values[name]) for name in names]
    has_penalties = not _BANS.issuperset(names)
    # Only its beam search penalises log-probabilities. Otherwise `generate` penalises logits.
    on_logits = has_penalties and (settings.beam_size == 1 or settings.samples)

    def steer(step: Step, history: Tensor) -> None:
        if not processors or history.shape[-1] < given:
            return
        (scores,), (rows,) = step.log_probs, history
        ids = torch.cat([before.expand(len(rows), -1), rows], 1)
        if on_logits and step.logits is not None:
            scores = step.logits[0].masked_fill(scores == -inf, -inf)
        for process in processors:
            scores = process(ids, scores)
        scores = scores.log_softmax(-1) if on_logits else scores
        step.log_probs[0] = scores.nan_to_num(-inf, neginf=-inf) if has_penalties else scores

    stops = values.get("early_stopping", False)
    return OwnRules(ends, stops, steer, has_penalties, "forced_eos_token_id" in names)


def _is_set(name: str, value: Any) -> bool:
    is_id = name.endswith("_id")  # and so may be 0
    return value is not None if is_id else bool(value) and value != _NEUTRAL.get(name)
