"""The course and the results as static pages, each whole in one file."""

from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

from summ_core.course.lessons import Lesson, list_lessons
from summ_core.explain.page import VIEWER, as_script, assets
from summ_core.metrics.rouge import ROUGES
from summ_core.studies.analysis import Results, load_results

_HERE = Path(__file__).parent
_VIEWERS = (VIEWER, _HERE / "viewer")

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Summscope: {title}</title>
<style>
{css}
</style>
<nav><b>Summscope</b><a href="index.html">Learn</a><a href="results.html">Results</a></nav>
{body}
</html>
"""
_COURSE = """<main><noscript>The course needs JavaScript.</noscript></main>
<script type="application/json" id="steps">{steps}</script>
<script type="module">
{js}
</script>"""
_RESULTS = """<main>
<h1>Results</h1>
<p>Our own small runs, scored from 0 to 100. A row is the mean of its training runs, or seeds.
± is half its 95% interval, over the test examples and any seeds.
Published figures come from other data and far more training.</p>
{studies}
</main>"""


def course_page() -> str:
    steps = [
        {"lesson": lesson.model_dump(), "drawn": lesson.run(), "command": _command(lesson)}
        for lesson in list_lessons()
    ]
    body = _COURSE.format(steps=as_script(steps), js=assets(".js", *_VIEWERS, _HERE))
    return _PAGE.format(title="Learn", css=assets(".css", *_VIEWERS, _HERE), body=body)


def results_page() -> str:
    studies = sorted(load_results(), key=lambda study: not study.published())
    body = _RESULTS.format(studies="\n".join(map(_study_section, studies)))
    return _PAGE.format(title="Results", css=assets(".css", _HERE), body=body)


def _command(lesson: Lesson) -> str:
    if lesson.sides[0].summary:
        return "summscope check text.txt --summary summary.txt"
    lines = []
    for side in lesson.sides:
        flags = (f"--{name.replace('_', '-')} {value}" for name, value in side.settings.items())
        lines.append(" ".join(["summscope summarize text.txt --model", side.model, *flags]))
    return "\n".join(dict.fromkeys(lines))


def _study_section(study: Results) -> str:
    parts = [f"<h2>{escape(study.title)}</h2>", f"<p>{escape(study.setting)}</p>"]
    for number, (test, title) in enumerate(study.tests.items()):
        table = _table([_cells(row) for row in study.means(test)])
        opening = "<details>" if number else "<details open>"
        parts.append(f"{opening}<summary>{escape(title)}</summary>{table}</details>")
    return "\n".join(parts)


def _cells(row: Mapping[str, Any]) -> dict[str, str]:
    low, high = row["rouge1_interval"]
    seeds, published = row["rouge1_seeds"], [row[f"{name}_published"] for name in ROUGES]
    parts = [name.replace("_", " ") for name in row.get("mechanisms", ())[1:]]
    return {
        "Model": row["model"],
        **{f"ROUGE-{name[-1]}": f"{row[name]:.2f}" for name in ROUGES},
        "± R-1": f"{(high - low) / 2:.2f}",
        "Seeds": str(row["seeds"]) if seeds else "",
        "R-1, SD of seeds": f"{seeds[1]:.2f}" if seeds else "",
        "Repeated, %": f"{row['repetition']:.1f}",
        "Published R-1 / 2 / L": " / ".join(f"{x:.2f}" for x in published if x is not None),
        "Parts": ", ".join(parts),
    }


def _table(rows: list[dict[str, str]]) -> str:
    columns = [name for name in rows[0] if any(row[name] for row in rows)]
    head = "".join(f"<th>{escape(name)}</th>" for name in columns)
    lines = ("".join(f"<td>{escape(row[name])}</td>" for name in columns) for row in rows)
    body = "\n".join(f"<tr>{line}</tr>" for line in (head, *lines))
    return f'<div class="scroller"><table>{body}</table></div>'
