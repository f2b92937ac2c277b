"""What a sentence leans on: the earlier words that its pronouns and phrases stand for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from summ_core.search.copying import grammar
from summ_core.search.copying.sentences import Sentence
from summ_core.text.english import is_content_word, word_set
from summ_core.text.tokens import is_word

_FARTHEST = 4  # sentences back
_HE, _SHE = word_set("he him his himself"), word_set("she her hers herself")
_THEY, _IT = word_set("they them their"), word_set("it its")
_I = word_set("i me my")
_STRANDED = _THEY | word_set("these those that")  # even in a text's first sentence
_PEOPLE = word_set(
    """man woman boy girl mother father son daughter wife husband brother sister child baby teenager
    teen student driver officer suspect victim president minister spokesman spokeswoman judge lawyer
    attorney doctor teacher player star actor actress singer leader chief manager boss coach captain
    soldier pilot owner worker official friend girlfriend boyfriend grandmother grandfather toddler
    schoolboy schoolgirl pensioner nurse model striker midfielder defender champion senator governor
    mayor author artist director gunman person widow mum mom dad businessman queen king pope old"""
)
_BODIES = word_set(
    """police officials authorities court prosecutors investigators officers government council
    department office hospital university media reports sources county city state"""
)
_PLURALS = word_set("people police men women children couple pair family team group media staff")
# "The" before these points back, whether or not the text has used the word itself.
_POINTING_BACK = word_set(
    """group company firm organization organisation agency charity club team side pair couple duo
    trio two three four men women man woman boy girl child children teenager teen youngster suspect
    suspects victim victims star actor actress singer striker midfielder defender forward player
    move decision announcement comments remarks statement letter report study survey research
    researchers findings results figures video footage clip images pictures photos post plan plans
    proposal project scheme program programme deal agreement bill law measure ruling lawsuit suit
    documents complaint allegations claims charges issue problem idea change changes meeting event
    film movie book show series device app site ship plane vehicle car building house property
    school town village island area region game match race win victory defeat latter former same
    others rest official source officer spokesman driver discovery news answer question reason
    result words tweet message poll"""
)
_EVENTS = word_set(
    """incident accident attack attacks crash shooting killing killings blast explosion fire blaze
    tragedy disaster violence case trial investigation scene ordeal storm"""
)
_DESCRIPTIONS = _POINTING_BACK | _EVENTS | _PEOPLE
_SELF_STANDING = word_set(
    """world country nation government police public internet state city first last next most best
    end time way past future economy military media army president court top second third"""
)
_INSIDE_PHRASES = word_set("- $ £ € two same other")
_COMPLETED_BY = word_set("of who whose which that to between")
_BACKWARD = word_set("another other others both neither similar instead too latter such else")
_BACKWARD_OPENERS = word_set(
    """then so or later afterwards afterward thus therefore hence otherwise likewise similarly plus
    next finally eventually here because yes which
    consequently second third worse rather besides again"""
)
_QUANTIFIERS = word_set("some most many all each none one two three several few")
_BE = word_set("is was 's")
_IMPERSONAL = word_set("unclear believed understood thought known clear")  # "it is not known"
_EXISTENTIAL = grammar.AUXILIARIES | word_set("'s remains remain appears seems")


def needs_of(sentences: Sequence[Sentence]) -> Iterator[set[tuple[int, ...]]]:
    """Each sentence's. A need is met by having any one of its positions, so an empty one never."""
    reader = _Reader()
    for sentence in sentences:
        yield set(reader.needs(sentence))
        reader.remember(sentence)


class _Reader:
    """What the text has mentioned so far."""

    def __init__(self) -> None:
        self.earlier: list[Sentence] = []
        self.mentions: defaultdict[str, list[int]] = defaultdict(list)
        self.introduced: dict[str, int] = {}  # where a word last came without "the"
        self.surnames: set[str] = set()

    def remember(self, sentence: Sentence) -> None:
        if sentence.is_debris or any(sentence.words == x.words for x in self.earlier):
            return
        self.earlier.append(sentence)
        for place, word in enumerate(sentence.words):
            if word not in _I or not sentence.quoted[place]:
                self.mentions["i" if word in _I else _stem(word)].append(sentence.start + place)
            if "the" not in sentence.words[max(0, place - 3) : place]:
                self.introduced[_stem(word)] = sentence.start + place
            if place and sentence.names[place - 1] and _ends_name(sentence, place):
                self.surnames.add(word)

    def needs(self, sentence: Sentence) -> Iterator[tuple[int, ...]]:
        # A quotation, or a sentence that names nothing known, is rarely clear out of its place.
        if self.earlier and sentence.quoted[0]:
            yield self._previous()
        elif self.earlier and not any(sentence.names):
            known = (self.mentions[_stem(x)] for x in sentence.words if is_content_word(x))
            yield (*chain.from_iterable(known), *self._last_quotable())
        for place, word in enumerate(sentence.words):
            if word in _HE or word in _SHE:
                yield from self._person(sentence, place)
            elif word == "the" and self.earlier:
                yield from self._definite(sentence, place)
            elif word in _I and self.earlier and not sentence.quoted[place]:
                yield tuple(self.mentions["i"]) or self._previous()  # who is speaking
            elif word in self.surnames and _is_bare_name(sentence, place):
                yield tuple(self.mentions[_stem(word)])
            elif _points_back(sentence, place) and (
                self.earlier or (place < 2 and word in _STRANDED)
            ):
                yield self._previous()
            elif self.earlier and (word == "also" or (place == 0 and word in ("but", "and"))):
                yield tuple(map(_end, self.earlier))  # so that it does not open a summary

    def _previous(self) -> tuple[int, ...]:
        return tuple(map(_end, self.earlier[-1:]))

    def _last_quotable(self) -> tuple[int, ...]:
        """The sentence before, passing over quotations and fragments, which bring in little."""
        quotable = [x for x in self.earlier[-_FARTHEST:] if x.is_quotable]
        return tuple(map(_end, quotable[-1:]))

    def _person(self, sentence: Sentence, place: int) -> list[tuple[int, ...]]:
        words, people = sentence.words, _people(sentence)
        before = [person for person in people if person < place]
        genders = sum(not kind.isdisjoint(words[: place + 1]) for kind in (_HE, _SHE))
        if len(before) >= genders and not sentence.quoted[place]:
            return []
        opens_phrase = words[0] in grammar.PREPOSITIONS | grammar.SUBORDINATORS
        if (opens_phrase or words[0].endswith("ing")) and "," in words:
            comma = words.index(",")  # "In her speech, Ames said"
            if place < comma and any(comma < person <= comma + 3 for person in people):
                return []
        if not self.earlier and (place > 2 or _is_named_later(sentence)):
            return []
        return self._last_person()

    def _last_person(self) -> list[tuple[int, ...]]:
        between = []  # may speak of someone whom the word lists miss
        for earlier in self.earlier[: -_FARTHEST - 1 : -1]:
            between += [(_end(earlier),)] * earlier.is_quotable
            if found := _people(earlier):
                return [(earlier.start + found[0],), (earlier.start + found[-1],), *between[:1]]
        return [self._previous()]

    def _definite(self, sentence: Sentence, place: int) -> list[tuple[int, ...]]:
        words, end = sentence.words, place + 1
        while end < len(words) and (
            grammar.is_nominal(words[end]) or words[end] in _INSIDE_PHRASES or words[end - 1] == "-"
        ):
            end += 1
        phrase = words[place + 1 : end]
        if "old" in phrase and "year" in phrase and not sentence.names[end - 1]:
            return self._last_person()
        if not phrase or (end < len(words) and words[end] in _COMPLETED_BY):
            return []
        common = [
            x for x, name in zip(phrase, sentence.names[place + 1 :], strict=False) if not name
        ]
        if not common or sentence.names[end - 1] or phrase[-1] in grammar.TIMES | _SELF_STANDING:
            return []
        if _stem(common[-1]) in map(_stem, words[:place]):
            return []
        head = next((w for w in common if {w, _stem(w)} & _DESCRIPTIONS), None)
        noun = _stem(head or common[-1])
        # The same noun before its last introduction may be another thing.
        seen = tuple(x for x in self.mentions[noun] if x >= self.introduced.get(noun, 0))
        if head in _EVENTS:  # what the story is about
            opening = self.earlier[0]
            is_named = len(common) < len(phrase)
            return [] if is_named else [(*seen, _end(opening))]
        is_bare, is_subject = len(phrase) == 1, not any(sentence.finite[:place])
        if seen and (head or is_bare or is_subject):
            return [seen]
        return [self._last_quotable()] if head or (is_bare and is_subject) else []


def _points_back(sentence: Sentence, place: int) -> bool:
    words = sentence.words
    word, before = words[place], words[place - 1] if place else ""
    after = words[place + 1] if place + 1 < len(words) else ""
    is_first = not any(map(is_word, words[:place])) or (place == 1 and before in ("but", "and"))
    if word in _THEY or word in _IT:
        return not _has_antecedent(sentence, place)
    if word in ("this", "these", "those"):
        return after not in grammar.TIMES and after not in ("who", "with", "in")
    if word == "that":
        is_demonstrative = before in grammar.PREPOSITIONS or after in ("'s", ".", ",", "to")
        is_demonstrative &= not (after == "'s" and grammar.is_nominal(before))
        # "disputes that account": no clause follows, so it is no conjunction or relative.
        is_demonstrative |= grammar.is_nominal(after) and not any(sentence.finite[place:])
        return is_first or is_demonstrative or (before in ("said", "but") and after in _BE)
    if word == "there":
        return after not in _EXISTENTIAL or (before.endswith("s") and grammar.is_nominal(before))
    if word in _BACKWARD:
        is_own = after in ("as", "of") or before in ("each", "one") or "and" in words[place:][:4]
        return not is_own and (word == "latter" or not any(sentence.finite[:place]))
    if is_first and word in _QUANTIFIERS:  # "All were", but not "All flights were"
        return not grammar.is_nominal(after) and after != "of"
    return is_first and word in _BACKWARD_OPENERS


def _has_antecedent(sentence: Sentence, place: int) -> bool:
    """Whether a noun before "it" or "they", in the same sentence, can be what it stands for."""
    words, following = sentence.words, sentence.words[place + 1 : place + 4]
    nouns = [i for i in range(place) if grammar.is_nominal(words[i])]
    if sentence.quoted[place]:
        nouns = [i for i in nouns if sentence.quoted[i]]
    if words[place] in _THEY:
        plurals = (i for i in nouns if words[i] in _PLURALS or words[i].endswith("s"))
        return words[place] != "them" and any(not sentence.names[i] or i < 3 for i in plurals)
    if not _BE.isdisjoint(following[:1]):
        if not _IMPERSONAL.isdisjoint(following):
            return True
        if place and words[place - 1] in grammar.REPORTING:
            return False
    return bool(nouns)


def _ends_name(sentence: Sentence, place: int) -> bool:
    return sentence.names[place] and not any(sentence.names[place + 1 : place + 2])


def _is_bare_name(sentence: Sentence, place: int) -> bool:
    """A surname alone, or after "Mr", where nothing in the sentence says whose it is."""
    before = sentence.words[place - 1].rstrip(".") if place else ""
    is_alone = not place or not sentence.names[place - 1] or before in ("mr", "mrs", "ms", "miss")
    return is_alone and _ends_name(sentence, place) and before not in ("in", "the", "at")


def _is_named_later(sentence: Sentence) -> bool:
    """As in "She ruled the sport for years, and now Ines Varnham wants"."""
    words, names = sentence.words, sentence.names
    turns = (i for i in range(1, len(words)) if words[i - 1] == "," and words[i] in ("and", "but"))
    return any(sum(names[turn : turn + 5]) > 1 for turn in turns)


def _people(sentence: Sentence) -> list[int]:
    """The last place of each phrase that may name a person, outside quotations."""
    words, names, found, start = sentence.words, sentence.names, [], 0
    for place, word in enumerate(words):
        if not (place and names[place - 1]):
            start = place
        after = words[place + 1] if place + 1 < len(words) else ""
        if sentence.quoted[place] or (place + 1 < len(words) and names[place + 1]):
            continue
        before = words[start - 1] if start else ""
        is_place = before in ("in", "at", "of", "the", "near", "from", "across") or word in _BODIES
        is_place |= before == "," and start > 1 and names[start - 2]
        is_role = word in _PEOPLE and not (after and grammar.is_nominal(after))
        if is_role or (names[place] and not is_place and after not in _BODIES):
            found.append(place)
    return found


def _end(sentence: Sentence) -> int:
    return sentence.positions[-1]


def _stem(word: str) -> str:
    return word.removesuffix("s")
