"""The visitor's judgements, each of which belongs to one summary of one text."""

from hashlib import sha256
from typing import Literal, NamedTuple, get_args

Verdict = Literal["correct", "wrong", "unsure"]
LABELS: tuple[Verdict, ...] = get_args(Verdict)


class Label(NamedTuple):
    verdict: Verdict | None  # None takes back a label that came with the table
    # No table holds a model's summary, and the model may never write it again.
    model: str = ""
    summary: str = ""


Labels = dict[str, Label]  # by `label_key`


def digest(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def label_key(text: str, summary: str) -> str:
    """Return the key under which a summary's label is stored: hashes of `text` and `summary`.

    The label thus follows the pair to any row, column or table.
    """
    return f"{digest(text)}-{digest(summary)}"


def given(labels: Labels) -> Labels:
    """Return the labels that have a verdict, leaving out any that the visitor has withdrawn."""
    return {key: label for key, label in list(labels.items()) if label.verdict}
