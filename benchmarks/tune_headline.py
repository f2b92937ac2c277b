"""Fit `headline`'s length cost: the least that keeps its headlines short enough on average.

python -m benchmarks.tune_headline DATA
"""

import argparse
from functools import cache
from pathlib import Path
from statistics import fmean

import torch

from summ_core.api.neural import NeuralSummarizer
from summ_core.checkpoint.store import load_checkpoint
from summ_core.engine.building import main_point_chances
from summ_core.engine.engine import Engine
from summ_core.engine.word_codec import WordCodec
from summ_core.io.corpus import find_files, read_corpus
from summ_core.locations import CHECKPOINTS

MOST_WORDS = 18
COSTS = (0, 0.05, 0.1, 0.15, 0.16, 0.17, 0.18, 0.19, 0.2, 0.25, 0.3, 0.5, 1)


@torch.inference_mode()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    (file,) = find_files(parser.parse_args().data, ["cnn_cased/validation.jsonl*"])
    texts, rate = [example.text for example in read_corpus(file)], cache(main_point_chances)
    config, vocabulary, model = load_checkpoint(CHECKPOINTS / "headline")
    for cost in COSTS:
        codec = WordCodec(vocabulary, config.reading.model_copy(update={"length_cost": cost}), rate)
        found = NeuralSummarizer("", Engine(model, codec), config.search).summarize_many(texts)
        words = fmean(len(summary.text.split()) for summary in found)
        print(f"length_cost = {cost}: {words:.1f} words", flush=True)
        if words <= MOST_WORDS:
            return


if __name__ == "__main__":
    main()
