"""The codec of the sentence selector, whose actions are a document's sentences."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from textwrap import shorten

from summ_core.engine.codec import Codec, DecoderOutput, Detokenized
from summ_core.errors import SummscopeError
from summ_core.models.protocol import STOP
from summ_core.models.selector.pieces import piece_source
from summ_core.models.source import Source, Tokenized
from summ_core.search.constraints import Constraint
from summ_core.search.settings import MAX_LENGTH, SearchSettings
from summ_core.summary.prose import Choice, write_prose
from summ_core.text.document import Document
from summ_core.text.extracts import Extracts
from summ_core.text.tokens import is_word, surface
from summ_core.text.vocabulary import Vocabulary

_LABEL_CHARACTERS = 36


class SentenceCodec(Codec):
    start = end = STOP
    is_heavy = True

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        # A search, its candidates and its trace all ask about the same document.
        self.extracts = lru_cache(maxsize=2)(Extracts)

    def part_of(self, document: Document) -> Document:
        return document

    def source(self, parts: Sequence[Document]) -> Source:
        return piece_source(parts, self.vocabulary)

    def shares(self, part: Document) -> None:
        return None

    def bans(
        self, parts: Sequence[Tokenized], source: Source, search: SearchSettings
    ) -> list[Constraint]:
        return []

    def actions(self, text: str, part: Document, can_copy: bool) -> list[int]:
        raise SummscopeError("This model chooses among sentences, so it cannot rate a word.")

    def action_count(self, part: Document, can_copy: bool) -> int:
        return part.sentence_of[-1] + 2

    def label(self, action: int, part: Document) -> str:
        if action == STOP:
            return "(stop)"
        positions = self.extracts(part).sentences[action - 1]
        text = part.text[part.tokens[positions[0]].start : part.tokens[positions[-1]].end]
        return f"{action}. {shorten(text, _LABEL_CHARACTERS, placeholder='…')}"

    def is_cut(self, actions: Sequence[int], part: Document, search: SearchSettings) -> bool:
        chosen = [action - 1 for action in actions if action != STOP]
        whole = self.extracts(part).positions(chosen)
        return len(self._within_limit(whole, part, search)) < len(whole)

    def detokenize(
        self, output: DecoderOutput, part: Document, search: SearchSettings
    ) -> Detokenized:
        """Turn the chosen sentences into the summary's words, in the text's order."""
        step_of = {action - 1: step for step, action in enumerate(output.actions)}
        found = self._within_limit(self.extracts(part).positions(step_of), part, search)
        # Each word is spelled as it stands, so that a sentence keeps its capital after a speaker.
        choices = [
            Choice(part.words[place], place, "copied", surface(part.text, part.tokens[place]))
            for place, _ in found
        ]
        words = write_prose(choices, part, self.vocabulary.spelling_of)
        ranks = {number: rank for rank, number in enumerate(sorted(step_of))}
        numbered = zip(words, (number for _, number in found), strict=True)
        return Detokenized(
            tuple(replace(word, sentence=ranks[number]) for word, number in numbered),
            [[step_of[number]] for _, number in found],
        )

    def _within_limit(
        self, found: list[tuple[int, int]], part: Document, search: SearchSettings
    ) -> list[tuple[int, int]]:
        """Cut `found`, the chosen sentences' (position, sentence) pairs, to the length limit.

        That is needed only when no whole sentence fits. If opening punctuation alone would fill
        the limit, the result starts at the first word.
        """
        kept = self._head(found, part, search)
        first = next((i for i, (place, _) in enumerate(found) if is_word(part.words[place])), 0)
        if first < len(kept):
            return kept
        return self._head(found[first:], part, search)  # its opening marks took all the room

    def _head(
        self, found: list[tuple[int, int]], part: Document, search: SearchSettings
    ) -> list[tuple[int, int]]:
        if not search.words:
            limit = search.sentences * MAX_LENGTH if search.sentences else search.max_length
            return found[:limit]
        tokens, count, last = part.tokens, 0, -2
        for place, (position, _) in enumerate(found):
            is_joined = position == last + 1 and tokens[last].end == tokens[position].start
            if not is_joined:
                count += 1
            last = position
            if count > search.words:
                return found[:place]
        return found
