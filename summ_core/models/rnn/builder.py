"""From a config to an RNN model: each slot gets the parts of the mechanisms that are on."""

from typing import Any

from torch import nn

from summ_core.errors import SummscopeError
from summ_core.models.protocol import Trainable
from summ_core.models.rnn import cells, encoders, head_parts, parts, readouts
from summ_core.models.rnn.attention import Attention
from summ_core.models.rnn.config import RnnConfig
from summ_core.models.rnn.features import SourceFeature
from summ_core.models.rnn.model import RnnModel, Slots
from summ_core.models.two_stage import TwoStage
from summ_core.text.vocabulary import Vocabulary


def build_rnn(config: RnnConfig, vocabulary: Vocabulary) -> Trainable:
    slots = fill_slots(config, vocabulary)
    model = RnnModel(slots, vocabulary.output_size, config.dropout, config.drop_embeddings)
    model.loss_terms = [term for mechanism in config.active for term in mechanism.losses]
    if wrapper := next(iter(_parts(config, TwoStage).values()), None):
        return wrapper(parts.Blueprint(config, vocabulary), model)
    return model


def fill_slots(config: RnnConfig, vocabulary: Vocabulary) -> Slots:
    """Build all the parts of an RNN model, as `config` asks for them.

    Parts are made in a fixed order, so that a seed always gives the same weights.
    """
    blueprint, is_seass = parts.Blueprint(config, vocabulary), config.family == "seass"

    def every(kind: type[parts.Part]) -> dict[str, Any]:
        found = sorted(_parts(config, kind).items(), key=lambda named: named[1].order)
        return {key: part(blueprint) for key, part in found if part.fits(config)}

    def only(kind: type[parts.Part], default: Any) -> Any:
        if len(found := _parts(config, kind)) > 1:
            raise SummscopeError(f"{' and '.join(found)} cannot both be the {kind.__name__}.")
        return next(iter(found.values()), default)(blueprint)

    embedding = nn.Embedding(len(vocabulary.words), config.embedding_size)
    nn.init.normal_(embedding.weight, std=0.2)
    contexts, cell_inputs = every(parts.Context), every(parts.CellInput)
    blueprint.contexts_size = sum(context.width for context in contexts.values())
    blueprint.cell_inputs_size = sum(part.width for part in cell_inputs.values())
    sizes = (blueprint.rnn, config.embedding_size, config.encoder_size)
    return Slots(
        embedding=embedding,
        features={name: SourceFeature(name, config.embedding_size) for name in config.features},
        encoder=only(encoders.Encoder, lambda _: encoders.Bidirectional(*sizes)),
        refiners=every(parts.Refiner),
        cell_inputs=cell_inputs,
        cell=only(cells.Cell, cells.ContextFeedingCell if is_seass else cells.InputFeedingCell),
        attention=Attention(blueprint.scorer(blueprint.state_size), every(parts.AttentionRule)),
        contexts=contexts,
        readout=only(readouts.Readout, readouts.MaxoutReadout if is_seass else readouts.Readout),
        output=only(readouts.OutputWeights, readouts.FreeWeights),
        head=only(head_parts.Softmax, head_parts.Softmax),
    )


def _parts(config: RnnConfig, kind: type) -> dict[str, Any]:
    """Find the active part classes that subclass `kind`, by the key that names their weights."""
    found = ((x.key, part) for x in config.active for part in x.loaded().parts)
    return {key: part for key, part in found if issubclass(part, kind)}
