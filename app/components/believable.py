"""The Results page's table of how faithful each attribution method is."""

from typing import Any

import streamlit as st

from app.components.messages import literal
from app.explanations import TABLE

_METHODS = {
    "contextcite": "Causes (ContextCite)",
    "occlusion": "Occlusion",
    "gate": "Gate saliency",
    "attention": "Attention",
    "gradient": "Gradient × input, by size",
    "signed gradient": "Gradient × input, with its sign",
    "openness": "Gate openness",
    "lead": "The first sentences",
    "random": "Random sentences",
}


def show_believable() -> None:
    models, removed = TABLE["models"], TABLE["removed"]
    st.markdown(
        f"If a method is right about the {removed} sentences that matter most, the model should "
        "find its own summary far less likely without them. Each figure is that fall in "
        "log-probability, in nats, so more is better."
    )
    lines = [
        ["Sentences removed by", *(literal(name.split("/")[-1]) for name in models)],
        ["---"] * (len(models) + 1),
        *([title, *(_cell(x, name) for x in models.values())] for name, title in _METHODS.items()),
    ]
    st.markdown("\n".join(f"| {' | '.join(line)} |" for line in lines))
    st.caption(
        f"Means over {min(x['texts'] for x in models.values())} news stories from FRANK's "
        f"validation part, cut to {TABLE['tokens']} tokens. ± is half the 95% interval, and † "
        "marks a figure that a paired test does not find above random's. Seconds are on one core, "
        "beyond the summary's own. Inspect opens on the fastest saliency method that falls within "
        f"{TABLE['margin']:.0%} of the best. Compare within a column: `article` can only quote, so "
        "each of its own sentences that is removed costs a fixed 100. To measure it again: "
        "`python -m benchmarks.explanations`"
    )


def _cell(column: dict[str, Any], method: str) -> str:
    if method not in column["methods"]:
        return "–"
    row = column["methods"][method]
    (mean, low, high), (_, least, _) = row["fall"], row["over_random"]
    parts = [f"{mean:.0f} ± {(high - low) / 2:.0f}"]
    if method != "random" and least <= 0:
        parts.append("†")
    if row["seconds"]:
        parts.append(f":gray[· {row['seconds']:.1f} s]")
    if method == column["default"]:
        parts = [f"**{parts[0]}**", *parts[1:], ":blue-badge[Inspect's default]"]
    return " ".join(parts)
