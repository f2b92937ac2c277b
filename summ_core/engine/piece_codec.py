"""The codec of pretrained Transformers, whose units are pieces of words."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from copy import copy
from itertools import accumulate, pairwise
from typing import Any, Self

import torch
from torch import Tensor

from summ_core.checkpoint.pretrained import CHAT_PROMPT, Generation
from summ_core.engine.codec import Codec, DecoderOutput, Detokenized
from summ_core.engine.generation import own_rules
from summ_core.engine.pieces import Piece, frame_of, plain_ids, split
from summ_core.engine.reasoning import answer_start, reasoning_marks
from summ_core.errors import SummscopeError
from summ_core.io.transformer import SAMPLE
from summ_core.models.source import Source, Tokenized, plain_source
from summ_core.search.constraints import Constraint, MinLength
from summ_core.search.own_rules import OwnRules
from summ_core.search.settings import MAX_LENGTH, SearchSettings
from summ_core.summary.verbatim import verbatim_words
from summ_core.text.document import Document
from summ_core.text.part_to_read import ReadingSettings, part_to_read
from summ_core.text.tokens import split_tokens

_MOST_READ = 16_384  # pieces, whatever a model could take
_READ_IF_UNSTATED = 4096
_REASONS = (
    "This model reasons before it answers. It is made to answer at once, and any reasoning that "
    "it still writes is left out."
)


class PieceCodec(Codec):
    """This codec converts between text and a pretrained Transformer's word pieces.

    It takes one text at a time.
    """

    is_heavy = True

    def __init__(self, tokenizer: Any, network: Any, generation: Generation) -> None:
        config, special = network.config, network.generation_config
        self.tokenizer, self.generation = tokenizer, generation
        self.size = network.get_output_embeddings().weight.shape[0]
        self.is_decoder_only = not config.is_encoder_decoder
        self.limit, self.longest = _limits(config, tokenizer)
        ends = _first(special.eos_token_id, tokenizer.eos_token_id, tokenizer.sep_token_id)
        if ends is None:
            raise SummscopeError("The model's generation config has no eos_token_id to end on.")
        self.end, *self.other_ends = torch.tensor(ends).flatten().tolist()
        self.start = _first(special.decoder_start_token_id, special.bos_token_id, self.end)
        first = generation.values.get("forced_bos_token_id")
        self.opening = () if first is None or self.is_decoder_only else (first,)
        self.reasons_in = None
        if tokenizer.chat_template and self.is_decoder_only:
            asked = SAMPLE.join(frame_of(CHAT_PROMPT, tokenizer))
            self.reasons_in = reasoning_marks(asked, tokenizer, network)
        self.frame = frame_of(generation.search.prompt or "", tokenizer, self.reasons_in)

    def with_prompt(self, prompt: str | None) -> Self:
        if prompt is None or prompt == self.generation.search.prompt:
            return self
        other = copy(self)
        other.frame = frame_of(prompt, self.tokenizer, self.reasons_in)
        return other

    def notes(self, search: SearchSettings) -> tuple[str, ...]:
        blocks_copying = (
            f"Blocked n-grams count the prompt too, as in generate, so the model cannot copy "
            f"{search.block_ngrams} pieces in a row."
        )
        notes = list(self.generation.notes)
        if self.is_decoder_only and search.block_ngrams:
            notes.append(blocks_copying)
        if self.reasons_in:
            notes.append(_REASONS)
        return tuple(notes)

    def part_of(self, document: Document) -> Document:
        head = document.head(self.limit)
        last = head.tokens[-1].end
        read = max(x.end for x in self._pieces(head) if x.start < min(x.end, last))
        fits = max(1, sum(token.end <= read for token in head.tokens))
        return part_to_read(document, ReadingSettings.model_construct(max_tokens=fits))

    def source(self, parts: Sequence[Document]) -> Source:
        (part,) = parts
        return plain_source(torch.tensor([[piece.id for piece in self._pieces(part)]]))

    def shares(self, part: Document) -> Tensor:
        written = [(place, x) for place, x in enumerate(part.tokens) if x.start < x.end]
        starts, ends = [x.start for _, x in written], [x.end for _, x in written]
        pieces = self._pieces(part)
        shares = torch.zeros(len(pieces), len(part.tokens))
        for row, (_, start, end) in zip(shares.numpy(), pieces, strict=True):
            if max(start, starts[0]) < min(end, ends[-1]):
                first = bisect_right(ends, start)  # a piece of white space goes with the next word
                for place, token in written[first : max(bisect_left(starts, end), first + 1)]:
                    row[place] = max(min(end, token.end) - max(start, token.start), 1)
                row /= row.sum()
        return shares

    def bans(
        self, parts: Sequence[Tokenized], source: Source, search: SearchSettings
    ) -> list[Constraint]:
        return []

    def early_ends(self, min_lengths: Tensor, search: SearchSettings) -> list[Constraint]:
        lengths = min_lengths.clamp(max=search.min_length)  # like generate, it may write nothing
        return [MinLength(lengths, end) for end in self.ends if search.min_length]

    def own_rules(self, source: Source, search: SearchSettings, given: int) -> OwnRules:
        ids = source.ids
        before = ids if self.is_decoder_only else ids.new_tensor([[self.start]])
        ends = ids.new_tensor(self.ends)
        return own_rules(self.generation.values, search, ends, ids, before, given)

    def actions(self, text: str, part: Document, can_copy: bool) -> list[int]:
        return plain_ids(" ".join(text.split()), self.tokenizer)

    def action_count(self, part: Document, can_copy: bool) -> int:
        return self.size

    def label(self, action: int, part: Document) -> str:
        written = self.tokenizer.decode([action])
        return written.strip() or ("↵" if "\n" in written else "␣")

    def detokenize(
        self, output: DecoderOutput, part: Document, search: SearchSettings
    ) -> Detokenized:
        first = 0 if output.given else answer_start(output.actions, self.tokenizer, self.reasons_in)
        prefixes = [
            self.tokenizer.decode(list(output.actions[first:n]), skip_special_tokens=True)
            for n in range(len(output.actions) + 1)
        ]
        text = prefixes[-1]
        # A piece may hold half a character or a bare space; it then counts with the next one.
        lengths = (len(prefix.rstrip("\ufffd").rstrip()) for prefix in prefixes)
        ends = accumulate((min(length, len(text)) for length in lengths), max)
        inside = {x for token in split_tokens(text) for x in range(token.start + 1, token.end)}
        spans: list[list[int]] = []
        steps: list[list[int]] = []
        waiting: list[int] = []
        for step, (start, end) in enumerate(pairwise(ends)):
            if step >= max(first, len(self.opening)):
                waiting.append(step)
            if end <= start or not waiting:
                continue
            if not (spans and _is_within_word(text, start, inside)):
                spans.append([start, end])
                steps.append([])
            spans[-1][1] = end
            steps[-1] += waiting
            waiting = []
        return Detokenized(verbatim_words(text, spans), steps)

    def _pieces(self, part: Document) -> list[Piece]:
        """Split `part` and its prompt into word pieces, with spans in the document's text.

        The spans of the prompt's pieces fall outside the span of `part`.
        """
        first, last = part.tokens[0].start, part.tokens[-1].end
        pieces = split(part.text[first:last], self.frame, self.tokenizer, self.limit)
        return [Piece(id, first + start, first + end) for id, start, end in pieces]


def _limits(config: Any, tokenizer: Any) -> tuple[int, int]:
    """Return how many pieces a model can read, and how many it can write."""

    def positions(side: str) -> int | None:
        own = getattr(config, side, config).get_text_config()
        names = (f"max_{side}_position_embeddings", "max_position_embeddings", "n_positions")
        return _first(*(getattr(own, name, None) for name in names))

    stated = tokenizer.model_max_length if tokenizer.model_max_length < 10**9 else None
    limits = filter(None, [positions("encoder"), stated])
    reads = min(limits, default=_READ_IF_UNSTATED)
    if config.is_encoder_decoder:
        return min(reads, _MOST_READ), min(MAX_LENGTH, (positions("decoder") or 10**9) - 1)
    writes = min(MAX_LENGTH, reads // 4)  # the prompt and the summary share its positions
    return min(reads - writes, _MOST_READ), writes


def _first(*values: Any) -> Any:
    return next((value for value in values if value is not None), None)


def _is_within_word(text: str, place: int, inside_tokens: set[int]) -> bool:
    """Tell whether the piece at character `place` continues a word, as "000" does in "2,000".

    `inside_tokens` has the offset of every character of `text` that is in a token but not first.
    """
    if text[place - 1].isspace() or text[place].isspace():
        return False
    return place in inside_tokens or (text[place - 1].isalnum() and text[place].isalnum())
