"""English words that carry grammar and no topic."""

FUNCTION_WORDS = frozenset(
    """
    a an the this that these those some any each every all both no other another such same own
    i me my we us our you your he him his she her it its they them their who whom whose which what
    myself yourself himself herself itself ourselves themselves there here one two
    am is are was were be been being have has had having do does did doing done get got
    will would shall should can ca could may might must wo said says say told
    of in on at by for with from to into onto about above below over under between among through
    during before after since until against without within across around up down out off near
    and or but nor so yet if because as while although though when where why how than then whether
    not very too also just only even still now again ever never more most much many few less
    """.split()
)


def is_content_word(word: str) -> bool:
    return word[:1].isalpha() and "'" not in word and len(word) > 1 and word not in FUNCTION_WORDS
