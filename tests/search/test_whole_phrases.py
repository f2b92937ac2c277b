"""The `whole_phrases` constraint. The sentences are fictional."""

import random

import pytest

import summ_core
from summ_core.text.document import read_document
from summ_core.text.headline import START, capitals_of, headlines_of, sentences_of
from tests.tiny import tiny_model, tiny_summarizer

STORY = (
    "Police closed the busy harbor of Pellwick to all ships on Monday after a ferry from Ansel "
    "hit the pier, Okonedo said. Why?"
)
LONG = "Crews from Ansel and Karsholm repaired the old stone pier and two wooden sheds"
KEPT = "crews from ansel and karsholm repaired old stone pier and two wooden sheds"


def headlines(story):
    """Every one that is allowed, by walking all paths."""
    document = read_document(story)
    words = document.words
    moves, _ = headlines_of(sentences_of(words, document.sentence_of), capitals_of(document))

    def after(here):
        for following in moves[here]:
            if following == len(words):
                yield []
            else:
                yield from ([words[following], *rest] for rest in after(following))

    return {" ".join(path) for path in after(START)}


@pytest.mark.parametrize(
    ("story", "allowed"),
    [
        ("The mayor sold the pier after the vote.", {"mayor sold pier after vote"}),
        ("The port closed on Monday.", {"port closed", "port closed on monday"}),
        ("Parking is free on Sunday.", {"parking is free on sunday"}),
        ("The port will close, officials said.", {"port will close , officials said"}),
        ('The mayor called the plan "unfair."', {'mayor called plan " unfair "'}),
        ("Why did the port close in May?", {"why did port close in may ?"}),
        ("The port closed. It did not. Ships came.", {"port closed . it did not"}),
        (f"{LONG} after a gale broke them.", {KEPT, f"{KEPT} after gale broke them"}),
        (
            f"{LONG}, ending a month of work, police said.",
            {f"{KEPT} , police said", f"{KEPT} , ending a month of work , police said"},
        ),
    ],
)
def test_what_a_story_may_be_cut_to(story, allowed):
    assert headlines(story) == allowed


@pytest.mark.parametrize(
    "ending",
    [
        ", or so people say",
        ", one neighbour reckons",
        ", weather permitting",
        " (in spirit, at any rate)",
        " -- all but one roof",
        ", ending work that was never needed",
        " in a video game",
        ", albeit with tape and some string",
        ", a job that inspectors undid",
    ],
)
def test_an_ending_that_is_not_known_to_be_harmless_stays(ending):
    last = read_document(f"Sheds{ending}.").words[-2]
    assert all(headline.endswith(last) for headline in headlines(f"{LONG}{ending}."))


def test_any_run_of_words_only_moves_forward_can_end_and_keeps_its_qualifiers():
    luck = random.Random(1)
    pool = """the a on monday , , -- ( ) " said police was closed who in after if not : port ? . is
    old wet big ships leaving and that""".split()
    for _ in range(500):
        words = luck.choices(pool, k=luck.randrange(1, 40))
        moves, fewest = headlines_of([words], [luck.random() < 0.2 for _ in words])
        for here, onward in moves.items():
            assert all(here < following <= len(words) for following in onward)
            assert {"if", "not"}.isdisjoint(words[here + 1 : max(onward)])
        assert 0 <= fewest[START] <= len(words)


@pytest.mark.parametrize("seed", range(3))
def test_an_untrained_model_writes_only_what_is_allowed(seed):
    model = tiny_summarizer(tiny_model(seed=seed), whole_phrases=True, min_length=1, max_length=30)
    allowed = headlines(STORY.removesuffix(" Why?"))
    for candidate in model.summarize(STORY, n_best=4).candidates:
        assert " ".join(word.text.lower() for word in candidate.words) in allowed


def test_a_minimum_length_holds_as_far_as_the_sentence_goes():
    story = STORY.replace("Why?", "Why? " * 40)
    summary = tiny_summarizer(whole_phrases=True).summarize(story, min_length=30, max_length=40)
    assert summary.text.endswith("hit pier, Okonedo said")
    assert not summary.candidates[0].cut


def test_a_headline_with_no_room_is_the_shortest_that_is_allowed():
    story = f"{LONG} after a gale broke them. Why?"
    found = tiny_summarizer(whole_phrases=True, min_length=1).summarize(story, max_length=30)
    assert found.text.lower() == KEPT


def test_a_lone_sentence_is_free_whatever_is_in_its_batch():
    model, lone = tiny_summarizer(block_ngrams=2), STORY.removesuffix(" Why?")
    story, free = model.summarize_many([STORY, lone], whole_phrases=True)
    assert free.text == model.summarize(lone).text
    assert story.text == model.summarize(STORY, whole_phrases=True).text


def test_a_trace_shows_what_was_overruled_and_a_prefix_may_leave_the_text():
    model = tiny_summarizer(whole_phrases=True)
    assert any(model.explain(STORY).overruled)
    assert model.explain(STORY, prefix="Pier police").summary.startswith("Pier police")


def test_a_model_without_a_pointer_is_refused():
    with pytest.raises(summ_core.SummscopeError, match="needs a model with a pointer"):
        tiny_summarizer(tiny_model("C00000")).summarize(STORY, whole_phrases=True)


def test_the_shipped_model_passes_over_a_teaser_and_keeps_a_title_s_capitals():
    summary = summ_core.load("headline").summarize(
        'It was too quiet. The band "Slow Harbor" canceled its tour on Monday, organizers said. '
        "The tour was to open in May. Fans of the band will get their money back."
    )
    assert summary.text.startswith('Band "Slow Harbor" canceled tour')


def test_a_tiny_text_is_its_own_headline():
    assert summ_core.load("headline").summarize("brindlecombe").text == "Brindlecombe"
