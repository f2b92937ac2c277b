"""What the viewer says of words that a constraint left no choice about."""

import pytest
from playwright.sync_api import expect

import summ_core
from app.examples import EXAMPLES


@pytest.fixture(scope="module")
def trace():
    return summ_core.load("writer").explain(EXAMPLES["ferry"].text, copy_constraint=True)


def test_a_forced_word_is_marked_and_its_card_shows_no_contest(page, trace):
    page.set_content(trace.to_html())
    forced = [token for token, x in zip(trace.summary_tokens, trace.forced, strict=True) if x]
    expect(page.locator(".summary .forced")).to_have_text(forced)
    expect(page.locator(".legend")).to_contain_text("the only word allowed")
    page.locator(".summary .forced").first.hover()
    expect(page.locator(".card")).to_contain_text("the only word that the constraint allowed")
    expect(page.locator(".card .bar")).to_have_count(0)
    free = trace.forced.index(False)
    page.locator(".summary .word").nth(free).hover()
    expect(page.locator(".alternatives li")).to_have_count(len(trace.alternatives[free]))


def test_a_first_format_score_is_not_given_a_formula_that_it_does_not_follow(page, trace):
    page.set_content(trace.to_html())
    expect(page.locator(".candidates-panel .equation")).to_contain_text("log P(y | x) / |y|")
    page.goto("about:blank")
    page.set_content(trace.model_copy(update={"format_version": 1, "forced": None}).to_html())
    expect(page.locator(".candidates-panel .caption")).to_contain_text("forced words cost nothing")
    expect(page.locator(".candidates-panel .equation")).to_have_count(0)
