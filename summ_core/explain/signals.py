"""A model's signals, which are by action and source position, as a trace's, word by word."""

from typing import Any

import torch
from torch import Tensor

from summ_core.engine.engine import Encoded, Engine
from summ_core.errors import SummscopeError
from summ_core.explain.trace import AlwaysPresent, Trace
from summ_core.models.coverage import coverage_before, coverage_loss
from summ_core.models.protocol import Forced, Seq2Seq
from summ_core.models.signals import Signal

_TAKEN_NAMES = {*dir(Trace), *Trace.model_fields} - {*AlwaysPresent.model_fields}


def signal_fields(
    model: Seq2Seq[Any, Any], memory: Any, forced: Forced, steps: list[list[int]], shares: Tensor
) -> dict[str, Any]:
    """`steps` are the actions that wrote each word, and `shares` [S, tokens] the codec's."""
    wrote = torch.zeros(len(steps), forced.log_probs.shape[1])  # [words, T]
    for word, places in enumerate(steps):
        wrote[word, places] = 1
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
    attention = attention / attention.sum(1, keepdim=True).clamp(min=1e-30)  # less any on a prompt
    tensors |= {
        "log_probs": wrote @ forced.log_probs[0].cpu(),
        "attention": attention,
        "coverage": coverage_before(attention),
        "coverage_loss": coverage_loss(attention),
    }
    if forced.copy_share is not None:
        tensors["copy_share"] = mean @ forced.copy_share[0].cpu()
    # Seven decimals are short in JSON, and as exact as float32.
    fields = {
        k: v.double().round(decimals=7).tolist() for k, v in tensors.items() if k not in repeats
    }
    return fields | {"signals": [x for x in model.signals if x.name not in repeats]}


def draft_fields(engine: Engine, encoded: Encoded) -> dict[str, Any]:
    """The words along a signal's `draft` axis."""
    if not any("draft" in signal.axes for signal in engine.model.signals):
        return {}
    (actions,) = engine.model.source_signals(encoded.memory)["draft"].tolist()
    return {"draft": [engine.codec.label(action, encoded.parts[0]) for action in actions]}
