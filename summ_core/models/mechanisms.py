"""The papers' mechanisms by their plain names."""

from summ_core.models.config import ModelConfig

MECHANISMS = {
    "pointer": "pointer",
    "temporal": "temporal attention",
    "intra_decoder": "intra-decoder attention",
    "weight_sharing": "weight sharing",
    "coverage": "coverage",
    "gate": "selective gate",
}


def describe(config: ModelConfig) -> str:
    family = (
        "SEASS's GRU model" if config.family == "seass" else f"NATS's {config.rnn.upper()} model"
    )
    parts = [MECHANISMS[name] for name in config.mechanisms if name in MECHANISMS]
    return f"{family} with {', '.join([f'{config.attention} attention', *parts])}."
