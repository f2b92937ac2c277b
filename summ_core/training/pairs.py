"""Tokenized text-summary pairs, held as flat arrays: a tenth of the memory of Python lists."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from math import inf
from typing import NamedTuple, Self

import numpy as np

from summ_core.checkpoint.records import Task
from summ_core.text.document import QUOTES, STOPS, read_as_corpus
from summ_core.training.sentence_labels import SentenceLabels


class Pair(NamedTuple):
    words: list[str]
    sentence_of: Sequence[int]
    summary: list[str]
    summary_line_of: Sequence[int]
    is_second_task: bool = False
    labels: SentenceLabels | None = None

    def head(self, length: int) -> "Pair":
        return self._replace(words=self.words[:length], sentence_of=self.sentence_of[:length])


def tokenize_pair(text: str, summary: str, task: Task, max_tokens: int) -> Pair:
    """Tokenize a text and its summary.

    An article's summary ends each line with a stop; a headline has none.
    """
    # Every piece between spaces is at least one token, so the rest need not be tokenized.
    *kept, _ = text.split(" ", max_tokens + 1)
    document = read_as_corpus(text if len(kept) <= max_tokens or "" in kept else " ".join(kept))
    words: list[str] = []
    lines: list[int] = []
    for number, line in enumerate(summary.splitlines()):
        words += read_as_corpus(line).words
        last = next((word for word in reversed(words) if word not in QUOTES), ".")
        if task == "article" and last not in STOPS:
            words.append(".")
        lines += [number] * (len(words) - len(lines))
    if task == "headline" and words[-1] == ".":
        del words[-1], lines[-1]
    return Pair(document.words, document.sentence_of, words, lines).head(max_tokens)


@dataclass(frozen=True)
class Pairs(Sequence[Pair]):
    spellings: np.ndarray  # each distinct word
    tokens: np.ndarray  # indices into `spellings`: a text, its summary, the next text, ...
    sentences: np.ndarray  # each token's sentence or line
    bounds: np.ndarray  # where each of those stretches starts, and the last one ends
    second_task_from: float = inf  # the first pair of a second task
    labels: Mapping[int, SentenceLabels] = field(default_factory=dict)  # by pair

    @classmethod
    def of(cls, pairs: Iterable[Pair]) -> Self:
        ids: dict[str, int] = {}
        tokens, sentences, bounds = array("i"), array("i"), [0]
        for pair in pairs:
            for words, numbers in ((pair.words, pair.sentence_of), pair[2:4]):
                tokens.extend([ids.setdefault(word, len(ids)) for word in words])
                sentences.extend(numbers)
                bounds.append(len(tokens))
        spellings = np.array(list(ids), dtype=object)
        return cls(spellings, np.array(tokens), np.array(sentences, np.uint16), np.array(bounds))

    @classmethod
    def joined(cls, parts: Sequence["Pairs"]) -> Self:
        ids: dict[str, int] = {}
        tokens = [
            np.array([ids.setdefault(w, len(ids)) for w in part.spellings], np.int32)[part.tokens]
            for part in parts
        ]
        return cls(
            np.array(list(ids), dtype=object),
            np.concatenate(tokens),
            np.concatenate([part.sentences for part in parts]),
            np.concatenate([[0], *(np.diff(part.bounds) for part in parts)]).cumsum(),
        )

    def __len__(self) -> int:
        return len(self.bounds) // 2

    def __getitem__(self, index: int) -> Pair:  # type: ignore[override]
        start, middle, end = (self.bounds[2 * index + offset] for offset in range(3))
        words = self.spellings[self.tokens[start:end]].tolist()
        numbers, length = self.sentences[start:end].tolist(), middle - start
        text, summary = (words[:length], numbers[:length]), (words[length:], numbers[length:])
        return Pair(*text, *summary, index >= self.second_task_from, self.labels.get(index))

    def lengths(self) -> np.ndarray:
        """Count the tokens of each text and its summary. [pairs, 2]"""
        return np.diff(self.bounds).reshape(-1, 2)

    def fingerprint(self) -> str:
        digest = sha256("\n".join(self.spellings).encode(errors="replace"))
        digest.update(self.tokens.astype("<i4", copy=False).data)
        digest.update(self.bounds.astype("<i8", copy=False).data)
        for index, labels in self.labels.items():
            digest.update(f"{index} {labels.model_dump_json()}".encode())
        return digest.hexdigest()
