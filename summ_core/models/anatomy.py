"""Which parts a model has, and where each sits. A part's base class says where, so a plugin's
mechanism is placed like one of ours.
"""

from functools import singledispatch
from typing import Any

from summ_core.errors import SummscopeError
from summ_core.models.architecture import Architecture
from summ_core.models.mechanism import Mechanism
from summ_core.models.networks.config import NetworkConfig
from summ_core.models.networks.model import Layered
from summ_core.models.part_info import PartInfo, Stage
from summ_core.models.registry import mechanisms
from summ_core.models.rnn import encoders, head_parts, parts, readouts
from summ_core.models.rnn.config import RnnConfig
from summ_core.models.selector.config import SelectorConfig
from summ_core.models.signals import ATTENTION
from summ_core.models.two_stage import TwoStage

_STAGES: dict[type, Stage] = {
    encoders.Encoder: "encoder",
    parts.Refiner: "gate",
    TwoStage: "gate",  # its extractor, too, stands between the text and the decoder
    parts.AttentionRule: "attention",
    readouts.OutputWeights: "output",
    head_parts.Softmax: "output",
}
_SCORES = {
    "dot": r"s_t^\top h_j",
    "general": r"s_t^\top W h_j",
    "concat": r"v^\top \tanh(W_h h_j + W_s s_t)",
    "none": "0",
}
_READS = "It turns each word into a state: a list of numbers for that word in its context."
_LOOKS = (
    "Before each word, the decoder scores every word of the text. It then reads their states in "
    "those proportions, as one context."
)
_LOOKS_ALIKE = "Every word has the same weight at every step, so the decoder gets one fixed memory."
_WRITES = "It keeps a state for the summary so far, and joins that with what attention has read."


def stages_of(mechanism: Mechanism) -> list[Stage]:
    """List the stages that a mechanism's parts fill, in the order that it declares them."""
    if mechanism.is_network:
        return ["encoder", "attention", "decoder"]
    return list(dict.fromkeys(map(_stage_of, mechanism.loaded().parts))) or ["decoder"]


def _stage_of(part: type[Any]) -> Stage:
    return next((stage for kind, stage in _STAGES.items() if issubclass(part, kind)), "decoder")


def _described(mechanism: Mechanism) -> PartInfo:
    """Describe a mechanism as a `PartInfo`, the record that a trace lists.

    Its stage (place in the model) is that of its first part with signals, or else of its first
    part.
    """
    kinds = mechanism.loaded().parts
    shown = [_stage_of(part) for part in kinds if part.signals]
    return PartInfo(
        name=mechanism.name,
        stage=(shown or stages_of(mechanism))[0],
        title=mechanism.title.replace("_", " "),
        purpose=mechanism.problem,
        equation=mechanism.equation,
        signals=tuple(x.name for part in kinds for x in part.signals if x is not ATTENTION),
    )


def part_info(name: str) -> PartInfo:
    """Describe the mechanism called `name` as a `PartInfo`, the record that a trace lists."""
    if name not in mechanisms():
        raise SummscopeError(f"There is no mechanism named {name}.")
    return _described(mechanisms()[name])


def _own(stage: Stage, purpose: str, equation: str, **more: Any) -> PartInfo:
    return PartInfo(
        name=stage, stage=stage, title=stage, purpose=purpose, equation=equation, **more
    )


def _attention(score: str, kind: str, purpose: str = _LOOKS) -> PartInfo:
    equation = rf"\alpha_{{t,j}} = \operatorname{{softmax}}_j \, {score}"
    return _own("attention", purpose, equation, kind=kind)


@singledispatch
def parts_of(config: Architecture) -> tuple[PartInfo, ...]:
    return tuple(map(_described, config.active))


@parts_of.register
def _of_rnn(config: RnnConfig) -> tuple[PartInfo, ...]:
    cell, looks = config.rnn.upper(), _LOOKS_ALIKE if config.attention == "none" else _LOOKS
    read = rf"h_j = \operatorname{{Bi{cell}}}(x)_j"
    write = rf"s_t = \operatorname{{{cell}}}(s_{{t-1}}, y_{{t-1}}, z_{{t-1}}), \quad "
    return (
        _own("encoder", _READS, read, kind=cell),
        _attention(_SCORES[config.attention], config.attention, looks),
        _own("decoder", _WRITES, write + r"z_t = \sum_j \alpha_{t,j} h_j", kind=cell),
        *(_in_rnn(mechanism, config) for mechanism in config.active),
    )


def _in_rnn(mechanism: Mechanism, config: RnnConfig) -> PartInfo:
    part = _described(mechanism)
    if not mechanism.losses or any(kind.fits(config) for kind in mechanism.parts):
        return part
    purpose = f"{part.purpose} This model has the loss alone, so it acts only through training."
    return part.model_copy(update={"kind": "loss", "purpose": purpose})


@parts_of.register
def _of_network(config: NetworkConfig) -> tuple[PartInfo, ...]:
    (network,) = config.active
    (built,) = network.loaded().parts
    stack = {"kind": network.title, "layers": config.layers if issubclass(built, Layered) else None}
    return (
        _own("encoder", _READS, r"h_j = \operatorname{encoder}(x)_j", **stack),
        _attention(r"\operatorname{score}(s_t, h_j)", ""),
        _own("decoder", network.problem, network.equation, **stack),
        *([_described(mechanisms()["pointer"])] if config.pointer else []),
    )


@parts_of.register
def _of_selector(config: SelectorConfig) -> tuple[PartInfo, ...]:
    return (
        _own(
            "encoder",
            _READS + " A GRU over the sentences then adds their places in the whole.",
            r"h_j = \operatorname{Transformer}(x)_j",
            kind="Transformer",
            layers=config.layers,
        ),
        PartInfo(
            name="gate",
            stage="gate",
            title="selective gate",
            purpose="It scales each word's state, so that the decoder gets little of what a "
            "summary leaves out. Its mean is trained to be the chance that a person's summary has "
            "the word.",
            equation=r"\tilde h_j = h_j \odot g_j, \quad g_j = \sigma(W h_j + U s_i + b)",
            signals=("gate_openness",),
        ),
        PartInfo(
            name="coverage",
            stage="attention",
            title="coverage",
            purpose="A word that the summary has already earns little a second time, so a "
            "sentence loses points for repeating it. G sums the gate's openness over its words.",
            equation=r"-w G_{said} - \text{key fact} \, (G_{said} / G)^2",
        ),
        _own(
            "decoder",
            "At each step it takes one whole sentence, or stops, which scores nothing.",
            r"P(i) = \operatorname{softmax}_i \, S_{t,i}",
        ),
    )


def parts_of_pretrained(config: Any, decoder_layers: int) -> tuple[PartInfo, ...]:
    """Describe a Hugging Face model's encoder, attention and decoder.

    `config` is that library's own, and `decoder_layers` is how many layers the decoder has.
    """
    layers, reads = 0, "It has no encoder: the decoder's own layers read the text, left to right."
    if config.is_encoder_decoder:
        layers, reads = getattr(config, "encoder", config).num_hidden_layers, _READS
    each = "Each head of each layer has an attention of its own; unless one is picked, this is"
    write = r"s_t = \operatorname{Transformer}(y_{<t}, h), \quad z_t = \sum_j \alpha_{t,j} W h_j"
    read = r"h_j = \operatorname{Transformer}(x)_j"
    score = r"\frac{(W_{query} s_t)^\top W_{key} h_j}{\sqrt{\text{width}}}"
    return (
        _own("encoder", reads, read, kind="Transformer", layers=layers),
        _attention(score, "", f"{_LOOKS} {each} their mean."),
        _own("decoder", _WRITES, write, kind="Transformer", layers=decoder_layers),
    )
