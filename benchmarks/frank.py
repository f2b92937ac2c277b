"""FRANK's summaries and people's judgements of them (Pagnoni et al. 2021), and how to score one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from summ_core import read_table
from summ_core.io.corpus import find_files

Row = dict[str, Any]
CORPORA = ("cnndm", "xsum")


def read_frank(data: Path, part: str) -> list[Row]:
    (path,) = find_files(data, [f"frank/{part}.jsonl*"])
    return read_table(path).rows


def auc(scores: Sequence[float], rows: Sequence[Row]) -> float:
    """The chance that a summary with no error scores above one with an error; ties count half."""
    values, is_true = np.array(scores), np.array([row["factuality"] == 1 for row in rows])
    return float(np.mean(np.sign(values[is_true][:, None] - values[~is_true]) + 1) / 2)


def auc_by(scores: Sequence[float], rows: Sequence[Row], column: str) -> dict[str, float]:
    groups: dict[str, list[int]] = {}
    for number, row in enumerate(rows):
        groups.setdefault(row[column], []).append(number)
    return {
        name: round(auc([scores[i] for i in group], [rows[i] for i in group]), 3)
        for name, group in groups.items()
    }
