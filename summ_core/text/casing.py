"""Letter case for a summary's words, which models read and write in lower case."""

from collections.abc import Mapping

from summ_core.text.document import Document
from summ_core.text.english import REPORTS
from summ_core.text.tokens import is_word, surface

_SHARED_STEM = 5


class Casing:
    """This class spells each summary word with the capitals that it has in the article.

    Failing that, it uses `usual`, which maps a lower-case word to its usual spelling.
    """

    def __init__(self, document: Document, usual: Mapping[str, str]) -> None:
        self.document = document
        self.usual = usual

    def inner(self, word: str) -> str:
        """Return the article's first spelling of a word inside a sentence, or "" if it has none."""
        places = (i for i, other in enumerate(self.document.words) if other == word)
        tokens = (self.document.tokens[i] for i in places if not self._opens_clause(i))
        return next((surface(self.document.text, token) for token in tokens), "")

    def of_copied(self, position: int, in_run: bool) -> str:
        """Spell the article's word at `position`, less a capital due only to opening a clause.

        `in_run` says that the summary has just copied the article's previous token too. The word
        then opens a clause in the summary as well, and keeps its capital.
        """
        token = self.document.tokens[position]
        written = surface(self.document.text, token)
        if in_run or not (self._opens_clause(position) and written.istitle()):
            return written
        if self._opens_name(position) or token.word == "i":
            return written
        known = self.inner(token.word) or self.usual.get(token.word) or written
        return known if known.islower() else written

    def of_generated(self, word: str) -> str:
        if word == "pm" and "minister" in self.document.words:
            return "PM"
        if word in self.usual:
            return self.usual[word]
        if word == "i" or (word.count(".") > 1 and word not in ("a.m.", "p.m.", "...")):
            return word.upper()
        is_name = len(word) >= _SHARED_STEM and any(
            other.startswith(word[:_SHARED_STEM]) and self.inner(other).istitle()
            for other in self.document.words
        )
        return word.capitalize() if is_name else word

    def _opens_clause(self, position: int) -> bool:
        """Tell whether the token at `position` may be capitalised only for opening a clause."""
        if position == 0:
            return True
        before = self.document.words[position - 1]
        if before == '"' and position > 1 and position - 1 not in self.document.closers:
            further = self.document.words[position - 2]
            return not is_word(further) or further in REPORTS  # or else it opens a title
        return not is_word(before) and before not in (",", "-", "&", "/")

    def _opens_name(self, position: int) -> bool:
        """Tell whether a word opens a name, as "New" does in "New York" and "The" never does."""
        word, following = self.document.words[position], self.document.tokens[position + 1 :][:1]
        if not following or word in _SMALL_WORDS:
            return False
        return surface(self.document.text, following[0]).istitle()


_SMALL_WORDS = frozenset(
    "a an the but and or so in on at by for with from to of as if when while after before since "
    "last this that both now then however although former".split()
)


def capitalise(text: str) -> str:
    """Capitalise the first word of a sentence, but leave `iPhone` and `eBay` as they are."""
    return text[0].upper() + text[1:] if text.islower() else text
