"""A study's table: ours, and the published figures in columns of their own."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from summ_core.check.result import KINDS
from summ_core.io.tables.figures import Figures
from summ_core.metrics.rouge import ROUGES
from summ_core.models.methods import list_methods, short_title

DETAILS = ("Published", "Intervals and seeds", "Precision and recall", "Summaries")

_MEASURES = {name: f"ROUGE-{name[-1]}" for name in ROUGES}
_PLACES = {"Log-likelihood": 3, "Support": 3}
_MOST_SINGLE_TICKS = 2  # more such columns become one of names, so that the scores stay in view
_VARIETY = {
    "best_rouge1": "Best of n, R-1",
    "best_rouge2": "Best of n, R-2",
    "distinct_1grams": "Distinct words, %",
    "distinct_2grams": "Distinct pairs, %",
}
_METRICS = {
    "likelihood": "Log-likelihood",
    "support": "Support",
    "doubtful": "Doubtful, %",
    "rules_support": "Support by rules",
    "rules_doubtful": "Doubtful by rules, %",
    "bleu": "BLEU",
    "bertscore": "BERTScore",
}
_STATISTICS = {
    "words": "Words",
    "repetition": "Repeated, %",
    "copy_rate": "Copied, %",
    "novel_1grams": "Novel words, %",
    "novel_2grams": "Novel pairs, %",
    "unknown_rate": "Unknown, %",
}

Row = Mapping[str, Any]


def study_table(rows: Sequence[Row], kept: Sequence[Row], details: Sequence[str]) -> Figures:
    """Make a study's table of scores, with a line for each model.

    `rows` holds each model's means over its seeds. `kept` holds, in the same order, the scores of
    its first seed, whose weights are kept. `details` names the groups of extra columns, from
    `DETAILS`. Columns that are empty for every model are left out, as is "Seeds" if each has one.
    """
    counts = Counter(name for row in rows for name in row.get("mechanisms", ()))
    architectures = {row.get("family") for row in rows}
    rare = {name for name, count in counts.items() if count == 1 or name in architectures}
    named = rare if len(rare) > _MOST_SINGLE_TICKS else set()
    ticked = [method.name for method in list_methods() if method.name not in named]
    cells = [_cells(*both, details, ticked, named) for both in zip(rows, kept, strict=True)]
    columns = [
        name
        for name in dict.fromkeys(name for row in cells for name in row)
        if any(row.get(name) not in (None, "") for row in cells)
    ]
    if all(row["seeds"] == 1 for row in rows):
        columns.remove("Seeds")
    return Figures(columns, [{name: row.get(name) for name in columns} for row in cells], _PLACES)


def _cells(
    row: Row, kept: Row, details: Sequence[str], ticked: list[str], named: set[str]
) -> dict[str, Any]:
    has = row.get("mechanisms", ())
    cells = {
        "Model": row["model"],
        "Attention": row.get("attention", ""),
        **{short_title(name).capitalize(): "✓" if name in has else "" for name in ticked},
        "Own part": ", ".join(short_title(name) for name in has if name in named),
        "Parameters, M": row["parameters"] / 1e6 if "parameters" in row else None,
    }
    cells |= {title: row[name] for name, title in _MEASURES.items()}
    low, high = row["rouge1_interval"]
    cells["± R-1"] = (high - low) / 2
    cells["Seeds"] = row["seeds"]
    cells |= {_METRICS.get(name, name): row[name] for name in row.get("metrics", ())}
    for kind, label in KINDS.items():
        cells[f"{label}, %"] = row.get(f"finding_{kind}")
        cells[f"{label} by rules, %"] = row.get(f"rules_finding_{kind}")
    cells |= {title: row.get(name) for name, title in _VARIETY.items()}
    for name in _MEASURES:
        short = f"R-{name[-1]}"
        if "Published" in details:
            cells[f"Published {short}"] = row[f"{name}_published"]
        if "Intervals and seeds" in details:
            by_seed = row[f"{name}_seeds"]
            cells[f"{short}, 95%"] = "{:.2f} to {:.2f}".format(*row[f"{name}_interval"])
            cells[f"{short}, SD of seeds"] = by_seed[1] if by_seed else None
            cells[f"{short}, first seed"] = kept[name] if by_seed else None
        if "Precision and recall" in details:
            cells |= {f"{short} {part}": row[f"{name}_{part}"] for part in ("precision", "recall")}
    if "Summaries" in details:
        cells |= {title: row.get(name) for name, title in _STATISTICS.items()}
    return cells
