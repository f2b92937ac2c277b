"""Summarizing every row of a table."""

from collections.abc import Callable, Mapping, MutableMapping, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import Any

from summ_core.api.summarizer import Summarizer
from summ_core.io.tables.table import Table, references_in
from summ_core.metrics.rouge import ROUGES, rouge

_ROWS_AT_ONCE = 16
_CHARACTERS_AT_ONCE = 200_000


def summarize_table(
    table: Table,
    models: Mapping[str, Summarizer],
    *,
    text_column: str | None = None,
    reference_column: str | None = None,
    done: MutableMapping[str, list[Any]] | None = None,
    report: Callable[[int], None] = lambda count: None,
    **settings: Any,
) -> Table:
    """The table with further columns for each model, under the name that it has in `models`.

    They are its summary, its ROUGE if there is a `reference_column`, and its note. A row with no
    summary says why there, and in `problems`. `report` hears how many summaries are ready. Those in
    `done` are not made again, and each new one is added to it. `settings` go to `summarize_many`.
    """
    text_column = table.text_column(text_column)
    reference_column = reference_column and table.reference_column(
        reference_column, text_column=text_column
    )
    texts = ["" if row.get(text_column) is None else row[text_column] for row in table.rows]
    readable = [index for index in range(len(texts)) if index not in table.problems]
    result = replace(table, columns=[*table.columns], rows=list(map(dict, table.rows)))
    result.problems, done = dict(table.problems), {} if done is None else done
    for number, (label, model) in enumerate(models.items()):
        parts = ["summary", *(ROUGES if reference_column else ()), "note"]
        names = {part: _free_name(f"{label} {part}", result.columns) for part in parts}
        result.columns += names.values()
        for index, problem in table.problems.items():
            result.rows[index][names["note"]] = f"No summary: {problem}."
        for chunk in _chunks(readable, texts):
            found = _summaries(label, model, [texts[index] for index in chunk], settings, done)
            for index, (text, sentences, notes, error) in zip(chunk, found, strict=True):
                row = result.rows[index]
                row[names["summary"]], row[names["note"]] = (
                    text,
                    f"No summary: {error}" if error else notes,
                )
                references = [
                    x for x in references_in(row.get(reference_column or "")) if x.strip()
                ]
                if error:
                    result.problems[index] = error.removesuffix(".")
                elif reference_column and references:
                    scores = rouge("\n".join(sentences), references)
                    row |= {names[name]: round(getattr(scores, name).f1, 2) for name in ROUGES}
            report(number * len(texts) + chunk[-1] + 1)
    return result


def _summaries(
    label: str,
    model: Summarizer,
    texts: list[Any],
    settings: dict[str, Any],
    done: MutableMapping[str, list[Any]],
) -> list[list[Any]]:
    keys = [sha256(ascii((label, sorted(settings.items()), x)).encode()).hexdigest() for x in texts]
    new = {key: text for key, text in zip(keys, texts, strict=True) if key not in done}
    summaries = zip(new, model.summarize_many(new.values(), **settings), strict=True)
    done.update({key: [x.text, x.sentences, " ".join(x.notes), x.error] for key, x in summaries})
    return [done[key] for key in keys]


def _chunks(indices: list[int], texts: Sequence[Any]) -> list[list[int]]:
    chunks: list[list[int]] = []
    size = 0
    for index in indices:
        if not chunks or len(chunks[-1]) == _ROWS_AT_ONCE or size > _CHARACTERS_AT_ONCE:
            chunks.append([])
            size = 0
        chunks[-1].append(index)
        size += len(str(texts[index]))
    return chunks


def _free_name(name: str, taken: Sequence[str]) -> str:
    return _free_name(f"{name} (new)", taken) if name in taken else name
