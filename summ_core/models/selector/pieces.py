"""Documents as the selector reads them: a position for each token, with its word pieces."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import torch
from anyascii import anyascii

from summ_core.models.source import Source, Tokenized, pad
from summ_core.text.vocabulary import PAD, UNKNOWN, Vocabulary

MOST_PIECES = 4  # of a token; the rest of a longer one is not read
GOES_ON = "##"  # before a piece that does not start a word

_PARTS = re.compile(r"[^\W_]+|\S")
_LONGEST_PIECE = 20


def piece_source(documents: Sequence[Tokenized], vocabulary: Vocabulary) -> Source:
    """Batch `documents` into the selector's `Source`, with each token's word pieces.

    Its `copy_ids` give each token the position where its word first occurs.
    """
    firsts, counts, pieces = [], [], []
    for document in documents:
        words, seen = document.words, Counter(document.words)
        first = {word: place for place, word in reversed(list(enumerate(words)))}
        spelled = {word: pieces_of(word, vocabulary.ids) + [PAD] * MOST_PIECES for word in seen}
        firsts.append([first[word] for word in words])
        counts.append([seen[word] for word in words])
        pieces.append([piece for word in words for piece in spelled[word][:MOST_PIECES]])
    by_token = pad(pieces).unflatten(1, (-1, MOST_PIECES))  # [B, S, P]
    ids, sentences = by_token[..., 0], pad([document.sentence_of for document in documents])
    mask = torch.ne(ids, PAD)
    return Source(ids, pad(firsts), pad(counts), sentences, mask, mask, mask, pieces=by_token)


def pieces_of(word: str, ids: Mapping[str, int]) -> list[int]:
    """Split a word as WordPiece does, by taking the longest known piece first."""
    if word in ids and ids[word] != PAD:
        return [ids[word]]
    found: list[int] = []
    for part in _PARTS.findall(anyascii(word).lower()):
        start = 0
        while start < len(part) and len(found) < MOST_PIECES:
            prefix = GOES_ON if start else ""
            ends = range(min(len(part), start + _LONGEST_PIECE), start, -1)
            end = next((end for end in ends if prefix + part[start:end] in ids), None)
            found.append(ids[prefix + part[start:end]] if end else UNKNOWN)
            start = end or len(part)
    return found[:MOST_PIECES] or [UNKNOWN]
