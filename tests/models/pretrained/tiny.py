"""Tiny random models of many architectures, saved as Hugging Face saves them."""

import tempfile
from functools import cache
from pathlib import Path

import torch
import transformers as hf
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

import summ_core

# Fictional.
TEXT = (
    "The Nordlys ferry ran aground near Port Ellin on Tuesday. Rescuers pulled 214 people from "
    "the deck. Nobody was hurt, the harbour master said. The ferry will be towed on Friday."
)
PAD, BOS, EOS, TURN, SIZE = 0, 1, 2, 3, 110
TEMPLATE = (
    "{% for m in messages %}<s>{{ m.role }}: {{ m.content }}<turn>{% endfor %}"
    "{% if add_generation_prompt %}<s>model:{% endif %}"
)

_IDS = {"vocab_size": SIZE, "pad_token_id": PAD, "bos_token_id": BOS, "eos_token_id": EOS}
_IDS |= {"tie_word_embeddings": False}  # or a random model only repeats its last piece
_T5 = {"d_model": 16, "d_kv": 4, "d_ff": 16, "num_layers": 2, "num_heads": 4}
_T5 |= {"decoder_start_token_id": PAD, "initializer_factor": 2.0}
_BART = {"d_model": 16, "init_std": 0.4, "decoder_start_token_id": EOS}
for _side in ("encoder", "decoder"):
    _BART |= {f"{_side}_layers": 2, f"{_side}_attention_heads": 4, f"{_side}_ffn_dim": 16}
_SCALED = _BART | {"scale_embedding": True, "init_std": 0.3}
_PLAIN = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 4}
_BERT = _PLAIN | {"intermediate_size": 16, "initializer_range": 0.4}
_LLAMA = _BERT | {"num_key_value_heads": 2, "head_dim": 4}

PAIRS = {
    "t5": _T5,
    "bart": _BART,
    "pegasus": _SCALED,
    "marian": _SCALED | {"decoder_vocab_size": SIZE, "forced_eos_token_id": EOS},
    "longt5": _T5 | {"local_radius": 4},
    "led": _BART | {"attention_window": 8},
    "encoder-decoder": _BERT,
    "mt5": _T5,
    "mbart": _SCALED,
    "m2m_100": _SCALED,
    "bigbird_pegasus": _BART | {"block_size": 4, "num_random_blocks": 1},
    "t5gemma": _LLAMA | {"sliding_window": 6, "query_pre_attn_scalar": 4},
}
DECODERS = {
    "llama": _LLAMA,
    "qwen2": _LLAMA,
    "gpt2": _PLAIN | {"initializer_range": 0.4},
    "mistral": _LLAMA | {"sliding_window": 24},
    "qwen3": _LLAMA,
    "gemma2": _LLAMA | {"sliding_window": 24},
    "phi3": _LLAMA,
    "gpt_neox": _BERT,
    "opt": _PLAIN | {"ffn_dim": 16, "word_embed_proj_dim": 16, "init_std": 0.4},
    "bloom": _PLAIN | {"initializer_range": 0.4},
}
OTHERS = {
    "prophetnet": {"hidden_size": 16, "encoder_ffn_dim": 16, "decoder_ffn_dim": 16}
    | {f"num_{x}_{y}": 2 for x in ("encoder", "decoder") for y in ("layers", "attention_heads")},
    "bert": _BERT,
}
CHATS = ("llama", "qwen2", "qwen3")

_home = tempfile.TemporaryDirectory()


@cache
def _pieces():
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    special = ["<pad>", "<s>", "</s>", "<turn>"]
    trainer = trainers.BpeTrainer(vocab_size=SIZE, special_tokens=special, show_progress=False)
    tokenizer.train_from_iterator([TEXT, "Summarize above: TL;DR <user/model>\n"], trainer)
    return tokenizer.to_str()


def tokenizer_of(kind):
    pieces = Tokenizer.from_str(_pieces())
    if kind in PAIRS:
        pieces.post_processor = processors.TemplateProcessing("$A </s>", None, [("</s>", EOS)])
    tokenizer = hf.PreTrainedTokenizerFast(
        tokenizer_object=pieces, pad_token="<pad>", bos_token="<s>", eos_token="</s>"
    )
    tokenizer.chat_template = TEMPLATE if kind in CHATS else None
    return tokenizer


def network_of(kind, **changes):
    sizes = _IDS | (PAIRS | DECODERS | OTHERS)[kind] | changes
    if kind == "encoder-decoder":
        sides = (hf.BertConfig(**sizes) for _ in range(2))
        config = hf.EncoderDecoderConfig.from_encoder_decoder_configs(*sides)
        config.decoder_start_token_id, config.eos_token_id, config.pad_token_id = BOS, EOS, PAD
    elif kind == "t5gemma":
        config = hf.T5GemmaConfig(encoder=sizes, decoder=sizes, **_IDS)
    else:
        config = hf.AutoConfig.for_model(kind, **sizes)
    torch.manual_seed(0)
    auto = hf.AutoModelForSeq2SeqLM if config.is_encoder_decoder else hf.AutoModelForCausalLM
    return auto.from_config(config).eval()


def save(network, tokenizer, **generation):
    folder = Path(tempfile.mkdtemp(dir=_home.name), "tiny")
    hf.utils.logging.disable_progress_bar()
    for name, value in generation.items():
        setattr(network.generation_config, name, value)
    network.save_pretrained(folder)
    if tokenizer:
        tokenizer.save_pretrained(folder)
    return folder


@cache
def folder_of(kind):
    return save(network_of(kind), tokenizer_of(kind), max_new_tokens=10, min_new_tokens=4)


@cache
def model_of(kind):
    return summ_core.load(folder_of(kind))


def inputs_of(tokenizer, prompt, text=TEXT):
    """As the library's own documentation makes them."""
    content = prompt.replace("{text}", text)
    if not tokenizer.chat_template:
        return tokenizer(content, return_tensors="pt")["input_ids"]
    message = [{"role": "user", "content": content}]
    found = tokenizer.apply_chat_template(message, add_generation_prompt=True, return_tensors="pt")
    return found["input_ids"]


def generated(network, ids, **options):
    """The new tokens of each sequence that `generate` returns, up to its end."""
    rows = network.generate(ids, attention_mask=torch.ones_like(ids), **options)
    rows = rows[:, 1 if network.config.is_encoder_decoder else ids.shape[1] :].tolist()
    ends = torch.tensor(network.generation_config.eos_token_id).flatten().tolist()
    return [row[: next((i + 1 for i, x in enumerate(row) if x in ends), None)] for row in rows]
