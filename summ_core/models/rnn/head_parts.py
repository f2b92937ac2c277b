"""The heads as parts of an RNN model."""

from summ_core.models.output_heads import CopyingHead, Head
from summ_core.models.rnn.parts import Blueprint, Part
from summ_core.models.rnn.types import Memory


class Softmax(Head[Memory], Part):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint.vocabulary.output_size, blueprint.config.family == "nats")


class Pointer(Softmax, CopyingHead[Memory]):
    pass
