"""When two words count as the same, as alike, or as opposites."""

import re
import unicodedata
from functools import cache, lru_cache

from summ_core.text.english import FUNCTION_WORDS, word_set


def _groups(text: str) -> list[list[str]]:
    return [group.split() for group in text.split(",")]


_VERBS = _groups(
    """
    say said, tell told, go goes went gone, get got gotten,
    make made, take took taken, give gave given, find found, leave left, lose lost, win won,
    hold held, keep kept, meet met, pay paid, run ran, see saw seen, sell sold, send sent,
    shoot shot, speak spoke spoken, spend spent, stand stood, steal stole stolen, strike struck,
    think thought, throw threw thrown, write wrote written, begin began begun, break broke broken,
    bring brought, build built, buy bought, catch caught, choose chose chosen, come came,
    become became, draw drew drawn, drive drove driven, eat ate eaten, fall fell fallen, feel felt,
    fight fought, flee fled, fly flew flown, grow grew grown, hear heard, hide hid hidden,
    know knew known, lead led, rise rose risen, seek sought, sing sang sung, sink sank sunk,
    sit sat, teach taught, wear wore worn, withdraw withdrew withdrawn, beat beaten, show shown,
    bite bit bitten, sleep slept, blow blew blown, burn burnt, dig dug, hang hung, lend lent,
    ride rode ridden, shake shook shaken, swim swam, tear tore torn, wake woke woken, drink drank,
    forget forgot forgotten, sweep swept, swear swore sworn, stick stuck, lay laid, deal dealt,
    undergo underwent undergone, freeze froze frozen
    """
)
_IRREGULAR = _VERBS + _groups(
    """
    be am is are was were been being 'm 're, have has had having 've, do does did done doing,
    not n't, will wo 'll, can ca, a an, die died dies dying dead death deaths,
    man men, woman women, child children, person people, foot feet ft, life lives, wife wives,
    percent pct %, dollar dollars $, pound pounds £, euro euros €, and &, kilometre kilometer km,
    january jan., february feb., august aug., september sep. sept., october oct., november nov.,
    december dec., senator sen., governor gov., doctor dr., professor prof., television tv
    """
)
_BASE = {form: forms[0] for forms in _IRREGULAR for form in forms}

_ALIKE = _groups(
    """
    rise increase climb grow jump surge soar gain raise boost higher expand growth,
    fall drop decline decrease plunge slump slip cut reduce lower shrink tumble reduction,
    die kill fatal deadly fatality murder slay, injure hurt wound injury, arrest detain custody,
    win beat defeat victory triumph, buy purchase acquire, sell sale, begin start launch open,
    end finish conclude complete stop halt, close shut closure, approve pass back endorse approval,
    reject refuse decline oppose deny dismiss, resign quit resignation, fire blaze flame,
    fire sack dismiss, find discover locate discovery uncover, show reveal indicate demonstrate,
    build construct construction, repair fix restore, help aid assist support, need require,
    ask request urge call seek demand, plan intend aim, expect predict forecast anticipate,
    delay postpone, cancel scrap abandon, ban prohibit bar outlaw, allow permit let, jail prison
    imprison, investigate probe inquiry investigation, crash collision collide accident,
    hit strike, destroy ruin wreck, rescue save, leave depart, flee escape, choose pick select,
    create establish found form, receive get obtain, give provide offer grant, keep retain remain,
    cause trigger spark prompt, worry concern fear, criticise condemn slam criticism, try attempt,
    no nobody none nothing zero, may might could possibly perhaps, allege accuse claim allegedly,
    challenge contest dispute, reply respond answer response, play portray, examine review assess,
    move join transfer, award prize title honour crown, host stage hold, fine penalty punishment,
    past previous, consecutive successive straight, surgery operation, link connect tie relate,
    decide decision rule, struggle battle fight, novel book, online internet web, perform conduct,
    damage harm hurt, attack assault, charge accuse indict, sue lawsuit, vote ballot poll,
    company firm business, worker employee staff, job position role post, home house property,
    car vehicle, boat ship vessel, plane aircraft jet, film movie, photo picture image photograph,
    police officer cop, lawyer attorney, doctor physician, researcher scientist expert,
    study research, student pupil, child kid youngster, mother mom mum, father dad, shop store,
    country nation, city town, resident local, official authority, chief head boss leader,
    talk negotiation discussion, deal agreement contract pact, money fund cash, cost price,
    profit earning, factory plant, match game, team side club squad, soldier troop, law bill
    legislation, protest demonstration rally, illness disease, drug medicine medication,
    big large huge major massive, small little tiny minor, quick fast rapid, year annual,
    britain british uk briton, america american us usa, france french, spain spanish,
    china chinese, germany german, italy italian, netherlands dutch holland, wales welsh,
    scotland scottish scot, ireland irish, england english, greece greek, turkey turkish,
    poland polish, sweden swedish, denmark danish, switzerland swiss, norway norwegian,
    finland finnish, iraq iraqi, iran iranian, thailand thai, canada canadian, cuba cuban,
    philippines filipino, portugal portuguese, belgium belgian, lebanon lebanese, republican gop
    """
)
_OPPOSED = _groups(
    """
    rise/increase/climb/grow/raise/gain fall/drop/decline/decrease/cut/reduce, win lose,
    approve/accept/pass/confirm reject, support/back oppose, open/reopen close/shut, buy sell,
    convict/guilty acquit/innocent, admit/confirm deny, allow ban, succeed fail, hire fire/sack,
    higher lower, more less/fewer, before after, above below, better/improve worse/worsen,
    best worst, largest/biggest smallest, highest lowest, oldest youngest, profit loss,
    strong/strengthen weak/weaken, survive die, praise criticise, north south, east west,
    legal illegal, safe unsafe/dangerous, likely unlikely, agree disagree/refuse, import export,
    majority minority, positive negative, victory defeat, first last, earlier later
    """
)

# A writer adds these to tie a summary together; they state nothing that needs a source.
_LIGHT = """
    according announce report state note add explain describe mention discuss highlight emphasise
    reveal confirm claim suggest warn believe argue article passage text story summary author
    however despite following due amid also additionally meanwhile moreover furthermore therefore
    thus instead including include involve regarding currently recently previously later earlier
    already several various multiple numerous nearly almost approximately roughly least
    become make take use go come put set lead result remain continue face call name know occur
    happen incident event situation issue person man woman new former old year time part way
    here key point main brief concise
    express reach conclusion far carry give get see show total overall currently
    mr. mrs. ms. mr mrs ms ago per toward towards upon via like along behind away back well
    """

AUXILIARIES = word_set(
    "am is are was were has have had does do did will wo would can ca could may might must should"
)
_PAST = frozenset(form for forms in _VERBS for form in forms[1:]) | word_set(
    "hit cut put set quit shut beat"
)
_SPELLINGS = re.compile(r"(?<=...)(?:our(?=$|s$|ed$|ing$|ite|hood)|[iy]z(?=[eai])|(?<=t)re(?=s?$))")
_RESPELT = {"our": "or", "iz": "is", "yz": "ys", "re": "er"}
_ENDING = re.compile(r"(?<=...)(?:ie[sd]|ings?|ed|(?<![siu])s)$|(?<=^us)(?:ed|ing)$")
_SHARED_ROOT = 5


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """The same for a word's inflections, and for its British and American spellings."""
    word = _BASE.get(word, word)
    if word in FUNCTION_WORDS:
        return word
    letters = unicodedata.normalize("NFD", word.replace(".", "").replace("'", ""))
    word = "".join(letter for letter in letters if not unicodedata.combining(letter))
    word = _SPELLINGS.sub(lambda match: _RESPELT[match[0]], word)
    word = _ENDING.sub(lambda match: "y" if match[0].startswith("ie") else "", word)
    if len(word) > 3 and (word[-1] == "e" or word[-1] == word[-2]):
        word = word[:-1]
    return word


def stem_set(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


def root(key: str) -> str:
    """Shared by most words of one family: resign and resignation, Syria and Syrian."""
    return key[:_SHARED_ROOT] if key.isalpha() else key


def is_verb_like(word: str) -> bool:
    return word in AUXILIARIES or word in _PAST or (len(word) > 4 and word.endswith("ed"))


def alike(key: str) -> frozenset[str]:
    return _tables()[0].get(key, frozenset())


def opposites(key: str) -> frozenset[str]:
    return _tables()[1].get(key, frozenset())


@cache
def _tables() -> tuple[dict[str, frozenset[str]], dict[str, frozenset[str]]]:
    same: dict[str, frozenset[str]] = {}
    opposed: dict[str, frozenset[str]] = {}
    for group in _ALIKE:
        keys = frozenset(map(stem, group))
        same |= {key: same.get(key, frozenset()) | keys for key in keys}
    for pair in _OPPOSED:
        first, second = (stem_set(side.replace("/", " ")) for side in pair)
        for keys, others in ((first, second), (second, first)):
            opposed |= {key: opposed.get(key, frozenset()) | others for key in keys}
    return same, opposed


LIGHT = stem_set(_LIGHT)
MONTHS = stem_set(
    "january february march april may june july august september october november december"
)
DAYS = stem_set("monday tuesday wednesday thursday friday saturday sunday")
CALENDAR = MONTHS | DAYS
# Words for people. The first could be said of anyone, so they don't tell two people apart.
ANYONE = stem_set(
    "man woman boy girl child baby teen teenager toddler youngster old suspect victim star person"
)
ROLES = stem_set(
    """mother father son daughter wife husband brother sister driver officer student teacher doctor
    nurse judge lawyer president mayor minister leader chief player coach manager actor actress
    singer author spokesman spokeswoman owner worker pilot soldier captain king queen prince
    princess pope governor senator director engineer farmer contractor inspector scientist"""
)
