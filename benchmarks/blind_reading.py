"""Counts from a blind reading of summaries.

python -m benchmarks.blind_reading write TEXTS OUT.json MODEL [--first N] [--set NAME=JSON]
python -m benchmarks.blind_reading sheet TEXTS FOLDER SUMMARIES.json... [--first N]
python -m benchmarks.blind_reading count FOLDER

`write` saves one system's summaries of 100 texts, and runs with an earlier release too. `sheet`
shuffles several systems' into sheet.txt for the reader, and writes key.json, which the reader must
not see. A system is named for its file. The reader writes any of these:

- labels.json, as in {"0A": ["dangling"], "0B": []}, by the faults in docs/models.md;
- ranks.json, as in {"0A": 2, "0B": 1}, where 1 is the best summary and equals share a rank;
- facts.json, as in {"0A": [1, 3], "0B": []}, with the key facts that each holds, if the texts
  list their `facts`.
"""

import argparse
import json
import random
from itertools import combinations
from pathlib import Path
from string import ascii_uppercase

import pandas as pd

import summ_core

TEXTS = 100
FAULTS = ("false", "broken", "dangling", "missed", "debris")


def read_texts(file: Path, first: int) -> pd.DataFrame:
    table = pd.read_json(file, lines=True).rename(columns={"article": "text"})
    return table.drop_duplicates("text")[first : first + TEXTS].reset_index()


def write_sheet(texts: pd.DataFrame, files: list[Path], folder: Path) -> None:
    summaries = {file.stem: json.loads(file.read_bytes()) for file in files}
    shuffler = random.Random(7)
    key, lines = {}, []
    for number, row in texts.iterrows():
        systems = list(summaries)
        shuffler.shuffle(systems)
        lines.append(f"TEXT {number}\n{row['text']}")
        lines += (f"FACT {n}: {fact}" for n, fact in enumerate(row.get("facts", ()), 1))
        for letter, system in zip(ascii_uppercase, systems, strict=False):
            key[f"{number}{letter}"] = system
            lines.append(f"SUMMARY {number}{letter}: {summaries[system][number]}")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "sheet.txt").write_text("\n\n".join(lines), encoding="utf-8")
    (folder / "key.json").write_text(json.dumps(key), encoding="utf-8")


def count(folder: Path) -> None:
    found = {file.stem: json.loads(file.read_bytes()) for file in folder.glob("*.json")}
    table = pd.DataFrame(found)  # a row for each summary
    if "labels" in table:
        faults = {fault: [fault in labels for labels in table["labels"]] for fault in FAULTS}
        marks = pd.DataFrame({"clean": table["labels"].map(len) == 0} | faults)
        print(marks.groupby(table["key"]).sum().to_string())
    if "facts" in table:
        print(table["facts"].map(len).groupby(table["key"]).sum().to_string())
    if "ranks" in table:
        ranks = table.assign(text=table.index.str[:-1]).pivot(index="text", columns="key")["ranks"]
        for one, other in combinations(ranks, 2):
            wins, losses = (ranks[one] < ranks[other]).sum(), (ranks[one] > ranks[other]).sum()
            print(f"{one} against {other}: better {wins} times, worse {losses}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    write, sheet = commands.add_parser("write"), commands.add_parser("sheet")
    for command in (write, sheet):
        command.add_argument("texts", type=Path)
        command.add_argument("out", type=Path)
        command.add_argument("--first", type=int, default=0, help="the number of the first text")
    write.add_argument("model")
    write.add_argument("--set", action="append", default=[], help="a search setting")
    sheet.add_argument("summaries", type=Path, nargs="+")
    commands.add_parser("count").add_argument("folder", type=Path)
    args = parser.parse_args()
    if args.command == "count":
        count(args.folder)
    elif args.command == "sheet":
        write_sheet(read_texts(args.texts, args.first), args.summaries, args.out)
    else:
        settings = {name: json.loads(value) for name, value in (x.split("=") for x in args.set)}
        texts = read_texts(args.texts, args.first)["text"]
        summaries = summ_core.load(args.model).summarize_many(texts, **settings)
        args.out.write_text(json.dumps([summary.text for summary in summaries]), encoding="utf-8")


if __name__ == "__main__":
    main()
