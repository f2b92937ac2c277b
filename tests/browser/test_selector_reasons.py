"""The reasons that the viewer gives for a selector's choices, on scores that are set by hand."""

import pytest
from playwright.sync_api import expect

import summ_core
from summ_core.explain.decisions import Decision

TEXT = (
    "A bakery in Lindenfeld baked a record baguette. Slices raised money for the hospital. "
    "The hospital got money from the slices. She plans to sleep. Photo by the Courier."
)
TERMS = ("content", "coverage", "main_point", "key_fact", "dangling", "debris")
USUAL = {"dangling": [0, 0, 0, -5, 0], "debris": [0, 0, 0, 0, -7]}
FIRST = {"content": [9, 6, 5, 4, 3]}
SECOND = {"content": [0, 3, 2.5, 1, 1]}
LAST = {"content": [0, 0, 2, 0.5, 1], "coverage": [0, 0, -2.25, 0, 0]}


@pytest.fixture(scope="module")
def given():
    return summ_core.load("article").explain(TEXT, summary=[1, 2])


def show(page, given, *changes, **fields):
    """Sentences 1 and 2 are taken, and then it stops. Each of `changes` is for one step."""
    decisions = []
    for step, (real, terms) in enumerate(zip(given.decisions, (FIRST, SECOND, LAST), strict=True)):
        change = dict(changes[step]) if step < len(changes) else {}
        terms = dict.fromkeys(TERMS, [0] * 5) | USUAL | terms | change.pop("terms", {})
        values = {
            "scores": [sum(each) for each in zip(*terms.values(), strict=True)],
            "terms": terms,
            "bars": ["taken"] * step + [None] * (5 - step),
            "stop_bar": None if step else "too short",
            "forced_by": None,
        }
        decisions.append(Decision(**dict(real) | values | change))
    fields |= {
        "decisions": decisions,
        "debris": [0, 0, 0, 0, 0.875],
        "stands_alone": [1, 1, 1, 0.1, 1],
        "gate_openness": [0.5] * len(given.source_tokens),
    }
    page.set_content(given.model_copy(update=fields).to_html())


def point_at(page, sentence):
    page.locator(".attention-panel .sentence").nth(sentence - 1).hover()


def test_a_loser_is_shown_where_it_came_closest_with_its_largest_cause(page, given):
    show(page, given)
    point_at(page, 3)  # it is behind by 4, 0.5 and 0.25
    expect(page.locator(".card-title")).to_have_text("Sentence 3 lost step 3where it came closest")
    expect(page.locator(".reason")).to_have_text("It repeats what sentence 2 said.")
    expect(page.locator(".deciding .points")).to_have_text("−2.25")
    point_at(page, 4)
    expect(page.locator(".reason")).to_contain_text("probably leans on a sentence that the summary")
    point_at(page, 5)
    expect(page.locator(".reason")).to_contain_text("looks like filler")
    expect(page.locator(".attention-panel .status")).to_contain_text("step 1")
    page.locator(".attention-panel .sentence").nth(2).click()
    expect(page.locator(".attention-panel .status")).to_contain_text("step 3")

    page.locator(".step").first.click()
    point_at(page, 2)
    expect(page.locator(".card-title b")).to_have_text("Sentence 2 lost step 1")
    expect(page.locator(".reason")).to_contain_text("has fewer useful words")
    expect(page.locator(".reason")).to_contain_text("It was taken at step 2.")


@pytest.mark.parametrize(
    ("step", "change", "reason"),
    [
        (0, {}, "It had the top score. The runner-up, sentence 2,"),
        (0, {"terms": {"content": [6, 9, 5, 4, 3]}}, "better total with it later, at step 2"),
        (0, {"terms": {"content": [6, 5, 9, 4, 3]}}, "Sentence 3 scored more here, but the beam"),
        (0, {"forced_by": "user"}, "Your change fixed"),
        (1, {"forced_by": "rule"}, "A hand-written rule added it, not the network"),
        (1, {"terms": {"content": [0, -1, -2, 0, 0]}}, "a better whole summary by going on"),
        (
            1,
            {"terms": {"content": [0, -1, -2, 0, 0]}, "stop_bar": "too short"},
            "Stopping would have scored more, but the summary was under its minimum length.",
        ),
        (
            1,
            {
                "terms": {"content": [0, 1, 2, 0, 0]},
                "bars": ["taken", None, "too long", None, None],
            },
            "Sentence 3 scored more, but did not fit.",
        ),
        (2, {}, "No sentence scored above 0. The best, sentence 3, repeats what sentence 2 said."),
        (2, {"bars": ["taken"] * 2 + ["too long"] * 3}, "No sentence was left that fits"),
    ],
)
def test_a_winner_is_given_its_true_reason(page, given, step, change, reason):
    show(page, given, *[{}] * step, change)
    page.locator(".step").nth(step).hover()
    expect(page.locator(".reason")).to_contain_text(reason)


def test_a_later_candidate_is_not_passed_off_as_the_best(page, given):
    change = {"terms": {"content": [6, 5, 9, 4, 3]}}
    tree = {"tree": [], "candidates": given.candidates * 2}
    show(page, given, change, candidate=1, **tree)
    expect(page.locator(".reason")).to_contain_text("this is candidate 2")


def test_another_candidate_differs_by_whole_sentences(page, given):
    (other,) = summ_core.load("article").explain(TEXT, summary=[1, 3]).candidates
    show(page, given, candidates=[*given.candidates, other], tree=[])
    differing = page.locator(".candidate .differs")
    expect(differing).to_have_text(["The", "hospital", "got", "money", "from", "the", "slices"])


def test_bars_and_forced_steps_are_labelled(page, given):
    bars = ["taken", None, "too long", "hidden", "duplicate"]
    show(page, given, {"forced_by": "user"}, {"forced_by": "rule", "bars": bars})
    labels = "nodes => nodes.map(node => node.dataset.label)"
    badges = page.locator(".summary .badge").evaluate_all(labels)
    assert badges == ["step 1 · given", "step 2 · rule"]
    page.locator(".step").nth(1).click()
    margin = page.locator(".attention-panel .points").evaluate_all(labels)
    assert margin == ["taken", "+3.00", *bars[2:]]
    point_at(page, 4)
    expect(page.locator(".reason")).to_have_text("It is hidden, so it cannot be taken.")
