"""Labels on sentences, from which the sentence selector learns what ROUGE cannot teach it.

python -m benchmarks.sentence_labels sheet CORPUS FOLDER [--first N] [--count N]
python -m benchmarks.sentence_labels collect OUT.jsonl FOLDER...

`sheet` writes numbered sentences for a labeller, 25 texts a file. For each sheet N.txt, the
labeller writes N.labels as docs/training.md describes. `collect` keeps the numbers, and no text.
"""

import argparse
import json
import re
from pathlib import Path

from summ_core.io.cleaning import strip_page_furniture
from summ_core.io.corpus import read_corpus
from summ_core.summary.intake import take_in
from summ_core.training.sentence_labels import SentenceLabels, sentence_spans, text_id

TEXTS_A_SHEET = 25
SENTENCES_A_TEXT = 26


def write_sheets(texts: list[str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for sheet, first in enumerate(range(0, len(texts), TEXTS_A_SHEET)):
        lines, key = [], []
        for number, text in enumerate(texts[first : first + TEXTS_A_SHEET]):
            page = strip_page_furniture(text)
            spans = sentence_spans(take_in(page))[:SENTENCES_A_TEXT]
            lines.append(f"\nTEXT {number}")
            lines += (f"{n} {' '.join(page[a:b].split())}" for n, (a, b) in enumerate(spans))
            key.append({"id": text_id(text), "spans": spans})
        (folder / f"{sheet}.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
        (folder / f"{sheet}.json").write_text(json.dumps(key), encoding="utf-8")


def read_labels(file: Path) -> list[SentenceLabels]:
    key, found = json.loads(file.with_suffix(".json").read_bytes()), []
    for line in filter(str.strip, file.read_text(encoding="utf-8").splitlines()):
        number, *fields = line.split("|")
        main, worth, debris, needs = (field.split()[1:] for field in fields)
        pairs = (item.split(":") for item in needs)
        values = {
            "main": main,
            "key": worth,
            "debris": debris,
            "needs": {later: re.findall(r"\d+", earlier) for later, earlier in pairs},
        }
        found.append(SentenceLabels.parse(key[int(number)] | values, f"{file}, text {number}"))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    sheet = commands.add_parser("sheet")
    sheet.add_argument("corpus", type=Path)
    sheet.add_argument("folder", type=Path)
    sheet.add_argument("--first", type=int, default=0)
    sheet.add_argument("--count", type=int, default=200)
    collect = commands.add_parser("collect")
    collect.add_argument("out", type=Path)
    collect.add_argument("folders", type=Path, nargs="+")
    args = parser.parse_args()
    if args.command == "sheet":
        examples = read_corpus(args.corpus)[args.first : args.first + args.count]
        write_sheets([example.text for example in examples], args.folder)
        return
    files = (file for folder in args.folders for file in sorted(folder.glob("*.labels")))
    lines = [labels.model_dump_json() + "\n" for file in files for labels in read_labels(file)]
    args.out.write_text("".join(lines), encoding="utf-8")
    print(f"{len(lines):,} texts")


if __name__ == "__main__":
    main()
