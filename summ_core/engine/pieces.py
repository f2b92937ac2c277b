"""A text inside its prompt, as a pretrained model's pieces."""

import re
from typing import Any, NamedTuple

from summ_core.engine.reasoning import Marks, without_reasoning
from summ_core.errors import SummscopeError
from summ_core.search.settings import TEXT_MARK


class Piece(NamedTuple):
    id: int
    start: int  # in the text; a piece of the prompt lies outside it, or is empty
    end: int


class Frame(NamedTuple):
    """A frame holds the prompt's two halves, which a model reads before and after the text."""

    before: str
    after: str


def frame_of(prompt: str, tokenizer: Any, reasons_in: Marks | None = None) -> Frame:
    """Split `prompt` into what comes before and after the text to summarize.

    A chat model gets the prompt as a user's message, in the model's own template. If it reasons
    between the tags `reasons_in`, an empty reasoning block is added, so that it answers at once.
    """
    if prompt.count(TEXT_MARK) > 1:
        raise SummscopeError(f"A prompt can have {TEXT_MARK} only once.")
    if TEXT_MARK not in prompt:
        prompt = f"{prompt.rstrip()}\n\n{TEXT_MARK}".lstrip()
    if tokenizer.chat_template:
        try:
            prompt = tokenizer.apply_chat_template(
                [{"role": "user", "content": prompt}],
                tokenize=False,
                add_generation_prompt=True,
                enable_thinking=False,  # or the thoughts would use up the summary's length
            )
        except Exception as error:  # a template may raise anything
            raise SummscopeError(f"The model's chat template failed: {error}") from None
    before, mark, after = prompt.rpartition(TEXT_MARK)
    if not mark:
        raise SummscopeError("The model's chat template leaves out the user's message.")
    return Frame(before, without_reasoning(after, reasons_in) if reasons_in else after)


def split(text: str, frame: Frame, tokenizer: Any, limit: int) -> list[Piece]:
    """Tokenize `text` inside its prompt, `frame`, and cut only the text to fit `limit` pieces."""
    whole, shift = frame.before + text + frame.after, len(frame.before)
    pieces, special = [], {*tokenizer.all_special_ids, *tokenizer.added_tokens_decoder}
    # A chat template writes its own special tokens.
    for id, start, end in _with_spans(whole, tokenizer, not tokenizer.chat_template):
        ids, written = [id], whole[start:end].strip()
        is_markup = id in special and written == tokenizer.convert_ids_to_tokens(id)
        if is_markup and shift <= start and end <= shift + len(text):  # the user's text stays text
            ids = [*plain_ids(written[:1], tokenizer), *plain_ids(written[1:], tokenizer)]
        pieces += [Piece(each, start - shift, end - shift) for each in ids]
    inside = [i for i, x in enumerate(pieces) if max(x.start, 0) < min(x.end, len(text))]
    room = limit - (len(pieces) - len(inside))
    if room < 1:
        raise SummscopeError(f"The prompt leaves no room for the text in {limit:,} pieces.")
    if not inside or len(pieces) < 2:
        raise SummscopeError("The model's tokenizer finds too little to read in this text.")
    dropped = set(inside[room:])
    return [piece for i, piece in enumerate(pieces) if i not in dropped]


def plain_ids(text: str, tokenizer: Any) -> list[int]:
    return tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"]


def _with_spans(text: str, tokenizer: Any, with_special: bool) -> list[Piece]:
    options = {"add_special_tokens": with_special, "verbose": False}
    if tokenizer.is_fast:
        found = tokenizer(text, return_offsets_mapping=True, **options)
        pairs = zip(found["input_ids"], found["offset_mapping"], strict=True)
        return [Piece(id, *span) for id, span in pairs]
    # It has no offsets, so each piece gets those of its word, if word by word gives the same ones.
    ids = tokenizer(text, **options)["input_ids"]
    words = re.finditer(r"\s*\S+|\s+", text)
    pieces = [Piece(id, *word.span()) for word in words for id in plain_ids(word[0], tokenizer)]
    for first in range(len(ids) - len(pieces) + 1):
        last = first + len(pieces)
        if ids[first:last] == [piece.id for piece in pieces]:
            added = [Piece(id, 0, 0) for id in ids]
            return [*added[:first], *pieces, *added[last:]]
    raise SummscopeError("The model's tokenizer cannot say which words its pieces come from.")
