"""The pages with a sentence selector. Expected values come from the model, whatever its weights."""

import re

import pytest

import summ_core
from app import lengths
from app.columns import SELECTOR_DECODERS, Column
from app.components import trace_view
from app.examples import EXAMPLES
from app.selector_sentences import counterparts, sentences_of, taken
from summ_core import limits
from tests.app.pages import open_page, widget
from tests.app.test_batch_state import page, press, use_file  # noqa: F401
from tests.systems import as_csv

FERRY, FLOOD = EXAMPLES["ferry"].text, EXAMPLES["flood"].text


@pytest.fixture(scope="module")
def before():
    return summ_core.load().explain(FERRY)


@pytest.fixture
def viewers(monkeypatch):
    """What each viewer was last given, by its key."""
    given = {}
    monkeypatch.setattr(
        trace_view, "mount", lambda name, key, data, acts=None: given.update({key: data})
    )
    return given


def texts_of(elements):
    return "\n".join(element.value for element in elements).replace("\\", "")


def places_of(trace, sentence):
    return [place for place, number in enumerate(trace.source_sentences) if number == sentence]


def pick(shown, viewers, argument, places):
    key = next(key for key in viewers if key.startswith(argument))
    shown.session_state.visit.work.views[key] = {"id": key, "picked": places}
    return texts_of(shown.run().markdown)


def test_a_length_is_the_model_s_choice_or_a_count_and_no_control_is_idle(viewers):
    shown = open_page("inspect", block_ngrams=2)
    assert [x.label for x in shown.slider] == ["Length in tokens", "Beam size"]
    assert "Copy constraint" not in [x.label for x in shown.toggle]

    widget(shown.segmented_control, "length-by").set_value("sentences").run()
    widget(shown.slider, "sentences").set_value(1).run()
    assert viewers["inspect"]["trace"]["summary"] in sentences_of(summ_core.load().explain(FERRY))
    widget(shown.segmented_control, "length-by").set_value("words").run()
    widget(shown.slider, "words").set_value(30).run()
    assert len(viewers["inspect"]["trace"]["summary"].split()) <= 30
    widget(shown.segmented_control, "length-by").set_value("The model's choice").run()
    assert shown.session_state.visit.work.column.changes == {}

    widget(shown.selectbox, "model").set_value("writer").run()
    assert "Copy constraint" in [x.label for x in shown.toggle]
    assert "Length" not in [x.label for x in shown.segmented_control]


@pytest.mark.parametrize("decoder", SELECTOR_DECODERS)
def test_each_decoder_on_offer_runs_and_its_tree_is_drawn(decoder):
    shown = open_page("inspect", chart="Beam tree")
    widget(shown.selectbox, "search-decoder").set_value(decoder).run()
    assert not shown.exception
    assert not shown.error
    assert "score so far" in shown.get("plotly_chart")[0].proto.spec


def test_summarize_never_says_that_a_selector_reads_only_a_part():
    shown = open_page("summarize", example="flood")
    said = texts_of(shown.info) + "".join(x.label + x.help for x in shown.toggle)
    assert "sections one by one" in said
    assert not re.search("only|Read all", said)


def test_closed_gates_are_told_in_scores_and_in_sentences_that_left_and_came(before, viewers):
    model, places = summ_core.load(), places_of(before, taken(before)[0])
    said = pick(open_page("what_if"), viewers, "close_gate", places)
    again = model.explain(FERRY, close_gate=places, summary=before.candidates[0].actions)
    scores = (trace.candidates[0].score for trace in (before, again))
    assert "score goes from **{:.2f}** to **{:.2f}**".format(*scores) in said
    assert "log P" not in said
    old, new = set(taken(before)), set(taken(model.explain(FERRY, close_gate=places)))
    for title, numbers in (("Dropped", old - new), ("Added", new - old)):
        assert re.findall(rf"{title}:\*\* (\d+)", said) == [str(n + 1) for n in sorted(numbers)]


def test_a_hidden_sentence_makes_the_first_summary_impossible(before, viewers):
    first = taken(before)[0]
    shown = open_page("what_if", experiment="Hide words")
    assert "score goes from" in pick(shown, viewers, "hide", places_of(before, first)[:1])
    said = pick(shown, viewers, "hide", places_of(before, first))
    assert "**impossible**: a sentence is hidden" in said
    assert f"**Dropped:** {first + 1}. " in said


def test_the_first_summary_is_scored_in_an_edited_article_by_its_sentences(before):
    shown = open_page("what_if", experiment="Edit the article")
    longer = f"Fog lay over the whole coast that day. {FERRY}"
    said = texts_of(widget(shown.text_area, "text-edited").set_value(longer).run().markdown)
    again = summ_core.load().explain(longer, summary=[number + 2 for number in taken(before)])
    assert f"to **{again.candidates[0].score:.2f}**" in said

    shorter = FERRY.replace(sentences_of(before)[taken(before)[0]], "")
    said = texts_of(widget(shown.text_area, "text-edited").set_value(shorter).run().markdown)
    assert "a sentence has gone from the article" in said


def test_a_sentence_is_found_again_though_it_was_moved_or_edited():
    old = ["Owls nest in the tower.", "Yes.", "Repairs cost 40 crowns a day.", "Yes.", "It rains."]
    new = ["Repairs cost 90 crowns a day.", "Yes.", "Owls nest in the tower.", "Yes.", "Bats left."]
    assert counterparts([0, 2, 3, 4], old, new) == [2, 0, 3, None]


def test_another_sentence_is_picked_and_the_experiment_follows_the_model(before, viewers):
    shown = open_page("what_if", experiment="Pick another word")
    work, word = shown.session_state.visit.work, before.summary_steps.index([0])
    assert work.experiment == "Pick another sentence"
    rank = next(
        n for n, x in enumerate(before.alternatives[word]) if x.action != taken(before)[0] + 1
    )
    work.views["branching"] = {"id": viewers["branching"]["id"], "branch": [word, rank]}
    after = summ_core.load().explain(FERRY, prefix=[before.alternatives[word][rank].action])
    assert f"summary scores **{after.candidates[0].score:.2f}**" in texts_of(shown.run().markdown)
    widget(shown.selectbox, "model").set_value("writer").run()
    assert work.experiment == "Pick another word"


def test_a_visitor_s_words_go_to_the_writer_on_both_sides(viewers):
    shown = open_page("what_if", experiment="Write the summary", sentences=1)
    widget(shown.text_area, "text-summary").set_value("A ferry ran aground.").run()
    assert "`writer`" in texts_of(shown.info)
    first, second = (viewers[side]["trace"] for side in ("before", "after"))
    assert (first["model"], second["model"]) == ("writer", "writer")
    assert first["summary"] == summ_core.load("writer").summarize(FERRY).text
    assert second["summary"] == "A ferry ran aground."


def test_the_app_knows_what_a_trace_holds(before):
    assert lengths.MOST_TRACED == limits.TRACED_TOKENS
    assert lengths.token_count(FERRY) == len(before.source_tokens)


@pytest.mark.parametrize(
    ("name", "viewer"), [("inspect", "inspect"), ("what_if", "before"), ("compare", "compare-0")]
)
def test_a_text_too_long_for_a_trace_is_shown_by_section(name, viewer, viewers, monkeypatch):
    for constant in ("summ_core.limits.TRACED_TOKENS", "app.components.sections.MOST_TRACED"):
        monkeypatch.setattr(constant, 600)
    monkeypatch.setattr("app.components.sections._MOST_SECTIONS", 1)
    shown = open_page(name, example="flood", column=["article", "lead-3"])
    widget(shown.selectbox, "section").set_value(1).run()
    assert not shown.error
    assert viewers[viewer]["trace"]["text"] == FLOOD[slice(*summ_core.split_sections(FLOOD)[1])]
    assert not shown.session_state.visit.work.texts.text.by_section


def test_a_gradient_is_not_worked_out_for_a_long_text(viewers, monkeypatch):
    monkeypatch.setattr("app.traces.MOST_FOR_SALIENCY", 100)
    shown = open_page("compare", column=["article", "lead-3"], tint="Gradient")
    assert "for up to 100 tokens" in texts_of(shown.caption)
    assert not viewers["compare-0"]["trace"]["attributions"]


def test_only_a_few_large_traces_are_kept(monkeypatch):
    monkeypatch.setattr("app.visitor.session._LARGE_TRACE", 0)
    monkeypatch.setattr("app.visitor.session._LARGE_TRACES_KEPT", 2)
    shown = open_page("inspect")
    for size in (1, 2):
        widget(shown.slider, "beam_size").set_value(size).run()
    kept = shown.session_state.visit.results.values()
    assert [x.search.beam_size for x in kept if isinstance(x, summ_core.Trace)] == [1, 2]


def test_compare_keeps_a_selector_s_scale_apart_and_adds_a_contrast(before, viewers):
    shown = open_page("compare", tint="Gate saliency", column=["article", "writer", "lead-3"])
    peaks = [
        max(map(abs, trace.gate_saliency))
        for trace in (before, summ_core.load("writer").explain(FERRY))
    ]
    scales = [viewers[f"compare-{n}"]["options"]["scales"]["saliency"] for n in (0, 1)]
    assert scales == pytest.approx(peaks, rel=1e-3)
    press(shown, "Add a column")
    assert shown.session_state.visit.work.columns[3] == Column("article", {"sentences": 1})


def test_lead_bias_leaves_out_what_is_too_long_for_a_gradient(page, monkeypatch):  # noqa: F811
    monkeypatch.setattr("app.batch.lead_bias.MOST_FOR_SALIENCY", 600)
    use_file(page, as_csv([{"text": FERRY}, {"text": FLOOD}]))
    press(page, "Summarize them")
    widget(page.segmented_control, "tab").set_value("Lead bias").run()
    assert "over 600 tokens: 1 of the first 2" in texts_of(page.caption)
    assert "article 100%" in texts_of(page.caption)
