"""From a validated config to a model: the one place that asks which mechanisms are on."""

from torch import nn

from summ_core.models.config import ModelConfig
from summ_core.models.rnn import cells, contexts, heads, readouts, refiners, rules, scorers
from summ_core.models.rnn.attention import Attention
from summ_core.models.rnn.encoders import Bidirectional
from summ_core.models.rnn.features import SourceFeature
from summ_core.models.rnn.model import RnnModel, Slots
from summ_core.text.vocabulary import Vocabulary


def build_model(config: ModelConfig, vocabulary: Vocabulary) -> RnnModel:
    embedding = nn.Embedding(len(vocabulary.words), config.embedding_size)
    nn.init.normal_(embedding.weight, std=0.2)
    rnn = nn.LSTM if config.rnn == "lstm" else nn.GRU
    extra_contexts = _contexts(config)
    features_size = 2 * config.encoder_size + config.decoder_size
    features_size += sum(context.width for context in extra_contexts.values())
    slots = Slots(
        embedding=embedding,
        features={name: SourceFeature(name, config.embedding_size) for name in config.features},
        encoder=Bidirectional(rnn, config.embedding_size, config.encoder_size),
        refiners=_refiners(config),
        cell_inputs={"copied": cells.CopyFeedback()} if config.copy_feedback else {},
        cell=_cell(config),
        attention=Attention(_scorer(config, 2 * config.encoder_size), _rules(config)),
        contexts=extra_contexts,
        readout=_readout(config, features_size),
        output=_output(config, vocabulary.output_size),
        head=_head(config, vocabulary.output_size, features_size),
    )
    return RnnModel(slots, vocabulary.output_size, config.dropout)


def _refiners(config: ModelConfig) -> dict[str, nn.Module]:
    chosen: dict[str, nn.Module] = {}
    if config.gate:
        chosen["gate"] = refiners.SelectiveGate(2 * config.encoder_size)
    if config.importance:
        chosen["importance"] = refiners.Importance(2 * config.encoder_size)
    return chosen


def _cell(config: ModelConfig) -> cells.Cell:
    width = 2 * config.encoder_size
    kind: type[cells.Cell]
    if config.family == "seass":
        kind, start_size, feedback_size = cells.ContextFeedingCell, config.encoder_size, width
    else:
        kind, start_size, feedback_size = cells.InputFeedingCell, width, config.readout_size
    input_size = config.embedding_size + feedback_size + width * config.copy_feedback
    rnn = (nn.LSTMCell if config.rnn == "lstm" else nn.GRUCell)(input_size, config.decoder_size)
    return kind(rnn, nn.Linear(start_size, config.decoder_size), feedback_size)


def _scorer(config: ModelConfig, key_size: int) -> scorers.Scorer:
    if config.attention == "dot":
        return scorers.Dot()
    if config.attention == "general":
        return scorers.General(key_size, config.decoder_size)
    bias = config.family == "nats"
    return scorers.Concat(key_size, config.decoder_size, config.attention_size, bias)


def _rules(config: ModelConfig) -> dict[str, rules.Rule]:
    chosen: dict[str, rules.Rule] = {}
    if config.coverage and config.attention == "concat":  # otherwise coverage is its loss alone
        chosen["coverage"] = rules.Coverage(config.attention_size)
    if config.importance:
        chosen["importance"] = rules.ImportanceBias(config.decoder_size)
    if config.copy_bias:
        chosen["copy"] = rules.CopyBias(config.decoder_size)
    if config.temporal:
        chosen["temporal"] = rules.Temporal()
    return chosen


def _contexts(config: ModelConfig) -> dict[str, contexts.Context]:
    if not config.intra_decoder:
        return {}
    scorer = _scorer(config, config.decoder_size)
    return {"intra_decoder": contexts.IntraDecoder(scorer, config.decoder_size)}


def _readout(config: ModelConfig, features_size: int) -> nn.Module:
    if config.family == "seass":
        return readouts.MaxoutReadout(features_size, config.embedding_size, config.readout_size)
    return readouts.LinearReadout(features_size, config.readout_size)


def _output(config: ModelConfig, output_size: int) -> nn.Module:
    if config.weight_sharing:
        return readouts.SharedWeights(config.embedding_size, config.readout_size)
    return readouts.OwnWeights(output_size, config.readout_size)


def _head(config: ModelConfig, output_size: int, features_size: int) -> heads.Softmax:
    bias = config.family == "nats"
    if config.head == "pointer-generator":
        return heads.PointerGenerator(output_size, bias, features_size + config.embedding_size)
    return heads.Softmax(output_size, bias)
