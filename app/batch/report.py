"""A table's scores under one set of choices, and the user's labels."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import summ_core
from app.batch.labels import LABELS, Labels, label_key
from app.computing.checker_queue import Pair
from summ_core import Check, Comparison, Table

# Figures that are not named here are the owner's own metrics.
TITLES = {
    "rows": "Rows",
    "support": "Support",
    "completeness": "Completeness",
    "doubtful": "Doubtful, %",
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
    "bleu": "BLEU",
    "sentence_bleu": "Sentence BLEU",
    "bertscore": "BERTScore",
    "words": "Words",
    "copy_rate": "Copied, %",
    "novel_1grams": "Novel words, %",
    "novel_2grams": "Novel pairs, %",
}
FINDINGS = {f"finding_{kind}": label for kind, label in Check.KINDS.items()}

_LONGEST_NAME = 60
_NOT_SHOWN = {"novel_3grams", *FINDINGS}


def titled(names: Collection[str]) -> dict[str, str]:
    """Map the metrics in `names` to their titles, in display order, leaving out hidden metrics."""
    further = {name: name for name in names if name not in TITLES and name not in _NOT_SHOWN}
    return {name: title for name, title in TITLES.items() if name in names} | further


class Request(NamedTuple):
    table_id: str
    text_column: str | None
    reference_column: str | None
    summary_columns: tuple[str, ...]
    models: tuple[str, ...]
    identities: tuple[str, ...]  # of the models, which may be retrained under the same names
    extras: tuple[str, ...]
    verdicts: int  # how many the checker had given


@dataclass
class Report:
    request: Request
    table: Table  # with the models' summaries
    comparison: Comparison
    columns: dict[str, str]  # of each system's summaries
    models: dict[str, str]  # the model behind each system that is one of ours
    note_columns: dict[str, str]  # and the column of its notes
    _tests: dict[tuple[str, str], dict[str, dict[str, float]]] = field(default_factory=dict)

    @property
    def systems(self) -> list[str]:
        return list(self.comparison.rows)

    @cached_property
    def lacking_verdicts(self) -> list[Pair]:
        """List the (text, summary) pairs that still await the checker's verdict.

        They are grouped by text, so that the checker reads each text once.
        """
        by_text: dict[str, dict[str, None]] = {}
        for index, text in enumerate(self.comparison.texts):
            for scored in (rows[index] for rows in self.comparison.rows.values()):
                if scored.lacks_verdict:
                    by_text.setdefault(text, {})[scored.summary] = None
        return [(text, summary) for text, summaries in by_text.items() for summary in summaries]

    @cached_property
    def seconds_of_verdicts(self) -> float:
        return summ_core.check_seconds(self.lacking_verdicts)

    def test(self, system: str, baseline: str) -> dict[str, dict[str, float]]:
        if (system, baseline) not in self._tests:
            self._tests[system, baseline] = self.comparison.test(system, baseline)
        return self._tests[system, baseline]

    def row_name(self, index: int) -> str:
        """Return a row's name, such as "Row 3 (id)", with its first cell if that is like an id."""
        first, request = self.table.columns[0], self.request
        is_text = first in (request.text_column, request.reference_column, *self.columns.values())
        cell = self.table.rows[index].get(first)
        name = (
            "" if is_text or cell is None else str(cell).encode(errors="replace").decode().strip()
        )
        if name and len(name) <= _LONGEST_NAME:
            return f"Row {index + 1:,} ({name})"
        return f"Row {index + 1:,}"

    def unchecked(self) -> list[tuple[int, str]]:
        rows = self.comparison.rows
        return sorted((i, x) for x in rows for i, row in enumerate(rows[x]) if not row.check)

    def problem(self, index: int, system: str) -> str:
        """Say why a summary was not checked.

        If a model wrote nothing, its own note is the reason.
        """
        scored = self.comparison.rows[system][index]
        return ("" if scored.summary else self.model_note(index, system)) or str(scored.problem)

    def why_unchecked(self, index: int, system: str) -> str:
        why = f"Not checked. {self.problem(index, system)}"
        if "support" in self.comparison.rows[system][index].figures:
            why += " It counts as the worst score."
        return why

    def model_note(self, index: int, system: str) -> str:
        column = self.note_columns.get(system)
        return str(self.table.rows[index].get(column, "")) if column else ""

    def label_key(self, index: int, system: str) -> str:
        return label_key(self.comparison.texts[index], self.comparison.rows[system][index].summary)

    def label(self, labels: Labels, index: int, system: str) -> str | None:
        return self.cell_label(labels, index, self.columns[system], self.label_key(index, system))

    def cell_label(self, labels: Labels, index: int, column: str, key: str) -> str | None:
        """Return the label of the summary in row `index` of `column`, or None if it has no label.

        The visitor's label, under `key` in `labels`, comes first. Otherwise the label is read from
        the column "`column` label", which a table downloaded from this page has.
        """
        if key in labels:
            return labels[key].verdict
        saved = self.table.rows[index].get(f"{column} label")
        return saved if saved in LABELS else None
