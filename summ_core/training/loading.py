"""The data that a recipe names, and the vocabulary that it gives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from typing import NamedTuple

from summ_core.checkpoint.records import Task
from summ_core.errors import SummscopeError
from summ_core.evaluation.corpus import example_key
from summ_core.io.cleaning import strip_page_furniture
from summ_core.io.corpus import Example, find_files, read_corpus
from summ_core.layout.tidying import tidy_as_corpus
from summ_core.text.document import read_as_corpus
from summ_core.text.vocabulary import Vocabulary, build_vocabulary
from summ_core.training.labelled import labelled_pair, read_labels
from summ_core.training.matching import sentence_pairs
from summ_core.training.pairs import Pair, Pairs, tokenize_pair
from summ_core.training.recipe import Recipe
from summ_core.training.sentence_labels import SentenceLabels, text_id
from summ_core.training.token_cache import cached

_HAS_WORD = re.compile(r"[^\W_]")
_WARM_START_TOKENS = 400
_SPELLING_SAMPLE = 5000


class Reading(NamedTuple):
    """These settings, and no others, decide how a corpus file is turned into training pairs."""

    task: Task
    max_tokens: int
    strips: bool
    reverse: bool = False
    text_column: str | None = None
    reference_column: str | None = None
    left_out: tuple[str, ...] = ()  # the keys of the texts that are held out for validation

    def examples(self, file: Path) -> list[Example]:
        return read_corpus(file, self.task, self.text_column, self.reference_column)


@dataclass(frozen=True)
class TrainingData:
    train: Pairs
    warm_start: Pairs
    validation: list[Example]
    empty_pairs: int

    def fingerprint(self) -> str:
        return self.train.fingerprint()[:32] + self.warm_start.fingerprint()[:32]


def load_training_data(recipe: Recipe, folder: Path) -> TrainingData:
    data = recipe.data
    reading = Reading(
        recipe.task,
        recipe.reading.max_tokens,
        data.strip_page_furniture,
        data.reverse,
        data.text_column,
        data.reference_column,
    )
    files, warm_files = find_files(folder, data.train), find_files(folder, data.warm_start)
    validation = [
        Example(x.references[0], (x.text,)) if data.reverse else x
        for file in find_files(folder, data.validation) or files[:1]
        for x in reading.examples(file)
        if _is_whole(x.text, x.references[0])
    ]
    if not data.validation:
        validation = _held_out(validation, recipe.training.validation_examples)
        reading = reading._replace(left_out=tuple(sorted(map(example_key, validation))))
    parts = [_pairs(file, reading) for file in files]
    train = Pairs.joined([pairs for pairs, _ in parts])
    if data.thinning > 1:
        train = Pairs.of(train[i] for i in range(0, len(train), data.thinning))
    if data.labelled:
        known = read_labels(find_files(folder, data.labels))
        more = [
            x for file in find_files(folder, data.labelled) for x in _labelled(file, known, reading)
        ]
        labels = {len(train) + i: pair.labels for i, pair in enumerate(more) if pair.labels}
        train = replace(Pairs.joined([train, Pairs.of(more)]), labels=labels)
    for name, kept in (("training", train), ("validation", validation)):
        if not len(kept):
            raise SummscopeError(f"Every {name} pair has an empty text or an empty summary.")
    if second := [_pairs(file, reading)[0] for file in find_files(folder, data.second_task)]:
        train = replace(Pairs.joined([train, *second]), second_task_from=len(train))
    warm_start = Pairs.joined([Pairs.of([]), *(_warm_start(f, recipe.task) for f in warm_files)])
    if warm_files and not len(warm_start):
        raise SummscopeError("No summary line in the warm_start files is close to a sentence.")
    validation = validation[: recipe.training.validation_examples]
    return TrainingData(train, warm_start, validation, sum(empty for _, empty in parts))


def vocabulary_for(recipe: Recipe, pairs: Pairs, folder: Path) -> Vocabulary:
    data = recipe.data
    count = int(min(len(pairs), pairs.second_task_from))
    sample = range(0, count, max(1, count // (data.vocabulary_pairs or count)))
    counted = ((pair.words, pair.summary) for pair in map(pairs.__getitem__, sample))
    if data.spellings:
        texts = _examples(folder, data.spellings)
    else:
        columns = (recipe.task, data.text_column, data.reference_column)
        texts = read_corpus(find_files(folder, data.train)[0], *columns)[:_SPELLING_SAMPLE]
    cased = (read_as_corpus(text) for text, _ in texts if not text.islower())
    return build_vocabulary(counted, data.vocabulary_size, data.output_size, cased)


def _held_out(examples: list[Example], most: int) -> list[Example]:
    """Choose a tenth of the distinct texts, up to `most`, for validation, in order of hash."""
    by_key = {example_key(example): example for example in examples}
    if len(by_key) < 2:
        raise SummscopeError("Training needs at least two different texts that have summaries.")
    return [by_key[key] for key in sorted(by_key)[: min(most, ceil(len(by_key) / 10))]]


def _pairs(file: Path, reading: Reading) -> tuple[Pairs, int]:
    def tokenize() -> tuple[Pairs, int]:
        clean, left_out = strip_page_furniture if reading.strips else str, set(reading.left_out)
        kept = (x for x in reading.examples(file) if not (left_out and example_key(x) in left_out))
        texts = [
            (tidy_as_corpus(clean(text)).text, r) for text, references in kept for r in references
        ]
        texts = [(summary, text) for text, summary in texts] if reading.reverse else texts
        pairs = Pairs.of(tokenize_pair(*two, *reading[:2]) for two in texts if _is_whole(*two))
        return pairs, len(texts) - len(pairs)

    further = [value for value in zip(Reading._fields[3:], reading[3:], strict=True) if value[1]]
    return cached(file, (*reading[:3], *further), tokenize)


def _labelled(file: Path, labels: dict[str, SentenceLabels], reading: Reading) -> list[Pair]:
    examples = [example for example in reading.examples(file) if text_id(example.text) in labels]
    if not examples:
        raise SummscopeError(f"No text in {file} has labels in the files of data.labels.")
    return [
        labelled_pair(example, labels[text_id(example.text)], reading.max_tokens)
        for example in examples
        if _is_whole(example.text, example.references[0])
        and example_key(example) not in reading.left_out
    ]


def _warm_start(file: Path, task: Task) -> Pairs:
    def align() -> tuple[Pairs, int]:
        whole, _ = _pairs(file, Reading("article", _WARM_START_TOKENS, strips=True))
        found = (sentence_pairs(whole[i], task == "article") for i in range(len(whole)))
        return Pairs.of(pair for pairs in found for pair in pairs), 0

    return cached(file, ("warm start", task), align)[0]


def _examples(folder: Path, patterns: Sequence[str]) -> list[Example]:
    return [example for file in find_files(folder, patterns) for example in read_corpus(file)]


def _is_whole(text: str, summary: str) -> bool:
    return bool(_HAS_WORD.search(text) and _HAS_WORD.search(summary))
