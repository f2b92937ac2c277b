"""Fault counts from a blind reading of summaries.

python -m benchmarks.blind_reading sheet DATA FOLDER {article,headline} [--stories frank]
python -m benchmarks.blind_reading sheet STORIES.jsonl FOLDER defaults
python -m benchmarks.blind_reading count FOLDER

`sheet` writes sheet.txt for the reader and key.json, which the reader must not see. The reader
writes labels.json, as in {"0A": ["dangling"], "0B": []}, by the faults in docs/models.md.
A file of your own has a story's `text` on each line.
"""

import argparse
import json
import random
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import pandas as pd

import summ_core

STORIES = 100
# Each with its first story that took no part in a choice.
CORPORA = {"cnn": ("cnndm/raw_cased.jsonl.xz", 400), "frank": ("frank/test.jsonl.xz", 0)}
FAULTS = ("false", "broken", "dangling", "missed", "debris")
# Each reading's systems: a model and its search settings.
READINGS: dict[str, dict[str, tuple[str, dict[str, Any]]]] = {
    "article": {
        "article": ("article", {}),
        "article, writing freely": ("article", {"copy_constraint": False}),
        "lead-3": ("lead-3", {}),
    },
    "headline": {
        "headline": ("headline", {}),
        "headline, writing freely": ("headline", {"whole_phrases": False}),
    },
    "defaults": {"article": ("article", {}), "headline": ("headline", {})},
}


def write_sheet(stories: list[str], reading: str, folder: Path) -> None:
    summaries = {
        system: summ_core.load(model).summarize_many(stories, **settings)
        for system, (model, settings) in READINGS[reading].items()
    }
    shuffler = random.Random(7)
    key, lines = {}, []
    for number, story in enumerate(stories):
        systems = list(summaries)
        shuffler.shuffle(systems)
        lines.append(f"STORY {number}\n{story}")
        for letter, system in zip(ascii_uppercase, systems, strict=False):
            key[f"{number}{letter}"] = system
            lines.append(f"SUMMARY {number}{letter}: {summaries[system][number].text}")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "sheet.txt").write_text("\n\n".join(lines), encoding="utf-8")
    (folder / "key.json").write_text(json.dumps(key), encoding="utf-8")


def count_faults(folder: Path) -> pd.DataFrame:
    key = json.loads((folder / "key.json").read_bytes())
    labels = json.loads((folder / "labels.json").read_bytes())
    rows = [
        {"system": system, "clean": not labels[item]} | {f: f in labels[item] for f in FAULTS}
        for item, system in key.items()
    ]
    return pd.DataFrame(rows).groupby("system").sum()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    sheet = commands.add_parser("sheet")
    sheet.add_argument("data", type=Path)
    sheet.add_argument("folder", type=Path)
    sheet.add_argument("reading", choices=READINGS)
    sheet.add_argument("--stories", choices=CORPORA, default="cnn")
    sheet.add_argument("--first", type=int, help="the number of the first story")
    commands.add_parser("count").add_argument("folder", type=Path)
    args = parser.parse_args()
    if args.command == "count":
        print(count_faults(args.folder).to_string())
        return
    if args.data.is_file():
        write_sheet(list(pd.read_json(args.data, lines=True)["text"]), args.reading, args.folder)
        return
    file, first = CORPORA[args.stories]
    corpus = pd.read_json(args.data / file, lines=True)
    is_news = corpus["corpus"] == "cnndm" if "corpus" in corpus else slice(None)
    stories = list(corpus["article"][is_news].unique())[
        first if args.first is None else args.first :
    ]
    write_sheet(stories[:STORIES], args.reading, args.folder)


if __name__ == "__main__":
    main()
