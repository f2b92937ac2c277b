"""The edits that turn subtitles, in WebVTT or SubRip, into the words that are spoken."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from summ_core.layout.edits import Edit
from summ_core.text.lines import ends_sentence

_OPENING = re.compile(r"\W*(?:(?P<vtt>WEBVTT)\b|(?:\d+\s+)?[\d:]+[.,]\d+ *--> *\d)")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>|<[\d:._]+>|\{\\[^{}]*\}")
_MARKUP = re.compile(rf"{_TAG.pattern}|(?P<entity>&#?\w+;)")
_INNER_TIME = re.compile(r"<[\d:.]+>")
_TIMING = re.compile(r"(?m)^[\d:]+[.,]\d+ *--> *\d.*")
_VOICE = re.compile(r"<v[.\w]* ([^<>]*)>")
_TURN = re.compile(rf"(?:{_TAG.pattern})*\s*(?:-(?!\d)|>>|&gt;&gt;)+\s*")  # another speaker begins
_SOUND = re.compile(r"\[[^\[\]]*\]|[♪♫\s]+")
_LONG_PAUSE = 2000  # milliseconds, as is the next
_FLICKER = 50
_MOST_LINES = 10


class _Cue(NamedTuple):
    start: int  # in milliseconds, as is the next
    end: int
    lines: list[str]


def is_subtitles(text: str) -> bool:
    return bool(_OPENING.match(text[:200]) and "-->" in text)


def subtitle_edits(text: str) -> Iterator[Edit]:
    """Yield the edits that turn subtitles into paragraphs of the spoken words.

    A new speaker opens a paragraph, and so may a pause.
    """
    done = place = 0
    last, voice, before = "", "", _Cue(0, 0, [])
    # pysubs2 takes any line with two times for a cue's first, and YouTube times each word.
    text = _INNER_TIME.sub(lambda time: time[0].replace(":", "_"), text)
    cues = list(_cues(text))
    has_stops = any(ends_sentence(_spoken(line)) for cue in cues for line in cue.lines)
    for cue in cues:
        is_paused = cue.start - before.end >= _LONG_PAUSE
        repeated = _rolled_over(before, cue)
        for number, line in enumerate(cue.lines):
            place = text.index(line, place) + len(line)
            spoken = _spoken(line)
            if number < repeated or not spoken:
                continue
            if _SOUND.fullmatch(spoken):
                yield Edit(done, place, role="sound")
                done = place
                continue
            turn, named = _TURN.match(line), _VOICE.search(line)
            is_new = turn or (named and named[1] != voice)
            is_apart = is_new or (is_paused and (ends_sentence(last) or not has_stops))
            start = place - len(line) + (turn.end() if turn else 0)
            yield Edit(done, start, _joint(last, bool(is_apart)))
            for mark in _MARKUP.finditer(text, start, place):
                yield Edit(*mark.span(), html.unescape(mark[0]) if mark["entity"] else "")
            done, last, voice, is_paused = place, spoken, named[1] if named else voice, False
        before = cue
    yield Edit(done, len(text))


def _joint(last: str, is_apart: bool) -> str:
    """Return what to put after the spoken line `last`: a space, or if `is_apart` a blank line.

    A paragraph gets the full stop that it lacks, or it would pass for a heading.
    """
    if not last:
        return ""
    if not is_apart:
        return " "
    return ".\n\n" if last[-1].isalnum() else "\n\n"


def _cues(text: str) -> Iterator[_Cue]:
    import pysubs2

    opening = _OPENING.match(text)
    is_vtt = bool(opening and opening["vtt"])
    text = re.sub(r"\r\n?", "\n", text)
    # It also drops a cue's last line if that is a number, as if it counted the next cue.
    shown = (_TIMING.sub(r"\n0\n\g<0>", text) if is_vtt else text) + "\n\n0"
    events = pysubs2.SSAFile.from_string(shown, "vtt" if is_vtt else "srt", keep_html_tags=True)
    for event in events:
        # In WebVTT, what follows an empty line is a comment or the next cue's name.
        payload = event.text.partition(r"\N\N")[0] if is_vtt else event.text
        lines = [line.strip() for line in payload.split(r"\N")]
        yield _Cue(event.start, event.end, [line for line in lines if line])


def _spoken(line: str) -> str:
    turn = _TURN.match(line)
    return _TAG.sub("", line[turn.end() if turn else 0 :]).strip()


def _rolled_over(before: _Cue, cue: _Cue) -> int:
    """Count the first lines of `cue` that repeat the end of `before`, as in rolling captions."""
    if cue.start - before.end > _FLICKER:
        return 0
    old, new = ([_spoken(line) for line in x.lines[:_MOST_LINES]] for x in (before, cue))
    return max((n for n in range(1, len(new) + 1) if old[-n:] == new[:n]), default=0)
