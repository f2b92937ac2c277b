"""A reader's blocks are written as plain text, from which their roles can be read again.

Roles travel in the text itself, so a file, its text in the app's box and a copy of that text all
give the same summary, and the same notes on what was left out.
"""

from bisect import bisect_right
from collections.abc import Container, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from summ_core.layout.blocks import STORY_ROLES, Block, Role
from summ_core.layout.roles import HEADING_MARK, find_blocks
from summ_core.summary.intake import LEFT_OUT_NOTES, check_size
from summ_core.text.lines import MARKER, ends_sentence, read_lines

_GAP = "\n\n"
_UNWRITTEN: tuple[Role, ...] = ("caption", "note", "running head", "table", "code", "struck out")


class FileText(NamedTuple):
    text: str
    notes: tuple[str, ...] = ()  # on the file's encoding, and on what of it `text` lacks


def left_out_notes(roles: Container[Role]) -> tuple[str, ...]:
    return tuple(note for role, note in LEFT_OUT_NOTES.items() if role in roles)


def is_data(rows: Sequence[Sequence[str]]) -> bool:
    """Tell whether a table holds data, rather than only laying out paragraphs."""
    cells = [cell.strip() for row in rows for cell in row]
    in_sentences = sum(len(cell) for cell in cells if ends_sentence(cell))
    return len(rows) > 1 and len(cells) > len(rows) and 2 * in_sentences < sum(map(len, cells))


def grid_block(rows: Sequence[Sequence[str]]) -> Block:
    """Return a table's rows as a block of Markdown.

    Summarizers skip such a table, and the summary checker reads it row by row.
    """
    cells = [[" ".join(cell.split()).replace("|", "\\|") for cell in row] for row in rows]
    if not any(map(any, cells)):
        return Block("grid", "")
    head, *body = cells if len(cells) > 1 else [[], *cells]
    width = max(map(len, cells))
    lines = [[*head, *[""] * (width - len(head))], ["---"] * width, *body]
    return Block("grid", "\n".join(f"| {' | '.join(line)} |" for line in lines))


def write_blocks(blocks: Iterable[Block], name: str) -> FileText:
    """Join a document's blocks into plain text, with notes on the kinds of block left out.

    A heading gets a "#" only if it would otherwise be read as body text. `name` is what error
    messages call the document.
    """
    blocks = [block for block in blocks if block.text.strip()]
    left_out = {block.role for block in blocks if block.role in _UNWRITTEN}
    kept = [block for block in blocks if block.role not in left_out]
    texts = [_with_bullet(block) for block in kept]
    text = _GAP.join(texts)
    check_size(text, f"The text of {name}")
    if not any(block.role in STORY_ROLES for block in kept):
        return FileText(text, left_out_notes(left_out))
    found = find_blocks(text, read_lines(text))
    starts = accumulate((len(x) + len(_GAP) for x in texts), initial=0)
    for index, (block, start) in enumerate(zip(kept, starts, strict=False)):
        seen = found[bisect_right(found, start, key=lambda x: x.start) - 1]
        if block.role in (*STORY_ROLES, "grid") or seen.role not in STORY_ROLES:
            continue
        if block.role == "references":
            texts[index] = ""
            left_out.add(block.role)
        else:
            texts[index] = HEADING_MARK + texts[index]
    return FileText(_GAP.join(filter(None, texts)), left_out_notes(left_out))


def _with_bullet(block: Block) -> str:
    keeps_lines = block.role in (*STORY_ROLES, "grid")
    text = block.text.strip() if keeps_lines else " ".join(block.text.split())
    return f"• {text}" if block.role == "list item" and not MARKER.match(text) else text
