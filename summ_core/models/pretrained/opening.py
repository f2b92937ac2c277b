"""Opening a Hugging Face folder. A model that we would run wrongly is refused."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor

from summ_core.errors import SummscopeError
from summ_core.models.pretrained.decoder_only import DecoderOnly
from summ_core.models.pretrained.encoder_decoder import EncoderDecoder
from summ_core.models.pretrained.network import PretrainedModel
from summ_core.models.source import plain_source

_SAMPLE = "The ferry left the harbour at noon."
_STEPS = 3
_TOLERANCE = 2e-3  # in log-probability; kernels differ by about 1e-5


def open_pretrained(name: str, folder: Path, device: torch.device) -> tuple[PretrainedModel, Any]:
    """The model and its tokenizer. No code in the folder is ever run."""
    with _refusing(name):
        config = _config(folder)
        tokenizer = _tokenizer(folder)
        network = _network(folder, config).to(device)
        lacking = range(network.get_input_embeddings().num_embeddings, tokenizer.vocab_size)
        if set(lacking) - set(tokenizer.all_special_ids):  # BART for summaries lacks its <mask>
            raise ValueError("its tokenizer has more pieces than the model, so it is another's")
        is_pair = config.is_encoder_decoder
        model = EncoderDecoder(network, _start(network)) if is_pair else DecoderOnly(network)
    with _refusing(name, f"Summscope cannot run this {config.model_type} model faithfully: "):
        _verify(model, torch.tensor([tokenizer(_SAMPLE)["input_ids"]], device=device))
    return model, tokenizer


@contextmanager
def _refusing(name: str, preface: str = "") -> Iterator[None]:
    """The library's own reports and bars are held back, so that a refusal is one line."""
    logging = transformers.utils.logging
    verbosity = logging.get_verbosity()
    logging.disable_progress_bar()
    logging.set_verbosity_error()
    try:
        yield
    except Exception as error:  # transformers has no one kind of error for a bad folder
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")
        raise SummscopeError(f"Cannot load {name}: {preface}{cause}.") from None
    finally:
        logging.set_verbosity(verbosity)


def _config(folder: Path) -> Any:
    stored = json.loads((folder / "config.json").read_bytes())
    if "auto_map" in stored and stored["model_type"] not in transformers.CONFIG_MAPPING:
        raise ValueError("it needs code of its own, which Summscope never runs")
    if stored.get("quantization_config"):
        raise ValueError("its weights are quantized; give the model that it was made from")
    return transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)


def _tokenizer(folder: Path) -> Any:
    missing = "it has no tokenizer; save one into its folder with tokenizer.save_pretrained"
    if not any(any(folder.glob(x)) for x in ("tokenizer*", "vocab*", "*.model", "*.spm")):
        raise ValueError(missing)
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    if not tokenizer.decode(tokenizer(_SAMPLE)["input_ids"], skip_special_tokens=True).strip():
        raise ValueError(missing)  # without its vocabulary, the library makes up an empty one
    return tokenizer


def _network(folder: Path, config: Any) -> Any:
    is_pair = config.is_encoder_decoder
    kind: Any = transformers.AutoModelForSeq2SeqLM if is_pair else transformers.AutoModelForCausalLM
    if type(config) not in kind._model_mapping:
        raise ValueError(f"a {config.model_type} model does not write text from text")
    if not any(folder.glob("*.safetensors")):
        raise ValueError("it has no safetensors weights, and other formats can hold code")
    network, report = kind.from_pretrained(
        folder,
        attn_implementation="eager",  # a config could name a kernel to download
        trust_remote_code=False,
        use_safetensors=True,
        dtype="float32",
        output_loading_info=True,
    )
    if missing := sorted(report["missing_keys"]):  # they would be drawn at random
        raise ValueError(f"it lacks weights that writing needs, such as {missing[0]}")
    return network


def _start(network: Any) -> int:
    generation = network.generation_config
    for start in (generation.decoder_start_token_id, generation.bos_token_id):
        if isinstance(start, int):
            return start
    raise ValueError("its generation config has no decoder_start_token_id")


@torch.no_grad()
def _verify(model: PretrainedModel, ids: Tensor) -> None:
    """Stepping, forcing and passing embeddings must all give what one plain call gives."""
    source, actions = plain_source(ids), ids[:, :_STEPS]
    expected = model.plain_logits(ids, actions).log_softmax(-1)
    memory = model.encode(source, model.embed(source))
    state, stepped = model.start(memory), []
    previous = ids.new_full((1, 1), getattr(model, "start_action", 0))
    for action in actions[0]:
        step = model.step(memory, state, previous)
        stepped.append(step.log_probs[:, -1])
        state, previous = step.state.select(ids.new_zeros(1, 2)), action.expand(1, 2)
    logits, on_source, _ = model.forced_pass(memory, actions)
    if not on_source:
        raise ValueError("it has no attention to show")
    weights = torch.stack(list(on_source), 1)
    if weights.shape[3:] != (actions.shape[1], ids.shape[1]) or weights.min() < 0:
        raise ValueError("the library does not give its attention as a weight for each piece")
    for found in (torch.stack(stepped, 1), logits.log_softmax(-1)):
        if not torch.allclose(found, expected, rtol=_TOLERANCE, atol=_TOLERANCE):
            raise ValueError("step by step, it gives other probabilities than in one pass")
    model.heads = weights.shape[1], weights.shape[2]
