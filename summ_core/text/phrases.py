"""What a headline may leave out of a sentence. Nothing goes unless it is known to be harmless.

A stretch is harmless if it is of a kind that only adds detail, and holds no qualifier.
Punctuation and a few words show the kinds, with no parser.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from summ_core.text.document import QUOTES, STOPS
from summ_core.text.english import REPORTS, is_content_word, word_set
from summ_core.text.qualifiers import NEGATIONS, is_qualified
from summ_core.text.tokens import is_word

_SHORT = 15  # words, in a sentence that is a headline already
_FEWEST_LEFT = 7  # words, before an ending that goes
_BRIEF = 3  # words; "in mice" and "weather permitting" save little, and may say much

_DAYS = frozenset(f"{day}day" for day in "mon tues wednes thurs fri satur sun".split())
_PAUSES = word_set(", -- : ; ( )")
_JOINS = word_set("but and")
_ARTICLES = word_set("a an the")
_HOURS = word_set("morning afternoon evening night")
_SPANS = word_set("minutes hours day days week weeks month months year years decades just shortly")
_DATED = word_set("published released filed issued dated")
_DATES = _DAYS | word_set(
    "january february march april may june july august september october november december"
)
_MODALS = word_set("will would can could may might must should")
_HELPERS = _MODALS | word_set("is are was were has have had did does")
_SAYS = REPORTS | word_set(
    """tell tells claim claims claimed allege alleges alleged believe believes believed insist
    insists insisted suggest suggests suggested argue argues argued show shows showed reports
    confirmed"""
)
_DETAILS = word_set("and who whose including")
_OCCASIONS = word_set("after amid as because when")
_SETTINGS = word_set("at in near during following")
_LINKS = word_set("for with by across over")
_PREPOSITIONS = word_set("before since of to from on under into") | _OCCASIONS | _SETTINGS | _LINKS
_OPENS_CLAUSE = _JOINS | word_set(
    "that who whose which where when while after before as because if until whether"
)
_OPENINGS = _PREPOSITIONS | word_set(
    "while although though even ever just according like unlike ahead once last today despite"
)
_VERBS = (_HELPERS | REPORTS - {"according"}).union(
    word_set(
        "beat became began broke brought came caught drew fell fled found gave got held hit kept "
        "knew left led lost made meant met paid put ran rose sat saw seen sent set shot sold spent "
        "spoke stood struck swept thought threw took went won wrote"
    )
)
_NO_VERBS = word_set("hundred united speed seed need indeed ahmed mohammed")
_BEFORE_NO_VERB = _HELPERS | word_set("a an the - 's his her its their of to be been not most more")
_NEEDS_ARTICLE = _SPANS | _PAUSES | STOPS | word_set("few lot little most same own - &")
_NAMES_A_LETTER = word_set("serie vitamin hepatitis group class type plan -")
_UNFINISHED = word_set("his its their or such be been not well only even early late soon come came")
_NEVER_LAST = _PAUSES | _HELPERS | _OPENS_CLAUSE | _PREPOSITIONS | _SPANS | _ARTICLES | _UNFINISHED
_BOUNDED = _MODALS | NEGATIONS | {"only"}


def harmless(words: Sequence[str], names: Sequence[bool]) -> list[range]:
    """Return the ranges of a sentence's tokens that a headline may drop as mere detail.

    `names` is true for each word with a capital.
    """
    found = list(_days(words, names))
    if sum(is_word(x) and not is_left_out(words, i) for i, x in enumerate(words)) > _SHORT:
        opening = _opening(words)
        pauses = [place for place, word in enumerate(words) if word in _PAUSES]
        sources = [pause for pause in pauses if _opens_attribution(words, pause)]
        pauses = [pause for pause in pauses if pause not in sources and pause >= opening]
        verb = _verb_after_aside(words, opening, pauses) or _main_verb(words, opening, sources)
        found += _asides(words, names, pauses, verb)
        found += _endings(words, names, opening, verb, sources)
        if _sets_the_scene(words, opening, verb, pauses):
            found.append(range(1 if is_left_out(words, 0) else 0, opening))
    found = [x for x in found if _is_outside(words, x.start) and _is_outside(words, x.stop)]
    return [x for x in found if not is_qualified(words[x.start : x.stop])]


def is_left_out(words: Sequence[str], place: int) -> bool:
    """Tell whether `words[place]` is a small word that headlines omit, such as "the" or "has"."""
    word, (before, after) = words[place], _neighbours(words, place)
    if word == "but":
        return place == 0 and is_word(after) and after != "for"
    if word in ("has", "have"):
        return after.endswith("ed") and _is_verb(after) and before not in _BOUNDED | {"to"}
    if word in ("is", "are"):
        is_doing = after.endswith("ing") and not after.endswith("thing")
        return is_doing and is_content_word(before)
    if word == "that":
        follows_report = not REPORTS.isdisjoint(words[:place][-2:]) and before in REPORTS | _DAYS
        return follows_report and is_word(after) and not _is_verb(after)
    is_idiom = after in _NEEDS_ARTICLE or before in _NAMES_A_LETTER
    is_small = word in _ARTICLES or (word in ("his", "its", "their") and before not in ("of", "in"))
    return is_small and not is_idiom and _is_outside(words, place)


def _days(words: Sequence[str], names: Sequence[bool]) -> Iterator[range]:
    """Yield the ranges of phrases that date a past event, such as "on Monday" and "last week"."""
    for place, (before, word) in enumerate(pairwise(words), start=1):
        if word not in _DAYS and (before, word) not in (("this", "week"), ("last", "week")):
            continue
        start = place - 1 if before in ("on", "early", "late", "this", "last") else place
        stop = place + 2 if _neighbours(words, place)[1] in _HOURS else place + 1
        before, after = _neighbours(words, start)[0], _neighbours(words, stop - 1)[1]
        is_loose = is_word(before) and before not in _NEVER_LAST and after not in ("'s", "and", "-")
        is_name = start == place and names[place - 1]  # as in "Black Friday"
        is_event = _tells_an_event(words[:place]) and before not in _DATED
        if is_loose and not is_name and (before in _SAYS or is_event):
            yield range(start, stop)


def _sets_the_scene(words: Sequence[str], opening: int, verb: int, pauses: list[int]) -> bool:
    """Tell whether `words[:opening]` only gives a time or circumstance before the subject.

    `verb` is the main verb's index, and `pauses` are the indexes of later commas and the like.
    """
    kinds = (x in _OCCASIONS or x.endswith(("ing", "ed")) for x in words[:2])
    is_known = any(kinds) or "after" in words[:5]
    if opening <= _BRIEF + 1 or not is_known or not _SAYS.isdisjoint(words[:opening]):
        return False
    if words[0] not in _OPENINGS and not _HELPERS.isdisjoint(words[:opening]):
        return False  # "Evacuated families can go home, police said" opens on its claim
    if _opens_attribution(words, opening - 1):
        return False
    if "when" in words[:opening] and not _tells_an_event(words):
        return False
    if not pauses:
        return verb != opening
    return opening < verb and (verb < pauses[0] or _describes(_neighbours(words, pauses[0])[1]))


def _asides(
    words: Sequence[str], names: Sequence[bool], pauses: list[int], verb: int
) -> Iterator[range]:
    """Yield the ranges of asides, as in "Okonedo, 58, a captain, was" and "in Akron, Ohio, on".

    The items of a list are not asides. `names` is true for each word with a capital, `pauses` are
    the indexes of commas and the like, and `verb` is the main verb's index.
    """
    before = [pause for pause in pauses if pause < verb and words[pause] in (",", "--")]
    if len(before) > 1 and before[-1] + 1 == verb and _describes(words[before[0] + 1]):
        yield range(before[0], verb)
    for first, last in pairwise(pauses):
        inside, after = words[first + 1 : last], _neighbours(words, last)[1]
        is_place = all(names[first + 1 : last]) and not _SETTINGS.isdisjoint(words[:first][-3:])
        is_description = any(map(_describes, inside[:1])) and (_SAYS | _JOINS).isdisjoint(inside)
        is_aside = words[first] == words[last] == "," and names[first - 1]
        if is_aside and (is_place or is_description) and after in _PREPOSITIONS:
            yield range(first, last + 1)


def _endings(
    words: Sequence[str], names: Sequence[bool], opening: int, verb: int, sources: list[int]
) -> Iterator[range]:
    """Yield the ranges of the closing phrases that a headline may drop.

    Each runs to the sentence's end, or to the next attribution such as ", police said"; `sources`
    are the indexes where those start. `opening` is the index where the subject starts, and `verb`
    is the main verb's index. `names` is true for each word with a capital.
    """
    end = max((place + 1 for place, word in enumerate(words) if word not in STOPS), default=0)
    for start in range(max(verb, opening) + 1, end):
        head, stop = words[:start], min([end, *(x for x in sources if x >= start)])
        pauses = [x for x in range(start, stop) if words[x] in _PAUSES and _is_outside(words, x)]
        if sum(map(is_word, head)) < _FEWEST_LEFT or head[-1] in _NEVER_LAST | {"-", "comes"}:
            continue
        if start == stop or not all(_opens_detail(words, names, pause) for pause in pauses):
            continue
        if "--" in head and "--" in words[start:stop]:
            continue
        source = max((x for x in sources if x < start), default=0)
        if source and _SAYS.isdisjoint(head[source:]):
            continue
        if source and words[start] in ("in", "at", "on"):
            yield range(start, stop)  # "police said in a statement"
        elif words[start] in _PAUSES:
            if not any(names[start + 1 : start + 2]) and (verb or pauses == [start]):
                yield range(start, stop)
        elif verb and _is_ending(head, words[start:stop]) and not is_qualified(head[verb:]):
            last = max((x for x in range(verb, start) if words[x] in _PAUSES), default=source)
            if last == source or _opens_detail(words, names, last):  # or it would cut a qualifier
                yield range(start, stop)


def _is_ending(head: Sequence[str], tail: Sequence[str]) -> bool:
    """Tell whether `tail` only adds detail to `head`, such as where, when or why it happened.

    No punctuation stands between the two.
    """
    opener, *rest = _segment(tail, 0) or [""]
    if opener != "after" and _is_verb(head[-1]):
        return False  # "shot and killed", "appeared in court"
    if opener == "and":
        return any(map(_is_verb, rest[:1])) or rest[:1] in (["he"], ["she"], ["they"], ["it"])
    if len(tail) <= _BRIEF or not _tells_an_event(head):
        return False
    if opener in ("that", "who"):  # "shut a school that ...", unlike "shut schools that"
        is_one = "a" in head[-4:] or "an" in head[-4:]
        return is_one and any(_is_verb(x) or x.endswith("s") for x in rest[:1])
    if opener in _OCCASIONS:
        return opener != "as" or "such" not in head
    # In "they say that a man held in Karsholm has fled", a verb is still to come.
    same_clause = list(takewhile(lambda word: word not in _OPENS_CLAUSE, rest))
    if not (_HELPERS | _SAYS).isdisjoint(same_clause):
        return False
    if opener in _SETTINGS:
        if "to" in (*head, *same_clause):
            return False  # "a permit to sell at night" and "ask a man in Ansel to pay" need theirs
        return rest[:1] not in (["a"], ["an"])  # "in a video game" may be no real place
    is_due = head[-1].endswith(("ing", "ble", "ion")) or not {"that", "which", "who"}.isdisjoint(
        head
    )
    return opener in _LINKS and not is_due


def _tells_an_event(words: Sequence[str]) -> bool:
    """Tell whether the words report an event, and not a plan, a rule or a denial.

    In a plan, rule or denial, a time, place or cause may limit the claim, and so must stay.
    """
    is_state = any(a in ("is", "are") and not b.endswith("ing") for a, b in pairwise([*words, ""]))
    return _BOUNDED.isdisjoint(words) and not is_state


def _opens_detail(words: Sequence[str], names: Sequence[bool], pause: int) -> bool:
    """Tell whether the comma or dash at index `pause` opens mere detail, such as a "who" clause.

    Any other added phrase may change what the sentence claims, so it does not count. `names` is
    true for each word with a capital.
    """
    clause = _segment(words, pause + 1)
    if words[pause] not in (",", "--") or not clause:
        return False
    opener = clause[0]
    if words[pause - 1] not in _DATES and names[pause - 1] and _SAYS.isdisjoint(clause):
        is_participle = opener.endswith("ed") and not _PREPOSITIONS.isdisjoint(clause[1:2])
        if opener in ("which", "where") or names[pause + 1] or "who" in clause or is_participle:
            return True
    if opener in _ARTICLES | {"one"}:
        # "..., a vote that a judge annulled" tells what became of the event.
        is_clause = any(map(_is_verb, clause[2:])) or not (_SAYS | {"that"}).isdisjoint(clause)
        return len(clause) > _BRIEF and not is_clause
    if opener in _OCCASIONS | _SPANS | {"for"}:
        return _tells_an_event(words[:pause]) and len(clause) > _BRIEF
    return opener in _DETAILS or (opener.endswith("ing") and len(clause) > _BRIEF)


def _describes(opener: str) -> bool:
    return opener in _ARTICLES or opener in ("one", "who", "whose", "which") or opener.isdigit()


def _is_outside(words: Sequence[str], place: int) -> bool:
    """Tell whether the token at index `place` lies outside all quotations and brackets."""
    before = words[:place]
    return before.count('"') % 2 == 0 and before.count("(") == before.count(")")


def _opening(words: Sequence[str]) -> int:
    """Count the tokens of any phrase before the subject, as in "After the storm, crews ..."."""
    first = next((word for word in words if word not in _JOINS), "")
    is_time = any(a in _SPANS and b in ("after", "before", "ago") for a, b in pairwise(words[:5]))
    opens = is_time or first in _OPENINGS or first.endswith(("ing", "ed", "ly"))
    return words.index(",") + 1 if opens and "," in words else 0


def _verb_after_aside(words: Sequence[str], opening: int, pauses: list[int]) -> int:
    """Return the index of the verb after an aside, as in "Okonedo, who led us, was saved", or 0.

    The subject starts at index `opening`, and `pauses` are the indexes of commas and the like.
    """
    if any(map(_is_verb, _segment(words, opening))):
        return 0
    return next((x + 1 for x in pauses[1:] if _is_verb(_neighbours(words, x)[1])), 0)


def _main_verb(words: Sequence[str], opening: int, sources: list[int]) -> int:
    """Guess the index of the sentence's main verb, or return 0.

    The search starts at index `opening`, and skips the attributions, such as ", police said", that
    start at the indexes in `sources`. A guess that is too far right only makes a headline longer.
    """
    told = {at + 1 + i for at in sources for i in range(len(_segment(words, at + 1)))}
    doubtful, is_subordinate, is_aside = 0, False, False
    for place in range(max(1, opening), len(words) - 1):
        before, word, after = words[place - 1 : place + 2]
        if word in _PAUSES:
            is_subordinate, is_aside = False, not is_aside
        elif word in _OPENS_CLAUSE:
            is_subordinate = word not in _JOINS or before == "," or _is_verb(after)
        elif _is_verb(word) and before not in _BEFORE_NO_VERB and place not in told:
            if is_subordinate or (is_aside and before in _PAUSES and word.endswith("ed")):
                is_subordinate = False
            elif word in _HELPERS or after not in _PREPOSITIONS | _PAUSES:
                return place
            else:
                doubtful = doubtful or place  # as in "a man accused of"
    return doubtful


def _is_verb(word: str) -> bool:
    return word in _VERBS or (len(word) > 3 and word.endswith("ed") and word not in _NO_VERBS)


def _opens_attribution(words: Sequence[str], pause: int) -> bool:
    """Tell whether a comma opens an attribution, such as ", police said on Monday"."""
    clause = [word for word in _segment(words, pause + 1) if word not in QUOTES]
    if words[pause] != "," or not clause:
        return False
    if clause[0] in _SAYS:  # it may be the main verb, after an aside
        return clause[0] == "according" or any(map(_is_verb, _segment(words, _opening(words))))
    speech = list(takewhile(lambda word: word not in _DAYS | {"in", "on", "at"}, clause))
    is_clause = clause[0] in _OPENS_CLAUSE or clause[0].endswith("ing")
    return not is_clause and not _SAYS.isdisjoint(speech[-2:] + clause[-2:])


def _neighbours(words: Sequence[str], place: int) -> tuple[str, str]:
    return "".join(words[:place][-1:]), "".join(words[place + 1 : place + 2])


def _segment(words: Sequence[str], start: int) -> list[str]:
    """Return the words from `start` up to the next comma, dash, colon, bracket or sentence end."""
    return list(takewhile(lambda word: word not in _PAUSES and word not in STOPS, words[start:]))
