"""Where a sentence can be shortened, as punctuation and a few words show it, with no parser."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from summ_core.text.document import QUOTES, STOPS
from summ_core.text.english import word_set
from summ_core.text.news import DAYS, REPORTS
from summ_core.text.tokens import is_word

START = -1


_PAUSES = word_set(", -- : ; ( )")
_JOINS = word_set("but and")
_SPARE = QUOTES | word_set("a an the also now currently nonetheless")
_HOURS = word_set("morning afternoon evening night")
_SPANS = word_set(
    "minutes hours day days week weeks month months year years decade decades just shortly soon"
)
_HELPERS = word_set(
    "is are was were has have had will would can could may might must should did does"
)
_PLACES = word_set("at in near")
_OPENS_PHRASE = _PLACES | word_set(
    "after amid as because before but despite during following when while"
)
_OPENS_CLAUSE = _JOINS | word_set(
    "that who which where when while after before as because if until whether"
)
_PREPOSITIONS = _OPENS_PHRASE | word_set("of to for from with by on over under into")
_OPENINGS = _PREPOSITIONS | word_set(
    "since although though even ever just according like unlike ahead once last today "
    "meanwhile however"
)
_VERBS = (_HELPERS | REPORTS - {"according"}).union(
    word_set(
        "beat became began broke brought came caught drew fell fled found gave got held hit kept "
        "knew left led lost made meant met paid put ran rose sat saw seen sent set shot sold spent "
        "spoke stood struck swept thought threw took went won wrote"
    )
)
_NEEDS_ARTICLE = word_set("few lot little most same -")
_NAMES_A_LETTER = word_set("serie vitamin hepatitis group class type plan -")
_NO_VERBS = word_set("hundred united speed seed need indeed ahmed mohammed")
_BEFORE_NO_VERB = _HELPERS | word_set("a an the - 's his her its their of to be been not most more")
_NEVER_FIRST = word_set("he she it they his her its their who which where whose that including")
_NEVER_LAST = (_PAUSES | _HELPERS | _OPENS_CLAUSE | _PREPOSITIONS - {"on", "over"}).union(
    word_set("a an the his its their or such be been not very really well")
)
# What these say is a claim, which must not be left standing as a fact.
_CLAIMANTS = word_set(
    "police prosecutor prosecutors lawyer attorney lawsuit complaint affidavit documents "
    "activists group source sources witness witnesses critics"
)


def moves(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Which position may be written after which, from START to the end, which is len(words)."""
    end, spare, opening = len(words), _spare(words), _opening(words)
    pauses = [place for place, word in enumerate(words) if word in _PAUSES]
    attributions = [pause for pause in pauses if _opens_attribution(words, pause)]
    pauses = [pause for pause in pauses if pause not in attributions]
    verb = _verb_after_aside(words, opening, pauses) or _main_verb(words, opening, attributions)
    asides = dict(_asides(words, pauses, opening, verb))
    said = [place for place, word in enumerate(words) if is_word(word) or word in "%?"] or [0]
    # With no verb in sight, the sentence may stop only where it is done.
    least = verb or max((x for x in said if x < min([end, *attributions])), default=0)
    needed = max(least, _last_needed(words, attributions))

    def onward(place: int) -> list[int]:
        """What can be written next, once the words before `place` are."""
        if place in asides:
            return onward(asides[place] + 1)
        return [place, *onward(place + 1)] if place in spare else [place]

    for here in range(START, said[-1]):
        if here == START:
            following = [x for s in _starts(words, pauses, opening, verb) for x in onward(s)]
        elif words[here] == "on" and here in spare:
            following = [here + 1]  # its day
        else:
            following = onward(here + 1)
            if _is_edge(words, here, following[-1]):
                following += (pause for pause in attributions if least <= here < pause)
                yield from [(here, end)] * (here >= needed)
        yield from ((here, x) for x in following if x <= said[-1] and not _is_left_out(words, x))
    yield said[-1], end


def _opening(words: Sequence[str]) -> int:
    """The length of a phrase before the subject, as in "After the storm, crews ..."; or 0."""
    first = next((word for word in words if word not in _JOINS), "")
    is_time = any(a in _SPANS and b in ("after", "before", "ago") for a, b in pairwise(words[:5]))
    opens = is_time or first in _OPENINGS or first.endswith(("ing", "ed", "ly"))
    return words.index(",") + 1 if opens and "," in words else 0


def _starts(words: Sequence[str], pauses: list[int], opening: int, verb: int) -> list[int]:
    """After the opening phrase or else at the first word, and after a colon or a "but"."""
    subjects, later = [], []
    for pause in pauses:
        is_joined = not _JOINS.isdisjoint(words[pause + 1 : pause + 2])
        clause = _segment(words, start := pause + 1 + is_joined)
        if (
            not clause
            or clause[0] in _NEVER_FIRST
            or clause[0].endswith("ing")
            or _is_verb(clause[0])
        ):
            continue
        if is_joined or words[pause] in (":", ";"):
            later += [start] * any(map(_is_verb, clause))
        elif 0 < opening <= start < verb and not {"according", "if"}.intersection(words[:start]):
            subjects.append(start)
    return (subjects or [int(words[0] in _JOINS)]) + later


def _asides(
    words: Sequence[str], pauses: list[int], opening: int, verb: int
) -> Iterator[tuple[int, int]]:
    """The marks around each stretch that the sentence reads well without."""
    for first, last in pairwise(pause for pause in pauses if words[pause] != ","):
        if (words[first], words[last]) in (("(", ")"), ("--", "--")) and not first < verb < last:
            yield first, last
    commas = [pause for pause in pauses if words[pause] == "," and pause >= opening]
    before = [comma for comma in commas if comma < verb]
    # "Okonedo, 58, of Karsholm, was ...", and not "Wind, rain, and ice were ..."
    if len(before) > 1 and _spare(words).issuperset(range(before[-1] + 1, verb)):
        yield from [(before[0], before[-1])] * (words[before[0] + 1] not in _JOINS)
    for first, last in pairwise(commas):
        is_place = last - first == 2 and not _PLACES.isdisjoint(words[:first][-3:])
        if is_place and _neighbours(words, last)[1] in _PREPOSITIONS:
            yield first, last  # "in Akron, Ohio, on"


def _verb_after_aside(words: Sequence[str], opening: int, pauses: list[int]) -> int:
    """Its place in "Okonedo, who led the crew, was rescued"; or else 0."""
    if any(map(_is_verb, _segment(words, opening))):
        return 0
    closing = [pause for pause in pauses if pause >= opening][1:]
    after = (pause + 1 + (_neighbours(words, pause)[1] in QUOTES) for pause in closing)
    return next((place for place in after if any(map(_is_verb, words[place : place + 1]))), 0)


def _main_verb(words: Sequence[str], opening: int, attributions: list[int]) -> int:
    """Its likely place, or 0. A guess that is too late only makes a headline longer."""
    told = {at + 1 + i for at in attributions for i in range(len(_segment(words, at + 1)))}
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


def _last_needed(words: Sequence[str], attributions: list[int]) -> int:
    """The place of the last condition, question mark or late verb, or of who makes a claim."""
    conditions = [place for place, word in enumerate(words) if word in ("if", "unless", "?")]
    claims = [
        pause + 1
        for pause in attributions
        if "should" in words[:pause] or _CLAIMANTS.intersection(_segment(words, pause + 1))
    ]
    verbs = [i + 1 for i, (a, b) in enumerate(pairwise(words)) if a == "," and b in _HELPERS]
    return max([0, *conditions, *verbs, *claims[:1]])


def _is_edge(words: Sequence[str], here: int, following: int) -> bool:
    """Whether a phrase may end with the word `here`."""
    word, rest = words[here], _segment(words, following)
    if word in _NEVER_LAST or not rest:
        return word not in _NEVER_LAST
    if (rest[0] in _PLACES and _is_verb(word)) or (
        rest[0] in ("before", "after") and word in _SPANS
    ):
        return False  # "appeared in court", "three days before"
    # In "they say that a man held in Karsholm has fled", a verb is still to come.
    same_clause = takewhile(lambda word: word not in _OPENS_CLAUSE, rest)
    return rest[0] in _OPENS_PHRASE and (_HELPERS | REPORTS).isdisjoint(same_clause)


def _is_verb(word: str) -> bool:
    return word in _VERBS or (len(word) > 3 and word.endswith("ed") and word not in _NO_VERBS)


def _opens_attribution(words: Sequence[str], pause: int) -> bool:
    """As the comma does in ", police said on Monday" and in ", according to the mayor"."""
    clause = _segment(words, pause + 1)
    spare = _spare(clause)
    told = [word for place, word in enumerate(clause) if place not in spare]
    if told and told[0] in REPORTS:  # else "said" is the main verb, after an aside
        return told[0] == "according" or not QUOTES.isdisjoint(words[pause - 1 : pause + 2])
    speech = list(takewhile(lambda word: word != "in", told))  # less "in a statement"
    return words[pause] == "," and not REPORTS.isdisjoint(speech[-2:])


def _is_left_out(words: Sequence[str], place: int) -> bool:
    """Headlines drop articles, and half of a pair of quotation marks would mislead."""
    before, after = _neighbours(words, place)
    is_idiom = after in _SPANS | _PAUSES | STOPS | _NEEDS_ARTICLE or before in _NAMES_A_LETTER
    return words[place] == '"' or (words[place] in ("a", "an", "the") and not is_idiom)


def _neighbours(words: Sequence[str], place: int) -> tuple[str, str]:
    return "".join(words[:place][-1:]), "".join(words[place + 1 : place + 2])


def _segment(words: Sequence[str], start: int) -> list[str]:
    """Up to the next pause or stop."""
    return list(takewhile(lambda word: word not in _PAUSES and word not in STOPS, words[start:]))


def _spare(words: Sequence[str]) -> set[int]:
    """Articles, quotation marks, fillers, and days as in "on Monday night"."""
    spare = {place for place, word in enumerate(words) if word in _SPARE}
    for place, word in enumerate(words):
        before, after = _neighbours(words, place)
        if (
            word in DAYS
            and after not in ("'s", "and")
            and before not in word_set('by until since from of for to and "')
        ):
            spare.update(range(place - (before == "on"), place + 1 + (after in _HOURS)))
    return spare
