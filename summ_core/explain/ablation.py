"""A summary's log-probability when the model reads only some of the text's sentences."""

from collections.abc import Sequence

import torch
from torch import Tensor

from summ_core.engine.engine import Engine
from summ_core.explain.contextcite import HIGHEST_LOG_PROB, Scorer
from summ_core.explain.given import spelling_cost
from summ_core.explain.interventions import altered_source, given_actions
from summ_core.explain.trace import Trace
from summ_core.models.protocol import STOP
from summ_core.search.constraints import LOWEST_LOG_PROB
from summ_core.text.document import Document
from summ_core.text.leaving_out import keeping, places_kept
from summ_core.text.tokens import UNKNOWN_WORD


def logit_scorer(engine: Engine, part: Document, trace: Trace) -> Scorer:
    """Make a scorer of the trace's summary, given which of the text's sentences are kept.

    Each summary sentence scores the logit of its probability, given the summary's earlier
    sentences. One more score, the last, is the whole summary's.
    """
    actions = given_actions(engine, part, trace.candidates[trace.candidate].actions)
    steps: list[set[int]] = [set() for _ in range(trace.summary_sentences[-1] + 1)]
    for number, own in zip(trace.summary_sentences, trace.summary_steps or [], strict=True):
        steps[number].update(own)
    groups = [*map(sorted, steps), list(range(len(actions)))]

    def scores(kept: Sequence[bool]) -> list[float]:
        log_probs = log_probs_keeping(engine, part, trace, kept).double()
        sums = torch.stack([log_probs[x].sum() for x in groups]).clamp(max=HIGHEST_LOG_PROB)
        return (sums - (-sums.expm1()).log()).tolist()

    return Scorer("logit", scores, [max(1, len(group)) for group in groups])


@torch.inference_mode()
def log_probs_keeping(engine: Engine, part: Document, trace: Trace, kept: Sequence[bool]) -> Tensor:
    """Return each summary action's log-probability [T] if only `kept` sentences are read.

    The trace's what-if changes still apply.
    """
    rest = keeping(part, kept)
    moved = {old: new for new, old in enumerate(places_kept(part, kept))}
    changes = {
        name: tuple(moved[place] for place in getattr(trace.what_if, name) if place in moved)
        for name in ("hide", "close_gate")
    }
    source = altered_source(engine, rest, trace.what_if.model_copy(update=changes), trace.search)
    memory, actions = engine.model.encode(source), trace.candidates[trace.candidate].actions
    if trace.decisions:  # a sentence that is not there cannot be taken
        steps = [step for step, x in enumerate(actions) if x == STOP or kept[x - 1]]
        log_probs = torch.full((len(actions),), LOWEST_LOG_PROB)
        renumbered = [sum(kept[: actions[step]]) for step in steps]
        log_probs[steps] = engine.force(memory, [renumbered]).log_probs[0, : len(steps)].cpu()
        return log_probs
    carried, costs = zip(*(_carried(engine, x, part, rest, moved) for x in actions), strict=True)
    return engine.force(memory, [carried]).log_probs[0].cpu() - torch.tensor(costs)


def _carried(
    engine: Engine, action: int, part: Document, rest: Document, moved: dict[int, int]
) -> tuple[int, float]:
    """Translate `action` to write the same word when the text `part` is shortened to `rest`.

    `moved` maps the kept tokens' old positions to their new ones. The result is the new action and
    a log-probability penalty, which is for spelling the word out if it becomes <unk>, or else 0.
    """
    first_copy = engine.codec.action_count(part, can_copy=False)
    place = action - first_copy
    if place < 0:
        return action, 0
    if place in moved:
        return first_copy + moved[place], 0
    word = part.words[place]
    if word in rest.words:
        return first_copy + rest.words.index(word), 0
    generated = engine.codec.actions(word, rest, can_copy=False)[0]
    written = engine.codec.label(generated, rest)
    return generated, spelling_cost(word) if written == UNKNOWN_WORD != word else 0
