"""A sentence selector's reasons: its scores at each step, and its ratings of each sentence."""

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from app.figures import style
from app.figures.style import BLUE, GREEN, GREY, ORANGE, PURPLE, colour, finished, positions
from app.selector_sentences import labels_of, taken
from summ_core import Trace

_SENTENCES_IN_VIEW = 50
_STEP_HEIGHT = 170
_FAINT = 0.25
_TERMS = {  # named as on the viewer's card
    "content": ("Useful words", BLUE),
    "coverage": ("Already said", GREEN),
    "main_point": ("Main point", ORANGE),
    "key_fact": ("Key fact", (230, 205, 60)),
    "dangling": ("Needs context", PURPLE),
    "debris": ("Filler", (213, 70, 60)),
}
_CAUSES = {None: "", "rule": ", added by a rule", "user": ", as given"}


def step_scores(trace: Trace, pinned: int | None = None) -> go.Figure:
    """Draw a sentence selector's scores: for each step, a row of bars stacked by score term.

    Sentences that were picked at an earlier step are blank. The chart opens around the sentence of
    the summary word at index `pinned`.
    """
    steps, labels = trace.decisions or [], labels_of(trace, 30)
    places = np.array(positions(labels))
    figure = make_subplots(
        len(steps),
        shared_xaxes=True,
        shared_yaxes="all",
        vertical_spacing=0.2 / len(steps),
        subplot_titles=_step_titles(trace, pinned),
    )
    for row, step in enumerate(steps, start=1):
        left = [number for number, bar in enumerate(step.bars) if bar != "taken"]
        opacities = [_FAINT if step.bars[n] and n != step.sentence else 1 for n in left]
        parts: list[go.Bar | go.Scatter] = [
            go.Bar(
                x=places[left],
                y=np.take(step.terms[term], left),
                name=name,
                marker={"color": colour(hue), "opacity": opacities},
            )
            for term, (name, hue) in _TERMS.items()
        ]
        sums = go.Scatter(
            x=places[left],
            y=np.take(step.scores, left),
            text=[f" ({step.bars[n]})" if step.bars[n] else "" for n in left],
            name="Score",
            mode="markers",
            marker={"color": "white", "symbol": "diamond", "size": 8, "line_width": 1.5},
            marker_line_color="black",
            hovertemplate="%{y:+.2f}%{text}",
        )
        for part in (*parts, sums):
            figure.add_trace(part.update(legendgroup=part.name, showlegend=row == 1), row, 1)
        if step.sentence is not None:
            frame = {"line": {"color": colour(GREY), "width": 1.5}, "fillcolor": colour(GREY, 0.12)}
            figure.add_vrect(step.sentence - 0.5, step.sentence + 0.5, row=row, col=1, **frame)

    order = {"categoryorder": "array", "categoryarray": places}  # a row may lack some
    in_view = _in_view(trace, len(labels), pinned)
    figure.update_xaxes(style.word_axis(labels, range=in_view, tickangle=-45, **order))
    figure.update_yaxes(hoverformat="+.2f", fixedrange=True, zerolinecolor=colour(GREY))
    figure.update_annotations(x=0, xanchor="left", font_size=14)
    figure.update_layout(barmode="relative", hovermode="x unified", dragmode="pan")
    finished(figure, 260 + _STEP_HEIGHT * len(steps), needs="tablet")
    # It is a tall chart, so its legend stands first: one row, over the first step's title.
    top = 1 + 26 / (_STEP_HEIGHT * len(steps))
    legend = {"xref": "paper", "yref": "paper", "y": top, "yanchor": "bottom"}
    return figure.update_layout(
        legend=legend, legend_traceorder="normal", margin_t=110 + style.TOOLBAR
    )


def _step_titles(trace: Trace, pinned: int | None) -> list[str]:
    titles = []
    for number, step in enumerate(trace.decisions or ()):
        what = "stop, 0"
        if step.sentence is not None:
            what = f"sentence {step.sentence + 1}, {step.scores[step.sentence]:+.2f}"
        title = f"Step {number + 1}: {what}{_CAUSES[step.forced_by]}"
        is_pinned = pinned is not None and number == (trace.summary_steps or [])[pinned][0]
        titles.append(f"<b>{title}</b>" if is_pinned else title)
    return titles


def _in_view(trace: Trace, count: int, pinned: int | None = None) -> list[float]:
    """Return the axis range that the chart opens on, out of `count` source sentences.

    The range is around the sentence of the summary word at index `pinned`, or with no such word
    around the first sentence picked.
    """
    centre = taken(trace)[(trace.summary_steps or [])[pinned or 0][0]]
    first = max(0, min(centre - _SENTENCES_IN_VIEW // 2, count - _SENTENCES_IN_VIEW))
    return [first - 0.5, min(count, first + _SENTENCES_IN_VIEW) - 0.5]


def ratings_map(trace: Trace) -> go.Figure:
    signals = [signal for signal in trace.signals if tuple(signal.axes) == ("sentences",)]
    labels = labels_of(trace, 50)
    heat = go.Heatmap(
        z=np.transpose([getattr(trace, signal.name) for signal in signals]),
        x=[signal.label for signal in signals],
        y=positions(labels),
        zmin=0,
        zmax=1,
        xgap=2,
        ygap=2,
        texttemplate="%{z:.0%}",
        textfont={"color": colour(GREY)},
        colorscale=[(0, colour(BLUE, 0)), (1, colour(BLUE, 0.45))],  # faint enough to read on
        showscale=False,
        hovertemplate="%{y}<br>%{x}: %{z:.1%}<extra></extra>",
    )
    axis = style.word_axis(labels, range=_in_view(trace, len(labels))[::-1], dtick=1)
    for place in map(str, taken(trace)):
        axis["labelalias"][place] = f"<b>{axis['labelalias'][place]}</b>"
    figure = go.Figure(heat).update_yaxes(axis).update_xaxes(side="top", fixedrange=True)
    height = 110 + 24 * min(len(labels), _SENTENCES_IN_VIEW)
    return finished(figure.update_layout(dragmode="pan"), height, needs="tablet")
