"""Making a sentence selector's trace: search, then replay one candidate's decisions."""

import time
from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from summ_core import limits
from summ_core.engine.engine import Decoded, Encoded, notes_on
from summ_core.engine.selector_engine import SelectorEngine
from summ_core.errors import SummscopeError
from summ_core.explain.decisions import Decision
from summ_core.explain.fields import source_fields, summary_fields, traced
from summ_core.explain.gate_saliency import gate_effects
from summ_core.explain.interventions import altered_source, given_actions
from summ_core.explain.modes import explaining
from summ_core.explain.recorded import recorded_part
from summ_core.explain.signals import as_lists
from summ_core.explain.trace import Alternative, Progress, Trace, WhatIf
from summ_core.explain.tree import search_tree
from summ_core.metrics.statistics import distinct_ngrams
from summ_core.models.coverage import coverage_loss
from summ_core.models.protocol import STOP, Forced
from summ_core.search.beam import BeamStep, normalise
from summ_core.search.settings import MAX_LENGTH, MAX_WORDS, SearchSettings
from summ_core.summary.result import Candidate
from summ_core.text.document import Document

_ALTERNATIVES = 6


@explaining()
def explain(
    engine: SelectorEngine,
    name: str,
    part: Document,
    search: SearchSettings,
    what_if: WhatIf,
    progress: Progress,
) -> Trace:
    if len(part.tokens) > limits.TRACED_TOKENS:
        raise SummscopeError(
            f"A trace holds up to {limits.TRACED_TOKENS:,} tokens, and this text has "
            f"{len(part.tokens):,}. Look into one section of it."
        )
    started = time.perf_counter()
    encoded = engine.encode([part], altered_source(engine, part, what_if, search))
    given, beam_steps = _given(engine, encoded, what_if), list[BeamStep]()
    search = _with_room(engine, encoded, given, search, what_if)
    if what_if.summary is None:
        (found,) = engine.search(encoded, search, given, beam_steps.append)
        decoded = engine.write(encoded, 0, found, search)
    else:
        decoded = [_scored(engine, encoded, given, search)]
    seconds = time.perf_counter() - started
    progress(1)
    return Trace(
        model=name,
        search=search,
        what_if=what_if,
        notes=notes_on(engine.codec, part, part, search if beam_steps else None, decoded[0][0]),
        seconds=seconds,
        candidates=[traced(*pair) for pair in decoded],
        distinct_ngrams=distinct_ngrams([candidate.text for candidate, _ in decoded]),
        tree=search_tree(beam_steps, partial(engine.codec.label, part=part)) or None,
        **source_fields(part),
        **_replayed(engine, encoded, decoded[0].actions, search, what_if),
    )


@explaining()
def replay(engine: SelectorEngine, whole: Document, trace: Trace, candidate: int) -> Trace:
    part = recorded_part(whole, trace)
    encoded = engine.encode([part], altered_source(engine, part, trace.what_if, trace.search))
    actions = given_actions(engine, part, trace.candidates[candidate].actions)
    fields = _replayed(engine, encoded, actions, trace.search, trace.what_if)
    return Trace.model_validate(dict(trace) | fields | {"candidate": candidate, "attributions": ()})


def _given(engine: SelectorEngine, encoded: Encoded, what_if: WhatIf) -> tuple[int, ...]:
    is_whole = what_if.summary is not None
    given = what_if.prefix if what_if.summary is None else what_if.summary
    actions = given_actions(engine, encoded.parts[0], given) if given else ()
    sentences = actions[:-1] if actions[-1:] == (STOP,) else actions
    if (is_whole or actions) and not sentences:
        raise SummscopeError("The summary is empty: give it at least one sentence.")
    if STOP in sentences or len(set(sentences)) < len(sentences):
        raise SummscopeError("A summary takes each sentence at most once, and then stops.")
    if not all(encoded.memory.available[0, action - 1] for action in sentences):
        raise SummscopeError("A hidden sentence cannot be in the summary.")
    return (*sentences, STOP) if is_whole else actions


def _with_room(
    engine: SelectorEngine,
    encoded: Encoded,
    given: Sequence[int],
    search: SearchSettings,
    what_if: WhatIf,
) -> SearchSettings:
    """Return `search` with a length limit that fits whole the sentences that `given` choose.

    `given` are actions. Unless `what_if` fixes the whole summary, there is also room for the
    sentences that a rule adds because they deny or limit the given ones.
    """
    actions, extracts = [x for x in given if x != STOP], engine.codec.extracts(encoded.parts[0])
    if actions and what_if.summary is None:
        rules = engine.rules(encoded, search)
        while len(actions) < MAX_LENGTH and (companion := rules.options(actions).forced):
            actions.append(companion)
    numbers = [action - 1 for action in actions]
    if search.words:
        words = sum(map(extracts.word_count, numbers))
        return search.changed(words=min(max(search.words, words), MAX_WORDS))
    tokens = len(extracts.positions(numbers))
    if search.sentences or tokens <= search.max_length:
        return search
    return search.changed(max_length=min(tokens, MAX_LENGTH))


def _scored(
    engine: SelectorEngine, encoded: Encoded, actions: tuple[int, ...], search: SearchSettings
) -> Decoded:
    forced, (part,) = engine.force(encoded.memory, [actions]), encoded.parts
    words, _ = engine.detokenize(actions, None, None, part, search)
    score = normalise(forced.explained.sum().item(), len(actions), search)
    cut = engine.codec.is_cut(actions, part, search)
    return Decoded(Candidate(words, forced.log_probs.sum().item(), score, cut), actions)


def _replayed(
    engine: SelectorEngine,
    encoded: Encoded,
    actions: Sequence[int],
    search: SearchSettings,
    what_if: WhatIf,
) -> dict[str, Any]:
    """Force the model through `actions`, and return the trace fields for that candidate summary."""
    (part,), model, memory = encoded.parts, engine.model, encoded.memory
    forced = engine.force(memory, [actions], distributions=True)
    assert forced.distributions is not None
    chances, rated = forced.distributions[0].exp().cpu(), model.source_signals(memory)
    words, steps = engine.detokenize(actions, None, None, part, search)
    if len(words) > (most := MAX_LENGTH * limits.TRACED_TOKENS // len(part.tokens)):
        raise SummscopeError(
            f"A trace of so long a text holds a summary of up to {most:,} tokens, and this one has "
            f"{len(words):,}. Ask for a shorter summary, or look into one section."
        )
    step_of = [step for (step,) in steps]

    decisions = _decisions(engine, encoded, forced, actions, search, what_if)
    alternatives = [
        _alternatives(engine, part, *both) for both in zip(decisions, chances, strict=True)
    ]
    attention = _pointed_at(chances[:, 1:], rated["gate_openness"][0].cpu(), part)  # [steps, S]
    by_step = as_lists(
        {
            "attention": attention,
            "coverage": forced.signals["said"][0].float().cpu(),
            "coverage_loss": coverage_loss(attention),
        }
    )
    # A step's log-probability goes to the first of its words, so that the words' add up.
    firsts = {step_of.index(step): step for step in set(step_of)}
    log_probs = forced.log_probs[0].tolist()
    saliency = gate_effects(
        lambda gate: engine.force(model.with_gate(memory, gate), [actions]).explained, memory.gate
    )
    return {
        **summary_fields(Candidate(words), part),
        **as_lists({name: values[0].cpu() for name, values in rated.items()}),
        **{name: [rows[step] for step in step_of] for name, rows in by_step.items()},
        "log_probs": [log_probs[firsts[i]] if i in firsts else 0 for i in range(len(words))],
        "summary_steps": steps,
        "alternatives": [alternatives[step] for step in step_of],
        "decisions": decisions,
        "gate_saliency": saliency.tolist(),
        "signals": list(model.signals),
    }


def _decisions(
    engine: SelectorEngine,
    encoded: Encoded,
    forced: Forced,
    actions: Sequence[int],
    search: SearchSettings,
    what_if: WhatIf,
) -> list[Decision]:
    given = len(actions if what_if.summary is not None else what_if.prefix)
    rules, signals = engine.rules(encoded, search, actions[:given]), dict(forced.signals)
    said, scores = signals.pop("said")[0], signals.pop("scores")[0]
    decisions = []
    for step, action in enumerate(actions):
        (stop_bar, *bars), _, cause = rules.options(actions[:step])
        decisions.append(
            Decision(
                sentence=None if action == STOP else action - 1,
                scores=scores[step].tolist(),
                terms={name: values[0, step].tolist() for name, values in signals.items()},
                bars=bars,
                stop_bar=stop_bar,
                forced_by=cause,
                said=said[step].nonzero()[:, 0].tolist(),
            )
        )
    return decisions


def _alternatives(
    engine: SelectorEngine, part: Document, decision: Decision, chances: Tensor
) -> list[Alternative]:
    bars, taken = [decision.stop_bar, *decision.bars], decision.sentence
    ranked = chances.argsort(descending=True).tolist()
    allowed = (action for action in ranked if not bars[action] or action - 1 == taken)
    return [
        Alternative(
            word=engine.codec.label(action, part),
            probability=float(chances[action]),
            action=action,
            ends=action == STOP,
        )
        for action in list(allowed)[:_ALTERNATIVES]
    ]


def _pointed_at(chances: Tensor, openness: Tensor, part: Document) -> Tensor:
    """Spread each sentence's probability over its tokens, by gate `openness`. [T, N] -> [T, S]"""
    numbers, weights = torch.tensor(part.sentence_of), openness + 1e-9
    shares = weights / torch.zeros(chances.shape[1]).index_add(0, numbers, weights)[numbers]
    return chances[:, numbers] * shares / chances.sum(1, keepdim=True).clamp(min=1e-30)
