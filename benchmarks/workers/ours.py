"""Summscope."""

import torch

import summ_core
from app.examples import EXAMPLES
from benchmarks.workers import workload
from benchmarks.workers.workload import BEAM, TARGET, Job, Work, random_work
from summ_core.models.rnn.builder import fill_slots
from summ_core.models.rnn.config import RnnConfig
from summ_core.models.rnn.model import RnnModel
from summ_core.models.source import Source
from summ_core.search.beam import beam_search
from summ_core.search.constraints import MinLength
from summ_core.search.settings import SearchSettings
from summ_core.text.vocabulary import END, PAD, SPECIALS, START, Vocabulary
from summ_core.training.machine import tune_process


def plain_model(attention: str) -> RnnModel:
    config = RnnConfig.model_validate(
        {
            "attention": attention,
            "embedding_size": workload.EMBEDDING,
            "encoder_size": workload.ENCODER,
            **dict.fromkeys(["decoder_size", "attention_size", "readout_size"], workload.DECODER),
        }
    )
    words = (*SPECIALS, *(f"w{i}" for i in range(workload.WORDS - len(SPECIALS))))
    vocabulary = Vocabulary(words=words, output_size=workload.OUTPUT_WORDS)
    return RnnModel(fill_slots(config, vocabulary), vocabulary.output_size, dropout=0)


def _source(work: Work) -> Source:
    ids, mask = work.source.where(work.mask, PAD), work.mask
    return Source(ids, ids, mask.long(), torch.zeros_like(ids), mask, mask, mask)


def train(attention: str, source: str = str(workload.SOURCE)) -> Job:
    tune_process()  # as `summscope train` does
    model, work = plain_model(attention).train(), random_work(source=int(source))
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)

    def step() -> None:
        forced = model.force(model.encode(_source(work)), work.target)
        optimizer.zero_grad()
        (-forced.log_probs[work.target != PAD].mean()).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0)
        optimizer.step()

    return step


def search(attention: str, documents: str, source: str = str(workload.SOURCE)) -> Job:
    model, count = plain_model(attention).frozen(), int(documents)
    work = random_work(count, int(source))
    settings = SearchSettings(beam_size=BEAM, max_length=TARGET)
    constraints = [MinLength(torch.full((count,), TARGET), END)]

    @torch.inference_mode()
    def decode() -> None:
        memory, start = model.encode(_source(work)), torch.full((count, 1), START)
        found = beam_search(model, memory, start, END, settings, constraints)
        assert [len(each[0].actions) for each in found] == [TARGET] * count

    return decode


def summarize(name: str, example: str, beam: str = "") -> Job:
    model, size = summ_core.load(name), int(beam) if beam else None
    return lambda: model.summarize(EXAMPLES[example].text, copy_constraint=False, beam_size=size)


def explain(name: str, example: str) -> Job:
    model = summ_core.load(name)
    return lambda: model.explain(EXAMPLES[example].text, copy_constraint=False)


def trace(name: str, example: str) -> Job:
    """The trace and gate saliency of a candidate already found: the runner-up, which is new."""
    model = summ_core.load(name)
    found = model.explain(EXAMPLES[example].text, copy_constraint=False)
    return lambda: model.replay(found, candidate=1)


JOBS = {job.__name__: job for job in (train, search, summarize, explain, trace)}

if __name__ == "__main__":
    workload.serve(JOBS)
