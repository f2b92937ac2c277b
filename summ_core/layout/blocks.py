"""A document is a list of blocks, each with a role such as paragraph, heading or caption."""

from typing import Literal, NamedTuple

Role = Literal[
    "paragraph",
    "list item",
    "heading",
    "note",
    "caption",
    "front matter",
    "references",
    "dateline",
    "running head",
    "table",
    "grid",  # a table whose rows and columns are known, in Markdown
    "code",
    "struck out",
    "mail header",
    "quoted mail",
    "signature",
    "sound",
]

STORY_ROLES: tuple[Role, ...] = ("paragraph", "list item")


class Block(NamedTuple):
    role: Role
    text: str
    start: int = 0  # where a block that was found in plain text lies in it
    marker: str = ""  # the bullet or number that `text` opens on

    @property
    def end(self) -> int:
        return self.start + len(self.text)
