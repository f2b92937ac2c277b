"""Which of its two inputs does the selective gate use: the word, or the whole sentence?

Holds each at its mean over the texts, without further training, and scores the model again.

    python -m benchmarks.gate_inputs --data DATA/gigaword/validation.jsonl.xz
"""

import argparse
from contextlib import ExitStack
from pathlib import Path

import torch
from torch import Tensor, nn

from summ_core.api.catalogue import load
from summ_core.api.neural import NeuralSummarizer
from summ_core.evaluation.corpus import score_outputs, summarize_all
from summ_core.io.corpus import read_corpus
from summ_core.metrics.intervals import paired_difference
from summ_core.models.mechanisms.gate import SelectiveGate


def mean_output(layer: nn.Module, model: NeuralSummarizer, texts: list[str]) -> Tensor:
    """The texts go one at a time, so that no padding counts."""
    seen: list[Tensor] = []
    with layer.register_forward_hook(lambda _, __, output: seen.append(output.flatten(0, -2))):
        for text in texts:
            model.summarize(text, beam_size=1)
    return torch.cat(seen).mean(0)


def measure(data: Path, name: str, count: int) -> None:
    model, examples = load(name), read_corpus(data)[:count]
    assert isinstance(model, NeuralSummarizer)
    assert isinstance(model._engine.model, nn.Module)
    (gate,) = (x for x in model._engine.model.modules() if isinstance(x, SelectiveGate))
    texts = [example.text for example in examples]
    means = {layer: mean_output(layer, model, texts) for layer in (gate.word, gate.sentence)}

    def rouge1(*held: nn.Linear) -> list[float]:
        with ExitStack() as hooks:
            for layer in held:
                hook = layer.register_forward_hook(lambda x, _, out: means[x].expand_as(out))
                hooks.enter_context(hook)
            outputs = summarize_all(model, examples, beam_size=4)
        return score_outputs(outputs, examples).column("rouge1")

    as_trained = rouge1()
    print(f"Change in ROUGE-1 over {len(examples):,} texts, with its paired 95% interval")
    for label, held in {"sentence": [gate.sentence], "word": [gate.word], "both": means}.items():
        change = paired_difference(rouge1(*held), as_trained)
        print(f"{label} held: {change.mean:+.2f} ({change.low:+.2f} to {change.high:+.2f})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", dest="name", default="seass")
    parser.add_argument("--count", type=int, default=2000)
    measure(**vars(parser.parse_args()))
