"""A recipe for a user's own corpus, from the lengths of its texts."""

import glob
from math import ceil
from pathlib import Path
from statistics import median
from typing import Any

from summ_core.api.catalogue import checkpoint_of, task_of
from summ_core.checkpoint.records import read_config
from summ_core.errors import SummscopeError
from summ_core.io.corpus import read_corpus
from summ_core.io.tables.records import HUB_PREFIX
from summ_core.search.settings import MAX_LENGTH
from summ_core.text.tokens import split_tokens
from summ_core.training.recipe import RECIPE_VERSION, Recipe, merged, with_inherited

_LONGEST_HEADLINE = 18  # tokens, at the median
_SAMPLE = 2000
_NEW_WORDS = 1000
_BATCH = 16
_SELECTOR_ROOM = 80  # tokens, so that a sentence fits even where the references are titles
_SELECTOR_RATE = 3e-4
_SELECTOR_BATCH = 4  # a selector learns from every word of a text, and each text costs more
_FROM_SCRATCH: dict[str, Any] = {
    "model": {
        "variant": "G10010-gate",
        "features": ["position", "sentence", "count"],
        "importance": True,
        "copy_feedback": True,
        "copy_bias": True,
        "embedding_size": 96,
        "encoder_size": 96,
        "decoder_size": 192,
        "readout_size": 96,
        "dropout": 0.2,
    },
    "data": {"vocabulary_size": 16_000, "output_size": 3_000, "vocabulary_pairs": 30_000},
    "search": {"block_ngrams": 3, "unknown": "avoid"},
    "training": {"learning_rate": 3e-3},
}


def recipe_for(
    corpus: Path,
    start_from: str | None,
    task: str | None,
    epochs: float | None,
    columns: dict[str, str | None],
    seed: int | None,
) -> tuple[Recipe, Path]:
    """Make a recipe for a corpus, and return it with the data folder that its paths start from.

    `start_from` names a model to fine-tune, and `columns` holds `text_column` and
    `reference_column`. With no `task`, it is that model's, or is guessed from the summaries'
    lengths. With no `epochs`, the corpus's size sets the number of steps.
    """
    task = task or (task_of(start_from) if start_from else None)
    names = columns.get("text_column"), columns.get("reference_column")
    examples = read_corpus(corpus, task or "article", *names)
    lengths = sorted(filter(None, (len(split_tokens(x.references[0])) for x in examples[:_SAMPLE])))
    if not lengths:
        raise SummscopeError(f"Every summary in {corpus} is empty.")
    if task is None:
        task = "headline" if median(lengths) <= _LONGEST_HEADLINE else "article"
        # The columns must stay those that the lengths came from.
        same = (
            task == "article" or read_corpus(corpus, task, *names)[:_SAMPLE] == examples[:_SAMPLE]
        )
        task = task if same else "article"
    longest = min(MAX_LENGTH, 10 + ceil(1.2 * lengths[len(lengths) * 95 // 100]))
    selects = bool(start_from and _selects_sentences(start_from))
    batches = ceil(len(examples) / (_SELECTOR_BATCH if selects else _BATCH))
    # Enough steps for a small corpus, and one pass over a large one.
    steps = (
        ceil(epochs * batches)
        if epochs
        else max(batches, min(10 * batches, 600 if start_from else 3000))
    )
    is_named = str(corpus).startswith(HUB_PREFIX)
    corpus = corpus if is_named else corpus.resolve()
    values: dict[str, Any] = {
        "format_version": RECIPE_VERSION,
        "task": task,
        "card": {
            "description": f"Fine-tuned from {Path(start_from).name}."
            if start_from
            else "Trained from scratch.",
            "data": corpus.name,
        },
        "data": {
            "train": [str(corpus) if is_named else glob.escape(corpus.name)],
            "summary_tokens": longest,
            "new_words": _NEW_WORDS if start_from else 0,
            **columns,
        },
        "search": {
            "min_length": min(lengths[len(lengths) // 10], longest // 2),
            "max_length": longest,
            "whole_sentences": task == "article",
            "copy_constraint": False,  # or the model could not write as the corpus does
        },
        "training": {
            "seed": 1 if seed is None else seed,
            "schedule": "linear",
            "warmup_steps": min(50, steps // 10),
            "validate_every": max(1, steps // 10),
            "validation_examples": 100,
            "keep": "loss",
        },
        "stages": [{"steps": max(1, steps), "importance_weight": 0 if start_from else 1}],
    }
    if selects:
        values = _for_a_selector(values)
    values = (
        with_inherited({"start_from": start_from, **values})
        if start_from
        else merged(_FROM_SCRATCH, values)
    )
    return Recipe.parse(values, "Impossible settings"), Path() if is_named else corpus.parent


def _selects_sentences(model: str) -> bool:
    folder = checkpoint_of(model)
    return folder is not None and read_config(folder).model.selects_sentences


def _for_a_selector(values: dict[str, Any]) -> dict[str, Any]:
    """Adapt a recipe's values for fine-tuning a sentence selector.

    The selector keeps its vocabulary and still copies its sentences from the text. Its `key_fact`
    rating and its cost for each token are set to 0, so that predicted ROUGE counts for more.
    """
    search = values["search"]
    changes = {
        "data": {"new_words": 0},
        "model": {"worth": {"key_fact": 0, "token": 0}},
        "search": {
            "copy_constraint": True,
            "whole_sentences": False,
            "max_length": min(MAX_LENGTH, max(_SELECTOR_ROOM, 2 * search["max_length"])),
        },
        "training": {"learning_rate": _SELECTOR_RATE, "batch_size": _SELECTOR_BATCH},
    }
    return merged(values, changes) | {"stages": [{"steps": values["stages"][0]["steps"]}]}
