"""A model's config: a union tagged by `architecture`. One with no tag is an RNN's."""

from typing import Annotated, Any

from pydantic import BeforeValidator, SerializeAsAny

from summ_core.models.architecture import Architecture
from summ_core.models.rnn.config import RnnConfig
from summ_core.schema import Schema

ARCHITECTURES: dict[str, type[Architecture]] = {"rnn": RnnConfig}


def _by_tag(values: Any) -> Any:
    if not isinstance(values, dict):
        return values
    if (tag := str(values.get("architecture", "rnn"))) not in ARCHITECTURES:
        raise ValueError(f"the architecture {tag!r} is not one of {', '.join(ARCHITECTURES)}")
    return ARCHITECTURES[tag].model_validate(values)


ModelConfig = Annotated[SerializeAsAny[Architecture], BeforeValidator(_by_tag)]


class WithModel(Schema):
    model: ModelConfig
