"""The Methods page."""

import pytest

import summ_core
from app.columns import Column, read_columns
from app.models import METHODS
from app.visitor.links import follow, link_to
from app.visitor.work import Work
from tests.app.pages import open_page


def test_the_methods_page_has_a_card_for_every_method():
    page, count = open_page("methods"), len(summ_core.list_methods())
    assert len(page.latex) == count
    assert sum('class="outline"' in each.value for each in page.markdown) == count


@pytest.fixture
def press(monkeypatch):
    """Press a card's button, and return the page that it leads to and the visitor's work."""

    def press(method):
        opened = []
        monkeypatch.setattr("app.visitor.session.go_to", opened.append)
        page = open_page("methods", method_group=METHODS[method].group)
        visit = page.button(key=f"open-{method}").click().run().session_state.visit
        visit.work.texts.show(visit.text_to_show)
        return opened, visit.work

    return press


def test_a_method_without_weights_opens_its_study(press):
    opened, work = press("end_to_end")
    assert (opened, work.study) == (["results"], "strategies")


@pytest.mark.parametrize("method", ["pointer", "bottom_up"])
def test_a_card_opens_compare_on_its_text_and_a_link_holds_that(method, press):
    (opened, work), example = press(method), summ_core.method_examples()[method]
    columns = [Column(side.model, side.settings) for side in (example.before, example.after)]
    assert opened == ["compare"]
    received = Work()
    assert follow(link_to(work, "compare"), received) == []
    for each in (work, received):
        assert (each.article, each.reference) == (example.text.text, example.text.reference)
        assert each.columns == columns


def test_compare_runs_every_example_with_its_settings():
    for name, example in summ_core.method_examples().items():
        for side in (example.before, example.after):
            (column, _) = read_columns([str(Column(side.model, side.settings))])
            assert column.stored | column.changes == column.stored | side.settings, name
