"""A model's parts as a trace lists them, and as the diagram draws them."""

from typing import Literal

from summ_core.schema import Schema

# In the order that a text passes through them.
Stage = Literal["encoder", "gate", "attention", "decoder", "output"]


class PartInfo(Schema):
    """This record describes one part of a model.

    `stage` is where the part sits, such as the encoder. If `name` equals `stage`, the record
    describes that stage itself. Otherwise it describes a mechanism within the stage.
    """

    name: str
    stage: Stage
    title: str
    purpose: str = ""
    equation: str = ""  # LaTeX
    signals: tuple[str, ...] = ()
    kind: str = ""  # such as "LSTM"; "loss" for a mechanism that acts only in training
    layers: int | None = None  # of a stack; 0 where a model lacks the stage
