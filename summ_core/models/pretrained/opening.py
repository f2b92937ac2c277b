"""Opening a Hugging Face folder. A model that we would run wrongly is refused."""

from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor

from summ_core.io.transformer import SAMPLE, open_transformer, refusing
from summ_core.models.pretrained.decoder_only import DecoderOnly
from summ_core.models.pretrained.encoder_decoder import EncoderDecoder
from summ_core.models.pretrained.network import PretrainedModel
from summ_core.models.source import plain_source

_STEPS = 3
_TOLERANCE = 2e-3  # in log-probability; kernels differ by about 1e-5


def open_pretrained(name: str, folder: Path, device: torch.device) -> tuple[PretrainedModel, Any]:
    """Load and verify the Hugging Face model in `folder`, and return it with its tokenizer.

    `name` is what an error message calls the model.
    """
    with refusing(name):
        network, tokenizer = open_transformer(folder, _writer, attention="eager")
        config, network = network.config, network.to(device)
        is_pair = config.is_encoder_decoder
        model = EncoderDecoder(network, _start(network)) if is_pair else DecoderOnly(network)
    with refusing(name, f"Summscope cannot run this {config.model_type} model faithfully: "):
        _verify(model, torch.tensor([tokenizer(SAMPLE)["input_ids"]], device=device))
    return model, tokenizer


def _writer(config: Any) -> Any:
    is_pair = config.is_encoder_decoder
    kind: Any = transformers.AutoModelForSeq2SeqLM if is_pair else transformers.AutoModelForCausalLM
    if type(config) not in kind._model_mapping:
        raise ValueError(f"a {config.model_type} model does not write text from text")
    return kind


def _start(network: Any) -> int:
    generation = network.generation_config
    for start in (generation.decoder_start_token_id, generation.bos_token_id):
        if isinstance(start, int):
            return start
    raise ValueError("its generation config has no decoder_start_token_id")


@torch.no_grad()
def _verify(model: PretrainedModel, ids: Tensor) -> None:
    """Raise a ValueError unless `step` and `forced_pass` agree with a plain Hugging Face call.

    `ids` [1, S] is a sample text. It is encoded from its embeddings, to check that way of encoding
    too. The check also sets `model.heads`, the counts of attention layers and heads.
    """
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
