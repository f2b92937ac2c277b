"""The `whole_phrases` constraint. The sentences are fictional."""

import random

import pytest

import summ_core
from summ_core.text.document import read_document
from summ_core.text.phrases import START, moves
from tests.tiny import tiny_model, tiny_summarizer

STORY = "Police closed the harbor on Monday after a ferry hit the pier, Okonedo said. Why?"


def headlines(sentence):
    """Every one that is allowed, by walking all paths."""
    words = read_document(sentence).words
    edges = set(moves(words))

    def after(here):
        for following in (b for a, b in edges if a == here):
            if following == len(words):
                yield []
            else:
                yield from ([words[following], *rest] for rest in after(following))

    return {" ".join(path) for path in after(START)}


@pytest.mark.parametrize(
    ("sentence", "allowed"),
    [
        (
            "The mayor did not sell the pier after the vote.",
            {"mayor did not sell pier", "mayor did not sell pier after vote"},
        ),
        ("Tomas Okonedo, 58, a captain, was rescued.", {"tomas okonedo was rescued"}),
        ("After the storm, crews repaired the pier.", {"crews repaired pier"}),
        ("Wind, rain and ice closed the port.", {"wind , rain and ice closed port"}),
        ("A man held in Karsholm has fled.", {"man held in karsholm has fled"}),
        (
            "The mayor took a bribe in June, prosecutors said.",
            {
                "mayor took bribe , prosecutors said",
                "mayor took bribe in june , prosecutors said",
            },
        ),
        (
            "The port will close, officials said.",
            {"port will close", "port will close , officials said"},
        ),
        (
            "Shops will close in June if rents rise.",
            {"shops will close in june if rents rise"},
        ),
        (
            "The port closed on Monday.",
            {"port closed", "port closed monday", "port closed on monday"},
        ),
        ('The mayor called the plan "unfair."', {"mayor called plan unfair"}),
        ("Why did the port close in May?", {"why did port close in may ?"}),
    ],
)
def test_what_a_sentence_may_be_cut_to(sentence, allowed):
    assert headlines(sentence) == allowed


def test_any_run_of_words_only_moves_forward_and_can_end():
    luck = random.Random(1)
    pool = (
        'the a on monday , , -- ( ) " said police was closed who in after if but : port ?'.split()
    )
    for _ in range(500):
        words = [*luck.choices(pool, k=luck.randrange(12)), "port", "."]
        edges = set(moves(words))
        assert all(here < following <= len(words) for here, following in edges)
        reached = {START}
        for here, following in sorted(edges):
            reached |= {following} if here in reached else set()
        assert len(words) in reached, words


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
    assert summary.text.startswith("Band Slow Harbor canceled its tour")


def test_a_tiny_text_is_its_own_headline():
    assert summ_core.load("headline").summarize("brindlecombe").text == "Brindlecombe"
