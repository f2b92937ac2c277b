import numpy as np
import pytest

import summ_core
from app.components.charts import charts_of
from app.figures.beam_tree import candidate_path
from app.figures.heat_maps import sentence_attention
from tests.tiny import TEXTS, tiny_model, tiny_summarizer

MODEL = tiny_summarizer(tiny_model("C11101-gate"), min_length=4)


@pytest.mark.parametrize(
    "variant", ["C11101-gate", "distraction", "graph", "kign", "extractor-pointer"]
)
def test_every_chart_draws_and_escapes_its_labels(variant):
    model = tiny_summarizer(tiny_model(variant), min_length=4)
    trace = model.explain("The $5 <b> and $6 <unk> fair.", prefix="$5 < b > $6")
    for title, chart in charts_of(trace).items():
        figure = chart.draw(trace, 1)
        texts = (x.y if x.type == "bar" else x.text for x in figure.data)
        labels = [str(text) for part in texts if part is not None for text in np.ravel(part)]
        for axis in (figure.layout.xaxis, figure.layout.yaxis):
            labels += (axis.labelalias or {}).values()
        assert any("&#36;" in label for label in labels), title
        assert not any(mark in label for label in labels for mark in "<$"), title


def test_a_heat_map_keeps_repeated_words_apart():
    trace = MODEL.explain(TEXTS[0])
    figure = charts_of(trace)["Attention map"].draw(trace, None)
    places = figure.data[0].x
    assert len(set(places)) == len(trace.source_tokens) > len(set(trace.source_tokens))
    assert [figure.layout.xaxis.labelalias[place] for place in places] == trace.source_tokens


def test_sentence_attention_sums_over_the_article_and_averages_over_the_summary():
    changes = {
        "attention": [[0.5, 0.1, 0.4], [0.1, 0.1, 0.8], [0, 0, 1]],
        "source_sentences": [0, 0, 1],
        "summary_sentences": [0, 0, 1],
    }
    trace = MODEL.explain(TEXTS[1]).model_copy(update=changes)
    assert np.allclose(sentence_attention(trace), [[0.4, 0.6], [0, 1]])


def test_the_tree_marks_the_chosen_candidate():
    trace = MODEL.replay(MODEL.explain(TEXTS[0]), 2)
    actions = [trace.tree[index].action for index in sorted(candidate_path(trace))]
    assert actions == trace.candidates[2].actions


@pytest.fixture(scope="module")
def selected():
    text = "Seats cost $5 or $6 at the <b> fair. Owls left. Rain came at noon. The mayor spoke."
    return summ_core.load().explain(text, sentences=2, prefix=[3])


def test_a_selector_has_its_own_charts_and_their_labels_stay_text(selected):
    charts = charts_of(selected)
    assert list(charts) == ["Scores", "Ratings", "Selective gate", "Beam tree"]
    for title, chart in charts.items():
        drawn = str(chart.draw(selected, 0).to_dict())
        assert "&#36;" in drawn, title
        assert not any(words in drawn for words in ("$", "<b> fair", "log P")), title


def test_the_stacked_terms_add_up_to_the_scores_that_the_search_used(selected):
    figure = charts_of(selected)["Scores"].draw(selected, None)
    bars = [bar for bar in figure.data if bar.type == "bar" and bar.yaxis == "y2"]
    assert [list(bar.x) for bar in bars] == [["0", "1", "3"]] * 6  # less the first step's
    expected = np.take(selected.decisions[1].scores, [0, 1, 3])
    assert np.allclose(np.sum([bar.y for bar in bars], 0), expected, atol=1e-3)
    first, _, last = (title.text for title in figure.layout.annotations)
    assert first == f"Step 1: sentence 3, {selected.decisions[0].scores[2]:+.2f}, as given"
    assert last == "Step 3: stop, 0"


def test_a_selector_s_saliency_keeps_its_sign(selected):
    saliency = [-2.0, 1.0] + [0.0] * (len(selected.source_tokens) - 2)
    changed = selected.model_copy(update={"gate_saliency": saliency})
    strip = charts_of(changed)["Selective gate"].draw(changed, None).data[0]
    assert (strip.zmin, strip.zmax) == (-2, 2)
