"""Turning a model's signals, by action and input position, into a trace's fields, by word."""

from typing import Any

import torch
from torch import Tensor

from summ_core.engine.engine import Encoded, Engine
from summ_core.errors import SummscopeError
from summ_core.explain.trace import StandardSignals, Trace
from summ_core.models.coverage import coverage_before, coverage_loss
from summ_core.models.protocol import Forced, Seq2Seq
from summ_core.models.signals import Signal

_TAKEN_NAMES = {*dir(Trace), *Trace.model_fields} - {*StandardSignals.model_fields}
_SHARES = [
    Signal(
        f"attention_on_{name}",
        ("summary",),
        "How each word's attention divides. The prompt is the instruction, with any template and "
        "special tokens; the first token often takes much, as a place to rest.",
        chart="Attention shares",
        label=label,
        featured=False,
        min_scale=1,
    )
    for name, label in (
        ("text", "the text"),
        ("prompt", "the prompt"),
        ("summary", "its own words"),
    )
]
_ROUNDING = 1e-4


def signal_fields(
    model: Seq2Seq[Any, Any],
    memory: Any,
    forced: Forced,
    steps: list[list[int]],
    shares: Tensor | None,
) -> dict[str, Any]:
    """Turn a model's signals, such as its attention, into a trace's fields, word by word.

    `memory` is the encoded text, and `forced` is the model's pass through the summary. `steps`
    lists the decoding steps that wrote each word, and `shares` [S, tokens], from `Codec.shares`,
    maps input positions to tokens.
    """
    assert shares is not None
    wrote = who_wrote(steps, forced.log_probs.shape[1])
    mean = wrote / wrote.sum(1, keepdim=True)
    given = forced.signals | model.source_signals(memory)

    def by_word(signal: Signal) -> Tensor:
        if signal.name in _TAKEN_NAMES:
            raise SummscopeError(f"A trace already has a {signal.name}; rename that signal.")
        if signal.name not in given or given[signal.name].dim() != 1 + len(signal.axes):
            raise SummscopeError(f"The model gave no signal {signal.name} with axes {signal.axes}.")
        values, axes = given[signal.name][0].to(mean), list(signal.axes)
        if axes[0] == "summary":
            values, axes = mean @ values, axes[1:]
        if axes in (["source"], ["summary"]):
            values = values @ (shares if axes == ["source"] else wrote.T)
        return values

    tensors = {signal.name: by_word(signal) for signal in model.signals}
    attention = tensors["attention"]
    # One that merely repeats the attention has nothing to show.
    repeats = [x for x in tensors if x != "attention" and torch.equal(tensors[x], attention)]
    signals = [x for x in model.signals if x.name not in repeats]
    tensors |= attention_fields(attention) | {"log_probs": wrote @ forced.log_probs[0].cpu()}
    if not shares.any(1).all():  # the model reads more than the text
        divided = attention_shares(attention, mean @ given["attention"][0].sum(1).to(mean))
        if divided["attention_on_summary"].max() < _ROUNDING:
            del divided["attention_on_summary"]  # an encoder-decoder has other heads for those
        tensors, signals = tensors | divided, signals + [x for x in _SHARES if x.name in divided]
    if forced.copy_share is not None:
        tensors["copy_share"] = mean @ forced.copy_share[0].cpu()
    return as_lists({k: v for k, v in tensors.items() if k not in repeats}) | {"signals": signals}


def who_wrote(steps: list[list[int]], actions: int) -> Tensor:
    """Return a matrix [words, T] that has a 1 where an action helped to write a word.

    `steps` lists the indices of each word's actions, and `actions` is their total number, T.
    """
    wrote = torch.zeros(len(steps), actions)
    for word, places in enumerate(steps):
        wrote[word, places] = 1
    return wrote


def attention_fields(on_text: Tensor) -> dict[str, Tensor]:
    """Return the trace fields `attention`, `coverage` and `coverage_loss`.

    The attention is `on_text` [words, tokens] with each row scaled to sum to 1. Coverage is its sum
    over the earlier words.
    """
    attention = on_text / on_text.sum(1, keepdim=True).clamp(min=1e-30)
    return {
        "attention": attention,
        "coverage": coverage_before(attention),
        "coverage_loss": coverage_loss(attention),
    }


def attention_shares(on_text: Tensor, on_source: Tensor) -> dict[str, Tensor]:
    """Divide each word's attention among the text, the prompt and the summary so far.

    `on_text` [words, tokens] is the attention on the text. `on_source` [words] is the total on the
    text and the prompt, and is 0 for a head that is switched off. The result has the three shares,
    each [words], by their signals' names.
    """
    text, own = on_text.sum(1), (1 - on_source) * (on_source > 0)
    parts = (text, on_source - text, own)
    return {signal.name: part.clamp(min=0) for signal, part in zip(_SHARES, parts, strict=True)}


def as_lists(tensors: dict[str, Tensor]) -> dict[str, Any]:
    """Turn tensors into lists with seven decimals, which are short and as exact as float32."""
    return {name: x.double().round(decimals=7).tolist() for name, x in tensors.items()}


def draft_fields(engine: Engine, encoded: Encoded) -> dict[str, Any]:
    """Return the trace's `draft` field: the words of the model's first pass, if it makes one."""
    if not any("draft" in signal.axes for signal in engine.model.signals):
        return {}
    (actions,) = engine.model.source_signals(encoded.memory)["draft"].tolist()
    return {"draft": [engine.codec.label(action, encoded.parts[0]) for action in actions]}
