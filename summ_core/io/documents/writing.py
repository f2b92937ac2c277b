"""A reader's blocks as plain text, from which their roles can be read again.

Roles travel in the text itself, so a file, its text in the app's box and a copy of that text all
give the same summary, and the same notes on what was left out.
"""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from summ_core.text.blocks import STORY_ROLES, Block
from summ_core.text.intake import check_size
from summ_core.text.lines import MARKER, read_lines
from summ_core.text.roles import HEADING_MARK, find_blocks

_GAP = "\n\n"
_RAISED = str.maketrans("0123456789-–−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻", " ")


def raised(text: str) -> str:
    """A superscript. Its digits stay raised, so that a note's mark is never read as a quantity."""
    inner = text.strip()
    is_number = inner and not inner.strip("0123456789-–−, ")
    return inner.translate(_RAISED) + " " * text[-1].isspace() if is_number else text


def write_blocks(blocks: Iterable[Block], name: str) -> str:
    """Captions and footnotes go. A heading gets a mark only if it would pass for a sentence."""
    kept = [x for x in blocks if x.text.strip() and x.role not in ("caption", "note")]
    texts = [_with_bullet(block) for block in kept]
    text = _GAP.join(texts)
    check_size(text, f"The text of {name}")
    if not any(block.role in STORY_ROLES for block in kept):
        return text
    found = find_blocks(text, read_lines(text))
    starts = accumulate((len(x) + len(_GAP) for x in texts), initial=0)
    for index, (block, start) in enumerate(zip(kept, starts, strict=False)):
        seen = found[bisect_right(found, start, key=lambda x: x.start) - 1]
        if block.role not in STORY_ROLES and seen.role in STORY_ROLES:
            texts[index] = "" if block.role == "references" else HEADING_MARK + texts[index]
    return _GAP.join(filter(None, texts))


def _with_bullet(block: Block) -> str:
    text = block.text.strip() if block.role in STORY_ROLES else " ".join(block.text.split())
    return f"• {text}" if block.role == "list item" and not MARKER.match(text) else text
