"""The words and markup of a card's findings, for both the app and the static site."""

from collections.abc import Iterator, Sequence
from html import escape
from math import isfinite
from textwrap import shorten

from summ_core.course.effects import Effect
from summ_core.course.examples import Example, Side, Written
from summ_core.models.methods import MethodInfo

_VERDICTS = {"gain": "A gain", "loss": "A loss", "chance": "No clear change"}
# Each figure's sentence, and the least change that is worth it if it is not the method's aim.
_FIGURES = {
    "repetition": ("Repetition goes from {:.1f}% to {:.1f}%.", 10),
    "best_rouge1": ("The best candidate's ROUGE-1 goes from {:.1f} to {:.1f}.", 0.2),
    "distinct_2grams": ("Distinct word pairs go from {:.0f}% to {:.0f}%.", 1),
    "novel_1grams": ("Words that the text lacks go from {:.0f}% to {:.0f}%.", None),
    "novel_3grams": ("Runs of three words that the text lacks go from {:.0f}% to {:.0f}%.", None),
    "parameters": ("Its weights go from {:,} to {:,}.", None),
}
_AIMS = {  # of a method, or of its group
    "Repetition": "repetition",
    "bottom_up": "novel_3grams",
    "mert": "novel_1grams",
    "novelty_reward": "novel_3grams",
    "weight_sharing": "parameters",
}
_SEEDS = "Seeds alone can differ as much."
_OPENING = 170  # characters of a text that its card shows


def findings_html(method: MethodInfo, effects: Sequence[Effect], example: Example | None) -> str:
    parts = [_verdict(method, effects[0]) if effects else _note("No study here has measured it.")]
    if example:
        parts.append(_example(example))
    if effects:
        count = f"All {len(effects)} measurements" if effects[1:] else "The measurement"
        lines = "".join(map(_measurement, effects))
        parts.append(f"<details><summary>{count}</summary><ul>{lines}</ul></details>")
    return f'<div class="method-findings">{"".join(parts)}</div>'


def _verdict(method: MethodInfo, effect: Effect) -> str:
    before, after = effect.before, effect.after
    where = "your" if effect.is_own else "our"
    baseline = f'<span class="name">{escape(before["model"])}</span>'
    said = [f"{after['rouge1']:.1f}, against {before['rouge1']:.1f} for {baseline}."]
    if effect.may_be_seeds:
        said.append(_SEEDS)
    for name, (sentence, least) in _FIGURES.items():
        if before.get(name) is None or after.get(name) is None:
            continue
        is_large = least is not None and abs(after[name] - before[name]) >= least
        if is_large or name in (_AIMS.get(method.name), _AIMS.get(method.group)):
            said.append(sentence.format(before[name], after[name]))
    verdict = f'<b class="{effect.verdict}">{_VERDICTS[effect.verdict]} in ROUGE-1</b>'
    return f"<p>{verdict} on {where} test set: {' '.join(said)}</p>"


def _measurement(effect: Effect) -> str:
    is_bounded = isfinite(effect.low) and isfinite(effect.high)
    interval = f"{effect.low:+.2f} to {effect.high:+.2f}" if is_bounded else "too few examples"
    owner = "your study; " if effect.is_own else ""
    text = f"{effect.after['model']} against {effect.before['model']} ({owner}{effect.test})."
    if effect.may_be_seeds:
        text += f" {_SEEDS}"
    change = f'<b class="{effect.verdict}">{effect.mean:+.2f}</b>'
    return f"<li>{change} ({interval}): {escape(text)}</li>"


def _example(example: Example) -> str:
    measure, count = example.measure, example.better + example.worse + example.alike
    limit = f"{measure.limit}, which no summary can show. " if measure.limit else ""
    tally = f"Of our {count} fictional texts, it does clearly better on {example.better or 'none'} "
    tally += f"and worse on {example.worse or 'none'}"
    if not example.text:
        why = " Where it gains, its summary is still poor." if example.better else ""
        return _note(f"{limit}No text shows it helping. {tally} (measure: {measure.title}).{why}")
    is_exception = example.worse >= example.better
    ending = ", <b>so this example is an exception.</b>" if is_exception else "."
    old, new = example.before.value or 0, example.after.value or 0
    values = f"{old:.1f} → {new:.1f}" if old % 1 or new % 1 else f"{old:.0f} → {new:.0f}"
    is_headline = "\n" not in example.text.reference and len(example.after.summaries) == 1
    reference = (
        f"<dt>Reference</dt><dd>{escape(example.text.reference)}</dd>" if is_headline else ""
    )
    marked = f" <mark>Marked</mark>: {escape(measure.marks)}." if measure.marks else ""
    return (
        f'<figure class="{"faults" if measure.marks_faults else "merits"}">'
        f"<blockquote>{escape(shorten(example.text.text, _OPENING, placeholder=' …'))}</blockquote>"
        f"<dl>{_side('Before', example.before, example.after)}"
        f"{_side('After', example.after, example.before)}{reference}</dl>"
        f"<figcaption><p>{escape(measure.title)}: <b>{values}</b>.{marked}</p>"
        f"<p>{escape(limit)}This text was chosen to show it. {tally}{ending}</p>"
        "</figcaption></figure>"
    )


def _side(label: str, side: Side, other: Side) -> str:
    """Return the HTML for the summaries on one `side` of a before-and-after example.

    The model is named only if it differs from the `other` side's.
    """
    name = f"<small>{escape(side.model)}</small>" if side.model != other.model else ""
    summaries = "".join(f"<p>{''.join(_marked(written))}</p>" for written in side.summaries)
    return f"<dt>{label}{name}</dt><dd>{summaries}</dd>"


def _marked(written: Written) -> Iterator[str]:
    done = 0
    for start, end in written.marked:
        yield f"{escape(written.text[done:start])}<mark>{escape(written.text[start:end])}</mark>"
        done = end
    yield escape(written.text[done:])


def _note(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>'
