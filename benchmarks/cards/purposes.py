"""What each method is for, as something to measure in a summary."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from benchmarks.cards import measures
from benchmarks.cards.measures import Scale
from summ_core.models.methods import MethodInfo


class Purpose(NamedTuple):
    scale: Scale
    before: Mapping[str, Any] = {}  # search settings
    after: Mapping[str, Any] = {}  # beside the method's own
    limit: str = ""
    baseline: str = ""  # in place of the method's own


# By default an unknown word is replaced by the most attended, which does a pointer's work for it.
_UNREPLACED = {"unknown": "keep"}
_ALL_SHOWN = {"beam_size": measures.VARIETY.candidates}
_BY_METHOD = {
    "feats2s": Purpose(measures.RARE),
    "distraction": Purpose(measures.SAID_TWICE),
    "gate": Purpose(measures.STRAY),
    "global_encoding": Purpose(measures.STRAY),
    "agents": Purpose(measures.LATE),
    "bottom_up": Purpose(measures.LONGEST_COPY),
    "length_control": Purpose(measures.OFF_TARGET, {}, {"target_length": measures.TARGET_LENGTH}),
    "mert": Purpose(measures.INVENTED),
    "mmi": Purpose(measures.KEPT),
    "mmr": Purpose(measures.VARIETY, {"groups": 4, "group_penalty": 2.0}),
    "weight_sharing": Purpose(measures.ROUGE_2, limit="It is there to save weights"),
    "coarse_to_fine": Purpose(measures.ROUGE_2, limit="It is there to save work"),
}
_BY_GROUP = {
    # The pointer-generator copies too, so only a model with no pointer shows what these are for.
    "Copying": Purpose(measures.RARE, _UNREPLACED, _UNREPLACED, baseline="s2s-att"),
    "Repetition": Purpose(measures.REPEATS),
    "Decoding": Purpose(measures.VARIETY, _ALL_SHOWN, _ALL_SHOWN),
    "Without recurrence": Purpose(measures.ROUGE_1, limit="It is there to train in parallel"),
}


def purpose_of(method: MethodInfo, task: str) -> Purpose:
    """A method with no narrower purpose is there to come closer to a person's summary."""
    closeness = Purpose(measures.ROUGE_1 if task == "headline" else measures.ROUGE_2)
    return _BY_METHOD.get(method.name) or _BY_GROUP.get(method.group, closeness)
