"""The models on the Hugging Face Hub, by their names."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from summ_core.checkpoint.pretrained import CHAT_PROMPT
from summ_core.errors import SummscopeError
from summ_core.io.hub import fetch
from summ_core.search.settings import TEXT_MARK, SearchSettings

CHECKER_BASE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"

_NAME = re.compile(r"[A-Za-z0-9][\w.-]*/[A-Za-z0-9][\w.-]*", re.ASCII)


class HubModel(NamedTuple):
    title: str
    description: str
    megabytes: int
    search: SearchSettings  # as its own config gives them


_T5_SEARCH = SearchSettings(
    min_length=29,
    max_length=199,
    length_penalty=2,
    block_ngrams=3,
    prompt=f"summarize: {TEXT_MARK}",
)
# Those that are offered before anyone has named them.
HUB_MODELS = {
    "google-t5/t5-small": HubModel(
        "T5 small (pretrained Transformer)",
        "Raffel et al.'s smallest T5, with 60 million parameters. It reads 512 word pieces.",
        243,
        _T5_SEARCH,
    ),
    "google/flan-t5-small": HubModel(
        "Flan-T5 small (follows instructions)",
        "Chung et al.'s T5 tuned on instructions, with 77 million parameters. "
        "It reads 512 word pieces.",
        311,
        _T5_SEARCH,
    ),
    "HuggingFaceTB/SmolLM2-135M-Instruct": HubModel(
        "SmolLM2 135M (chat model)",
        "A small decoder-only chat model, built like Llama. It was not tuned on news, and often "
        "makes things up.",
        273,
        SearchSettings(beam_size=1, min_length=0, max_length=200, prompt=CHAT_PROMPT),
    ),
    "facebook/bart-large-cnn": HubModel(
        "BART large (pretrained Transformer)",
        "Lewis et al.'s BART, with 406 million parameters, fine-tuned on CNN/Daily Mail. "
        "It reads 1,024 word pieces, and is slow on a CPU.",
        1628,
        SearchSettings(
            min_length=55, max_length=141, length_penalty=2, block_ngrams=3, prompt=TEXT_MARK
        ),
    ),
}


def hub_name(name: object) -> str | None:
    """Return a model's full name on the Hub, or None if `name` is a folder or no Hub name.

    A model in `HUB_MODELS` may be named without its publisher.
    """
    if not isinstance(name, str) or os.path.isdir(name):
        return None
    known = next((full for full in HUB_MODELS if name in (full, full.split("/")[1])), None)
    is_name = _NAME.fullmatch(name) and not os.path.isdir(os.path.dirname(name))
    return known or (name if is_name else None)


def download(name: str, progress: Callable[[float], None] | None = None) -> Path:
    """Fetch a pretrained model into the Hugging Face cache if need be, and return its folder.

    The name "checker" stands for the default checker's base model. `progress` is called, in the
    caller's own thread, with the fraction downloaded so far, which only grows. Without `progress`,
    progress bars are drawn on standard error.
    """
    full = CHECKER_BASE if name == "checker" else hub_name(name)
    if full is None:
        raise SummscopeError(f"{name!r} is not a Hugging Face name, such as google/flan-t5-small.")
    return fetch(full, progress)
