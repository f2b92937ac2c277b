"""Attention by layer and head, for any model that offers it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from summ_core.engine.engine import Engine
from summ_core.explain.interventions import altered_source, check_heads, given_actions, head_counts
from summ_core.explain.modes import explaining
from summ_core.explain.recorded import recorded_part
from summ_core.explain.signals import as_lists, attention_fields, attention_shares, who_wrote
from summ_core.explain.trace import Trace
from summ_core.models.protocol import WithHeads
from summ_core.text.document import Document
from summ_core.text.tokens import is_word


@dataclass(frozen=True, repr=False, eq=False)
class Heads:
    """This record holds a trace's attention for each layer and head.

    Layers and heads count from 0. T and S are the trace's summary and source tokens.
    """

    _trace: Trace
    _on_text: Tensor  # [layers, heads, T, S]
    _on_source: Tensor  # [layers, heads, T] on the text and any prompt

    @property
    def attention(self) -> NDArray[np.float32]:
        """Return every head's attention on the text. [layers, heads, T, S]

        A row may sum to less than 1: the rest went to a prompt or to the summary so far.
        """
        return self._on_text.numpy()

    @cached_property
    def copying(self) -> NDArray[np.float32]:
        """Measure each head's mean attention on the text's occurrences of the word being written.

        The result is [layers, heads].
        """
        source = np.array([token.casefold() for token in self._trace.source_tokens])
        words = [token.casefold() for token in self._trace.summary_tokens]
        same = np.array([(source == word) & is_word(word) for word in words])  # [T, S]
        on_same = self._on_text.flatten(2) @ torch.from_numpy(same).flatten().float()
        return (on_same / max(1, same.any(1).sum())).numpy()

    def ranked(self) -> list[tuple[int, int]]:
        """List the heads as (layer, head), from the highest `copying` score to the lowest."""
        order = np.argsort(-self.copying, axis=None, kind="stable")
        return [divmod(place, self.copying.shape[1]) for place in order.tolist()]

    def maps(self, rows: int, columns: int) -> NDArray[np.float32]:
        """Max-pool each head's attention into a small picture. [layers, heads, rows, columns]"""
        return functional.adaptive_max_pool2d(self._on_text, (rows, columns)).numpy()

    def trace(self, layer: int, head: int) -> Trace:
        """Return the trace with one head's attention and coverage, in place of all heads' mean."""
        check_heads(self._trace.heads, [(layer, head)])
        on_text = self._on_text[layer, head]
        signals = tuple(x for x in self._trace.signals if x.name != "decoder_attention")
        shares = attention_shares(on_text, self._on_source[layer, head])
        shares = {x.name: shares[x.name] for x in signals if x.name in shares}
        others = {"head": (layer, head), "signals": signals, "decoder_attention": None}
        return self._trace.model_copy(update=as_lists(attention_fields(on_text) | shares) | others)


@explaining()
def heads_of(engine: Engine, whole: Document, trace: Trace) -> Heads:
    model = engine.model
    check_heads(head_counts(engine), [(0, 0)])
    assert isinstance(model, WithHeads)
    part = recorded_part(whole, trace)
    memory = model.encode(altered_source(engine, part, trace.what_if, trace.search))
    actions = given_actions(engine, part, trace.candidates[trace.candidate].actions)
    (weights,) = model.attention_by_head(memory, torch.tensor([actions], device=engine.device))
    wrote = who_wrote(trace.summary_steps or [], len(actions))
    by_word = wrote / wrote.sum(1, keepdim=True) @ weights.cpu()
    shares = engine.codec.shares(part)
    assert shares is not None
    return Heads(trace, by_word @ shares, by_word.sum(-1))
