"""Whether a text is unlike the news reports that the shipped models learned from."""

from summ_core.text.document import Document
from summ_core.text.tokens import is_word

_TOKENS_JUDGED = 600
_FEWEST_WORDS = 60
_PERSONAL = frozenset("i me my we our you your".split())
_REPORTING = frozenset("said says told according announced".split())
_PERSONAL_SHARE = 0.015
_UNSTOPPED_SHARE = 0.4


def is_unlike_news(document: Document) -> bool:
    """Tell whether a text reads like a blog, a paper or notes.

    Blogs and papers speak as "I" or "we" outside quotes; notes are lines with no full stop.
    """
    opening = document.head(_TOKENS_JUDGED)
    unquoted, is_quoted = [], False
    for position, word in enumerate(opening.words):
        if word == '"' or (word == "'" and (position not in document.closers or is_quoted)):
            is_quoted = position not in document.closers
        elif is_word(word) and not is_quoted:
            unquoted.append(word)
    if len(unquoted) < _FEWEST_WORDS:
        return False
    personal = sum(word in _PERSONAL for word in unquoted)
    reporting = sum(word in _REPORTING for word in unquoted)
    unstopped = sum(token.start == token.end for token in opening.tokens)
    return personal - reporting > _PERSONAL_SHARE * len(
        unquoted
    ) or unstopped > _UNSTOPPED_SHARE * (opening.sentence_of[-1] + 1)
