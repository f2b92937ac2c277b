"""The codec of our own models, whose units are the document's tokens."""

from collections.abc import Sequence

import torch
from torch import Tensor

from summ_core.engine.alignment import align
from summ_core.engine.codec import Codec, DecoderOutput, Detokenized
from summ_core.models.source import Source, Tokenized, make_source, to_actions, to_word
from summ_core.search.constraints import Banned, Constraint, StopEarly
from summ_core.search.copying import Quotable
from summ_core.search.settings import SearchSettings
from summ_core.summary.prose import write_prose
from summ_core.text.document import STOPS, Document, read_document
from summ_core.text.english import is_content_word
from summ_core.text.part_to_read import Rater, ReadingSettings, part_to_read
from summ_core.text.tokens import is_shape, is_word, surface
from summ_core.text.vocabulary import END, PAD, START, UNKNOWN, Vocabulary


class WordCodec(Codec):
    start, end = START, END
    is_heavy = False

    def __init__(
        self, vocabulary: Vocabulary, reading: ReadingSettings, rate: Rater | None = None
    ) -> None:
        self._rate = rate
        self.vocabulary = vocabulary
        self.reading = reading
        self._shapes = torch.tensor(
            [is_shape(w) for w in vocabulary.words[: vocabulary.output_size]]
        )

    def part_of(self, document: Document) -> Document:
        return part_to_read(document, self.reading, self._rate)

    def source(self, parts: Sequence[Document]) -> Source:
        return make_source(parts, self.vocabulary)

    def shares(self, part: Document) -> Tensor:
        return torch.eye(len(part.tokens))

    def bans(
        self, parts: Sequence[Tokenized], source: Source, search: SearchSettings
    ) -> list[Constraint]:
        # A number or a currency sign can be generated only if the source has one of its shape.
        ids = source.ids.cpu()
        present = ids.where(ids < len(self._shapes), PAD)
        banned = self._shapes.repeat(len(parts), 1).scatter(1, present, False)
        banned[:, [PAD, START]] = True
        banned[:, UNKNOWN] = torch.tensor([_avoids_unknown(part, search) for part in parts])
        return [Banned(banned.to(source.ids.device))]

    def stop_early(self, source: Source, is_short: Tensor, min_lengths: Tensor) -> Constraint:
        words = self.vocabulary.words[: self.vocabulary.output_size]
        present = source.ids.where(source.ids < len(words), PAD)
        is_content = source.mask.new_tensor(list(map(is_content_word, words)))
        invented = is_content.repeat(len(present), 1).scatter(1, present, False)
        stops = min_lengths.new_tensor(
            [action for action, word in enumerate(words) if word in STOPS]
        )
        return StopEarly(is_short, min_lengths, source.mask.sum(1), stops, invented, END)

    def actions(self, text: str, part: Document, can_copy: bool) -> list[int]:
        return to_actions(read_document(text).words, part, self.vocabulary, can_copy)

    def action_count(self, part: Document, can_copy: bool) -> int:
        return self.vocabulary.output_size + (len(part.tokens) if can_copy else 0)

    def label(self, action: int, part: Document) -> str:
        return to_word(action, part, self.vocabulary)

    def detokenize(
        self, output: DecoderOutput, part: Document, search: SearchSettings
    ) -> Detokenized:
        actions, attention, copy_share, text, ended = output
        if attention is None:  # every first action was banned
            return Detokenized((), [])
        given, replace = read_document(text), search.unknown != "keep"
        choices = align(actions, attention, copy_share, part, self.vocabulary, replace, given.words)
        if search.copy_constraint:  # it knows each word's place better than the attention does
            for step, position in enumerate(Quotable(self.source([part]), 0).locate(actions) or ()):
                choices[step] = choices[step]._replace(word=part.words[position], position=position)
        for step, token in enumerate(given.tokens[: len(choices)]):
            choices[step] = choices[step]._replace(typed=surface(text, token))
        with_stop = search.whole_sentences and ended and len(choices) > len(given.tokens)
        words = write_prose(choices, part, self.vocabulary.spelling_of, with_stop)
        return Detokenized(words, [[step] for step in range(len(words))])


def _avoids_unknown(part: Tokenized, search: SearchSettings) -> bool:
    no_stand_in = search.unknown == "replace" and not any(map(is_word, part.words))
    return search.unknown == "avoid" or no_stand_in
