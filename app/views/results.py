"""The Results page."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from app.columns import FEWEST, MOST
from app.components.believable import show_believable
from app.components.downloads import download_buttons
from app.components.lazy_expander import lazy_expander
from app.components.messages import literal, show_warning
from app.components.plots import show_figure
from app.components.results_table import MEASURES, show_table
from app.figures.study_charts import effects_chart, line_chart, speed_chart
from app.studies import (
    DATA_FOLDER,
    Study,
    effect_between,
    effects_of,
    extremes_of,
    seed_deviation,
    studies,
)
from app.visitor import session
from app.widgets import Binding, bound, item
from summ_core import Results, list_conclusions

_LIKELIHOOD = {"likelihood": "Log-likelihood"}
_EFFECTS_RANGE = (-6, 13)  # one scale, so that the charts compare


def show() -> None:
    known = studies()
    if not known:
        st.info("There are no results here yet. `summscope study` makes them.")
        return
    work = session.current()
    # A link that names a study leads to its table.
    work.switched_on.setdefault("findings", not work.study)
    if findings := lazy_expander("What we learned", item(work.switched_on, "findings", False)):
        with findings:
            _show_conclusions()
    title = "Which explanation should a person believe?"
    if believable := lazy_expander(title, item(work.switched_on, "believable", False)):
        with believable:
            show_believable()
    if work.study and work.study not in known:
        show_warning(f"There is no study named {work.study!r} here.")
    work.study = work.study if work.study in known else next(iter(known))
    study, (left, right) = known[work.study], st.columns([3, 2], gap="medium")
    tests = study.results.tests
    test = work.test = work.test if work.test in tests else next(iter(tests))
    chosen = session.choice("study")
    bound(left.selectbox, "Study", list(known), to=chosen, format_func=lambda x: known[x].title)
    bound(right.selectbox, "Test", list(tests), to=session.choice("test"), format_func=tests.get)
    st.markdown(literal(study.results.setting))
    if study.results.missing:
        st.caption(f"Not trained yet: {literal(', '.join(study.results.missing))}.")
    _show_table(study, test)
    _show_charts(study, test)
    if published := study.results.published():
        with st.expander("All published figures. They come from other data and far more training."):
            table = pd.DataFrame(published).replace({"test": tests})
            st.dataframe(table.rename(columns=MEASURES), hide_index=True, placeholder="")


def _one_of(offered: Sequence[str], name: str, default: str = "") -> Binding:
    """Bind a widget to the visitor's choice `name`, showing a default if it is not in `offered`.

    The stored choice is kept, and shows again wherever it is offered.
    """
    chosen = session.choice(name)
    return chosen if chosen.value in offered else chosen._replace(value=default or offered[0])


def _show_conclusions() -> None:
    conclusions = list_conclusions()
    places = [place for _ in range(0, len(conclusions), 2) for place in st.columns(2, gap="large")]
    for place, conclusion in zip(places, conclusions, strict=False):
        with place:
            st.markdown(conclusion.text)
            lines = conclusion.evidence
            effects = [effect_between(x.study, x.test, x.model, x.baseline) for x in lines]
            figure = effects_chart(effects, "ROUGE-1", [x.label for x in lines])
            figure.update_layout(height=210, margin_t=0).update_xaxes(range=_EFFECTS_RANGE)
            st.plotly_chart(figure, config={"displayModeBar": False})


def _show_table(study: Study, test: str) -> None:
    chosen = session.choice("results_columns")
    chosen = chosen._replace(value=[name for name in chosen.value if name in Results.DETAILS])
    details = bound(st.pills, "More columns", Results.DETAILS, to=chosen, selection_mode="multi")
    figures = study.table(test, details)
    table = pd.DataFrame(figures.rows)
    names = show_table(table, figures.places, key=f"table-{study.key}-{test}")
    picked = study.runnable(test, names)
    if len(picked) < len(names):
        st.caption("A selected row has scores alone: its weights were not kept.")
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(
            "Compare the selected", type="primary", disabled=not FEWEST <= len(picked) <= MOST
        ):
            session.open_compare(picked)
        if st.button("Inspect the selected", disabled=len(picked) != 1):
            session.open_inspect(picked[0])
        st.space("stretch")
        download_buttons(table, f"{study.results.name}-{test}", figures.places)
    name, row = (picked[0].model, names[0]) if len(picked) == len(names) == 1 else ("NAME", None)
    caption = (
        "Select one row to inspect it, or two to four to compare them. A row is the mean of its "
        "seeds, and ± is half its 95% interval. The weights that open are the first seed's."
    )
    if flags := study.results.flags(test, row):
        command = f"summscope evaluate --model {name} {flags}"
        caption += f" To score them again: `{command.replace('`', '')}`"
    st.caption(caption)


def _show_charts(study: Study, test: str) -> None:
    st.subheader("Charts", anchor=False)
    effects = effects_of(study.key, test, "rouge1")
    views = {
        "Effects": effects,
        "Wins and losses": effects,
        "Learning curves": study.results.curves(),
        "Rewards": [point for point in study.results.curves() if "reward" in point],
        "Quality and speed": True,
        "By length": len(study.results.by_length(test)) > 2 * len(study.rows(test)),
    }
    offered = [name for name, has_data in views.items() if has_data]
    has_likelihood = bool(effects_of(study.key, test, "likelihood"))
    with st.container(horizontal=True):
        view = bound(
            st.segmented_control,
            "View",
            offered,
            to=_one_of(offered, "results_view"),
            required=True,
        )
        measures = MEASURES | (_LIKELIHOOD if has_likelihood and view == "Effects" else {})
        measure = bound(
            st.segmented_control,
            "Measure",
            list(measures),
            to=_one_of(list(measures), "results_measure", "rouge2" if view == "By length" else ""),
            required=True,
            format_func=measures.__getitem__,
            disabled=view == "Rewards",
        )
    title = measures[measure]
    if view == "Wins and losses":
        return _show_extremes(study, test, measure)
    if view == "Effects":
        st.caption(
            "Each line is two models that differ in one part. Its effect is the difference of "
            f"their means. {_seed_noise(study, test, measure)}"
        )
        figure = effects_chart(effects_of(study.key, test, measure), title)
    elif view == "By length":
        st.caption(
            "Sentences in groups of four words, and articles of a hundred, where a group has ten "
            "or more; means over seeds."
        )
        axes = {"length": "Words in the text", measure: title}
        figure = line_chart(study.results.by_length(test, measure), axes)
    elif view == "Learning curves":
        st.caption(
            "Scores on a sample of the validation set during training, one line for each seed."
        )
        figure = line_chart(study.results.curves(), {"pairs_seen": "Pairs seen", measure: title})
    elif view == "Rewards":
        st.caption("The mean reward of the summaries that training sampled.")
        rewarded = [point for point in study.results.curves() if "reward" in point]
        figure = line_chart(rewarded, {"pairs_seen": "Pairs seen", "reward": "Reward"})
    else:
        st.caption(
            "With 95% intervals. Our models decode in batches, pretrained ones a text at a time. "
            "Rows of a long study were timed on different CPUs, so read small gaps as noise."
        )
        figure = speed_chart(study.means(test), measure, title)
    return show_figure(figure, f"{view}: {study.title}, {study.results.tests[test]}")


def _seed_noise(study: Study, test: str, measure: str) -> str:
    found = seed_deviation(study.key, test, measure)
    if not found:
        return "No row here has a second seed, so an interval covers only the choice of examples."
    deviation, model = found
    spread = f"**Seeds alone give {literal(model)} a standard deviation of {deviation:.2f}**"
    return (
        f"{spread}. An interval covers the seeds only if one of its models has several. "
        "Elsewhere, an effect of up to twice that may be chance."
    )


def _show_extremes(study: Study, test: str, measure: str) -> None:
    effects = effects_of(study.key, test, measure)
    named = {"{part}: {model} against {baseline}".format(**each): each for each in effects}
    effect = named[
        bound(st.selectbox, "Mechanism", list(named), to=_one_of(list(named), "results_pair"))
    ]
    pair = effect["model"], effect["baseline"]
    columns = study.runnable(test, pair)
    st.caption("The texts on which the two models' first seeds differ most.")
    if not DATA_FOLDER:
        st.caption("To open these texts, get the corpus and start `summscope app --data DATA`.")
    halves = extremes_of(study.key, test, *pair, measure)
    for place, title, examples in zip(st.columns(2), ("Wins", "Losses"), halves, strict=True):
        place.markdown(f"**{title}**")
        for number, example in enumerate(examples):
            opening = " ".join(example.get("text", example["key"]).split()[:10])
            label = f"**{example['gain']:+.1f}** {literal(opening)}"
            if place.button(
                label, key=f"{title}-{number}", disabled=not (DATA_FOLDER and columns[1:])
            ):
                session.open_text(example["text"], example["references"][0])
                session.open_compare(columns)
