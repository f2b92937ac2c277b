"""Attention at points in a small model's training. `benchmarks/record_training.py` records it."""

from pathlib import Path

from summ_core.schema import Schema

SNAPSHOTS_FILE = Path(__file__).with_name("snapshots.json")


class Snapshot(Schema):
    pairs_seen: int
    attention: list[list[int]]  # [T, S] in hundredths, while it is fed `summary_tokens`
    written: str  # what it writes when left to itself


class Snapshots(Schema):
    format_version: int = 1
    source_tokens: list[str]
    summary_tokens: list[str]
    snapshots: list[Snapshot]


def read_snapshots(path: Path = SNAPSHOTS_FILE) -> Snapshots:
    return Snapshots.model_validate_json(path.read_bytes())
