"""A tiny sentence selector with seeded weights, and fictional texts for it."""

from functools import cache

import torch

import summ_core
from summ_core.api.selecting import SelectingSummarizer
from summ_core.checkpoint.records import Config
from summ_core.checkpoint.store import Checkpoint
from summ_core.engine.building import engine_for
from summ_core.models.builder import build_model
from summ_core.models.selector.pieces import piece_source
from summ_core.text.document import read_document
from summ_core.text.vocabulary import SPECIALS, Vocabulary

SENTENCES = [
    "A storm closed the harbour at Pellwick for nine long days in the spring of 2019.",
    "Mayor Okonedo visited a ferry in dry dock.",
    "He promised money for a new harbour wall, and for a crane.",
    "A diver found two anchors off Ansel.",
    "A shop in Karsholm sold out of rope.",
]
TEXT = " ".join(SENTENCES)

_LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789"
_WORDS = "the storm harbour ferry in for dive ##ed ##ors anch . , : '".split()
VOCABULARY = Vocabulary(
    words=(*SPECIALS, *_WORDS, *_LETTERS, *(f"##{letter}" for letter in _LETTERS)),
    output_size=len(SPECIALS) + 1,
)
SIZES = {
    "architecture": "selector",
    "embedding_size": 8,
    "layers": 2,
    "heads": 2,
    "hidden_size": 6,
    "window": 24,
}
WORTH = {"main_point": 4, "key_fact": 3, "dangling": 6, "debris": 2, "token": 0.05}
SEARCH = {"copy_constraint": True, "length_penalty": 0}


def checkpoint(seed=0, **changes):
    """Put random weights in every place, so that no term hides behind a zero start."""
    torch.manual_seed(seed)
    sizes = SIZES | {"worth": WORTH} | changes
    config = Config(task="article", model=sizes, reading={}, search=SEARCH)
    model = build_model(config.model, VOCABULARY)
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.4)
    return Checkpoint(config, VOCABULARY, model.frozen())


def summarizer_of(made):
    engine = engine_for(made, torch.device("cpu"))
    return SelectingSummarizer("tiny", engine, made.config.search, summ_core.load)


@cache
def selector(seed=0):
    return summarizer_of(checkpoint(seed))


def source_of(*texts):
    return piece_source([read_document(text) for text in texts], VOCABULARY)


def tokens_of(trace, sentence):
    return [place for place, number in enumerate(trace.source_sentences) if number == sentence]
