"""What a model with a pointer would have generated, apart from what it copied."""

from collections.abc import Sequence
from typing import Any

from summ_core.engine.engine import Engine
from summ_core.explain.trace import Alternative
from summ_core.models.protocol import Forced
from summ_core.text.document import Document

_LIKELIEST = 3


def mixing_fields(
    engine: Engine,
    part: Document,
    forced: Forced,
    actions: Sequence[int],
    steps: Sequence[int],
    alternatives: Sequence[Sequence[Alternative]],
) -> dict[str, Any]:
    """Return the trace fields that separate a pointer model's generating from its copying.

    The field `vocabulary` has the likeliest words to generate at each summary word. The field
    `alternatives` is the given ones, each with the part of its probability that is generated.
    `forced` is the model's pass through `actions`, and `steps` has the index of each word's first
    action.
    """
    if forced.generating is None:
        return {}
    generating = forced.generating[0, list(steps)].detach().cpu()  # [T, V]
    own = generating / generating.sum(1, keepdim=True).clamp(min=1e-38)
    size, vocabulary, divided = own.shape[1], [], []
    for word, likeliest in enumerate(own.topk(_LIKELIEST).indices.tolist()):
        listed = dict.fromkeys([*likeliest, actions[steps[word]]])
        vocabulary.append(
            [
                Alternative(
                    word=engine.codec.label(action, part),
                    probability=float(own[word, action]),
                    action=action,
                    ends=action in engine.codec.ends,
                )
                for action in listed
                if action < size
            ]
        )
        shares = (generating[word, x.action] if x.action < size else 0 for x in alternatives[word])
        divided.append(
            [
                option.model_copy(update={"generated": float(share)})
                for option, share in zip(alternatives[word], shares, strict=True)
            ]
        )
    return {"vocabulary": vocabulary, "alternatives": divided}
