"""From a folder to a Summarizer."""

import json
from pathlib import Path

import torch

from summ_core.api.neural import NeuralSummarizer
from summ_core.checkpoint.store import load_checkpoint
from summ_core.engine.engine import Engine
from summ_core.engine.piece_codec import PieceCodec
from summ_core.engine.reranking import reranked
from summ_core.engine.word_codec import WordCodec
from summ_core.errors import SummscopeError
from summ_core.models.pretrained.encoder_decoder import Transformer
from summ_core.search.settings import SearchSettings

_LONGEST_SOURCE = 1024
_SETTING_NAMES = {
    "num_beams": "beam_size",
    "min_length": "min_length",
    "max_length": "max_length",
    "length_penalty": "length_penalty",
    "no_repeat_ngram_size": "block_ngrams",
}


@torch.inference_mode(False)  # weights made under it could never be explained
def load_folder(name: str, folder: Path, is_transformer: bool) -> NeuralSummarizer:
    if is_transformer:
        return _load_transformer(name, folder)
    config, vocabulary, model = load_checkpoint(folder)
    return NeuralSummarizer(
        name, Engine(model, WordCodec(vocabulary, config.reading), rerank=reranked), config.search
    )


def _load_transformer(name: str, folder: Path) -> NeuralSummarizer:
    import transformers

    transformers.utils.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        # Only eager attention gives its weights back.
        network = transformers.AutoModelForSeq2SeqLM.from_pretrained(
            folder, attn_implementation="eager", use_safetensors=True, dtype="float32"
        )
    except Exception as error:  # transformers has no one kind of error for a bad folder
        cause = (str(error).splitlines() or [type(error).__name__])[0]
        raise SummscopeError(f"Cannot load {name} as a pretrained summarizer: {cause}") from None

    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    task = (config.get("task_specific_params") or {}).get("summarization", {})
    defaults = network.generation_config.to_diff_dict() | task
    search = SearchSettings().changed(
        **{ours: defaults.get(its) for its, ours in _SETTING_NAMES.items()}
    )
    positions = config.get("max_position_embeddings") or _LONGEST_SOURCE
    limit = min(tokenizer.model_max_length, positions, _LONGEST_SOURCE)
    prompt, size = task.get("prefix", ""), network.config.vocab_size
    codec = PieceCodec(tokenizer, network.generation_config, prompt, limit, size)
    engine = Engine(Transformer(network, codec.start), codec, rerank=reranked)
    return NeuralSummarizer(name, engine, search)
