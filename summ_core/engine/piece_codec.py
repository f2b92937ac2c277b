"""The codec of pretrained Transformers, whose units are pieces of words."""

from collections.abc import Sequence
from itertools import pairwise
from threading import Lock
from typing import Any

import torch
from torch import Tensor

from summ_core.engine.codec import Codec, DecoderOutput, Detokenized
from summ_core.models.source import Source, Tokenized, pad
from summ_core.search.constraints import Constraint
from summ_core.search.settings import SearchSettings
from summ_core.text.document import Document
from summ_core.text.reading import ReadingSettings, part_to_read
from summ_core.text.verbatim import verbatim_words


class PieceCodec(Codec):
    is_heavy = True

    def __init__(self, tokenizer: Any, generation: Any, prompt: str, limit: int, size: int) -> None:
        self.tokenizer = tokenizer
        self.prompt = prompt  # T5's "summarize: "
        self.limit = limit
        self.size = size
        self.start = generation.decoder_start_token_id
        self.end = int(torch.tensor(generation.eos_token_id).flatten()[0])  # one id, or a list
        first = getattr(generation, "forced_bos_token_id", None)
        self.opening = () if first is None else (first,)
        self._lock = Lock()  # truncation is a setting of the tokenizer, which visitors share

    def part_of(self, document: Document) -> Document:
        head = document.head(self.limit)
        last = max(end for _, end in self._pieces(head)[1])
        fits = sum(token.end <= last for token in head.tokens)
        return part_to_read(document, ReadingSettings(max_tokens=max(1, fits)))

    def source(self, parts: Sequence[Document]) -> Source:
        rows = [self._pieces(part)[0] for part in parts]
        ids, mask = pad(rows), pad([[1] * len(row) for row in rows]).bool()
        return Source(ids, ids, mask.long(), torch.zeros_like(ids), mask, mask, mask)

    def shares(self, part: Document) -> Tensor:
        pieces = torch.tensor(self._pieces(part)[1])[:, None]  # [S, 1, 2]
        tokens = torch.tensor([token[1:] for token in part.tokens])[None]
        ends, starts = (
            pieces[..., 1].minimum(tokens[..., 1]),
            pieces[..., 0].maximum(tokens[..., 0]),
        )
        overlap = (ends - starts).clamp(min=0)
        return overlap / overlap.sum(1, keepdim=True).clamp(min=1)

    def bans(
        self, parts: Sequence[Tokenized], source: Source, search: SearchSettings
    ) -> list[Constraint]:
        return []

    def actions(self, text: str, part: Document, can_copy: bool) -> list[int]:
        with self._lock:
            return self.tokenizer(" ".join(text.split()), add_special_tokens=False)["input_ids"]

    def action_count(self, part: Document, can_copy: bool) -> int:
        return self.size

    def label(self, action: int, part: Document) -> str:
        with self._lock:
            return self.tokenizer.decode([action]).strip() or "␣"

    def detokenize(
        self, output: DecoderOutput, part: Document, search: SearchSettings
    ) -> Detokenized:
        with self._lock:
            prefixes = [
                self.tokenizer.decode(list(output.actions[:n]), skip_special_tokens=True)
                for n in range(len(output.actions) + 1)
            ]
        text = prefixes[-1]
        # A piece may hold half a character or a bare space; it then counts with the next one.
        ends = [len(prefix.rstrip("\ufffd").rstrip()) for prefix in prefixes]
        spans: list[list[int]] = []
        steps: list[list[int]] = []
        waiting: list[int] = []
        for step, (start, end) in enumerate(pairwise(ends)):
            if output.actions[step] not in self.opening:
                waiting.append(step)
            if end <= start or not waiting:
                continue
            if not (spans and text[start - 1].isalnum() and text[start].isalnum()):
                spans.append([start, end])
                steps.append([])
            spans[-1][1] = end
            steps[-1] += waiting
            waiting = []
        return Detokenized(verbatim_words(text, spans), steps)

    def _pieces(self, part: Document) -> tuple[list[int], list[tuple[int, int]]]:
        """Ids, and spans in the text. The prompt and the special tokens overlap none of it."""
        first, last = part.tokens[0].start, part.tokens[-1].end
        with self._lock:
            encoded = self.tokenizer(
                self.prompt + part.text[first:last],
                truncation=True,
                max_length=self.limit,
                return_offsets_mapping=True,
            )
        shift = first - len(self.prompt)
        spans = [(start + shift, end + shift) for start, end in encoded["offset_mapping"]]
        return encoded["input_ids"], spans
