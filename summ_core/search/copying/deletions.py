"""What a sentence can lose, and still be grammatical and say nothing new."""

import re
from collections.abc import Iterator
from itertools import combinations

from summ_core.search.copying import grammar
from summ_core.search.copying.sentences import Sentence
from summ_core.text.document import QUOTES
from summ_core.text.english import word_set
from summ_core.text.tokens import is_word

_FEWEST_LEFT = 7
_MOST_GAPS = 2  # that a sentence may or may not have; each doubles its versions
_MOST_CUTS = 4
_LONGEST_SUBJECT = 12
_LONGEST_ATTRIBUTION = 16

_PROTECTED = grammar.NEGATIONS | grammar.CONDITIONS | grammar.REPORTING | grammar.HEDGES
_CONNECTIVE = re.compile(
    r"(?:(?:but|and|yet) (?!yet |, ))?"
    r"(?:(?:however|meanwhile|moreover|furthermore|also|still|indeed|in fact|in addition|"
    r"additionally|nevertheless|nonetheless|separately|in the meantime|of course) , |"
    r"(?:meanwhile|however) (?!much|many|long))?"
)
_SETTING = re.compile(
    r"(?:speaking|writing|in an? (?:\S+ )?(?:statement|interview)) (?:[^,]* )?, (?!\S+ , )"
)
_CUT_AFTER_COMMA = grammar.RELATIVES | word_set(
    "after before while with as including when because despite following amid although though just"
)
_CUT_ANYWHERE = word_set("after while because despite amid following during before")
_NEEDS_ITS_CLAUSE = word_set(
    """just only even shortly soon immediately right long well days weeks months years hours minutes
    moments seconds day week month year hour night morning comes came come happened occurred began
    is was are were be been and or but the a an of to for from in on at that than not look looked
    looking looks named sought early late earlier later
    until since more less about such both either his her their its"""
)
# These promise a second half, or hold only within the limits that follow.
_PAIRED = word_set("both either neither between so such first last most best worst biggest largest")
_GOES_ON = word_set("to that of for from by into on at in or than about")
_NOT_PARTICIPLES = word_set("according during nothing something anything everything morning king")


def versions_of(sentence: Sentence, is_opening: bool) -> list[list[int]]:
    """The places of the words in each way to write the sentence, the fullest first."""
    dropped = {place for gap in _always_dropped(sentence) for place in gap}
    places = [place for place in range(len(sentence.words)) if place not in dropped]
    clauses = _Clauses(sentence, places)
    gaps = sorted(filter(clauses.can_lose, clauses.gaps()), key=len, reverse=True)[:_MOST_GAPS]
    cuts = [cut for cut in clauses.cuts(is_opening) if clauses.can_lose(cut)][:_MOST_CUTS]
    found = {tuple(places): None}
    for cut in (range(0), *reversed(cuts)):
        inside = [gap for gap in gaps if not cut or gap.stop < cut.start]
        for count in range(len(inside) + 1):
            for chosen in combinations(inside, count):
                lost = set(cut).union(*chosen)
                if len(places) - len(lost) > _FEWEST_LEFT:
                    found[tuple(x for i, x in enumerate(places) if i not in lost)] = None
    return [list(version) for version in found]


def _always_dropped(sentence: Sentence) -> Iterator[range]:
    """Asides in brackets, and words that only tie the sentence to the one before it."""
    words, quoted = sentence.words, sentence.quoted
    connective = _CONNECTIVE.match(" ".join(words[:8]))
    yield range(connective[0].count(" ") if connective else 0)
    for place, word in enumerate(words):
        if quoted[place]:
            continue
        if word == "(" and ")" in words[place:]:
            end = words.index(")", place)
            inside = words[place + 1 : end]
            is_acronym = len(inside) == 1 and sentence.names[place + 1] and len(inside[0]) < 7
            is_aside = "(" not in inside and inside[:1] not in (["or"], ["and"])
            if is_aside and not is_acronym and _PROTECTED.isdisjoint(inside):
                yield range(place, end + 1)
        elif word in ("however", "meanwhile", "though") and 1 < place < len(words) - 2:
            is_aside = words[place - 1] == "," == words[place + 1] and "," not in words[: place - 1]
            if is_aside and grammar.is_verb(words[place + 2]):
                yield range(place - 1, place + 2)
        elif word == "also" and place and words[place - 1] != ",":
            is_paired = not {"but", "only", "and", "("}.isdisjoint(words[:place])
            if not is_paired and sum(sentence.finite[:place]) <= 1:
                yield range(place, place + 1)


class _Clauses:
    """The words that are left at `places`. Its own ranges count among those."""

    def __init__(self, sentence: Sentence, places: list[int]) -> None:
        self.words = words = [sentence.words[place] for place in places]
        self.names = [sentence.names[place] for place in places]
        self.quoted = [sentence.quoted[place] for place in places]
        self.finite = [sentence.finite[place] for place in places]
        self.commas = [i for i, word in enumerate(words[:-2]) if word == "," and not self.quoted[i]]
        # A stretch with more tensed verbs than subordinate clauses holds a main verb.
        self.weights = [
            0 if self.quoted[i] else self.finite[i] - grammar.opens_clause(words, self.finite, i)
            for i in range(len(words))
        ]

    def can_lose(self, gap: range) -> bool:
        inside = self.words[gap.start : gap.stop]
        splits_quote = any(
            0 < edge < len(self.words) and self.quoted[edge - 1] and self.quoted[edge]
            for edge in (gap.start, gap.stop)
        )
        is_paired = inside.count("(") == inside.count(")")
        return is_paired and not splits_quote and _PROTECTED.isdisjoint(inside)

    def gaps(self) -> Iterator[range]:
        words = self.words
        if setting := _SETTING.match(" ".join(words)):
            yield range(setting[0].count(" "))
        yield from self._aside_after_subject()
        dashes = [place for place, word in enumerate(words) if word == "--"]
        if len(dashes) == 2:
            yield range(dashes[0], dashes[1] + 1)
        for place in range(2, len(words) - 2):
            if words[place] == "on" and words[place + 1] in grammar.DAYS:
                end = place + 2 + (words[place + 2] in ("morning", "afternoon", "evening", "night"))
                follows = words[end] if end < len(words) else ""
                stands_alone = follows == "." or follows in grammar.PREPOSITIONS | {"that", "when"}
                is_due = words[place - 1] in _NEEDS_ITS_CLAUSE or not is_word(words[place - 1])
                if stands_alone and not (is_due or self.quoted[place]):
                    yield range(place, end)

    def _aside_after_subject(self) -> Iterator[range]:
        """In "Ames, 54, who runs the mill, said", all from the first comma to the last."""
        words = self.words
        for number, comma in enumerate(self.commas):
            start = self._subject_start(comma)
            if start is None:
                continue
            opener = words[comma + 1]
            is_aside = opener in grammar.RELATIVES | grammar.DETERMINERS | {"of", "from", "one"}
            if not (is_aside or opener.isdigit() or grammar.is_past(opener) or opener == "aged"):
                continue
            for end in self.commas[number + 1 :]:
                verb = end + 1 + (words[end + 1] in ("then", "now", "later", "also"))
                if verb < len(words) and self.finite[verb]:
                    # An aside that holds the only name says who is meant.
                    if any(self.names[start:comma]) or not any(self.names[comma:end]):
                        yield range(comma, end + 1)
                    return

    def _subject_start(self, comma: int) -> int | None:
        """Where the clause starts, if it has only a noun phrase before the comma."""
        openers = (i + 1 for i in range(comma) if self.words[i] in ("said", "says", "that", "how"))
        start = max(openers, default=0)
        subject = self.words[start:comma]
        if not 0 < len(subject) <= _LONGEST_SUBJECT or any(self.finite[start:comma]):
            return None
        is_phrase = subject[0] in grammar.DETERMINERS or grammar.is_nominal(subject[0])
        is_adverbial = subject[0].endswith(("ing", "ly")) or subject[-1] in grammar.TIMES
        is_adverbial |= subject[0] in ("later", "earlier", "last", "next", "instead", "overall")
        return start if is_phrase and not is_adverbial and "," not in subject else None

    def cuts(self, is_opening: bool) -> Iterator[range]:
        """Endings that can go. The stop stays, and so does a closing "police said"."""
        words, end = self.words, self._attribution()
        if words[-1] != ".":
            return
        for place in range(_FEWEST_LEFT, end - 2):
            if self.quoted[place] or not self._can_end(place, end, is_opening):
                continue
            head = words[:place]
            is_closed = head.count("(") == head.count(")") and head.count("--") % 2 == 0
            has_main_verb = self._last_clause(place) >= 1 and sum(self.weights[place:end]) <= (
                words[place + 1] in ("and", "a", "an") or words[place] in (";", "--")
            )
            if is_closed and has_main_verb and head[-1] not in _NEEDS_ITS_CLAUSE - grammar.TIMES:
                yield range(place, end)

    def _can_end(self, place: int, end: int, is_opening: bool) -> bool:
        words = self.words
        word, following, head = words[place], words[place + 1], words[:place]
        if not (is_word(head[-1]) or head[-1] in QUOTES | {"%", ")"}):
            return False
        resumes = any(self._resumes(comma) for comma in self.commas if place < comma < end)
        if resumes or "but" in words[place:end] or "--" in words[place + 1 :]:
            return False
        if word in (";", "--"):
            return following not in ("or", "yet") and {":", "not", "n't"}.isdisjoint(head)
        if word == ",":
            # In "told Ames, who runs the mill, to leave", the sentence goes on after the aside.
            if any(words[comma + 1] in _GOES_ON for comma in self.commas if place < comma < end):
                return False
            if following == "and":  # a new clause, not a list's last item
                return not any(place - 7 < comma < place for comma in self.commas) and any(
                    self.finite[place:end]
                )
            is_participle = following.endswith("ing") and following not in _NOT_PARTICIPLES
            is_apposition = following in ("a", "an") and self.names[place - 1]
            is_apposition &= "," not in words[place + 1 : end]  # or it may be a list
            return (
                following in _CUT_AFTER_COMMA
                or is_apposition
                or (is_participle and not self.names[place + 1] and "and" not in words[place:][:5])
            ) and not (is_participle and head[-1].endswith("ing"))
        # Without a comma the clause may be what a negation denies, or the lead's main event.
        if is_opening or not (grammar.NEGATIONS | grammar.CONDITIONS | _PAIRED).isdisjoint(head):
            return False
        if word == "and":
            return self._starts_predicate(place + 1)
        is_due = head[-1] in _NEEDS_ITS_CLAUSE or not {"comes", "came"}.isdisjoint(head)
        return word in _CUT_ANYWHERE and not is_due

    def _starts_predicate(self, place: int) -> bool:
        word = self.words[place]
        return word in grammar.AUXILIARIES or word in ("he", "she", "they")

    def _resumes(self, comma: int) -> bool:
        """Whether the sentence's own verb follows, so that what came before was an aside."""
        return grammar.is_verb(self.words[comma + 1])

    def _last_clause(self, end: int) -> int:
        """Main verbs before `end`, and after any "said", whose own clause needs one too."""
        words = self.words
        said = [i for i in range(end) if self.finite[i] and words[i] in grammar.REPORTING]
        start = said[-1] + 1 if said and words[said[-1]] not in ("found", "announced") else 0
        if start:
            that = [i for i in range(start, min(end, start + 6)) if words[i] in ("that", "how")]
            start = that[0] + 1 if that else start
        weights = self.weights[start:end]
        last_opened = max((i for i, weight in enumerate(weights) if weight < 0), default=None)
        if last_opened is not None and max(weights[last_opened:]) <= 0:
            return 0
        return sum(weights)

    def _attribution(self) -> int:
        """Where a closing ", police said" or ", according to" starts, or else the stop is."""
        stop = len(self.words) - 1
        for comma in reversed(self.commas):
            tail = self.words[comma + 1 : stop]
            if not tail or len(tail) > _LONGEST_ATTRIBUTION:
                break
            verbs = [self.words[i] for i in range(comma + 1, stop) if self.finite[i]]
            is_plain = tail[0] not in _CUT_AFTER_COMMA | {"and", "but"} and tail[0][-3:] != "ing"
            says = is_plain and bool(verbs) and verbs[-1] in grammar.REPORTING and len(verbs) == 1
            if tail[0] == "according" or says:
                return comma
        return stop
