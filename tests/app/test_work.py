from hypothesis import given
from hypothesis import strategies as st

from app.columns import PASTED, Column
from app.examples import EXAMPLES
from app.work import Work

PAGES = ["", "inspect", "what-if", "compare", "batch", "results", "methods", "learn"]


@given(st.text(min_size=1), st.text(), st.text(), st.integers(0, 9))
def test_work_comes_back_whole_from_storage_and_no_text_enters_a_url(
    article, reference, summary, section
):
    work = Work(
        column=Column("seass", {"beam_size": 3, "unknown": "keep", "copy_constraint": False}),
        columns=[Column("headline", {"top_p": 0.5}), Column(PASTED, {}, f"secret {summary}")],
        by_section=True,
        prefix="secret",
        study="nats",
    )
    work.use_text(f"secret {article}", f"secret {reference}")
    work.section, restored = section, Work()
    assert restored.read(work.link(), with_texts=True) == []
    assert restored == work
    assert not any("secret" in str(work.link(page)) for page in PAGES)


def test_an_edit_keeps_the_reference_and_another_article_drops_it():
    work, ferry = Work(), EXAMPLES["ferry"]
    work.article = ferry.text + " More."
    assert (work.example, work.reference) == (None, ferry.reference)
    work.article = EXAMPLES["fossil"].text
    assert work.reference == ""


def test_a_link_says_what_it_could_not_give():
    link = {"column": ["nope", "lead-3"], "example": ["own"], "own_article": ["Planted."]}
    work = Work()
    unknown, own_text = work.read(link)
    assert "'nope'" in unknown
    assert "sender's own text" in own_text
    assert work.own_article == ""
