"""What the What if page says of a change, in Markdown."""

from collections.abc import Callable
from math import exp

from app.components.messages import literal
from app.models import is_served, only_extracts
from app.selector_sentences import counterparts, labels_of, sentences_of, taken
from app.traces import Traced
from summ_core import Trace

Run = Callable[..., Trace]  # traces the same model and text again, with arguments for explain

_IMPOSSIBLE = -100  # the log-probability that a trace gives a word which the model rules out
_SAME = "The summary is the same. "
_LABEL_CHARACTERS = 70


def scores_of(trace: Trace) -> str:
    best = trace.candidates[0]
    if trace.decisions:
        return f"score {best.score:.2f}"
    if best.log_prob is None:
        return f"{trace.statistics.words} words"
    if _ruled_out(trace):
        return "impossible"
    return f"log P {best.log_prob:.2f} · score {best.score:.3f}"


def verdict(before: Traced, after: Traced, run: Run) -> str:
    """Describe in Markdown how a change altered the summary, and the original summary's score.

    `run` traces the same model and text again, with the `explain` arguments that it is given.
    """
    if before.trace.decisions:
        return _of_sentences(before.trace, after.trace, run)
    if only_extracts(before.name) or is_served(before.name):
        return _SAME if after.trace.summary == before.trace.summary else "The summary has changed."
    return _of_words(before.trace, after.trace, run)


def _of_words(before: Trace, after: Trace, run: Run) -> str:
    what_if, first = after.what_if, before.candidates[0]
    if words := _ruled_out(after):
        return f"The new summary is **impossible** for the model: it cannot write {words} there."
    if what_if.prefix or what_if.summary is not None:
        mean = exp(sum(after.log_probs or []) / len(after.summary_tokens))
        return f"The new summary's words have a geometric mean probability of **{mean:.1%}**."
    if after.text == before.text:
        change = what_if.model_dump(include={"close_gate", "hide", "heads_off"})
        again = run(**change, summary=tuple(first.actions))
    else:  # a copy is named by its place in the text, so the summary goes by its words
        first = run(summary=first.summary).candidates[0]
        again = run(text=after.text, summary=first.summary)
    if words := _ruled_out(again):
        return (
            f"The first summary has become **impossible**: the model can no longer write {words}."
        )
    same = _SAME if after.summary == before.summary else ""
    return (
        f"{same}The first summary's log P goes from **{first.log_prob:.2f}** to "
        f"**{again.candidates[0].log_prob:.2f}**."
    )


def _ruled_out(trace: Trace) -> str:
    scored = zip(trace.summary_tokens, trace.log_probs or [], strict=True)
    words = dict.fromkeys(word for word, log_prob in scored if log_prob == _IMPOSSIBLE)
    return literal(", ".join(f"“{word}”" for word in list(words)[:5]))


def _of_sentences(before: Trace, after: Trace, run: Run) -> str:
    old, new = taken(before), taken(after)
    now = counterparts(old, sentences_of(before), sentences_of(after))
    left = sorted(number for number, place in zip(old, now, strict=True) if place not in new)
    came = sorted(number for number in new if number not in now)
    moves = [
        f"\n- **{title}:** {literal(labels[number])}"
        for title, numbers, labels in (
            ("Dropped", left, labels_of(before, _LABEL_CHARACTERS)),
            ("Added", came, labels_of(after, _LABEL_CHARACTERS)),
        )
        for number in numbers
    ]
    same = "" if moves else "The same sentences are picked. "
    return same + _rescored(before, after, now, run) + "".join(moves)


def _rescored(before: Trace, after: Trace, now: list[int | None], run: Run) -> str:
    """Describe in Markdown how a selector scores its original summary after the change.

    `now` has the numbers of that summary's sentences in the changed text, with None for a sentence
    that has gone. `run` is as in `verdict`.
    """
    what_if, first = after.what_if, f"**{before.candidates[0].score:.2f}**"
    if what_if.prefix:
        return f"The new summary scores **{after.candidates[0].score:.2f}**, and the first {first}."
    hidden = set(what_if.hide)
    visible = {n for place, n in enumerate(after.source_sentences) if place not in hidden}
    actions = tuple(number + 1 for number in now if number in visible)
    if len(actions) < len(now):
        why = "has gone from the article" if None in now else "is hidden"
        return f"The first summary scored {first}, and is now **impossible**: a sentence {why}."
    again = run(text=after.text, close_gate=what_if.close_gate, hide=what_if.hide, summary=actions)
    score = f"**{again.candidates[0].score:.2f}**"
    return f"If the first summary is scored again, its score goes from {first} to {score}."
