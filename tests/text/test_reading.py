"""Which part of a text is read. The stories are fictional."""

import random

import pytest

from summ_core.text.document import read_document
from summ_core.text.reading import (
    ReadingSettings,
    characters_read,
    characters_skipped,
    describe_cut,
    part_to_read,
)

NEWS = "Dockers at Port Ansel began a strike over pay on Monday, closing the harbor, police said."
NEXT = 'Their union called the offer "an insult" (twice).'
REST = "The strike has left nine ships outside the harbor. Talks with the dockers resume soon."
SETTINGS = ReadingSettings(news_sentence=True, max_tokens=80)


def seen(text):
    whole = read_document(text)
    part = part_to_read(whole, SETTINGS)
    return text[characters_skipped(part, whole) : characters_read(part, whole)]


@pytest.mark.parametrize(
    "teaser",
    [
        "",
        "Nothing moved. ",
        "What would a town do if all of its cranes stood still for a week? ",
        "She had never known the quay to be so quiet in thirty years. It felt wrong. ",
        "If you want a parcel from abroad this month, you may have to wait for it. ",
    ],
)
def test_reading_starts_at_the_news_and_takes_the_next_sentence(teaser):
    assert seen(f"{teaser}{NEWS} {NEXT} {REST}") == f"{NEWS} {NEXT}"


def test_a_plain_opening_is_not_passed_over_for_a_later_detail():
    opening = "Dockers at Port Ansel have begun a strike over pay, closing the harbor to ships."
    assert seen(f"{opening} {NEXT} {REST}").startswith(opening)


def test_the_part_is_numbered_as_if_it_stood_alone():
    part = part_to_read(read_document(f'"Nothing moved." {NEWS} {NEXT} {REST}'), SETTINGS)
    alone = read_document(f"{NEWS} {NEXT}")
    assert (part.words, part.sentence_of) == (alone.words, alone.sentence_of)
    assert part.closers == alone.closers


def test_a_story_s_sentences_are_read_whole_and_as_far_as_a_retraction():
    long = NEWS.replace("over pay", "over pay, " + "hours, " * 40 + "and leave")
    assert seen(f"{long} {NEXT}") == f"{long} {NEXT}"
    story = f"{NEWS} Ships waited. The strike was called off."
    assert seen(f"{story} {REST}") == story


def test_the_note_says_where_reading_began():
    whole = read_document(f"Nothing moved. {NEWS} {NEXT} {REST}")
    assert describe_cut(part_to_read(whole, SETTINGS), whole) == (
        "The model began at sentence 2, which seems to hold the news, "
        "and read 24 of the text's 41 words."
    )


def test_any_text_gives_a_run_of_its_own_tokens():
    luck, pieces = random.Random(1), [*NEWS.split(), *'. . ? ! " ( ) It We'.split(), "\n\n"]
    for _ in range(200):
        whole = read_document("Word " + " ".join(luck.choices(pieces, k=luck.randrange(150))))
        part = part_to_read(whole, SETTINGS)
        start = whole.tokens.index(part.tokens[0])
        assert part.tokens == whole.tokens[start : start + len(part.tokens)]
        assert len(part.tokens) <= 80 or part.sentence_of[-1] > 0
        assert part.sentence_of[0] == 0
