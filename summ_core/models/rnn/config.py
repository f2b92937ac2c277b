"""What an RNN model is made of. Each mechanism adds its own settings to these."""

from collections import defaultdict
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from summ_core.models.architecture import Architecture, Width
from summ_core.models.mechanism import Mechanism
from summ_core.models.registry import mechanisms
from summ_core.models.variants import settings_of
from summ_core.schema import DeclaredSetting
from summ_core.text.vocabulary import Vocabulary


class RnnConfig(Architecture):
    """This config holds the parts and sizes of an RNN model.

    A `variant` id, such as C10101-gru, is shorthand for the settings that choose the parts. A
    setting that is also given by name overrides the id.
    """

    architecture: Literal["rnn"] = "rnn"
    family: Literal["nats", "seass"] = "nats"  # whose decoder cell, start and readout
    rnn: Literal["lstm", "gru"] = "lstm"
    attention: Literal["dot", "general", "concat", "none"] = "concat"
    features: tuple[Literal["position", "sentence", "count"], ...] = ()  # neither paper has them
    embedding_size: Width = 128
    encoder_size: Width = 128  # for each direction
    decoder_size: Width = 256
    attention_size: Width = 256
    readout_size: Width = 256
    dropout: float = Field(0.0, ge=0, lt=1)
    drop_embeddings: bool = True  # if not, dropout acts on the readout alone, as SEASS's does

    @classmethod
    def declared_settings(cls) -> dict[str, DeclaredSetting]:
        """Collect, by name, the config settings that the RNN's mechanisms declare.

        They include the switches, which turn mechanisms on. A switch is true or false, unless its
        value names one of several mechanisms, as that of `head` does.
        """
        settings: dict[str, DeclaredSetting] = {}
        choices = defaultdict[str, list[Any]](lambda: [None], head=["softmax"])
        for mechanism in (x for x in mechanisms().values() if not x.is_network):
            for name, default in mechanism.settings.items():
                settings[name] = DeclaredSetting(default, type(default), bool(mechanism.plugin))
            for name, value in mechanism.switch.items():
                choices[name].append(value)
                default, kind = (
                    (False, bool) if value is True else (choices[name][0], Literal[*choices[name]])
                )
                settings[name] = DeclaredSetting(default, kind, bool(mechanism.plugin))
        return settings

    @model_validator(mode="before")
    @classmethod
    def _expand_variant(cls, values: Any) -> Any:
        if not isinstance(values, dict) or "variant" not in values:
            return values
        given = dict(values)
        return settings_of(str(given.pop("variant"))) | given

    @model_validator(mode="after")
    def _refuse_impossible(self) -> Self:
        if self.family == "seass" and self.rnn != "gru":
            raise ValueError("the seass family needs rnn = gru")
        if 2 * self.encoder_size != self.decoder_size:
            if self.attention == "dot":
                raise ValueError("dot attention needs decoder_size to be twice encoder_size")
            if self.rnn == "lstm":
                raise ValueError("an lstm needs decoder_size to be twice encoder_size")
        self.check_needs()
        return self

    @property
    def active(self) -> list[Mechanism]:
        changed = (self.model_extra or {}).items()
        return [x for x in mechanisms().values() if x.switch.items() <= changed]

    @property
    def can_copy(self) -> bool:
        return self.head != "softmax"

    @property
    def parts(self) -> dict[str, Any]:
        additions = bool(self.features) or not all(x.listed for x in self.active)
        kind = {"family": self.family, "rnn": self.rnn, "attention": self.attention}
        return kind | {"additions": additions}

    @property
    def description(self) -> str:
        parts = [
            "no attention" if self.attention == "none" else f"{self.attention} attention",
            *(mechanisms()[x].title for x in self.mechanisms[1:]),
        ]
        return f"{self.family.upper()}'s {self.rnn.upper()} model with {', '.join(parts)}."

    def matrix_sizes(self, vocabulary: Vocabulary) -> tuple[int, int]:
        widest = max(self.embedding_size, self.encoder_size, self.decoder_size)
        inner = widest * max(self.encoder_size, self.decoder_size, self.readout_size)
        stored = max(len(vocabulary.words) * self.embedding_size, inner)
        largest = max(stored, vocabulary.output_size * self.readout_size)
        return stored if self.weight_sharing else largest, largest
