"""The claims that the checker learns from, each with the words that are wrong."""

import json
import lzma
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from summ_core.check.statements import statements_in

FICTIONAL = Path(__file__).with_name("fictional-claims.jsonl.xz")
PAIRS = Path(__file__).with_name("fictional-pairs.jsonl.xz")  # shorter, and mostly minimal edits
FAMILIES = Path(__file__).with_name("fictional-families.jsonl.xz")  # with true rewordings too
REMARKS = Path(__file__).with_name("remarks.txt")  # they claim nothing, whatever the text

_MARK = re.compile(r"\[\[(\w+):(.+?)\]\]")
_TRUE_FOR_EACH_WRONG = 2  # RAGTruth's sentences are mostly true
_LONGEST_TEXT = 600  # words, so that all claims of a text have the same windows
_SHARED = 0.8  # of a highlight's words; with fewer in its story, it often adds a fact


class Error(NamedTuple):
    start: int
    end: int
    kind: str | None = None  # only the fictional claims say


class Claim(NamedTuple):
    text: str
    errors: tuple[Error, ...] = ()
    is_claim: bool = True


class Case(NamedTuple):
    text: str
    claims: list[Claim]


def read_rows(file: Path) -> list[dict[str, Any]]:
    with lzma.open(file, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def by_text(rows: list[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row["text"]].append(row)
    return groups


def fictional(file: Path, draw: random.Random) -> Iterator[Case]:
    remarks = REMARKS.read_text(encoding="utf-8").splitlines()
    for row in read_rows(file):
        claims = [unmarked(respaced(claim, draw)) for claim in row["claims"]]
        no_claims = [*row["no_claims"], *draw.sample(remarks, 2)]
        yield Case(row["text"], claims + [Claim(x, is_claim=False) for x in no_claims])


def respaced(claim: str, draw: random.Random) -> str:
    """Small summarizers that write in lower case often write tokens apart, too."""
    if claim.islower() and draw.random() < 0.5:
        return re.sub(r"(?<=\S)([,.](?= |$)|'s\b)", r" \1", claim)
    return claim


def unmarked(claim: str) -> Claim:
    errors = []
    while mark := _MARK.search(claim):
        errors.append(Error(mark.start(), mark.start() + len(mark[2]), mark[1]))
        claim = claim[: mark.start()] + mark[2] + claim[mark.end() :]
    return Claim(claim, tuple(errors))


def summedits(data: Path) -> Iterator[Case]:
    """In a summary that is not supported, all edited words count as wrong."""
    for text, rows in by_text(read_rows(data / "summedits/train.jsonl.xz")).items():
        claims: dict[str, Claim] = {}
        for row in sorted(rows, key=lambda row: row["supported"]):  # so that a true reading stays
            errors = [] if row["supported"] else _edits(row["summary"], row["original"])
            claims |= {claim.text: claim for claim in _sentences(row["summary"], errors)}
        yield Case(text, list(claims.values()))


def defacto(data: Path) -> Iterator[Case]:
    for row in read_rows(data / "defacto/train.jsonl.xz"):
        errors = _edits(row["summary"], row["corrected"]) if row["corrected"] else []
        if len(row["text"].split()) > _LONGEST_TEXT:
            continue
        if row["supported"]:
            yield Case(row["text"], [Claim(row["summary"])])
        elif errors:
            yield Case(row["text"], [Claim(row["summary"], tuple(errors)), Claim(row["corrected"])])


def ragtruth(data: Path, task: str, draw: random.Random) -> Iterator[Case]:
    rows = [row for row in read_rows(data / "ragtruth/train.jsonl.xz") if row["task"] == task]
    for text, group in by_text(rows).items():
        wrong, true = [], []
        for row in group:
            errors = [Error(*error["span"]) for error in row["errors"]]
            for claim in _sentences(row["summary"], errors):
                if claim.errors:
                    wrong.append(claim)
                elif row["supported"]:  # beside a marked error, unmarked ones are commoner
                    true.append(claim)
        if true:
            count = min(len(true), 8 + _TRUE_FOR_EACH_WRONG * len(wrong))
            yield Case("\n\n".join(_fields(json.loads(text))), wrong + draw.sample(true, count))


def news(data: Path) -> Iterator[Case]:
    """A highlight counts as true if its story has its names and numbers, and most other words."""
    judged = [*data.glob("ragtruth/*.xz"), *data.glob("summedits/*.xz"), *data.glob("frank/*.xz")]
    texts = {row.get("text") or row["article"] for file in judged for row in read_rows(file)}
    held_out = set().union(*map(_opening_phrases, texts))
    for row in read_rows(data / "cnn_cased/train.jsonl.xz"):
        if held_out & _opening_phrases(row["article"]):  # a few are also among the judged texts
            continue
        paragraphs = row["article"].split("\n\n")
        lengths = accumulate(len(paragraph.split()) for paragraph in paragraphs)
        text = "\n\n".join(
            x for x, n in zip(paragraphs, lengths, strict=True) if n <= _LONGEST_TEXT
        )
        stems = {word[:5] for word in re.findall(r"\w+", text.lower())}
        claims = []
        for line in row["highlights"].splitlines():
            words = re.findall(r"\w+", line)
            new = [word for word in words if word[:5].lower() not in stems]
            if all(map(str.islower, new)) and len(new) < (1 - _SHARED) * len(words):
                claims.append(Claim(line.removesuffix(".") + "."))
        if claims:
            yield Case(text, claims)


def _opening_phrases(text: str) -> set[str]:
    words = re.findall("[a-z]+", text.lower())[:150]
    return {" ".join(words[i : i + 12]) for i in range(len(words) - 12)}


def dialogues(data: Path, draw: random.Random) -> Iterator[Case]:
    """DialogSum numbers its speakers, so they get the names of the fictional texts' speakers."""
    texts = "\n".join(row["text"] for row in read_rows(PAIRS))
    speakers = sorted(set(re.findall(r"^([A-Z][a-z]+): (?=.*\bI\b)", texts, re.MULTILINE)))
    for row in read_rows(data / "dialogsum/train.jsonl.xz"):
        text, summary = row["source"], row["references"][0]
        if "#Person1#" in summary and "#Person2#" in summary:
            for number, name in enumerate(draw.sample(speakers, 9), 1):
                text, summary = (x.replace(f"#Person{number}#", name) for x in (text, summary))
            yield Case(text, list(_sentences(summary, [])))


def _fields(value: Any, name: str = "") -> Iterator[str]:
    """Write JSON as lines of prose."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _fields(item, key.replace("_", " "))
    elif isinstance(value, list):
        for item in value:
            yield from _fields(item, name)
    elif value is not None:
        yield f"{name}: {str(value).strip().removesuffix('.')}."


def _sentences(summary: str, errors: list[Error]) -> Iterator[Claim]:
    for (start, end), _ in statements_in(summary):
        inside = (x for x in errors if x.start < end and start < x.end)
        moved = tuple(Error(max(x.start, start) - start, min(x.end, end) - start) for x in inside)
        yield Claim(summary[start:end], moved)


def _edits(wrong: str, right: str) -> list[Error]:
    """Find the words that differ. Where some were dropped, the next one stands for them."""
    words = list(re.finditer(r"\w+", wrong))
    matcher = SequenceMatcher(
        a=[word[0].lower() for word in words], b=re.findall(r"\w+", right.lower()), autojunk=False
    )
    changed = ((a, b) for tag, a, b, *_ in matcher.get_opcodes() if tag != "equal")
    last = len(words) - 1
    return [
        Error(words[min(a, last)].start(), words[min(max(a, b - 1), last)].end())
        for a, b in changed
    ]
