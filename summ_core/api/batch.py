"""Summarizing every row of a table."""

from collections.abc import Callable, Collection, Mapping, MutableMapping, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import Any

from summ_core.api.summarizer import Summarizer
from summ_core.errors import SummscopeError
from summ_core.io.tables.table import Table, is_missing, references_in
from summ_core.metrics.rouge import ROUGES, rouge
from summ_core.summary.result import Summary

_ROWS_AT_ONCE = 16
_CHARACTERS_AT_ONCE = 200_000


def summarize_table(
    table: Table,
    models: Mapping[str, Summarizer],
    *,
    text_column: str | None = None,
    reference_column: str | None = None,
    done: MutableMapping[str, list[Any]] | None = None,
    failed: MutableMapping[str, list[Any]] | None = None,
    report: Callable[[int], None] = lambda count: None,
    **settings: Any,
) -> Table:
    """Summarize every row with each of `models`, and return the table with the results added.

    Each model adds columns under its name in `models`: its summary, its ROUGE if there is a
    `reference_column`, and a note. A row with no summary says why in the note, and in `problems`.
    `report` is called with the number of summaries that are ready. `settings` go to
    `summarize_many`.

    `done` caches each new summary as plain JSON values, which are reused while the model has the
    same `identity`. It also caches a server's refusal or cut-off reply, which was paid for. A
    server's temporary failure goes to `failed`, and is not tried again while it is there.
    """
    text_column = table.text_column(text_column)
    reference_column = reference_column and table.reference_column(
        reference_column, text_column=text_column
    )
    texts = ["" if row.get(text_column) is None else row[text_column] for row in table.rows]
    unreadable = {
        index: f"its text is only {str(text).strip()}, which stands for a missing value"
        for index, text in enumerate(texts)
        if is_missing(text)
    } | table.problems
    readable = [index for index in range(len(texts)) if index not in unreadable]
    result = replace(table, columns=[*table.columns], rows=list(map(dict, table.rows)))
    result.problems, result.notes = dict(unreadable), [*table.notes]
    done, failed = {} if done is None else done, {} if failed is None else failed
    added = added_columns(table.columns, models, bool(reference_column))
    for number, (label, model) in enumerate(models.items()):
        model.summarize_many([], **settings)  # impossible settings are no one row's fault
        names = added[label]
        result.columns += names.values()
        for index, problem in unreadable.items():
            result.rows[index][names["note"]] = f"No summary: {problem}."
        # A server's reply is kept as it comes, so that a stop loses none that was paid for.
        for chunk in _chunks(readable, texts, 1 if model.server else _ROWS_AT_ONCE):
            own = [texts[index] for index in chunk]
            found = _summaries(label, model, own, settings, done, failed)
            for index, (text, sentences, note, error, _) in zip(chunk, found, strict=True):
                row = result.rows[index]
                cells = {"summary": text, "note": f"No summary: {error}" if error else note}
                if error:
                    result.problems[index] = error.removesuffix(".")
                elif reference_column:
                    scores, caveat = _scores(sentences, row.get(reference_column))
                    cells |= scores | {"note": f"{note} {caveat}".strip()}
                    if caveat and caveat not in result.notes:
                        result.notes.append(caveat)
                row |= {names[part]: cell for part, cell in cells.items()}
            report(number * len(texts) + chunk[-1] + 1)
    return result


def added_columns(
    columns: Collection[str], labels: Collection[str], has_references: bool
) -> dict[str, dict[str, str]]:
    """Name the summary, ROUGE and note columns to add for each model in `labels`.

    The result maps a label, and then "summary", "note" or a ROUGE's name, to a column name that is
    not among the existing `columns`. ROUGE columns come only if `has_references`.
    """
    taken, added = set(columns), dict[str, dict[str, str]]()
    for label in labels:
        for part in ("summary", *(ROUGES if has_references else ()), "note"):
            name = f"{label} {part}"
            while name in taken:
                name += " (new)"
            taken.add(name)
            added.setdefault(label, {})[part] = name
    return added


def key_of(label: str, settings: Mapping[str, Any], text: Any) -> str:
    """Hash a model's label, its settings and a text into the key of their cached summary.

    Stored batches use these keys in `summarize_table`'s `done`, so the hash must never change.
    """
    return sha256(ascii((label, sorted(settings.items()), text)).encode()).hexdigest()


def maker_of(entry: object) -> str | None:
    """Return the model's `identity` from a cached summary's entry, or None if it has none."""
    match entry:
        case [str(), list(), str(), None | str(), str(identity)]:
            return identity
    return None


def _scores(sentences: list[str], cell: Any) -> tuple[dict[str, float], str]:
    """Return the ROUGE scores of a summary's `sentences` against the references in a table `cell`.

    The second value is a note on why the scores are absent or may mislead, or else "".
    """
    references = [reference for reference in references_in(cell) if reference.strip()]
    if not references:
        is_mark = isinstance(cell, str) and cell.strip()
        return {}, f"A reference that is only {is_mark} is not scored." if is_mark else ""
    try:
        scores = rouge("\n".join(sentences), references)
    except SummscopeError as error:
        return {}, str(error)
    return {name: round(getattr(scores, name).f1, 2) for name in ROUGES}, scores.note or ""


def _summaries(
    label: str,
    model: Summarizer,
    texts: list[Any],
    settings: dict[str, Any],
    done: MutableMapping[str, list[Any]],
    failed: MutableMapping[str, list[Any]],
) -> list[list[Any]]:
    """Summarize `texts`, reusing and updating the caches `done` and `failed`.

    Each text gives a list: its summary, sentences, notes, error and the model's `identity`.
    """
    identity, keys = model.identity(**settings), [key_of(label, settings, x) for x in texts]
    known = ((key, kept.get(key)) for kept in (failed, done) for key in keys)
    found = {key: entry for key, entry in known if entry and maker_of(entry) == identity}
    new = {key: text for key, text in zip(keys, texts, strict=True) if key not in found}
    for key, summary in zip(new, _each(model, list(new.values()), settings), strict=True):
        notes = " ".join(summary.notes)
        found[key] = [summary.text, summary.sentences, notes, summary.error, identity]
        if not summary.error or summary.failure == "final":
            done[key] = found[key]
        elif summary.failure == "passing":
            failed[key] = found[key]
    return [found[key] for key in keys]


def _each(model: Summarizer, texts: list[Any], settings: dict[str, Any]) -> list[Summary]:
    """Summarize `texts` as a batch; if that raises, retry each alone to isolate the error."""
    try:
        return model.summarize_many(texts, **settings)
    except Exception as error:  # a plugin's mechanism may raise anything
        if len(texts) != 1:
            return [summary for text in texts for summary in _each(model, [text], settings)]
        is_ours = isinstance(error, SummscopeError)
        cause = str(error) if is_ours else f"The summarizer {model.name} failed: {error!r}."
        return [Summary(model.name, error=cause)]


def _chunks(indices: list[int], texts: Sequence[Any], most: int) -> list[list[int]]:
    chunks: list[list[int]] = []
    size = 0
    for index in indices:
        if not chunks or len(chunks[-1]) == most or size > _CHARACTERS_AT_ONCE:
            chunks.append([])
            size = 0
        chunks[-1].append(index)
        size += len(str(texts[index]))
    return chunks
