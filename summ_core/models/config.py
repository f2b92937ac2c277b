"""A model's config: a union tagged by `architecture`, which is "rnn" by default."""

from typing import Annotated, Any

from pydantic import BeforeValidator, SerializeAsAny

from summ_core.models.architecture import Architecture
from summ_core.models.networks.config import NetworkConfig
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.config import RnnConfig
from summ_core.models.selector.config import SelectorConfig
from summ_core.schema import Schema

ARCHITECTURES: dict[str, type[Architecture]] = {"rnn": RnnConfig, "selector": SelectorConfig}


def _by_tag(values: Any) -> Any:
    if not isinstance(values, dict):
        return values
    kinds = ARCHITECTURES | {x.name: NetworkConfig for x in mechanisms().values() if x.is_network}
    if (tag := str(values.get("architecture", "rnn"))) not in kinds:
        raise ValueError(f"the architecture {tag!r} is not one of {', '.join(kinds)}")
    return kinds[tag].model_validate(values)


ModelConfig = Annotated[SerializeAsAny[Architecture], BeforeValidator(_by_tag)]


class WithModel(Schema):
    model: ModelConfig
