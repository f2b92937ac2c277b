"""The copy constraint's rules, on fictional sentences."""

import random

import pytest
from summ_core.search.copying.passages import passages_of

from summ_core.text.document import read_document

LEAD = "A ferry with 214 passengers ran aground in thick fog off Karsholm early this week."
SECOND = (
    "A tug from Karsholm and a lifeboat from Pellwick worked for nine hours to take people off "
    "a ferry that leaned to one side in a swell."
)
SPELLINGS = {word: word for word in "police divers repairs inspectors nobody crews".split()}


def passages(text):
    document = read_document(text)
    found = passages_of(document, SPELLINGS)
    rows = [" ".join(document.words[i] for i in row if i >= 0) for row in found.positions]
    return rows, found


def tokens(sentence):
    return " ".join(read_document(sentence).words)


def quoted(sentence):
    """The passages that start at this sentence, well after the lead."""
    return set(passages(f"{LEAD} {SECOND} {sentence}")[0][2:])


def can_write(text, *sentences):
    document = read_document(text)
    words = read_document(" ".join(sentences)).words
    return passages_of(document, SPELLINGS).locate(words, document.words) is not None


@pytest.mark.parametrize(
    "sentence",
    [
        "Tomas Okonedo, 58, who lives in Ansel, was the last to leave his ship.",
        "Repairs (paid for by Ansel) will also start -- at last -- on Tuesday.",
        "Crews closed two roads to Ansel harbour after a wall fell down, police said.",
        "All Ansel crews (apart from one) went home at noon.",
    ],
)
def test_a_sentence_is_quoted_whole(sentence):
    assert quoted(sentence) == {tokens(sentence)}


def test_only_a_dateline_and_an_opening_but_go():
    assert passages(f"ANSEL (AP) -- {LEAD}")[0] == [tokens(LEAD)]
    assert passages(f"But {LEAD}")[0] == [tokens(LEAD)]
    for whole in ("But for a tug, a ferry would have sunk.", "A ferry sank off Ansel (AP)."):
        assert passages(whole)[0] == [tokens(whole)]


@pytest.mark.parametrize(
    "answer",
    [
        "It was not.",
        "Correction: a tanker was to blame.",
        '"That is a lie."',
        "But a diver who went down twice in June and once in July saw rope and nets, and paint.",
        "Divers went down. Police later cleared Okonedo.",
    ],
)
def test_a_claim_is_never_quoted_without_its_answer(answer):
    claim = "Captain Tomas Okonedo was to blame for a leak."
    rows, _ = passages(f"{LEAD} {SECOND} {claim} {answer}")
    with_claim = [row for row in rows if tokens(claim) in row]
    assert with_claim
    assert all(row.endswith(tokens(f"{claim} {answer}")) for row in with_claim)


def test_a_brief_sentence_stays_with_the_lead_whatever_it_says():
    brief = "Divers found a toy boat."
    assert passages(f"{LEAD} {brief}")[0] == [tokens(f"{LEAD} {brief}"), tokens(brief)]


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
    assert quoted(sentence) == set()


@pytest.mark.parametrize(
    ("antecedent", "leaning"),
    [
        ("Captain Tomas Okonedo stayed on board all night.", "He was questioned for two hours."),
        ("Captain Ines Varnham stayed on board all night.", "Police said she was very tired."),
        ("Crews put a barrier around Ansel seal colonies.", "They hope to finish by Friday."),
        ("A salvage company was hired in Ansel last night.", "The company wants a million euros."),
        ("Ansel closed a harbour for a whole month.", "That decision angered many fishermen."),
    ],
)
def test_a_sentence_needs_what_it_refers_to(antecedent, leaning):
    text = f"{LEAD} {SECOND} {antecedent} {leaning}"
    assert can_write(text, LEAD, antecedent, leaning)
    assert not can_write(text, LEAD, leaning)


def test_a_pronoun_may_have_its_antecedent_in_the_same_sentence():
    sentence = "Captain Okonedo said he had seen a buoy."
    text = f"{LEAD} {SECOND} Mayor Halloran came to watch from a pier. {sentence}"
    assert can_write(text, LEAD, sentence)


def test_a_text_that_opens_on_a_pronoun_is_quoted_from_its_first_sentence_that_does_not():
    rows, _ = passages(f"He left Ansel at dawn. His boat was small and slow. {LEAD}")
    assert rows == [tokens(LEAD)]


def test_a_summary_opens_on_the_lead_unless_that_is_a_teaser():
    rows, found = passages(f"{LEAD} {SECOND}")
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


def test_any_text_has_passages_that_keep_its_order_and_all_but_their_openings():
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
            for number in {document.sentence_of[position] for position in kept}:
                whole = [i for i, x in enumerate(document.sentence_of) if x == number]
                lost = [document.words[i] for i in whole if i not in kept]
                assert "cnn" in lost or lost in ([], ["but"])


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
    text = f"{LEAD} {SECOND} {before} {leaning}"
    assert can_write(text, LEAD, before, leaning)
    assert not can_write(text, LEAD, leaning)


def test_a_bare_surname_needs_its_introduction():
    introduction, bare = (
        "Captain Tomas Okonedo stayed on board.",
        "Police questioned Okonedo at noon.",
    )
    text = f"{LEAD} {SECOND} {introduction} {bare}"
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
