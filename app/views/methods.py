"""The Methods page: the course's reference part."""

from typing import Any

import streamlit as st

from app import workspace
from app.columns import Column
from app.components.lazy_expander import lazy_expander
from app.components.messages import literal, reporting_errors
from app.examples import EXAMPLES
from app.lacking_systems import LACKING
from app.models import METHODS, catalogue, get_model, sentence_case
from app.studies import measured_effects
from app.symbols import SYMBOLS
from app.views import learn
from app.widgets import Binding, bound, item
from summ_core import MethodInfo

_EFFECTS_SHOWN = 4
# A hard switch copies only unknown words, and most examples' headlines need none.
_BEST_EXAMPLES = {"pointer_softmax": "factory", "switch_pointer": "factory"}
# What a method is meant to change, beside ROUGE, and the least change that is worth a word.
_SIDE_EFFECTS = {
    "repetition": ("Repetition goes from {:.0f}% to {:.0f}%.", 10),
    "best_rouge1": ("The best candidate goes from {:.1f} to {:.1f}.", 0),
    "distinct_2grams": ("Distinct word pairs go from {:.0f}% to {:.0f}%.", 0),
}
_VERDICTS = {"green": "a gain", "red": "a loss", "gray": "a change that may be chance"}


def show() -> None:
    groups: dict[str, list[MethodInfo]] = {}
    for method in METHODS.values():
        groups.setdefault(method.group, []).append(method)
    st.title("Methods")
    st.caption(
        "The course's reference part: what each idea is for, and what it did in our small runs. "
        "The intervals cover the choice of test examples, and of training seeds where a model has "
        "several. "
        "A grey figure may be chance."
    )
    with st.container(horizontal=True):
        if st.button("Take the five-minute course", icon=":material/school:"):
            workspace.go_to("learn")
        with st.popover("Symbols", icon=":material/function:"):
            st.markdown("\n".join(f"- ${name}$: {meaning}" for name, meaning in SYMBOLS.items()))
    work = workspace.current()
    shown = work.method_group if work.method_group in groups else None
    chosen = Binding("group", shown, lambda name: setattr(work, "method_group", name or ""))
    group = bound(st.pills, "Group", list(groups), to=chosen, label_visibility="collapsed")
    for name in [group] if group else groups:
        st.subheader(name, anchor=False)
        for start in range(0, len(groups[name]), 2):
            for place, method in zip(st.columns(2), groups[name][start:], strict=False):
                with place.container(border=True, height="stretch"):
                    _show_method(method)
    if not group:
        st.subheader("Not here", anchor=False)
        st.caption("The other systems of the survey's Tables 1 and 2.")
        st.markdown("\n".join(f"- **{name}.** {why}" for name, why in LACKING.items()))


def _show_method(method: MethodInfo) -> None:
    st.markdown(f"**{sentence_case(method.title)}** :gray[· {method.paper}]")
    st.markdown(method.problem)
    effects = measured_effects().get(method.name, [])
    if effects:
        own = (x for x in effects if (x["baseline"], x["model"]) == (method.baseline, method.model))
        st.markdown(_before_and_after(method, next(own, effects[0])))
    st.latex(method.equation)
    lines = [_describe(effect) for effect in effects[:_EFFECTS_SHOWN]]
    if len(effects) > _EFFECTS_SHOWN:
        lines.append(f"- Results has {len(effects) - _EFFECTS_SHOWN} more.")
    st.caption("\n".join(lines) or "No study here has measured it.")

    key = f"open-{method.name}"
    if missing := [name for name in (method.model, method.baseline) if name not in catalogue()]:
        if effects and st.button("Open its scores and curves", key=key):
            workspace.current().switched_on["findings"] = False  # so that the table is in view
            workspace.open_results(effects[0]["study"])
        st.caption(f"No weights of {literal(' or '.join(missing))} are shipped.")
        return
    columns = [Column(method.baseline, {}), Column(method.model, dict(method.settings))]
    # It runs only when opened: the page would otherwise load thirty models.
    is_open = item(workspace.current().switched_on, f"example-{method.name}", False)
    if example := lazy_expander("An example", is_open):
        with example, reporting_errors():
            _show_example(method, columns)
    with st.container(horizontal=True):
        if st.button("Open beside its baseline", key=key):
            if workspace.current().example and method.name in _BEST_EXAMPLES:
                workspace.show_text(_BEST_EXAMPLES[method.name])
            workspace.open_compare(columns)
        if method.name in learn.LESSONS and st.button("Its lesson", key=f"lesson-of-{method.name}"):
            learn.open_step(method.name)
            workspace.go_to("learn")


def _show_example(method: MethodInfo, columns: list[Column]) -> None:
    text = EXAMPLES[_BEST_EXAMPLES.get(method.name, "ferry")].text
    if lesson := learn.LESSONS.get(method.name):
        text, columns = lesson.text, learn.columns_of(lesson)
    before, after = workspace.remembered(
        ("before and after", text, *map(str, columns)),
        lambda: [get_model(x.model).summarize(text, **x.settings).text for x in columns],
    )
    opening, *rest = text.splitlines()
    st.caption(literal(opening) + " …" * bool(rest))
    st.markdown(f"**Before:** {literal(before)}\n\n**After:** {literal(after)}")
    if before == after:
        st.caption("On this text, it does not change the best summary.")


def _hue(effect: dict[str, Any]) -> str:
    hue = "green" if effect["low"] > 0 else "red" if effect["high"] < 0 else "gray"
    return "gray" if effect["may_be_seeds"] else hue


def _before_and_after(method: MethodInfo, effect: dict[str, Any]) -> str:
    """Means over seeds, as the effect is."""
    before, after = (row["rouge1"] for row in effect["rows"])
    hue = _hue(effect)
    replaces = method.group == "Copying" and method.name != "pointer"
    without = "with the pointer-generator" if replaces else "without it"
    text = f"ROUGE-1 is {after:.1f} with it, and {before:.1f} {without}: "
    text += f":{hue}[**{_VERDICTS[hue]}**]."
    for name, (sentence, least) in _SIDE_EFFECTS.items():
        before, after = (row.get(name) for row in effect["rows"])
        if before is not None and after is not None and abs(after - before) >= least:
            text += " " + sentence.format(before, after)
    return text


def _describe(effect: dict[str, Any]) -> str:
    text = "{model} against {baseline} (test: {test}).".format(**effect)
    if effect["may_be_seeds"] and effect["low"] * effect["high"] > 0:
        text += " Seeds alone can differ as much."
    change = ":{}[**{mean:+.2f}**] ({low:+.2f} to {high:+.2f})".format(_hue(effect), **effect)
    return f"- {change}: {literal(text)}"
