"""Keeping a chat model's reasoning out of its summary."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch


class Marks(NamedTuple):
    """These are the tags that a chat model writes around its reasoning, such as <think>."""

    opening: str
    closing: str
    gap: str = "\n\n"  # that it was trained to write beside the closing mark


_KNOWN = (
    Marks("<think>", "</think>"),
    Marks("<thought>", "</thought>"),
    Marks("<seed:think>", "</seed:think>", ""),
    Marks("[THINK]", "[/THINK]", ""),
    Marks(
        "<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>", ""
    ),
)
_LONGEST_OPENING = 16  # pieces


@torch.no_grad()
def reasoning_marks(asked: str, tokenizer: Any, network: Any) -> Marks | None:
    """Return the tags that a model puts around its reasoning, or None if it does not reason.

    `asked` is a prompt whose template was told to turn reasoning off. A model reasons anyway if the
    template opens the reasoning at the end of `asked`, or if the model does so itself.
    """
    for marks in _KNOWN:
        if asked.rstrip().endswith(marks.opening):
            return marks
    ids = tokenizer(asked, add_special_tokens=False, verbose=False)["input_ids"]
    written: list[int] = []
    for _ in range(_LONGEST_OPENING):
        inputs = torch.tensor([ids + written], device=network.device)
        written.append(int(network(inputs, logits_to_keep=1).logits[0, -1].argmax()))
        text = tokenizer.decode(written).lstrip()
        if not any(marks.opening.startswith(text) for marks in _KNOWN) or _opened_by(text):
            break
    return _opened_by(text)


def without_reasoning(ending: str, marks: Marks) -> str:
    """Append an empty reasoning block to a prompt's `ending`, so that the model answers at once."""
    if not ending.rstrip().endswith(marks.opening):
        ending += marks.opening
    return ending.rstrip() + marks.gap + marks.closing + marks.gap


def answer_start(actions: Sequence[int], tokenizer: Any, marks: Marks | None) -> int:
    """Return the index of the first action after the model's reasoning, or 0 if it has none.

    If the reasoning opens and never closes, the result is the number of actions.
    """
    whole = tokenizer.decode(list(actions))
    opened = _opened_by(whole)
    marks = opened or marks
    if marks is None or marks.closing not in whole:
        return len(actions) if opened else 0
    closing = marks.closing
    return bisect_left(
        range(len(actions)), True, key=lambda n: closing in tokenizer.decode(list(actions[:n]))
    )


def _opened_by(text: str) -> Marks | None:
    return next((marks for marks in _KNOWN if text.lstrip().startswith(marks.opening)), None)
