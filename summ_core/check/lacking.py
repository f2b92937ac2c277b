"""What a summary lacks of its text, by the default model's ratings of sentences and words."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from collections.abc import Set as AbstractSet
from decimal import Decimal
from functools import cache, lru_cache
from itertools import groupby, zip_longest
from statistics import fmean
from typing import NamedTuple

from summ_core.check.claims import CITATION, claims_in
from summ_core.check.result import Omissions, OmittedDetail, OmittedSentence, Span
from summ_core.check.statements import Statement
from summ_core.check.wording import Term, Wording, stem
from summ_core.metrics.rouge import rouge_tokens
from summ_core.summary.intake import Intake, take_in

_OPENING = re.compile(r"""(?:\A\W*|[:.!?]\W+|["“‘(])\Z""")
# A short text's chances may add up to one sentence, but its summary is still held to several.
_FEWEST_POINTS = 4


class _Word(NamedTuple):
    term: Term
    written: str
    key: str
    openness: float  # of the selective gate: the chance that a person's summary has it
    opens: bool  # a sentence or a quotation, so that its capital tells nothing


class _Point(NamedTuple):
    """This holds an important sentence of the text, with its word weights, names and numbers."""

    span: Span
    importance: float
    weights: dict[str, float]  # of its words, by key
    details: list[tuple[Span, frozenset[str]]]  # each with the keys of which any one stands for it


def lacked(text: str, summary: str) -> Omissions:
    said = {_key(claim, term) for claim in claims_in(summary) for term in claim.terms}
    points = _points(text)
    covered = [_coverage(point.weights, said) for point in points]
    sentences = [
        OmittedSentence(span, text[slice(*span)], round(importance, 4))
        for (span, importance, _, _), coverage in zip(points, covered, strict=True)
        if coverage < 0.5
    ]
    details, listed = [], set(said)
    for span, keys in (detail for point in points for detail in point.details):
        if listed.isdisjoint(keys):
            details.append(OmittedDetail(span, text[slice(*span)]))
            listed |= keys
    completeness = round(fmean(covered), 4) if points else 1.0
    return Omissions(completeness, tuple(sentences), tuple(details))


def _coverage(weights: dict[str, float], said: AbstractSet[str]) -> float:
    """Score from 0 to 1 how well the summary covers a sentence.

    `weights` maps the sentence's words to their weights, and `said` holds the summary's words. The
    missing share is squared, which is lenient, since a summary shortens and rewords what it keeps.
    """
    missing = sum(weight for key, weight in weights.items() if key not in said)
    return 1 - (missing / sum(weights.values())) ** 2


@lru_cache(maxsize=4)
def _points(text: str) -> list[_Point]:
    """List the text's key sentences, most important first, with word weights, names and numbers.

    Their number is the sum of all sentences' chances of mattering, as the default model rates them,
    but not under `_FEWEST_POINTS` if the text has that many.
    """
    from summ_core.engine.building import default_ratings  # late: torch is slow to load

    intake = take_in(text)
    rated = default_ratings(intake.document)
    chances = zip(rated["main_point"], rated["key_fact"], rated["debris"], strict=True)
    importance = [(1 - (1 - main) * (1 - key)) * (1 - debris) for main, key, debris in chances]
    sentences = list(_sentences(intake, rated["gate_openness"]))
    holders = Counter(key for _, words in sentences for key in {word.key for word in words})
    names = _names([word for _, words in sentences for word in words])

    points: list[_Point] = []
    for number in sorted(range(len(sentences)), key=lambda number: -importance[number]):
        (wording, words), weights = sentences[number], dict[str, float]()
        for word in words:
            # A word that many sentences have is little sign that the summary took this one.
            ownness = math.log(1 + len(sentences) / holders[word.key])
            weight = word.openness * _rarity(word) * ownness
            weights[word.key] = max(weight, weights.get(word.key, 0))
        is_filler = bool(points) and rated["debris"][number] > 0.5
        if any(weights.values()) and not is_filler:
            details = list(_details(wording, words, names))
            points.append(_Point(wording.span, importance[number], weights, details))
        if len(points) >= max(_FEWEST_POINTS, round(sum(importance))):
            break
    return points


def _sentences(intake: Intake, openness: Sequence[float]) -> Iterator[tuple[Wording, list[_Word]]]:
    tidied, document = intake.tidied, intake.document
    rated = zip(document.sentence_of, document.tokens, openness, strict=True)
    for _, group in groupby(rated, lambda x: x[0]):
        tokens = list(group)
        start, end = tokens[0][1].start, tokens[-1][1].end
        wording = Wording(
            tidied.original, Statement(tidied.span(start, end), tidied.text[start:end])
        )
        prose, offset = wording.prose, end - len(wording.prose)
        gate = {i - offset: x for _, token, x in tokens for i in range(token.start, token.end)}
        cited = {i for mark in CITATION.finditer(prose) for i in range(*mark.span())}
        words = [
            _Word(
                term,
                prose[term.start : term.end],
                _key(wording, term),
                gate.get(term.start, 0),
                _OPENING.search(prose[max(0, term.start - 4) : term.start]) is not None,
            )
            for term in wording.terms
            if term.start not in cited
        ]
        yield wording, words


def _names(words: Sequence[_Word]) -> set[str]:
    """Find the capitalized words that are names, and do not merely open a sentence."""
    plain = {word.written for word in words if word.written.islower()}
    names = set()
    for word, following in zip_longest(words, words[1:]):
        written = word.written
        if word.term.value or len(written) == 1 or not written[0].isupper():
            continue
        leads = following and following.term.start == word.term.end + 1
        is_first_name = leads and following.written.istitle() and written.lower() not in plain
        if not word.opens or is_first_name or stem(written.lower()) not in _known_stems():
            names.add(written)
    return names


def _details(
    wording: Wording, words: Sequence[_Word], names: AbstractSet[str]
) -> Iterator[tuple[Span, frozenset[str]]]:
    """Yield the span of each number and name in a sentence, with the keys that would mention it.

    `wording` and `words` are the sentence, and `names` are the text's words that are names. A key
    is a word's form from `_key`, and a name's last or rarest word stands for the whole name.
    """
    runs: list[list[_Word]] = []
    for word in words:
        value, last = word.term.value, runs[-1][-1] if runs else None
        if value and (
            value.amounts != (Decimal(1),) or not word.written.isalpha()
        ):  # not "one of them"
            runs.append([word])
        elif word.written in names:
            gap = wording.prose[last.term.end : word.term.start] if last else None
            if last and last.written in names and gap in (" ", "-"):
                runs[-1].append(word)
            else:
                runs.append([word])
    for run in runs:
        span = wording.place(run[0].term.start, run[-1].term.end)
        yield span, frozenset({max(run, key=_rarity).key, run[-1].key})


def _key(wording: Wording, term: Term) -> str:
    """Return a key that is the same for all forms of a word, or all notations of a number."""
    if term.value:
        return f"{term.value.amounts[0].normalize():f}"
    word = wording.prose[term.start : term.end].replace(".", "")
    return stem("".join(rouge_tokens(word))) if word.isascii() and word.isalpha() else term.key


def _rarity(word: _Word) -> float:
    """Return the logarithm of the word's frequency rank; numbers and unknown words rank last.

    By Zipf's law, that is about the information that the word carries.
    """
    ranks = _ranks()
    return math.log(len(ranks) if word.term.value else ranks.get(word.written.lower(), len(ranks)))


@cache
def _ranks() -> dict[str, int]:
    """Rank words by frequency, which is their order in the model's vocabulary."""
    from summ_core.engine.building import default_checkpoint

    pieces = default_checkpoint().vocabulary.words
    words = (piece for piece in pieces if len(piece) > 1 and piece.isalpha())
    ranks = {word: rank for rank, word in enumerate(words, start=2)}
    return ranks | {piece: 2 for piece in pieces if len(piece) == 1}


@cache
def _known_stems() -> frozenset[str]:
    return frozenset(map(stem, _ranks()))
