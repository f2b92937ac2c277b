"""The selective gate of SEASS (Eq. 19 and 20)."""

from abc import abstractmethod
from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.protocol import LossInput, Signals
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.parts import Blueprint, Refiner
from summ_core.models.rnn.types import Encoding
from summ_core.models.signals import Signal
from summ_core.text.vocabulary import UNKNOWN

mechanism = mechanisms()["gate"]


class Gate(Refiner):
    """This base class of gates multiplies each encoder state by its `openness`.

    The gate's values are kept in the encoding, so that an explanation can take gradients by them or
    put other values in their place.
    """

    order = 10
    signals = (
        Signal(
            "gate_openness",
            ("source",),
            "How much of each word's state the gate lets through. An open gate need not be "
            "one that matters: saliency says how much the score depends on it.",
            chart="Selective gate",
            featured=False,
        ),
    )

    @abstractmethod
    def openness(self, encoding: Encoding) -> Tensor:
        """Return how much of each state passes, from 0 to 1. [B, S, D]"""

    def forward(self, encoding: Encoding) -> Encoding:
        gate = encoding.gate  # set beforehand when the gate is being explained
        if gate is None:
            gate = self.openness(encoding) * encoding.source.gate_open[..., None]
        return replace(encoding, states=encoding.states * gate, gate=gate)

    def source_signals(self, encoding: Encoding) -> Signals:
        assert encoding.gate is not None
        return {"gate_openness": encoding.gate.mean(-1)}


@mechanism.part
class SelectiveGate(Gate):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        width = blueprint.state_size
        self.word = nn.Linear(width, width, bias=False)
        self.sentence = nn.Linear(width, width)

    def openness(self, encoding: Encoding) -> Tensor:
        whole = self.sentence(encoding.final[0])[:, None]
        return torch.sigmoid(self.word(encoding.states) + whole)


@mechanism.loss(weight=0, per="word")
def passing_the_reference(given: LossInput) -> Tensor:
    """Compute a loss that trains each word's mean gate to predict if the reference has the word.

    The paper has no such loss.
    """
    source, actions = given.source, given.actions[:, None]
    generated = source.ids.where(source.ids < len(given.memory.output_weights), UNKNOWN)
    is_used = ((generated[..., None] == actions) | (source.copy_ids[..., None] == actions)).any(-1)
    logits = given.memory.encoding.gate.float().mean(-1).logit(1e-6)  # [B, S]
    return functional.binary_cross_entropy_with_logits(logits, is_used.float(), reduction="none")
