"""The references' log-likelihood per word: a measure with no search in it.

Models differ in the words that they can write, so each is made a model of all words. The unknown
word stands for a word that is then spelled at random, and a number's shape for random digits.
"""

from collections.abc import Sequence
from math import log
from pathlib import Path
from statistics import fmean

import torch

from summ_core import processes
from summ_core.checkpoint.store import load_checkpoint
from summ_core.engine.building import engine_for
from summ_core.engine.engine import Engine
from summ_core.errors import SummscopeError
from summ_core.io.corpus import Example
from summ_core.models.source import to_actions
from summ_core.search.constraints import LOWEST_LOG_PROB
from summ_core.search.settings import MAX_LENGTH
from summ_core.summary.intake import take_in
from summ_core.text.document import Document, read_document
from summ_core.text.tokens import UNKNOWN_WORD, fold, is_shape
from summ_core.text.vocabulary import END, UNKNOWN, Vocabulary

_LETTER, _DIGIT = -log(27), -log(10)  # a word's end is the 27th letter
_BATCH = 16


def reference_likelihoods(folder: Path, examples: Sequence[Example]) -> list[float | None]:
    """Return each example's log-likelihood in nats a word, averaged over its references, if any."""
    checkpoint = load_checkpoint(folder)
    engine, vocabulary = engine_for(checkpoint, torch.device("cpu")), checkpoint.vocabulary
    share, pairs = processes.own_share(list(examples)), []
    for number, (text, references) in enumerate(share):
        part = engine.codec.part_of(_read(text))
        for reference in filter(str.strip, references):
            pairs.append((number, part, read_document(reference).words[:MAX_LENGTH]))
    pairs.sort(key=lambda pair: len(pair[2]))
    found: list[list[float]] = [[] for _ in share]
    for start in range(0, len(pairs), _BATCH):
        numbers, parts, summaries = zip(*pairs[start : start + _BATCH], strict=True)
        rows = word_log_probs(engine, vocabulary, parts, summaries)
        for number, row in zip(numbers, rows, strict=True):
            found[number].append(fmean(row))
    return processes.gathered([fmean(each) if each else None for each in found])


@torch.inference_mode()
def word_log_probs(
    engine: Engine,
    vocabulary: Vocabulary,
    parts: Sequence[Document],
    summaries: Sequence[Sequence[str]],
) -> list[list[float]]:
    """Return, for each summary, the log-probability of each of its words and then of its end.

    `parts` holds, for each summary, the part of its text that the model reads. A word that the
    corpus itself gives as the unknown-word mark is left out.
    """
    can_copy, found = engine.model.can_copy, []
    pairs = list(zip(summaries, parts, strict=True))
    rows = [[*to_actions(words, part, vocabulary, can_copy), END] for words, part in pairs]
    tables = engine.force(engine.encode(parts).memory, rows, distributions=True).distributions
    assert tables is not None
    for (words, part), table in zip(pairs, tables, strict=True):
        copies: dict[str, list[int]] = {}
        if can_copy:
            for action, word in enumerate(part.words, vocabulary.output_size):
                copies.setdefault(word, []).append(action)
        ways = [_ways_to_write(word, copies, vocabulary) for word in words] + [{END: 0.0}]
        log_probs = (
            (step[list(way)].clamp(min=LOWEST_LOG_PROB) + step.new_tensor(list(way.values())))
            for word, way, step in zip([*words, ""], ways, table, strict=False)
            if word != UNKNOWN_WORD
        )
        found.append([float(values.logsumexp(0)) for values in log_probs])
    return found


def _ways_to_write(
    word: str, copies: dict[str, list[int]], vocabulary: Vocabulary
) -> dict[int, float]:
    """Return log P(word | action), for each decoder action that can stand for the word.

    These write the word itself, copy it, or write its number shape or the unknown word. `copies`
    maps each source word to the actions that copy it.
    """
    ways, shape = {UNKNOWN: _LETTER * (len(word) + 1)}, fold(word)
    if is_shape(shape) and (action := vocabulary.output_id(shape)):
        ways[action] = _DIGIT * sum(a != b for a, b in zip(word, shape, strict=False))
    exact = filter(None, [vocabulary.output_id(word), *copies.get(word, ())])
    return ways | dict.fromkeys(exact, 0.0)


def _read(text: str) -> Document:
    try:
        return take_in(text).document
    except SummscopeError:  # a text without words tells every model as little
        return read_document(UNKNOWN_WORD)
