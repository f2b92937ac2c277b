"""JoeyNMT 2.3, in an environment of its own."""

import logging
from types import SimpleNamespace
from typing import Any

import torch
from joeynmt.model import build_model
from joeynmt.search import beam_search
from joeynmt.vocabulary import Vocabulary

from benchmarks.workers import workload
from benchmarks.workers.workload import BEAM, TARGET, Job, Work, random_work

_SPECIALS = SimpleNamespace(
    unk_token="<unk>", pad_token="<pad>", bos_token="<s>", eos_token="</s>", sep_token=None,
    unk_id=0, pad_id=1, bos_id=2, eos_id=3, sep_id=None, lang_tags=[],
)  # fmt: skip


def _model(attention: str) -> Any:
    shared = {
        "type": "recurrent",
        "rnn_type": "lstm",
        "num_layers": 1,
        "dropout": 0.0,
        "embeddings": {"embedding_dim": workload.EMBEDDING, "dropout": 0.0},
    }
    decoder = {
        "hidden_size": workload.DECODER,
        "attention": {"concat": "bahdanau", "general": "luong"}[attention],
        "input_feeding": True,
        "init_hidden": "bridge",
        "hidden_dropout": 0.0,
    }
    encoder = {"hidden_size": workload.ENCODER, "bidirectional": True}
    source, target = (
        Vocabulary([f"w{i}" for i in range(size - workload.FIRST_WORD)], _SPECIALS)
        for size in (workload.WORDS, workload.OUTPUT_WORDS)
    )
    model = build_model({"encoder": shared | encoder, "decoder": shared | decoder}, source, target)
    model.loss_function = ("crossentropy", 0.0)
    return model


def _inputs(work: Work) -> dict[str, Any]:
    source = work.source.where(work.mask, _SPECIALS.pad_id)
    return {"src": source, "src_length": work.lengths, "src_mask": work.mask[:, None]}


def train(attention: str) -> Job:
    model, work = _model(attention).train(), random_work()
    optimizer = torch.optim.Adam(model.parameters())
    previous = torch.nn.functional.pad(work.target, (1, -1), value=_SPECIALS.bos_id)
    targets = {"trg": work.target, "trg_input": previous, "trg_mask": (work.target > 0)[:, None]}

    def step() -> None:
        loss, *_ = model(return_type="loss", **_inputs(work), **targets)
        optimizer.zero_grad()
        (loss / work.target.numel()).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0)
        optimizer.step()

    return step


def search(attention: str, documents: str) -> Job:
    model, inputs = _model(attention).eval(), _inputs(random_work(int(documents)))

    @torch.no_grad()
    def decode() -> None:
        states, hidden, *_ = model(return_type="encode", **inputs)
        mask = inputs["src_mask"]
        found, *_ = beam_search(
            model, BEAM, states, hidden, mask, TARGET, alpha=1.0, min_output_length=TARGET
        )
        assert found.shape == (int(documents), TARGET)

    return decode


if __name__ == "__main__":
    logging.disable(logging.INFO)
    workload.serve({"train": train, "search": search})
