"""Making a trace: search first, then replay one candidate through `force`."""

import time
from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from summ_core.engine.codec import Detokenized
from summ_core.engine.engine import Decoded, Encoded, Engine, notes_on
from summ_core.errors import SummscopeError
from summ_core.explain.fields import source_fields, summary_fields, traced
from summ_core.explain.interventions import altered_source, given_actions
from summ_core.explain.modes import explaining
from summ_core.explain.saliency import gate_saliency
from summ_core.explain.trace import Alternative, Trace, WhatIf
from summ_core.explain.tree import search_tree
from summ_core.metrics.statistics import distinct_ngrams
from summ_core.models.coverage import coverage_before, coverage_loss
from summ_core.models.protocol import Forced
from summ_core.search.beam import BeamStep, normalise
from summ_core.search.settings import MAX_LENGTH, SearchSettings
from summ_core.text.document import Document
from summ_core.text.summary import Candidate
from summ_core.text.tokens import UNKNOWN_WORD

_SHOWN_AS_THEY_ARE = (
    "chunk_attention pagerank context_likeness raw_context_likeness kl rewritten".split()
)
_ALTERNATIVES = 6
_ROOM_AFTER_PREFIX = 20


@explaining()
def explain(
    engine: Engine, name: str, whole: Document, search: SearchSettings, what_if: WhatIf
) -> Trace:
    started = time.perf_counter()
    part = engine.codec.part_of(whole)
    encoded = engine.encode([part], altered_source(engine, part, what_if))
    beam_steps: list[BeamStep] = []
    if what_if.summary is None:
        given = given_actions(engine, part, what_if.prefix)
        if what_if.prefix and len(given) + _ROOM_AFTER_PREFIX > search.max_length:
            search = search.changed(max_length=min(len(given) + _ROOM_AFTER_PREFIX, MAX_LENGTH))
        with torch.inference_mode():
            (found,) = engine.search(encoded, search, given, beam_steps.append)
        decoded = engine.write(encoded, 0, found, search, what_if.given_text)
    else:
        given = given_actions(engine, part, what_if.summary)
        decoded = [_scored(engine, encoded, given, search, what_if)]
    seconds = time.perf_counter() - started

    marks = vars(engine.model.marks(encoded.memory))
    label = partial(engine.codec.label, part=part)
    notes = notes_on(whole, part, search if beam_steps else None, decoded[0].candidate.cut)
    if what_if.given_text and UNKNOWN_WORD in map(label, given):
        notes += (
            "The model can neither copy nor generate some of your words; it saw <unk> there.",
        )
    return Trace(
        model=name,
        search=search,
        what_if=what_if,
        notes=notes,
        seconds=seconds,
        candidates=[traced(*each) for each in decoded],
        distinct_ngrams=distinct_ngrams([each.candidate.text for each in decoded]),
        tree=search_tree(beam_steps, label) or None,
        **source_fields(part),
        **{name: _listed(values[0]) for name, values in marks.items() if values is not None},
        **_replayed(engine, encoded, whole, decoded[0].actions, search, what_if),
    )


@explaining()
def replay(engine: Engine, whole: Document, trace: Trace, candidate: int) -> Trace:
    part = engine.codec.part_of(whole)
    encoded = engine.encode([part], altered_source(engine, part, trace.what_if))
    actions = given_actions(engine, part, trace.candidates[candidate].actions)
    fields = _replayed(engine, encoded, whole, actions, trace.search, trace.what_if)
    return Trace.model_validate(dict(trace) | fields | {"candidate": candidate, "attributions": ()})


def _scored(
    engine: Engine,
    encoded: Encoded,
    actions: tuple[int, ...],
    search: SearchSettings,
    what_if: WhatIf,
) -> Decoded:
    if len(actions) <= len(engine.codec.opening):
        raise SummscopeError("The summary is empty: there is nothing to score.")
    actions += (engine.codec.end,) * isinstance(what_if.summary, str)
    forced = engine.force(encoded.memory, [actions])
    words, _ = _spelled(engine, forced, actions, encoded.parts[0], search, what_if)
    log_prob = forced.log_probs.sum().item()
    return Decoded(Candidate(words, log_prob, normalise(log_prob, len(actions), search)), actions)


def _spelled(
    engine: Engine,
    forced: Forced,
    actions: Sequence[int],
    part: Document,
    search: SearchSettings,
    what_if: WhatIf,
) -> Detokenized:
    attention, shares = (
        None if each is None else each[0] for each in (forced.signals.attention, forced.copy_share)
    )
    return engine.detokenize(actions, attention, shares, part, search, what_if.given_text)


def _replayed(
    engine: Engine,
    encoded: Encoded,
    whole: Document,
    actions: Sequence[int],
    search: SearchSettings,
    what_if: WhatIf,
) -> dict[str, Any]:
    """Every field that depends on the candidate."""
    (part,) = encoded.parts
    fields: dict[str, Any] = {}
    if (gate := engine.model.gate(encoded.memory)) is None:
        forced = engine.force(encoded.memory, [actions], distributions=True)
    else:
        saliency, forced = gate_saliency(engine, encoded.source, gate, actions, range(len(actions)))
        fields = {"gate_openness": _listed(gate[0].mean(-1)), "gate_saliency": saliency.tolist()}
    words, steps = _spelled(engine, forced, actions, part, search, what_if)
    if not words:
        raise SummscopeError("The summary is empty: there is nothing to explain.")
    return {
        **fields,
        **summary_fields(Candidate(words), whole),
        "summary_steps": steps,
        "alternatives": _alternatives(engine, encoded, forced, [each[0] for each in steps], search),
        **_signals(forced, steps, engine.codec.shares(part)),
    }


def _signals(forced: Forced, steps: list[list[int]], shares: Tensor) -> dict[str, Any]:
    """A model's signals, which are by action and source position, word by word."""
    wrote = torch.zeros(len(steps), forced.log_probs.shape[1])  # [words, actions]
    for word, places in enumerate(steps):
        wrote[word, places] = 1
    mean = wrote / wrote.sum(1, keepdim=True)

    def by_word(values: Tensor | None) -> Tensor | None:
        return None if values is None else mean @ values[0].to(mean)

    def over_words(attention: Tensor | None) -> Tensor | None:
        if attention is None:
            return None
        on_text = mean @ attention[0].cpu() @ shares
        return on_text / on_text.sum(1, keepdim=True).clamp(min=1e-30)

    signals = forced.signals
    attention, raw = over_words(signals.attention), over_words(signals.raw_attention)
    assert attention is not None
    past = by_word(signals.decoder_attention)
    tensors = {
        "log_probs": wrote @ forced.log_probs[0].cpu(),
        "attention": attention,
        "raw_attention": None if raw is None or torch.equal(raw, attention) else raw,
        "decoder_attention": None if past is None else past @ wrote.T,
        "coverage": coverage_before(attention),
        "coverage_loss": coverage_loss(attention),
        "p_gen": by_word(signals.p_gen),
        "copy_share": by_word(forced.copy_share),
        **{name: by_word(getattr(signals, name)) for name in _SHOWN_AS_THEY_ARE},
    }
    return {name: None if value is None else _listed(value) for name, value in tensors.items()}


def _alternatives(
    engine: Engine, encoded: Encoded, forced: Forced, steps: list[int], search: SearchSettings
) -> list[list[Alternative]]:
    """Less what the model may never write, such as a number that the text has nothing like."""
    assert forced.distributions is not None
    (part,), chosen = encoded.parts, forced.distributions[:, steps]
    only_document = torch.zeros(1, dtype=torch.long, device=engine.device)
    for ban in engine.codec.bans(encoded.parts, encoded.source, search):
        ban(chosen, chosen[..., :0].long(), only_document)
    log_probs, actions = chosen[0].topk(min(_ALTERNATIVES, chosen.shape[-1]))
    return [
        [
            Alternative(
                word=engine.codec.label(action, part),
                probability=probability,
                action=action,
                ends=action == engine.codec.end,
            )
            for probability, action in zip(*row, strict=True)
            if probability > 0
        ]
        for row in zip(log_probs.exp().tolist(), actions.tolist(), strict=True)
    ]


def _listed(values: Tensor) -> Any:
    return values.double().round(decimals=7).tolist()  # short in JSON, and as exact as float32
