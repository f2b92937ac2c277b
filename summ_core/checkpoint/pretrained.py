"""What a Hugging Face folder says about how its model should write. It needs no torch."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from summ_core.errors import SummscopeError
from summ_core.io.hub import read_json
from summ_core.search.settings import MAX_BEAM_SIZE, MAX_LENGTH, TEXT_MARK, SearchSettings

CHAT_PROMPT = f"{TEXT_MARK}\n\nSummarize the article above in two or three sentences."
_BASE_PROMPT = f"{TEXT_MARK}\n\nTL;DR:"  # Radford et al. 2019
_USUAL_LENGTH = 200  # where a model names none; `generate` would stop at 20

_HONOURED = """
    num_beams length_penalty no_repeat_ngram_size early_stopping min_length max_length
    min_new_tokens max_new_tokens sequence_bias repetition_penalty encoder_repetition_penalty
    encoder_no_repeat_ngram_size bad_words_ids forced_bos_token_id forced_eos_token_id
    exponential_decay_length_penalty suppress_tokens begin_suppress_tokens renormalize_logits
""".split()
# Those that would change what is written, each with the value at which it does nothing.
_NOT_HONOURED = {
    "num_beam_groups": 1,
    "guidance_scale": 1,
    "penalty_alpha": 0,
    "token_healing": False,
    **dict.fromkeys(["stop_strings", "max_time", "force_words_ids", "constraints"]),
    **dict.fromkeys(["dola_layers", "watermarking_config", "forced_decoder_ids"]),
}


class Generation(NamedTuple):
    search: SearchSettings
    values: dict[str, Any]  # those that we honour, by Hugging Face's names
    notes: tuple[str, ...]  # on those that we don't


def is_transformer_folder(folder: Path) -> bool:
    return "model_type" in read_json(folder / "config.json")


def read_generation(folder: Path) -> Generation:
    """Read a model's generation config, overridden by any settings it has for summarization."""
    config, path = read_json(folder / "config.json"), folder / "generation_config.json"
    try:
        task = (config.get("task_specific_params") or {}).get("summarization", {})
        stored = (json.loads(path.read_bytes()) if path.exists() else config) | task
        given = {name: value for name, value in stored.items() if value is not None}
        is_pair = bool(config.get("is_encoder_decoder"))
        lengths, notes = _lengths(given, is_pair, config.get("max_position_embeddings"))
        search = SearchSettings(
            beam_size=min(given.get("num_beams", 1), MAX_BEAM_SIZE),
            length_penalty=min(max(given.get("length_penalty", 1), 0), 5),
            block_ngrams=given.get("no_repeat_ngram_size", 0),
            prompt=_prompt(folder, task.get("prefix", ""), is_pair),
            **lengths,
        )
    except (OSError, ValueError, TypeError, AttributeError) as error:
        cause = str(error).splitlines()[0]
        raise SummscopeError(f"The generation config in {folder} is damaged: {cause}") from None
    held = {"num_beams": search.beam_size, "length_penalty": search.length_penalty}
    ignored = [x for x, used in (_NOT_HONOURED | held).items() if given.get(x, used) != used]
    if ignored:
        notes.append(f"Summscope cannot honour the model's own {', '.join(ignored)}.")
    if given.get("do_sample"):
        notes.append(
            "The model's own config samples (do_sample). Summscope does so only with top_k or "
            "top_p, and then with no temperature or other filter."
        )
    return Generation(search, {x: given[x] for x in _HONOURED if x in given}, tuple(notes))


def _lengths(
    given: dict[str, Any], is_pair: bool, positions: int | None
) -> tuple[dict[str, Any], list[str]]:
    """Return a model's length limits in generated pieces, with notes on any that cannot be kept.

    `given` is its generation config. There, `min_length` and `max_length` also count the start
    token if the model is an encoder-decoder (`is_pair`), or else the whole prompt. A limit that
    merely equals `positions`, the model's context size, needs no note.
    """
    lengths, notes = {"min_length": 0, "max_length": _USUAL_LENGTH}, []
    for ours, new in (("min_length", "min_new_tokens"), ("max_length", "max_new_tokens")):
        if new in given:
            lengths[ours] = given[new]
        elif ours in given and is_pair:
            lengths[ours] = max(given[ours] - 1, 0)
        elif given.get(ours, 0) not in (0, positions):
            notes.append(f"The model's own {ours} counts the prompt too, so it is not used.")
    if max(lengths.values()) > MAX_LENGTH:
        notes.append(f"The model's own length limit is cut to {MAX_LENGTH} tokens, the most here.")
    if not {"max_length", "max_new_tokens"} & given.keys():
        lengths["max_length"] += lengths["min_length"]
    most = min(lengths["max_length"], MAX_LENGTH)
    return {"min_length": min(lengths["min_length"], most), "max_length": most}, notes


def _prompt(folder: Path, prefix: str, is_pair: bool) -> str:
    has_template = read_json(folder / "tokenizer_config.json").get("chat_template")
    if not prefix and (has_template or (folder / "chat_template.jinja").exists()):
        return CHAT_PROMPT
    return prefix + TEXT_MARK if prefix or is_pair else _BASE_PROMPT
