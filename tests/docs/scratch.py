"""The fictional files that the examples name, and recipes and studies cut to a step."""

import csv
import json
import lzma
import shutil
from pathlib import Path

import openpyxl
import tomli_w
import transformers

from tests.docs.pages import ROOT
from tests.documents.samples import pdf

STORY = (
    "The Nordlys ferry ran aground near Port Ellin on Tuesday. Rescuers pulled 214 people from "
    "the deck. Nobody was hurt, the harbour master said. The ferry will be towed on Friday."
)
SUMMARY = "The Nordlys ferry ran aground on Tuesday. Nobody was hurt."
CORPUS = "articles.csv"

_CLOSURES = [("museum", "six"), ("library", "two"), ("pool", "ten")]
_TEXTS = [
    f"The council said on Friday that the {place} will close for {count} days. "
    f"Workers will mend the roof of the {place}. Tickets stay valid until June."
    for place, count in _CLOSURES
]
_SUMMARIES = [f"The {place} will close for {count} days." for place, count in _CLOSURES]
_FIRST_SYSTEM = [text.split(". ")[0] + "." for text in _TEXTS]
_SECOND_SYSTEM = [f"The {place} has burnt down." for place, _ in _CLOSURES]
_CORPORA = {
    "cnndm": ["train-00", "train-01", "validation", "test"],
    "gigaword": ["train", "validation", "test"],
    "google_compression": ["train", "test"],
    "duc2004": ["test"],
    "ag_news": ["train"],
    "dialogsum": ["train"],
    "gigaword_cased": ["train"],
    "reuters21578": ["train"],
    "scitldr": ["train"],
}


def write_files():
    """Fill the working folder."""
    for name in ("story.txt", "folder/story.txt"):
        _write(name, STORY)
    _write("summary.txt", SUMMARY)
    _write("ours.txt", "\n".join(_FIRST_SYSTEM))
    _write("theirs.txt", "\n".join(_SECOND_SYSTEM))
    Path("report.pdf").write_bytes(pdf())
    Path("docs").mkdir()
    shutil.copy(ROOT / "docs/notices.csv", "docs")

    pairs = {"text": _TEXTS, "summary": _SUMMARIES}
    systems = dict.fromkeys(("ours", "new"), _FIRST_SYSTEM)
    systems |= dict.fromkeys(("theirs", "old"), _SECOND_SYSTEM)
    tables = {CORPUS: pairs, "outputs.csv": pairs | systems, "test.csv": pairs | systems}
    for name, columns in tables.items():
        with open(name, "w", newline="") as file:
            csv.writer(file).writerows(_rows(columns))
    book = openpyxl.Workbook()
    for row in _rows(pairs):
        book.active.append(row)
    book.save("articles.xlsx")

    rows = [{"text": a, "summary": b} for a, b in zip(_TEXTS, _SUMMARIES, strict=True)]
    for corpus, parts in _CORPORA.items():
        for part in parts:
            write_corpus(f"DATA/{corpus}/{part}.jsonl.xz", rows)
    for part in ("DATA/train", "DATA/validation", "DATA/test", "test"):
        _write(f"{part}.jsonl", "\n".join(map(json.dumps, rows)))


def write_corpus(name, rows):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    with lzma.open(name, "wt", preset=0) as file:
        file.write("\n".join(map(json.dumps, rows)))


def _rows(columns):
    return [tuple(columns), *zip(*columns.values(), strict=True)]


def _write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text + "\n", "utf-8")


def write_short_recipe(recipe, file, tokenizer_folder):
    if "encoder" in recipe.get("model", {}):
        recipe["model"] |= _tiny_encoder(tokenizer_folder)
    if labelled := recipe["data"].get("labelled"):  # only the fictional texts are here
        recipe["data"]["labelled"] = [x for x in labelled if x.startswith("summscope:")][:1]
    _write(file, tomli_w.dumps(_shortened(recipe)))


def write_short_study(study, file):
    """Keep the first two rows, each with one seed."""
    study["recipe"] = _shortened(study["recipe"])
    study["rows"] = [row | {"seeds": [1]} for row in study["rows"][:2]]
    for test in study["tests"]:
        test.pop("rows", None)
    _write(file, tomli_w.dumps(study))


def _shortened(recipe):
    for stage in recipe["stages"]:
        stage.pop("epochs", None)
        stage |= {"steps": 1, "batch_size": 2}
    recipe.setdefault("training", {})["validation_examples"] = 1
    return recipe


def _tiny_encoder(tokenizer_folder):
    """Save a random BERT, and return the settings with which a selector starts from it."""
    tokenizer = transformers.BertTokenizer.from_pretrained(tokenizer_folder)
    sizes = {"hidden_size": 16, "intermediate_size": 64, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(tokenizer), num_hidden_layers=1, **sizes)
    for part in (tokenizer, transformers.BertModel(config)):
        part.save_pretrained("bert")
    return {"encoder": "bert", "embedding_size": 16, "heads": 2, "layers": 1}
