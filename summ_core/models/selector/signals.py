"""What a selector makes of a text before it chooses anything."""

from summ_core.models.signals import Signal

_POINTER = Signal(
    "attention",
    ("summary", "source"),
    "Where the decoder pointed when it chose each word's sentence. A sentence's share is spread "
    "over its words by how open their gates are.",
    chart="Attention map",
    equation=r"\alpha_{t,j} = \operatorname{softmax}_i(S_{t,i}) \, "
    r"\bar g_j / \sum_{k \in i} \bar g_k",
    featured=False,
)
_OPENNESS = Signal(
    "gate_openness",
    ("source",),
    "How much of each word the gate passes. It was trained to be the chance that a person's "
    "summary has the word.",
    chart="Selective gate",
    label="Gate openness",
    equation=r"g_j = \sigma(W h_j + U s_i + b)",
    featured=False,
)
_RATINGS = {
    "main_point": "states the main point",
    "key_fact": "holds a key fact",
    "stands_alone": "stands alone",
    "debris": "is filler, such as a caption",
}
SIGNALS = (
    _POINTER,
    _OPENNESS,
    *(
        Signal(
            name,
            ("sentences",),
            "The chances that the model gives each sentence, from its gated words alone.",
            chart="Ratings",
            label=label,
            featured=False,
        )
        for name, label in _RATINGS.items()
    ),
)
