"""Which part of a text is read. The stories are fictional."""

import random

import pytest

from summ_core.text.document import read_document
from summ_core.text.part_to_read import (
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


def rated(*chances):
    """Make a rater that gives the first sentences these chances, and the others none."""
    return lambda story: [*chances, *[0] * (story.sentence_of[-1] + 1 - len(chances))]


def seen(text, *chances, settings=SETTINGS):
    whole = read_document(text)
    part = part_to_read(whole, settings, rated(*chances))
    return text[characters_skipped(part, whole) : characters_read(part, whole)]


@pytest.mark.parametrize("teasers", range(3))
def test_reading_starts_at_the_likeliest_main_point_and_takes_the_next_sentence(teasers):
    text = f"{'The cranes stood still. ' * teasers}{NEWS} {NEXT} {REST}"
    assert seen(text, *[0.3] * teasers, 0.4, 0.2) == f"{NEWS} {NEXT}"


def test_a_long_headline_counts_against_its_sentence():
    long = NEWS.replace("over pay", "over pay " + "and hours " * 10 + "and leave")
    text, costly = f"{long} {NEXT} {REST}", SETTINGS.model_copy(update={"length_cost": 0.1})
    assert seen(text, 0.5, 0, 0.4).startswith(long)
    assert seen(text, 0.5, 0, 0.4, settings=costly) == REST
    assert seen(text, 0.5, 0, 0.001, settings=costly).startswith(long)


def test_reading_never_starts_after_a_sentence_that_calls_something_a_claim():
    assert seen(f"A rumour went round. {NEWS} {NEXT}", 0.1, 0.9).startswith("A rumour")


def test_the_part_is_numbered_as_if_it_stood_alone():
    whole = read_document(f'"Nothing moved." {NEWS} {NEXT} {REST}')
    part = part_to_read(whole, SETTINGS, rated(0, 1))
    alone = read_document(f"{NEWS} {NEXT}")
    assert (part.words, part.sentence_of) == (alone.words, alone.sentence_of)
    assert part.closers == alone.closers


def test_a_story_s_sentences_are_read_whole_and_as_far_as_a_retraction():
    long = NEWS.replace("over pay", "over pay, " + "hours, " * 40 + "and leave")
    assert seen(f"{long} {NEXT}", 1) == f"{long} {NEXT}"
    story = f"{NEWS} Ships waited. The strike was called off."
    assert seen(f"{story} {REST}", 1) == story


def test_the_note_says_where_reading_began():
    whole = read_document(f"Nothing moved. {NEWS} {NEXT} {REST}")
    assert describe_cut(part_to_read(whole, SETTINGS, rated(0, 1)), whole) == (
        "The model began at sentence 2, which seems to hold the news, "
        "and read 24 of the text's 41 words."
    )


def test_any_text_gives_a_run_of_its_own_tokens():
    luck, pieces = random.Random(1), [*NEWS.split(), *'. . ? ! " ( ) It We'.split(), "\n\n"]
    for _ in range(200):
        whole = read_document("Word " + " ".join(luck.choices(pieces, k=luck.randrange(150))))
        chances = [luck.random() for _ in set(whole.sentence_of)]
        part = part_to_read(whole, SETTINGS, rated(*chances))
        start = whole.tokens.index(part.tokens[0])
        assert part.tokens == whole.tokens[start : start + len(part.tokens)]
        assert len(part.tokens) <= 80 or part.sentence_of[-1] > 0
        assert part.sentence_of[0] == 0
