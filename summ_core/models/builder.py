"""From a config to a model. Each architecture registers its builder for its config's type."""

from functools import singledispatch

from summ_core.models.architecture import Architecture
from summ_core.models.networks.config import NetworkConfig
from summ_core.models.protocol import Trainable
from summ_core.models.rnn.builder import build_rnn
from summ_core.models.rnn.config import RnnConfig
from summ_core.models.selector.config import SelectorConfig
from summ_core.models.selector.model import Selector
from summ_core.text.vocabulary import Vocabulary


@singledispatch
def build_model(config: Architecture, vocabulary: Vocabulary) -> Trainable:
    raise NotImplementedError(config.architecture)


build_model.register(RnnConfig, build_rnn)
build_model.register(SelectorConfig, Selector)


@build_model.register
def _build_network(config: NetworkConfig, vocabulary: Vocabulary) -> Trainable:
    (mechanism,) = config.active
    (network,) = mechanism.loaded().parts
    model: Trainable = network(config, vocabulary)
    model.loss_terms = mechanism.losses
    return model
