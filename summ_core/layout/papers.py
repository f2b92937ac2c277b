"""These functions find a paper's abstract, its authors' addresses and its bibliography."""

import re
from collections.abc import Iterator, Sequence

from summ_core.layout.blocks import Block
from summ_core.text.english import FUNCTION_WORDS
from summ_core.text.lines import ends_sentence

ABSTRACT = re.compile(
    r"(?:# )?(?:Abstract|ABSTRACT|A B S T R A C T|a b s t r a c t)"
    r"(?:\s*[.:—–-]+\s*|\s+(?=[A-Z])|\Z)"
)
REFERENCES = re.compile(
    r"(?:#+ )?(?:[\dIVX]+\.?\s+)?(?i:(?:notes and |list of )?references(?: and notes| cited)?"
    r"|reference list|(?:select(?:ed)? )?bibliography|(?:works|literature) cited|sources"
    r"|(?:foot|end)?notes|further reading):?[ \t]*(?:[\r\n]|\Z)"
)

_MOST_ABOVE_ABSTRACT = 60  # words of prose, as a publisher's notice has
_MOST_BETWEEN_ENTRIES = 40  # the same, as a long title has
_MOST_WORDS_A_SOURCE = 60
_FEWEST_UNLABELLED = 3

_ADDRESS = re.compile(
    r"\S@\w|\b(?:Universi|Institut|Department|Dept\b|Laborator|College|School of|Cent(?:re|er) for"
    r"|Faculty|Correspond\w+ author|ORCID|DOI|doi[:.]|arXiv|Received:? \d|Copyright|©)"
)
_NAME = r"[A-Z][^\W\d_][\w'’-]{0,30}"
_ENTRY = re.compile(
    rf"(?:\[\w{{1,8}}\]|\d{{1,3}}\.?)?\s?"
    rf"(?:{_NAME},? [A-Z]{{1,2}}[.,]|(?:[A-Z]\. ?){{1,3}}{_NAME}(?:,| and))"
    r"|\[\w{1,8}\] "
)
_SOURCE = re.compile(r"\b(?:1[5-9]|20)\d\d[a-z]?[.,;:)]|https?:|\bdoi\b|\b\d+ ?[-–] ?\d+\.|\d{4}\Z")
_APPENDIX = re.compile(r"(?:#+ )|(?i:appendi(?:x|ces)|annex|acknowledge?ments?|supplementary)\b")


def abstract_at(blocks: Sequence[Block]) -> int:
    """Return the index of the abstract's first paragraph, if it is near the top; or else 0."""
    prose = 0
    for index, block in enumerate(blocks):
        if label := ABSTRACT.match(block.text):
            is_label_alone = label.end() == len(block.text)
            return index + 1 if is_label_alone else index
        if ends_sentence(block.text):
            prose += _prose_words(block.text)
        if prose > _MOST_ABOVE_ABSTRACT:
            break
    return 0


def is_address(text: str) -> bool:
    """Tell whether a text is an author's institution or e-mail address, or a publisher's line."""
    words = [word for word in text.split() if word not in FUNCTION_WORDS]
    plain = sum(word.rstrip(".,").isalpha() and word.islower() for word in words)
    is_sentence = ends_sentence(text) and (plain > 0 or text.isupper())
    return bool(_ADDRESS.search(text)) and 3 * plain <= len(words) and not is_sentence


def reference_ranges(blocks: Sequence[Block]) -> Iterator[tuple[int, int]]:
    """Yield the (start, end) range of block indexes of each bibliography.

    A bibliography without a heading needs a few entries to count.
    """
    index = 0
    while index < len(blocks):
        is_labelled = bool(REFERENCES.match(blocks[index].text))
        if not (is_labelled or _is_entry(blocks[index].text)):
            index += 1
            continue
        end = _end_of_entries(blocks, index + 1)
        texts = [block.text for block in blocks[index:end]]
        sources = sum(len(_SOURCE.findall(text)) for text in texts)
        is_dense = sources * _MOST_WORDS_A_SOURCE >= sum(len(text.split()) for text in texts)
        if is_dense and (is_labelled or sum(map(_is_entry, texts)) >= _FEWEST_UNLABELLED):
            yield index, end
        index = end


def _is_entry(text: str) -> bool:
    return bool(_ENTRY.match(text) and _SOURCE.search(text))


def _end_of_entries(blocks: Sequence[Block], first: int) -> int:
    end, prose = first, 0
    for index in range(first, len(blocks)):
        text = blocks[index].text
        if _APPENDIX.match(text) or REFERENCES.match(text):
            break
        words = 0 if _ENTRY.match(text) else _prose_words(text)
        prose += words
        if prose > _MOST_BETWEEN_ENTRIES:
            break
        if _SOURCE.search(text) or _ENTRY.match(text) or (ends_sentence(text) and not prose):
            end, prose = index + 1, 0
    return end


def _prose_words(text: str) -> int:
    """Count a text's words, or return 0 if under 30% are function words, too few for prose."""
    words = text.lower().split()
    return len(words) if 10 * sum(word in FUNCTION_WORDS for word in words) >= 3 * len(words) else 0
