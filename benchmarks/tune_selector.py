"""Fit what each of the selector's ratings is worth, on validation texts.

python -m benchmarks.tune_selector DATA [--model FOLDER]

It climbs one setting at a time, and prints the `[model.worth]` table for the recipe. The aim is
the mean of ROUGE-1 and ROUGE-2, plus a share of the clean summaries and key sentences by our
labels, in at most `MOST_WORDS` words.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import torch

from summ_core.api.catalogue import find_checkpoint
from summ_core.checkpoint.store import load_checkpoint
from summ_core.engine.building import engine_for
from summ_core.engine.engine import Encoded
from summ_core.io.corpus import Example, find_files, read_corpus
from summ_core.models.selector.config import Worth
from summ_core.models.selector.model import Selector
from summ_core.summary.intake import take_in
from summ_core.text.tokens import is_word
from summ_core.training.labelled import read_labels
from summ_core.training.pairs import tokenize_pair
from summ_core.training.selection import ExtractScores
from summ_core.training.sentence_labels import SentenceLabels, sentence_spans, text_id

MOST_WORDS = 73
# In ROUGE points for each percentage point, as blind readings of validation stories suggest.
# Debris counts twice, since ROUGE pays for a caption that repeats a highlight.
CLEAN_WEIGHT, KEY_WEIGHT, DEBRIS_WEIGHT = 0.15, 0.15, 0.15
RATED = ["cnn_cased/validation.jsonl*", "summscope:fictional-validation.jsonl"]
GRID = {
    "dangling": (0, 1, 2, 3, 4.5, 6, 9, 13),
    "debris": (0, 2, 4, 8, 16),
    "main_point": (0, 1.5, 3, 5, 8, 12, 18),
    "key_fact": (0, 1, 2, 3, 4.5, 6, 9),
    "token": (-0.04, -0.02, 0, 0.02, 0.04, 0.06, 0.08, 0.11, 0.15),
}
START = {"dangling": 6, "debris": 4, "main_point": 5, "key_fact": 3, "token": 0.02}


class Figures(NamedTuple):
    rouge: float
    words: float
    clean: float
    key: float
    debris: float

    @property
    def merit(self) -> float:
        excess = max(0, self.words - MOST_WORDS)
        read = CLEAN_WEIGHT * self.clean + KEY_WEIGHT * self.key - DEBRIS_WEIGHT * self.debris
        return self.rouge + read - 0.2 * excess


class Trial:
    """A trial holds the texts as the model has read them, so that only the search runs again."""

    def __init__(self, folder: Path, data: Path, count: int) -> None:
        checkpoint = load_checkpoint(folder)
        assert isinstance(checkpoint.model, Selector)
        self.model, self.search = checkpoint.model, checkpoint.config.search
        self.engine = engine_for(checkpoint, torch.device("cpu"))
        stories = read_corpus(find_files(data, ["cnndm/validation.jsonl*"])[0])[:count]
        self.scored = list(map(self._scored, stories))
        labels = read_labels(find_files(data, ["summscope:labels-validation.jsonl.xz"]))
        texts = (example.text for file in find_files(data, RATED) for example in read_corpus(file))
        self.rated = [self._rated(x, labels[text_id(x)]) for x in texts if text_id(x) in labels]

    def _scored(self, example: Example) -> tuple[Encoded, ExtractScores]:
        document = take_in(example.text).document
        pair = tokenize_pair(example.text, example.references[0], "article", 1)
        pair = pair._replace(words=document.words, sentence_of=document.sentence_of)
        return self.engine.encode([document]), ExtractScores(pair)

    def _rated(
        self, text: str, labels: SentenceLabels
    ) -> tuple[Encoded, list[int], SentenceLabels]:
        """Read as far as the labels go, and find each sentence's number among them."""
        intake = take_in(text)
        starts = [start for start, _ in sentence_spans(intake) if start < labels.spans[-1][1]]
        numbers = [max(0, sum(a <= start for a, _ in labels.spans) - 1) for start in starts]
        length = sum(number < len(starts) for number in intake.document.sentence_of)
        return self.engine.encode([intake.document.head(length)]), numbers, labels

    def _chosen(self, encoded: Encoded) -> list[int]:
        (found,) = self.engine.search(encoded, self.search)
        return [action - 1 for action in found[0].actions if action]

    def figures(self, worth: Worth) -> Figures:
        self.model.worth = worth
        rouges, words, clean, key, debris = [], [], [], [], []
        for encoded, scores in self.scored:
            chosen, (part,) = self._chosen(encoded), encoded.parts
            picked = torch.isin(torch.arange(part.sentence_of[-1] + 1), torch.tensor(chosen))
            rouges.append(float(scores.of(picked)))
            numbered = zip(part.words, part.sentence_of, strict=True)
            words.append(sum(number in chosen and is_word(word) for word, number in numbered))
        for encoded, numbers, labels in self.rated:
            taken = {numbers[n] for n in self._chosen(encoded)}
            dangles = any(taken.isdisjoint(labels.needs[n]) for n in taken & labels.needs.keys())
            is_whole = not taken.isdisjoint(labels.main) and taken.isdisjoint(labels.debris)
            clean.append(100 * (is_whole and not dangles))
            debris.append(100 * (not taken.isdisjoint(labels.debris)))
            key.append(100 * len(taken.intersection(labels.key)) / max(1, len(labels.key)))
        return Figures(fmean(rouges), fmean(words), fmean(clean), fmean(key), fmean(debris))


def neighbours(worth: Worth, name: str) -> Iterator[Worth]:
    values = GRID[name]
    place = values.index(getattr(worth, name))
    for other in (place + 1, place - 1):
        if 0 <= other < len(values):
            yield worth.model_copy(update={name: values[other]})


@torch.inference_mode()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="article")
    parser.add_argument("--stories", type=int, default=400)
    arguments = parser.parse_args()
    trial = Trial(find_checkpoint(arguments.model), arguments.data, arguments.stories)
    tried: dict[Worth, Figures] = {}

    def merit(worth: Worth) -> float:
        if worth not in tried:
            tried[worth] = trial.figures(worth)
            shown = " ".join(f"{k} {v:.2f}" for k, v in tried[worth]._asdict().items())
            print(f"{worth}: {shown}", flush=True)
        return tried[worth].merit

    merit(Worth())  # for comparison: ROUGE alone
    best, before = Worth(**START), None
    while best != before:
        before = best
        for name in GRID:
            best = next((x for x in neighbours(best, name) if merit(x) > merit(best)), best)
    print("\n[model.worth]", *(f"{name} = {value}" for name, value in best), sep="\n")


if __name__ == "__main__":
    main()
