"""Making a trace: search first, then replay one candidate through `force`."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import torch

from summ_core.engine.codec import Detokenized
from summ_core.engine.engine import Decoded, Encoded, Engine, notes_on
from summ_core.engine.verifying import VerifiedSearch
from summ_core.errors import SummscopeError
from summ_core.explain.fields import source_fields, summary_fields, traced
from summ_core.explain.gate_saliency import gate_saliency
from summ_core.explain.given import likeliest_actions, spelling_costs
from summ_core.explain.interventions import (
    altered_source,
    given_actions,
    has_gate_of_ones,
    head_counts,
)
from summ_core.explain.mixing import mixing_fields
from summ_core.explain.modes import explaining
from summ_core.explain.overruling import LEFT_THE_TEXT, constraint_fields, keeps_to_text
from summ_core.explain.recorded import recorded_part
from summ_core.explain.signals import draft_fields, signal_fields
from summ_core.explain.trace import Alternative, Progress, StandardSignals, Trace, WhatIf
from summ_core.explain.tree import search_tree, verified_tree
from summ_core.metrics.statistics import distinct_ngrams
from summ_core.models.protocol import Forced
from summ_core.search.beam import BeamStep, normalise
from summ_core.search.settings import SearchSettings
from summ_core.summary.repair import Verifier
from summ_core.summary.result import Candidate
from summ_core.text.document import Document
from summ_core.text.tokens import UNKNOWN_WORD

_ALTERNATIVES = 6
_ROOM_AFTER_PREFIX = 20


@explaining()
def explain(
    engine: Engine,
    name: str,
    whole: Document,
    search: SearchSettings,
    what_if: WhatIf,
    progress: Progress,
    verifier: Verifier | None = None,
) -> Trace:
    def watch(step: BeamStep) -> None:
        beam_steps.append(step)
        progress(min(1, len(beam_steps) / search.max_length))

    started = time.perf_counter()
    part = engine.codec.part_of(whole)
    encoded = engine.encode([part], altered_source(engine, part, what_if, search))
    beam_steps: list[BeamStep] = []
    leaves_text, verified = False, None
    if what_if.summary is None:
        given = given_actions(engine, part, what_if.prefix)
        if what_if.prefix and len(given) + _ROOM_AFTER_PREFIX > search.max_length:
            longest = min(len(given) + _ROOM_AFTER_PREFIX, engine.codec.longest)
            search = search.changed(max_length=longest)
        leaves_text = search.copy_constraint and not keeps_to_text(encoded, given)
        search = search.changed(copy_constraint=search.copy_constraint and not leaves_text)
        if verifier:
            typed = what_if.given_text
            verified = VerifiedSearch(engine, encoded, search, verifier, given, typed, watch)
            decoded = [verified.run()]
        else:
            with torch.inference_mode():
                (found,) = engine.search(encoded, search, given, watch)
            decoded = engine.write(encoded, 0, found, search, what_if.given_text)
    else:
        given = given_actions(engine, part, what_if.summary)
        given = likeliest_actions(engine, encoded, given) if what_if.given_text else given
        decoded = [_scored(engine, encoded, given, search, what_if)]
    seconds = time.perf_counter() - started

    label = partial(engine.codec.label, part=part)
    notes = notes_on(
        engine.codec, whole, part, search if beam_steps else None, decoded[0].candidate
    )
    if leaves_text:
        notes += (LEFT_THE_TEXT,)
    if what_if.given_text and UNKNOWN_WORD in map(label, given):
        note = "The model can neither copy nor generate some of your words; it saw <unk> there."
        if not beam_steps:
            note += " Each also pays for its letters, as if they were drawn at random."
        notes += (note,)
    return Trace(
        model=name,
        search=search,
        what_if=what_if,
        notes=notes,
        seconds=seconds,
        candidates=[traced(*pair) for pair in decoded],
        distinct_ngrams=distinct_ngrams([candidate.text for candidate, _ in decoded]),
        heads=head_counts(engine),
        gate_of_ones=has_gate_of_ones(engine),
        tree=verified_tree(verified, label) if verified else search_tree(beam_steps, label) or None,
        repairs=decoded[0].candidate.repairs,
        **source_fields(part),
        **_replayed(engine, encoded, whole, decoded[0].actions, search, what_if),
    )


@explaining()
def replay(engine: Engine, whole: Document, trace: Trace, candidate: int) -> Trace:
    part = recorded_part(whole, trace)
    encoded = engine.encode([part], altered_source(engine, part, trace.what_if, trace.search))
    actions = given_actions(engine, part, trace.candidates[candidate].actions)
    fields = _replayed(engine, encoded, whole, actions, trace.search, trace.what_if)
    return Trace.model_validate(
        dict(trace)
        | dict.fromkeys(StandardSignals.model_fields)
        | fields
        | {"candidate": candidate, "attributions": (), "head": None}
    )


def _scored(
    engine: Engine,
    encoded: Encoded,
    actions: tuple[int, ...],
    search: SearchSettings,
    what_if: WhatIf,
) -> Decoded:
    if len(actions) <= len(engine.codec.opening):
        raise SummscopeError("The summary is empty: there is nothing to score.")
    if isinstance(what_if.summary, str):
        actions += (engine.codec.end,)
    forced = engine.force(encoded.memory, [actions])
    words, _ = _detokenized(engine, forced, actions, encoded.parts[0], search, what_if)
    costs = spelling_costs(engine, encoded, actions, what_if.given_text)
    log_prob = (forced.log_probs - costs).sum().item()
    scored = Decoded(Candidate(words, log_prob, normalise(log_prob, len(actions), search)), actions)
    if search.reranks and engine.rerank:
        (scored,) = engine.rerank(engine, [scored], encoded.parts[0], search)
    return scored


def _detokenized(
    engine: Engine,
    forced: Forced,
    actions: Sequence[int],
    part: Document,
    search: SearchSettings,
    what_if: WhatIf,
) -> Detokenized:
    attention = forced.signals["attention"][0]
    shares = None if forced.copy_share is None else forced.copy_share[0]
    return engine.detokenize(actions, attention, shares, part, search, what_if.given_text)


def _replayed(
    engine: Engine,
    encoded: Encoded,
    whole: Document,
    actions: Sequence[int],
    search: SearchSettings,
    what_if: WhatIf,
) -> dict[str, Any]:
    """Force the model through `actions`, and return the trace fields for that candidate summary."""
    (part,) = encoded.parts
    fields: dict[str, Any] = {}
    # A large model's backward pass would hold up the trace, so `attribute` makes it on request.
    if (gate := engine.model.gate(encoded.memory)) is None or has_gate_of_ones(engine):
        forced = engine.force(encoded.memory, [actions], distributions=True)
    else:
        saliency, forced = gate_saliency(engine, encoded.source, gate, actions)
        fields = {"gate_saliency": saliency.tolist()}
    words, steps = _detokenized(engine, forced, actions, part, search, what_if)
    if isinstance(what_if.summary, str):
        costs = spelling_costs(engine, encoded, actions, what_if.summary)
        forced = replace(forced, log_probs=forced.log_probs - costs)
    if not words:
        raise SummscopeError("The summary is empty: there is nothing to explain.")
    firsts = [places[0] for places in steps]
    alternatives = _alternatives(engine, encoded, forced, firsts, search)
    is_trimmed = search.whole_phrases and part.sentence_of[-1] > 0  # a lone sentence is free
    if (search.copy_constraint or is_trimmed) and what_if.summary is None:
        given = len(given_actions(engine, part, what_if.prefix))
        fields |= constraint_fields(engine, encoded, actions, alternatives, search, given)
    return {
        **fields,
        **summary_fields(Candidate(words), whole),
        "summary_steps": steps,
        "alternatives": alternatives,
        **mixing_fields(engine, part, forced, actions, firsts, alternatives),
        **signal_fields(engine.model, encoded.memory, forced, steps, engine.codec.shares(part)),
        **draft_fields(engine, encoded),
    }


def _alternatives(
    engine: Engine, encoded: Encoded, forced: Forced, steps: list[int], search: SearchSettings
) -> list[list[Alternative]]:
    """List the likeliest actions at each of `steps`, less those that the model may never write.

    `steps` index `forced`, the model's pass through the summary.
    """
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
                ends=action in engine.codec.ends,
            )
            for probability, action in zip(*row, strict=True)
            if probability > 0
        ]
        for row in zip(log_probs.exp().tolist(), actions.tolist(), strict=True)
    ]
