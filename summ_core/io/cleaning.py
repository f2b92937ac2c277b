"""Bylines, timestamps and video prompts are removed from tokenized CNN/Daily Mail articles."""

import re

_DATE = r"\d+:\d+ \w+ , \d+ \w+ \d{4} \. "
_TIMESTAMPS = re.compile(
    rf"^.{{0,500}}?(?:(?:published|updated|created) : (?:\. )?{_DATE}(?:\| \. )?"
    r"|last updated at [^.]{0,40}\. )+"
)
_BYLINE = re.compile(
    r"^(?:.{0,300}? \. )??by \. .{1,120}? \. (?:(?:and|,|for|in) (?:\. )?.{1,60}? \. )*"
    r"(?:follow @\S+ \. )?"
)
_VIDEO_PROMPT = re.compile(r"(?:video )?scroll down (?:for|to) [^.]{1,120}\. ")
# A stop cannot follow these words: it marks where the page broke a line.
_FALSE_STOP = re.compile(r" (,|the|a|an|of|and|or|but|his|their|its|from|by|at|as|into) \.(?= )")


def strip_page_furniture(article: str) -> str:
    """Remove an article's byline, timestamps, video prompts and mid-sentence full stops.

    Left in, they teach a model to skip the lead, that is, the article's opening sentences.
    """
    article, stamped = _TIMESTAMPS.subn("", article, count=1)
    if not stamped:
        article = _BYLINE.sub("", article, count=1)
    return _FALSE_STOP.sub(r" \1", _VIDEO_PROMPT.sub("", article))
