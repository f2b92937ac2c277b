"""Keeping a chat model's reasoning out of its summary."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch


class Marks(NamedTuple):
    """A model writes these marks around its reasoning."""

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
    """Return the marks of a model that reasons even when its template is told that it should not.

    Either the template opens the reasoning at the end of `asked`, or the model does so itself.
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
    """Add an empty reasoning to a prompt's ending, so that the model goes on with its answer."""
    if not ending.rstrip().endswith(marks.opening):
        ending += marks.opening
    return ending.rstrip() + marks.gap + marks.closing + marks.gap


def answer_start(actions: Sequence[int], tokenizer: Any, marks: Marks | None) -> int:
    """Count the first actions that are reasoning: all of them, if it opens and never closes."""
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
