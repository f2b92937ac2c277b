"""Every Hugging Face folder is loaded here, for summarizers and scorers alike.

It runs no code that a folder holds or names, reads no pickle, and draws no weight at random.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from summ_core.errors import SummscopeError
from summ_core.io.hub import read_json

SAMPLE = "The ferry left the harbour at noon."

_NO_TOKENIZER = "it has no tokenizer; save one into its folder with tokenizer.save_pretrained"


@contextmanager
def refusing(subject: str, preface: str = "") -> Iterator[None]:
    """Turn any error in a `with` block into a one-line `SummscopeError`, and quiet transformers.

    The message reads "Cannot load `subject`: ", then `preface`, then the error's first line.
    """
    from transformers.utils import logging

    verbosity = logging.get_verbosity()
    logging.disable_progress_bar()
    logging.set_verbosity_error()
    try:
        yield
    except Exception as error:  # transformers has no one kind of error for a bad folder
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")
        raise SummscopeError(f"Cannot load {subject}: {preface}{cause}.") from None
    finally:
        logging.set_verbosity(verbosity)


def open_transformer(
    folder: Path,
    class_for: Callable[[Any], Any],
    attention: str | None = None,
    unused: tuple[str, ...] = (),
) -> tuple[Any, Any]:
    """Load and return (model, tokenizer) from a Hugging Face folder. Call this within `refusing`.

    `class_for` chooses the transformers class from the config. `attention` names the attention
    implementation, such as "eager". Weights whose names start with one of `unused` may be missing,
    since the caller never runs them.
    """
    config = _config(folder)
    kind, tokenizer = class_for(config), _tokenizer(folder)
    _refuse_pickles(folder, config)
    # A config may name kernels for these two, which the library would download and run.
    config._attn_implementation, config._experts_implementation = attention, None
    network, report = kind.from_pretrained(
        folder,
        config=config,
        attn_implementation=attention,
        trust_remote_code=False,
        use_safetensors=True,
        dtype="float32",
        output_loading_info=True,
    )
    if missing := sorted(name for name in report["missing_keys"] if not name.startswith(unused)):
        raise ValueError(f"it lacks weights that it needs, such as {missing[0]}")
    lacking = range(len(network.get_input_embeddings().weight), tokenizer.vocab_size)
    if set(lacking) - set(tokenizer.all_special_ids):  # BART for summaries lacks its <mask>
        raise ValueError("its tokenizer has more pieces than the model, so it is another's")
    return network.eval().requires_grad_(False), tokenizer


def open_as_stored(folder: Path, kind: Any) -> tuple[Any, Any]:
    """Return (model, tokenizer), with the weights memory-mapped in their stored precision.

    `kind` is the transformers Auto class that builds the model. `from_pretrained` could keep that
    precision, but would change torch's default type for every thread while it loads.
    """
    import torch
    from safetensors.torch import load_file

    config, tokenizer = _config(folder), _tokenizer(folder)
    config._attn_implementation = config._experts_implementation = None
    with torch.device("meta"):
        network = kind.from_config(config, trust_remote_code=False, dtype="float32")
    stored = load_file(folder / "model.safetensors")
    if missing := network.load_state_dict(stored, strict=False, assign=True).missing_keys:
        raise ValueError(f"it lacks weights that it needs, such as {missing[0]}")
    return network.eval().requires_grad_(False), tokenizer


def _config(folder: Path) -> Any:
    import transformers

    if not (folder / "config.json").is_file():
        raise ValueError("it has no config.json")
    stored = json.loads((folder / "config.json").read_bytes())
    if "auto_map" in stored and stored.get("model_type") not in transformers.CONFIG_MAPPING:
        raise ValueError("it needs code of its own, which Summscope never runs")
    parts = [stored, *(part for part in stored.values() if isinstance(part, dict))]
    if any(part.get("quantization_config") for part in parts):
        raise ValueError("its weights are quantized; give the model that it was made from")
    return transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)


def _tokenizer(folder: Path) -> Any:
    import transformers

    def has(*patterns: str) -> bool:
        return any(any(folder.glob(pattern)) for pattern in patterns)

    is_sentencepiece = has("*.model", "*.spm") and not has("tokenizer.json", "tiktoken*")
    if is_sentencepiece and find_spec("sentencepiece") is None:
        raise ValueError("its tokenizer needs SentencePiece: pip install sentencepiece")
    if not (is_sentencepiece or has("tokenizer*", "vocab*")):
        raise ValueError(_NO_TOKENIZER)
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    if not tokenizer.decode(tokenizer(SAMPLE)["input_ids"], skip_special_tokens=True).strip():
        raise ValueError(_NO_TOKENIZER)  # without its vocabulary, the library makes up an empty one
    return tokenizer


def _refuse_pickles(folder: Path, config: Any) -> None:
    """Raise `ValueError` unless the model's weights are in safetensors files.

    transformers would read a pickle, which can hold code, if a config or an index named it.
    """
    indexes = (read_json(path) for path in folder.glob("*.safetensors.index.json"))
    named = [file for index in indexes for file in index.get("weight_map", {}).values()]
    if own := getattr(config, "transformers_weights", None):
        named.append(own.removesuffix(".index.json"))
    if not any(folder.glob("*.safetensors")) or not all(x.endswith(".safetensors") for x in named):
        raise ValueError("it has no safetensors weights, and other formats can hold code")
