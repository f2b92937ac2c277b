"""The search as a tree: a column for each step, with the best extension at the top."""

from collections import defaultdict

import plotly.graph_objects as go

from app.figures.style import BLUE, GREEN, GREY, ORANGE, PURPLE, ROSE, colour, finished, plain
from summ_core import Trace

_WORDS_IN_VIEW, _SENTENCES_IN_VIEW = 14, 5
_LOOKS = {
    "this candidate": (BLUE, "circle", 3),
    "kept in the beam": (GREEN, "circle-open", 1.5),
    "dropped": (GREY, "x-thin-open", 0.6),
    "finished": (ORANGE, "square", 1.5),
    "rejected": (ROSE, "diamond", 2),
    "quoted from the text": (PURPLE, "circle", 3),
}
_FATES = {"kept": "kept in the beam", "ended": "finished", "quoted": "quoted from the text"}


def beam_tree(trace: Trace, pinned: int | None = None) -> go.Figure:
    tree, path = trace.tree or [], candidate_path(trace)
    end, total, in_view = "(end)", "log P", _WORDS_IN_VIEW
    if trace.decisions:
        end, total, in_view = "(stop)", "score", _SENTENCES_IN_VIEW
    by_look = defaultdict(list)
    for index, node in enumerate(tree):
        is_own = index in path and node.fate != "quoted"
        by_look["this candidate" if is_own else _FATES.get(node.fate, node.fate)].append(node)

    weighed, rejected = [x for x in tree if x.fate != "rejected"], by_look.get("rejected", [])
    ranks, count = 1 + max(x.rank for x in weighed), 1 + max(x.group for x in weighed)
    # Rejected sentences lie above the beam, near the path that they left.
    above = 1 + max((node.rank for node in rejected), default=-1)
    heights = {node: node.group * ranks + node.rank + 1 for node in weighed}
    heights |= {node: -node.rank for node in rejected}
    figure = go.Figure()
    for group in range(1, count, 2):
        low = group * ranks + 0.3
        figure.add_hrect(low, low + ranks, fillcolor=colour(GREY, 0.1), line_width=0, layer="below")
    for name, (hue, symbol, width) in _LOOKS.items():
        nodes = by_look[name]
        edges = [(tree[node.parent], node) for node in nodes if node.parent is not None]
        figure.add_scatter(
            x=[x for one, other in edges for x in (one.step + 1, other.step + 1, None)],
            y=[y for one, other in edges for y in (heights[one], heights[other], None)],
            mode="lines",
            line={"color": colour(hue, 0.55), "width": width},
            legendgroup=name,
            showlegend=False,
            hoverinfo="skip",
        )
        figure.add_scatter(
            x=[node.step + 1 for node in nodes],
            y=[heights[node] for node in nodes],
            text=[end if node.fate == "ended" else plain(node.word) for node in nodes],
            customdata=[node.log_prob for node in nodes],
            name=name,
            legendgroup=name,
            mode="markers+text",
            marker={"color": colour(hue), "symbol": symbol, "size": 9, "line_width": 1.5},
            textposition="top center",
            textfont={"color": colour(hue)} if name in ("dropped", "rejected") else None,
            hovertemplate=f"%{{text}}<br>{total} so far: %{{customdata:.2f}}",
        )
    centre = min((node.step for node in rejected), default=0)
    if pinned is not None:
        centre = (trace.summary_steps or [])[pinned][0]
    first = max(0, centre - in_view // 2) + 0.4
    figure.update_xaxes(title="Step", range=[first, first + in_view], dtick=1, showgrid=False)
    title, rows = "Rank" if count == 1 else "Sample" if ranks == 1 else "Group", count * ranks
    figure.update_yaxes(
        title=title,
        range=[rows + 0.5, 0.2 - above],
        tickvals=list(range(1, rows + 1)),
        showgrid=False,
        zeroline=False,
        fixedrange=True,
    )
    if rejected:
        figure.add_hrect(
            0.2 - above, 0.35, fillcolor=colour(ROSE, 0.07), line_width=0, layer="below"
        )
    if count > 1:
        figure.update_yaxes(
            tickvals=list(range(1, rows + 1, ranks)), ticktext=list(range(1, count + 1))
        )
    return finished(figure.update_layout(dragmode="pan"), 190 + 42 * (rows + above), needs="laptop")


def candidate_path(trace: Trace) -> set[int]:
    """Return the indices of the beam tree's nodes on the path to the trace's chosen candidate."""
    own = trace.candidates[trace.candidate]
    nodes = enumerate(trace.tree or [])
    children = {
        (node.parent, node.action): i
        for i, node in nodes
        if node.group == own.group and node.fate != "rejected"
    }
    path, node = set(), None
    for action in own.actions:
        node = children[node, action]
        path.add(node)
    return path
