"""Tiny models and fictional texts that several test modules share."""

from dataclasses import replace
from pathlib import Path

import torch

from summ_core.api.neural import NeuralSummarizer
from summ_core.engine.engine import Engine
from summ_core.engine.reranking import reranked
from summ_core.engine.word_codec import WordCodec
from summ_core.models.builder import build_model
from summ_core.models.config import WithModel
from summ_core.models.protocol import LossInput
from summ_core.models.rnn.parts import Blueprint
from summ_core.models.source import make_source, pad, to_actions
from summ_core.search.settings import SearchSettings
from summ_core.text.document import read_document
from summ_core.text.part_to_read import ReadingSettings
from summ_core.text.vocabulary import END, SPECIALS, Vocabulary
from summ_core.training.matching import matched_sentences
from summ_core.training.pairs import tokenize_pair
from summ_core.training.recipe import Recipe
from summ_core.training.trainer import objective_for

FIXTURES = Path(__file__).parent / "fixtures"
SIZES = {
    "embedding_size": 5,
    "encoder_size": 3,
    "decoder_size": 6,
    "attention_size": 4,
    "readout_size": 7,
}
NETWORK_SIZES = {"embedding_size": 6, "hidden_size": 16, "heads": 2}
ADDITIONS = {
    "features": ["position", "sentence", "count"],
    "importance": True,
    "copy_feedback": True,
    "copy_bias": True,
}
VOCABULARY = Vocabulary(
    words=(*SPECIALS, *". the a ferry storm in #### said harbour , closed mayor".split()),
    output_size=12,
)
TEXTS = [
    "The storm closed the harbour in 2019. A ferry sank, Mayor Okonedo said. The ferry was empty.",
    "Zorblax won.",
    "A ferry left the harbour in a storm.",
]
SUMMARIES = ["Storm closed the harbour, Okonedo said in 2019.", "Zorblax triumphs", "A ferry left."]


def tiny_model(variant="C10001", seed=0, **switches):
    """Random weights in every place, so that no mechanism hides behind a zero start."""
    torch.manual_seed(seed)
    model = build_model(tiny_config(variant, **switches), VOCABULARY)
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.25 if "convs2s" in switches.values() else 0.6)
    return model.eval()


def tiny_config(variant="C10001", **switches):
    sizes = NETWORK_SIZES if "architecture" in switches else {"variant": variant, **SIZES}
    return WithModel(model=sizes | switches).model


def tiny_blueprint(**switches):
    return Blueprint(tiny_config(**switches), VOCABULARY)


def loss_input(row, signals=None, **values):
    """For one of the texts, with these signals, and these `values` in its encoding."""
    model = tiny_model()
    source, actions = tiny_batch(model, [row])
    memory = model.encode(source)
    memory = replace(memory, encoding=memory.encoding.adding(**values))
    oracle = [list(matched_sentences(pair)) for pair in tiny_pairs([row])]
    return LossInput(signals, None, actions, source, memory, lambda: oracle)


def tiny_summarizer(model=None, reading=None, rate=None, **search):
    settings = SearchSettings(**{"max_length": 8, **search})
    codec = WordCodec(VOCABULARY, reading or ReadingSettings(), rate)
    engine = Engine(model or tiny_model(), codec, rerank=reranked)
    return NeuralSummarizer("tiny", engine, settings)


def tiny_batch(model, rows=(0, 1, 2)):
    """A source and the actions of its summaries."""
    documents = [read_document(TEXTS[row]) for row in rows]
    actions = [
        [
            *to_actions(read_document(SUMMARIES[row]).words, document, VOCABULARY, model.can_copy),
            END,
        ]
        for row, document in zip(rows, documents, strict=True)
    ]
    return make_source(documents, VOCABULARY), pad(actions)


def tiny_pairs(rows=(0, 1, 2)):
    pairs = {row: tokenize_pair(TEXTS[row], SUMMARIES[row], "headline", 400) for row in rows}
    return [pairs[row]._replace(is_second_task=row == 1) for row in rows]


def tiny_objective(model, search=None, strategy=None, **config):
    """`config` is what the model was made with."""
    has_coverage = "coverage" in tiny_config(**config).mechanisms
    recipe = Recipe(
        data={"train": ["none"], "validation": ["none"]},
        model=tiny_config(**config),
        search=search or {"max_length": 8},
        stages=[{"steps": 1, "coverage_weight": has_coverage, "strategy": strategy}],
    )
    return objective_for(model, recipe, VOCABULARY)
