"""Summscope."""

import subprocess
import sys
from functools import partial
from itertools import accumulate

import torch

import summ_core
from app.examples import EXAMPLES
from benchmarks.workers import workload
from benchmarks.workers.workload import BEAM, TARGET, Job, Work, random_work
from summ_core.models.builder import build_model
from summ_core.models.networks.config import NetworkConfig
from summ_core.models.protocol import Trainable
from summ_core.models.rnn.config import RnnConfig
from summ_core.models.source import Source
from summ_core.search.beam import beam_search
from summ_core.search.constraints import MinLength
from summ_core.search.settings import SearchSettings
from summ_core.text.vocabulary import END, PAD, SPECIALS, START, Vocabulary
from summ_core.training.machine import tune_process


def plain_model(kind: str) -> Trainable:
    """Build a Transformer, or an RNN with this kind of attention."""
    words = (*SPECIALS, *(f"w{i}" for i in range(workload.WORDS - len(SPECIALS))))
    vocabulary = Vocabulary(words=words, output_size=workload.OUTPUT_WORDS)
    if kind == "transformer":
        sizes = NetworkConfig(
            architecture=kind,
            embedding_size=workload.EMBEDDING,
            hidden_size=workload.FEED_FORWARD,
            layers=workload.LAYERS,
            heads=workload.HEADS,
        )
        return build_model(sizes, vocabulary)
    config = RnnConfig.model_validate(
        {
            "attention": kind,
            "embedding_size": workload.EMBEDDING,
            "encoder_size": workload.ENCODER,
            **dict.fromkeys(["decoder_size", "attention_size", "readout_size"], workload.DECODER),
        }
    )
    return build_model(config, vocabulary)


def _source(work: Work) -> Source:
    ids, mask = work.source.where(work.mask, PAD), work.mask
    return Source(ids, ids, mask.long(), torch.zeros_like(ids), mask, mask, mask)


def train(kind: str, source: str = str(workload.SOURCE)) -> Job:
    tune_process()  # as `summscope train` does
    model, work = plain_model(kind).train(), random_work(source=int(source))
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)

    def step() -> None:
        forced = model.force(model.encode(_source(work)), work.target)
        optimizer.zero_grad()
        (-forced.log_probs[work.target != PAD].mean()).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0)
        optimizer.step()

    return step


def search(kind: str, documents: str, source: str = str(workload.SOURCE)) -> Job:
    model, count = plain_model(kind).frozen(), int(documents)
    work = random_work(count, int(source))
    settings = SearchSettings(beam_size=BEAM, max_length=TARGET)
    constraints = [MinLength(torch.full((count,), TARGET), END)]

    @torch.inference_mode()
    def decode() -> None:
        memory, start = model.encode(_source(work)), torch.full((count, 1), START)
        found = beam_search(model, memory, start, END, settings, constraints)
        assert [len(each[0].actions) for each in found] == [TARGET] * count

    return decode


def story(example: str) -> str:
    """Return the example's first paragraphs, as far as the one that reaches 500 words."""
    paragraphs = EXAMPLES[example].text.split("\n\n")
    before = accumulate((len(paragraph.split()) for paragraph in paragraphs), initial=0)
    return "\n\n".join(x for x, words in zip(paragraphs, before, strict=False) if words < 500)


def summarize(name: str, example: str, beam: str = "") -> Job:
    model, size = summ_core.load(name), int(beam) if beam else None
    return lambda: model.summarize(story(example), beam_size=size)


def explain(name: str, example: str) -> Job:
    model = summ_core.load(name)
    return lambda: model.explain(story(example))


def command(name: str) -> Job:
    """Run a whole process, from its start to its exit."""
    arguments = {
        "summarize": ["-m", "summ_core", "summarize", "-"],
        "torch": ["-c", "import torch"],
    }
    line, text = [sys.executable, *arguments[name]], story("flood").encode()
    return partial(subprocess.run, line, input=text, capture_output=True, check=True)


JOBS = {job.__name__: job for job in (train, search, summarize, explain, command)}

if __name__ == "__main__":
    workload.serve(JOBS)
