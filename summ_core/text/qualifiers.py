"""These rules find words that limit or retract a claim, which a summary must keep with it."""

import re
from collections.abc import Sequence

from summ_core.text.english import word_set
from summ_core.text.tokens import is_word

_BRIEF, _MIDDLING = 12, 20  # words in a sentence
_EARLY = 8  # words that open a sentence
_REACH = 20  # words between a claim and a sentence that takes it back

NEGATIONS = word_set("not n't no never none neither nor nobody nothing")
_TURNS = word_set("but yet however though although except only instead actually")
_LIMITS = word_set(
    """without apart aside excluding barring besides exception rather whereas despite if unless
    until provided providing assuming depending pending permitting subject condition according
    allegedly reportedly apparently supposedly possibly perhaps preliminary provisional later
    drill exercise simulation simulated rehearsal mock staged scenario dream theory experiment
    scene film movie novel mice rats laboratory study test tests poll survey practice training
    claim figure estimate account version assertion verdict decision ruling
    least partly save citing judging going having part suspended"""
)
_REVERSALS = re.compile(
    r"""\b(?: den(?:y|ie|ial) | disput(?:e[ds]|ing)\b | refut | rebut | contradict | contests\b
    | (?:reject|dismiss)(?:e?s|ed|ing)?\b | retract | recant | withdr[ae]wn?\b | rescind | revok
    | overturn | overrul | revers(?:e|al) | quash | annul | acquit | exonerat | cleared | debunk
    | disprov | discredit | correct(?:ed|ion)\b | clarif | ^update | revised | backtrack | misspoke
    | mis(?:tak|read|quot|lead|led|report|identif|underst|print) | erro(?:r|neous) | typo\b
    | false | untrue | wrong(?:ly)?\b | incorrect | inaccura | unfounded | baseless | groundless
    | unconfirmed | unverified | unproven | nonsense | hoax | fake | bogus | forge(?:d|ry)
    | fabricat | invented | doctored | fiction | myth\b | rumou?r | satir | parod | spoof | prank
    | joke | alive | scam | posing | impost | imperson | speculation | overstat | exaggerat | doubt
    | lied?\b | turn(?:s|ed)\ out | made\ (?:\w+\ ){0,3}up\ [.,] | walked\ (?:\w+\ ){0,2}back
    | called\ off | (?:ruled|threw|thrown)\ out | struck\ down | in\ (?:fact|reality|truth)
    | or\ so\ \w )""",
    re.VERBOSE,
)
_HINDSIGHT = re.compile(
    r"""^(?:that|so|not?|never|none)\b | \bthat\ (?:is|was)\ what\b
    | \b(?:later|otherwise|opposite|actually)\b
    | \bha(?:s|ve)\ since\b | \b(?:records|footage|tests|documents|data)\ (?:show|found)""",
    re.VERBOSE,
)
_PLAIN_DENIAL = re.compile(
    r"""\b(?: den(?:y|ie) | hoax | false | untrue | retract | debunk | fabricat | the\ accusation
    | (?:no|not|n't|never)\ (?:\w+\ )?(?:evidence|proof|truth|true|such|real\b|happen|plan) )""",
    re.VERBOSE,
)
_RESTRICTION = re.compile(
    r"""\b(?: however | except | exempt | exclu(?:de|ding) | unless
    | provided\ (?!by|to|for|with|a\b|an\b)
    | as\ long\ as | subject\ to | condition(?:al|\ that) | contingent | (?:depend|hinge)s?\ on
    | (?:appl|cover|affect|includ|exten|availab|open\b|eligib|qualif|valid)\w*\ only\b
    | only\ (?:if|once|when|those|appl|cover|affect) | (?:limited|restricted|confined)\ to
    | (?:not|n't)\ (?:apply|cover|include|extend|eligible|binding|final|take\ effect)
    | (?:must|needs?|requires?)\ (?:still|first) | still\ (?:must|needs?|requires?)
    | rather\ than | caveat | catch\ (?:is|:) | caution(?:ed|s)\b )""",
    re.VERBOSE,
)
_PICKS_UP = re.compile(r"^(?:that|only|(?:the|this) (?:figure|estimate))\b|\b(?:if|later)\b")
_FRAMES = re.compile(r"\b(?:claims?\b|rumou?r|hoax|false|fake|satir|parod|myth|debunk|fiction)")
_SAYINGS = word_set(
    "claim claims report reports story account allegation allegations figure idea post"
)
_REPLIES = word_set("say says said insists insisted")


def is_qualified(words: Sequence[str]) -> bool:
    """Tell whether the words hold a negation, exception, condition, hedge or retraction."""
    return not (NEGATIONS | _TURNS | _LIMITS).isdisjoint(words) or reverses(words)


def reverses(words: Sequence[str]) -> bool:
    """Tell whether the words call something untrue, mistaken or undone."""
    return bool(_REVERSALS.search(" ".join(words)))


def may_frame(words: Sequence[str]) -> bool:
    """Tell whether a sentence may cast doubt on the next, by a word such as "claim" or "hoax"."""
    return bool(_FRAMES.search(" ".join(words)))


def frames(words: Sequence[str]) -> bool:
    """Tell whether a sentence introduces the next sentence as a mere claim, rumour or hoax.

    It must have such a word, and either end in a colon or be brief.
    """
    is_lead_in = ":" in words[-2:] or sum(map(is_word, words)) <= _BRIEF
    return is_lead_in and may_frame(words)


def may_object(words: Sequence[str]) -> bool:
    """Tell whether a sentence may contradict the previous sentence, by a word such as "not"."""
    return not (NEGATIONS.isdisjoint(words) and _TURNS.isdisjoint(words[:1])) or reverses(words)


def denials(following: Sequence[Sequence[str]]) -> list[int]:
    """Return the indexes of the sentences in `following` that seem to deny the preceding claim."""
    found, distance = [], 0
    for place, sentence in enumerate(following):
        if distance > _REACH:
            break
        words = list(filter(is_word, sentence))
        if place == 0:
            is_denial = _objects(sentence)
        else:
            is_denial = reverses(sentence) and len(words) <= _BRIEF
        if is_denial:
            found.append(place)
        distance += len(words)
    return found


def caveats(following: Sequence[Sequence[str]]) -> list[int]:
    """Return the indexes of the sentences in `following` that deny or limit the preceding claim.

    Only the first sentence can count as a limit, by stating an exception or a condition.
    """
    found = denials(following)
    if following and _restricts(following[0]):
        return sorted({0, *found})
    return found


def _restricts(sentence: Sequence[str]) -> bool:
    """Tell whether a sentence states an exception or a condition to the previous sentence.

    A weaker cue is enough among its first few words, since that is where a sentence usually refers
    back to the previous sentence.
    """
    opening = list(filter(is_word, sentence))[:_EARLY]
    is_early = reverses(opening) or _PICKS_UP.search(" ".join(opening))
    return "?" not in sentence and bool(is_early or _RESTRICTION.search(" ".join(sentence)))


def _objects(sentence: Sequence[str]) -> bool:
    """Tell whether a sentence seems to deny the previous sentence.

    A brief sentence needs less evidence, since keeping it by mistake adds little to a summary.
    """
    text, length = " ".join(sentence), sum(map(is_word, sentence))
    if "?" in sentence:
        return False
    if _PLAIN_DENIAL.search(text) or (may_object(sentence) and not _SAYINGS.isdisjoint(sentence)):
        return True
    if length <= _MIDDLING and (reverses(sentence) or _HINDSIGHT.search(text)):
        return True
    is_reply = may_object(sentence) or not (_REPLIES | _SAYINGS).isdisjoint(sentence)
    return length <= _BRIEF and is_reply
