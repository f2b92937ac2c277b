"""From a validated config to a model: the one place that asks which mechanisms are on."""

from torch import nn

from summ_core.models.config import ModelConfig
from summ_core.models.rewriting.extractor import SentenceExtractor
from summ_core.models.rewriting.model import Rewriter
from summ_core.models.rnn import (
    cells,
    chunk_rules,
    contexts,
    encoders,
    heads,
    keywords,
    readouts,
    refiners,
    rules,
    scorers,
)
from summ_core.models.rnn.attention import Attention
from summ_core.models.rnn.features import SourceFeature
from summ_core.models.rnn.model import RnnModel, Slots
from summ_core.models.rnn.types import Reader
from summ_core.text.vocabulary import UNKNOWN, Vocabulary

OwnModel = RnnModel | Rewriter


def build_model(config: ModelConfig, vocabulary: Vocabulary) -> OwnModel:
    model = RnnModel(fill_slots(config, vocabulary), vocabulary.output_size, config.dropout)
    if not config.rewrite:
        return model
    extractor = SentenceExtractor(config.embedding_size, config.attention_size)
    return Rewriter(extractor, model, _full_stop(vocabulary))


def fill_slots(config: ModelConfig, vocabulary: Vocabulary) -> Slots:
    embedding = nn.Embedding(len(vocabulary.words), config.embedding_size)
    nn.init.normal_(embedding.weight, std=0.2)
    extra_contexts = _contexts(config)
    features_size = 2 * config.encoder_size + config.decoder_size
    features_size += sum(context.width for context in extra_contexts.values())
    return Slots(
        embedding=embedding,
        features={name: SourceFeature(name, config.embedding_size) for name in config.features},
        encoder=_encoder(config),
        refiners=_refiners(config, vocabulary),
        cell_inputs={"copied": cells.CopyFeedback()} if config.copy_feedback else {},
        cell=_cell(config),
        attention=Attention(_scorer(config, 2 * config.encoder_size), _rules(config, vocabulary)),
        contexts=extra_contexts,
        readout=_readout(config, features_size),
        output=_output(config, vocabulary.output_size),
        head=_head(config, vocabulary.output_size, features_size),
    )


def _encoder(config: ModelConfig) -> Reader:
    sizes = (_rnn(config), config.embedding_size, config.encoder_size)
    if config.chunk_attention:
        return encoders.Hierarchical(*sizes)
    return encoders.ReadAgain(*sizes) if config.read_again else encoders.Bidirectional(*sizes)


def _refiners(config: ModelConfig, vocabulary: Vocabulary) -> dict[str, Reader]:
    chosen: dict[str, Reader] = {}
    if config.gate:
        chosen["gate"] = refiners.SelectiveGate(2 * config.encoder_size)
    if config.importance:
        chosen["importance"] = refiners.Importance(2 * config.encoder_size)
    if config.extractor:
        chosen["extractor"] = refiners.Extractor(2 * config.encoder_size)
    if config.keywords:
        rnn = encoders.Bidirectional(_rnn(config), config.embedding_size, config.encoder_size)
        chosen["keywords"] = keywords.KeywordEncoder(rnn, vocabulary)
    return chosen


def _cell(config: ModelConfig) -> cells.Cell:
    width = 2 * config.encoder_size
    kind: type[cells.Cell]
    if config.drgd:
        kind, start_size, feedback_size = cells.UnfedCell, config.encoder_size, 0
    elif config.family == "seass":
        kind, start_size, feedback_size = cells.ContextFeedingCell, config.encoder_size, width
    else:
        kind, start_size, feedback_size = cells.InputFeedingCell, width, config.readout_size
    rnn = _rnn_cell(config, config.embedding_size + feedback_size + width * config.copy_feedback)
    return kind(rnn, nn.Linear(start_size, config.decoder_size), feedback_size)


def _scorer(config: ModelConfig, key_size: int) -> scorers.Scorer:
    if config.attention == "dot":
        return scorers.Dot()
    if config.attention == "general":
        return scorers.General(key_size, config.decoder_size)
    bias = config.family == "nats"
    return scorers.Concat(key_size, config.decoder_size, config.attention_size, bias)


def _rules(config: ModelConfig, vocabulary: Vocabulary) -> dict[str, rules.Rule]:
    chosen: dict[str, rules.Rule] = {}
    if config.coverage and config.attention == "concat":  # otherwise coverage is its loss alone
        chosen["coverage"] = rules.Coverage(config.attention_size)
    if config.keywords:
        chosen["keywords"] = keywords.KeywordGuide(2 * config.encoder_size, config.attention_size)
    if config.importance:
        chosen["importance"] = rules.ImportanceBias(config.decoder_size)
    if config.copy_bias:
        chosen["copy"] = rules.CopyBias(config.decoder_size)
    if config.temporal:
        chosen["temporal"] = rules.Temporal()
    if config.chunk_attention:
        chosen["chunks"] = _chunk_rule(config, vocabulary)
    if config.extractor:
        chosen["extractor"] = chunk_rules.ExtractorScaling()
    return chosen


def _chunk_rule(config: ModelConfig, vocabulary: Vocabulary) -> rules.Rule:
    width = 2 * config.encoder_size
    if config.chunk_attention == "graph":
        return chunk_rules.GraphAttention(width, config.decoder_size, _full_stop(vocabulary))
    kinds = {
        "hierarchical": chunk_rules.HierarchicalAttention,
        "discourse": chunk_rules.DiscourseAttention,
        "coarse-to-fine": chunk_rules.CoarseToFine,
    }
    return kinds[str(config.chunk_attention)](_scorer(config, width))


def _contexts(config: ModelConfig) -> dict[str, contexts.Context]:
    width = 2 * config.encoder_size
    chosen: dict[str, contexts.Context] = {}
    if config.distraction:
        chosen["distraction"] = contexts.Distraction(width)
    if config.drgd:
        rnn = _rnn_cell(config, config.embedding_size + width)
        latent_size = max(1, config.readout_size // 4)
        chosen["latent"] = contexts.LatentLayer(rnn, config.embedding_size, latent_size)
    if config.intra_decoder:
        scorer = _scorer(config, config.decoder_size)
        chosen["intra_decoder"] = contexts.IntraDecoder(scorer, config.decoder_size)
    if config.keywords:
        chosen["keywords"] = keywords.KeywordContext(width)
    return chosen


def _readout(config: ModelConfig, features_size: int) -> nn.Module:
    if config.drgd:
        return readouts.TanhReadout(features_size, config.readout_size)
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
    if config.head == "switch-pointer":
        return heads.SwitchingPointer(output_size, bias, features_size + config.embedding_size)
    if config.head == "pointer-softmax":
        return heads.PointerSoftmax(output_size, bias, features_size)
    return (heads.CopyNet if config.head == "copynet" else heads.Softmax)(output_size, bias)


def _rnn(config: ModelConfig) -> encoders.Rnn:
    return nn.LSTM if config.rnn == "lstm" else nn.GRU


def _rnn_cell(config: ModelConfig, input_size: int) -> nn.LSTMCell | nn.GRUCell:
    return (nn.LSTMCell if config.rnn == "lstm" else nn.GRUCell)(input_size, config.decoder_size)


def _full_stop(vocabulary: Vocabulary) -> int:
    return vocabulary.output_id(".") or UNKNOWN
