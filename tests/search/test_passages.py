"""The copy constraint's rules, on fictional sentences."""

import random

import pytest

from summ_core.search.copying import grammar
from summ_core.search.copying.passages import passages_of
from summ_core.text.document import read_document

LEAD = "A ferry with 214 passengers ran aground in thick fog off Karsholm early this week."
SPELLINGS = {word: word for word in "police divers repairs inspectors nobody crews".split()}


def passages(text):
    document = read_document(text)
    found = passages_of(document, SPELLINGS)
    rows = [" ".join(document.words[i] for i in row if i >= 0) for row in found.positions]
    return rows, found


def tokens(sentence):
    return " ".join(read_document(sentence).words)


def versions(sentence):
    rows, _ = passages(f"{LEAD} {sentence}")
    return {row for row in rows if not row.startswith("a ferry with")}


def can_write(text, *sentences):
    document = read_document(text)
    words = read_document(" ".join(sentences)).words
    return passages_of(document, SPELLINGS).locate(words, document.words) is not None


@pytest.mark.parametrize(
    ("sentence", "short"),
    [
        (
            "Tomas Okonedo, 58, who lives in Ansel, was the last to leave his ship.",
            "Tomas Okonedo was the last to leave his ship.",
        ),
        (
            "Divers found a long crack in one tank, which will take a month to mend.",
            "Divers found a long crack in one tank.",
        ),
        (
            "Crews closed two roads to Ansel harbour after a wall fell down, police said.",
            "Crews closed two roads to Ansel harbour, police said.",
        ),
        (
            "But repairs (paid for by Ansel) will start in a month.",
            "Repairs will start in a month.",
        ),
        (
            "Divers searched two tanks on Tuesday night for signs of a leak.",
            "Divers searched two tanks for signs of a leak.",
        ),
    ],
)
def test_a_sentence_may_lose_an_aside_or_an_ending(sentence, short):
    assert tokens(short) in versions(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "Okonedo was charged with steering a ship while drunk, although he was not on board.",
        "Ansel will get a new and larger ship, as soon as May if a loan is agreed.",
        "Okonedo had been drinking rum for hours, while a cook claimed to see it all.",
        "Inspectors did not close two old piers because a wall had cracked.",
        "A man accused of cutting loose two boats after a party in Ansel was arrested.",
        "Police said that a young man from Ansel, who had been out for hours in a storm.",
        'Okonedo said "we lost a good ship out there, after forty years of work" in Ansel.',
        "Okonedo became the first captain to lose a ship during a calm spell in June.",
        "Divers found a rope, two anchors, a bell, and a chest.",
    ],
)
def test_a_sentence_stays_whole_if_a_cut_would_change_or_break_it(sentence):
    assert versions(sentence) == {tokens(sentence)}


@pytest.mark.parametrize(
    "sentence",
    [
        '"Nobody on deck screamed for help at all."',
        "Stranded: a lifeboat circles a ferry near Ansel.",
        "Mayor Halloran, left, greets a passenger in Ansel.",
        "Ines Varnham contributed to this report from Ansel.",
        'Okonedo said that "a buoy was dark. Nobody told us about that at all."',
    ],
)
def test_debris_and_loose_quotations_are_left_out(sentence):
    assert versions(sentence) == set()


@pytest.mark.parametrize(
    ("antecedent", "leaning"),
    [
        ("Captain Tomas Okonedo stayed on board all night.", "He was questioned for two hours."),
        ("Captain Ines Varnham stayed on board all night.", "Police said she was very tired."),
        ("Crews put a barrier around two seal colonies.", "They hope to finish by Friday."),
        ("A salvage company was hired in Ansel last night.", "The company wants a million euros."),
        ("Ansel closed a harbour for a whole month.", "That decision angered many fishermen."),
    ],
)
def test_a_sentence_needs_what_it_refers_to(antecedent, leaning):
    text = f"{LEAD} {antecedent} {leaning}"
    assert can_write(text, LEAD, antecedent, leaning)
    assert not can_write(text, LEAD, leaning)


def test_a_pronoun_may_have_its_antecedent_in_the_same_sentence():
    sentence = "Captain Okonedo said he had seen no buoy."
    assert can_write(f"{LEAD} Mayor Halloran came to watch from a pier. {sentence}", LEAD, sentence)


def test_a_text_that_opens_on_a_pronoun_is_quoted_from_its_first_sentence_that_does_not():
    rows, _ = passages(f"He left Ansel at dawn. His boat was small and slow. {LEAD}")
    assert rows == [tokens(LEAD)]


def test_a_summary_opens_on_the_lead_unless_that_is_a_teaser():
    rest = "Divers will look for damage in a week."
    rows, found = passages(f"{LEAD} {rest}")
    assert [row for row, opens in zip(rows, found.opens, strict=True) if opens] == [tokens(LEAD)]
    assert passages(f"Few trips end so badly. {LEAD}")[1].opens.all()


def test_sentences_keep_their_order_and_none_is_said_twice():
    second = "Divers will look for damage in a week."
    text = f"{LEAD} {LEAD} {second}"
    assert can_write(text, LEAD, second)
    assert not can_write(text, second, LEAD)
    assert not can_write(text, LEAD, LEAD)


def test_a_text_with_no_quotable_sentence_is_quoted_as_it_is():
    assert passages("Milk? Eggs? Flour")[0] == ["milk ?", "eggs ?", "flour"]


def test_any_text_has_passages_that_keep_its_order_and_every_negation():
    words = """the a man Smith , , , . . " ' ( ) -- ; : he it they said was who which after and but
    on Tuesday however also 34 this that speaking in walked cnn ? according to two not if""".split()
    chance = random.Random(0)
    for _ in range(400):
        document = read_document(" ".join(chance.choices(words, k=chance.randint(1, 60))))
        found = passages_of(document, {})
        assert (found.opens & ~found.needs.any(1)).any()
        for row in found.positions.tolist():
            kept = [position for position in row if position >= 0]
            assert kept == sorted(set(kept))
            (number,) = {document.sentence_of[position] for position in kept}
            lost = {
                word
                for position, word in enumerate(document.words)
                if document.sentence_of[position] == number and position not in kept
            }
            assert "cnn" in lost or lost.isdisjoint({"if", "said"} | grammar.NEGATIONS)


@pytest.mark.parametrize(
    "leaning",
    [
        "The Ansel-based company wants a million euros.",
        "Police in Ansel questioned the 32-year-old star.",
        '"A buoy was dark," Ines Varnham said.',
        "Nobody slept much for ten nights.",
    ],
)
def test_a_summary_jumps_only_to_a_sentence_that_stands_alone(leaning):
    before = "Captain Tomas Okonedo hired a salvage company."
    text = f"{LEAD} {before} {leaning}"
    assert can_write(text, LEAD, before, leaning)
    assert not can_write(text, LEAD, leaning)


def test_a_bare_surname_needs_its_introduction():
    introduction, bare = (
        "Captain Tomas Okonedo stayed on board.",
        "Police questioned Okonedo at noon.",
    )
    text = f"{LEAD} {introduction} {bare}"
    assert can_write(text, LEAD, introduction, bare)
    assert not can_write(text, LEAD, bare)


def test_a_caption_under_the_lead_is_left_out():
    caption = "A lifeboat circles a stranded ferry near Ansel."
    rest = "Divers will look for damage in a week."
    assert not can_write(f"{LEAD}\n{caption}\n{rest}", LEAD, caption)
    assert can_write(f"{LEAD} {caption} {rest}", LEAD, caption)


def test_only_a_question_near_the_start_is_quoted():
    question, rest = (
        "Could a buoy have led a ship so far off course?",
        "Divers will look for damage.",
    )
    assert can_write(f"{LEAD} {question} {rest}", LEAD, question)
    assert not can_write(f"{LEAD} {rest} {question}", LEAD, rest, question)


def test_a_summary_may_pass_over_a_teaser_to_the_main_event():
    teaser, rest = (
        "It was not the trip that you would hope for.",
        "The ferry lay in the fog all night.",
    )
    news = "A ferry with 214 passengers ran aground in thick fog off Karsholm on Tuesday."
    rows, found = passages(f"{teaser} {news} {rest}")
    assert found.opens[rows.index(tokens(news))]
    assert rows[found.news.argmax()].startswith("a ferry with")


def test_the_main_event_brings_the_fragment_that_it_leans_on():
    teaser = "We all need a way to get home. A ferry."
    news = "It ran aground off Karsholm on Tuesday, and has left us with no ferry to Karsholm."
    assert tokens(news) in passages(f"{teaser} {news}")[0]
