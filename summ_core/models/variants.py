"""Variant ids, such as C10101-gru and seass-pointer, read and written."""

import re
from collections.abc import Collection
from typing import Any

from summ_core.models.registry import mechanisms

_LETTERS = {"general": "G", "dot": "D", "concat": "C"}
_DIGITS = ("pointer", "temporal", "intra_decoder", "weight_sharing", "coverage")
_NATS_ID = re.compile(r"([GDC])([01]{5})(-gru)?(-gate)?")
_SEASS_ID = re.compile(r"(seass|s2s-att)(-pointer)?")


def variant_id(family: str, attention: str, rnn: str, mechanisms: Collection[str]) -> str:
    """Build a variant id, such as C10101-gru, ignoring mechanisms that ids cannot express.

    The letter is the kind of attention. The digits are 1 or 0 for pointer, temporal attention,
    intra-decoder attention, weight sharing and coverage. The SEASS family has names instead, such
    as seass-pointer.
    """
    if family == "seass":
        variant = "seass" if "gate" in mechanisms else "s2s-att"
        return f"{variant}-pointer" if "pointer" in mechanisms else variant
    variant = _LETTERS[attention] + "".join("1" if x in mechanisms else "0" for x in _DIGITS)
    if rnn == "gru":
        variant += "-gru"
    if "gate" in mechanisms:
        variant += "-gate"
    return variant


def named_variants() -> dict[str, tuple[str, dict[str, Any]]]:
    """Map each named variant to its base variant, and the settings that it changes there."""
    return {
        x.model: (x.modifies or x.baseline, {**x.switch, **x.mends})
        for x in mechanisms().values()
        if x.listed
        and not x.is_network
        and not (_NATS_ID.fullmatch(x.model) or _SEASS_ID.fullmatch(x.model))
    }


def settings_of(variant: str) -> dict[str, Any]:
    if match := _NATS_ID.fullmatch(variant):
        (attention,) = (name for name, letter in _LETTERS.items() if letter == match[1])
        on = {name: digit == "1" for name, digit in zip(_DIGITS, match[2], strict=True)}
        settings = {
            "attention": attention,
            "rnn": "gru" if match[3] else "lstm",
            "gate": bool(match[4]),
        }
    elif match := _SEASS_ID.fullmatch(variant):
        on = {"pointer": bool(match[2])}
        settings = {"family": "seass", "rnn": "gru", "gate": match[1] == "seass"}
    elif variant in named_variants():
        base, changes = named_variants()[variant]
        return settings_of(base) | changes
    else:
        raise ValueError(
            f"{variant!r} is not a variant; ids look like C10101, G11000-gru, C10001-gate, "
            f"seass or s2s-att-pointer, and the named ones are {', '.join(named_variants())}"
        )
    return {"head": "pointer-generator" if on.pop("pointer") else "softmax", **settings, **on}
