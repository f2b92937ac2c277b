import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from app.columns import DECODERS, PASTED, Column
from app.components.tab_storage import Typed
from app.examples import EXAMPLES
from app.models import METHODS
from app.visitor import session
from app.visitor.links import follow, link_to
from app.visitor.texts import MOST_OWN, Texts
from app.visitor.work import Work

PAGES = ["", "check", "inspect", "what-if", "compare", "batch", "results", "methods", "learn"]
OWLS = "Owls have nested in the clock tower at Vell. Repairs will wait until June."
BELL = "Divers found a bronze bell off Cape Orla. A museum hopes to show it next year."
FOOTER = " Sign up for our newsletter to get more stories like this one every day."


def shown(texts):
    return texts.text.article, texts.text.reference


@given(st.text(), st.text(), st.text(), st.integers(0, 9))
def test_work_comes_back_whole_from_storage_and_no_text_enters_a_url(
    article, reference, summary, section
):
    work = Work(
        column=Column("seass", {"beam_size": 3, "unknown": "keep", "copy_constraint": False}),
        columns=[Column("headline", {"top_p": 0.5}), Column(PASTED, {})],
        views={"hide": {"picked": [1, 2]}},
        answers={"gate": 1},
        study="nats",
    )
    first, second = (column.id for column in work.columns)
    boxes = {"article": article, "reference": reference, f"pasted_{second}": summary}
    boxes |= dict.fromkeys(
        ["checked", "prefix", "edited_1", f"prompt_{first}", f"prompt_{work.column.id}"], ""
    )
    for box, text in boxes.items():
        work.type_in(box, f"secret {text}")
    work.texts.text.by_section, work.texts.text.section = True, section
    assert Work.from_storage(json.loads(json.dumps(work.to_storage()))) == (work, [])
    assert not any("secret" in str(link_to(work, page)) for page in PAGES)


def test_stored_work_can_name_neither_a_path_nor_a_missing_model():
    stored = Work().to_storage()
    stored["column"] |= {"model": "/a/folder", "summary": "Kept."}
    stored["columns"] = [{"model": "seass", "settings": {"reverse_model": "/x", "beam_size": 999}}]
    stored["texts"]["in_view"] = "gone"
    work, gone = Work.from_storage(stored)
    assert (gone, work.model, work.article) == (["/a/folder"], "article", EXAMPLES["ferry"].text)
    assert work.columns == [Column("seass", {"beam_size": 12}), Column("article", {})]
    with pytest.raises(ValidationError):
        Work.from_storage({"texts": 3})


def test_an_edit_keeps_the_reference_and_leaves_the_example_as_it_was():
    texts, ferry = Texts(), EXAMPLES["ferry"]
    texts.write(ferry.text + " More.")
    texts.write("First. " + ferry.text + " More.")
    assert (len(texts.own), texts.text.reference) == (1, ferry.reference)
    texts.show("ferry")
    assert shown(texts) == (ferry.text, ferry.reference)


def test_another_article_that_ends_alike_leaves_the_reference_with_the_first():
    texts = Texts()
    texts.write(OWLS + FOOTER)
    texts.text.reference = "Owls delay repairs."
    texts.write(BELL + FOOTER)
    assert shown(texts) == (BELL + FOOTER, "")
    texts.write(OWLS + FOOTER)
    assert shown(texts) == (OWLS + FOOTER, "Owls delay repairs.")


@pytest.mark.parametrize("before", [["reference"], ["reference", "empty"], ["empty", "reference"]])
def test_a_reference_typed_before_its_article_goes_with_it(before):
    work = Work()
    for step in before:
        work.type_in(*(("article", "") if step == "empty" else ("reference", "Owls nest.")))
    work.type_in("article", OWLS)
    assert (shown(work.texts), len(work.texts.own)) == ((OWLS, "Owls nest."), 1)
    work.texts.show("ferry")
    assert work.reference == EXAMPLES["ferry"].reference


def test_neither_an_edited_example_nor_another_page_s_text_costs_the_visitor_theirs():
    texts = Texts()
    texts.write(OWLS)
    texts.text.reference, texts.text.by_section, mine = "Owls nest.", True, texts.in_view
    for number in range(2 * MOST_OWN):
        texts.open(f"{BELL} {number}", "A bell.")
    assert (texts.last_own, texts.text.by_section) == (mine, False)
    texts.show("fossil")
    texts.write(EXAMPLES["fossil"].text + " More.")
    texts.show(mine)
    assert (*shown(texts), texts.text.by_section) == (OWLS, "Owls nest.", True)


def test_the_latest_texts_are_kept_until_they_are_forgotten():
    texts = Texts()
    for number in range(MOST_OWN + 2):
        texts.write("")
        texts.write(f"Story{number}")
    assert [x.article for x in texts.own.values()] == [f"Story{n + 2}" for n in range(MOST_OWN)]
    for _ in range(MOST_OWN):
        texts.forget()
    assert (texts.own, texts.text.article) == ({}, EXAMPLES["ferry"].text)


def test_a_typed_summary_outlives_another_model_and_other_columns():
    work = Work(columns=[Column(PASTED, {}), Column(PASTED, {}, "From a table.")])
    typed = work.columns[0]
    work.type_in(f"pasted_{typed.id}", "Mine.")
    typed.use_model("seass")
    typed.use_model(PASTED)
    follow({"column": ["seass", "lead-3"]}, work)
    assert [column.summary for column in work.set_aside] == ["Mine."]


def test_a_link_says_what_it_could_not_give():
    work = Work()
    unknown, own_text = follow({"column": ["nope", "lead-3"], "example": ["own"]}, work)
    assert "'nope'" in unknown
    assert "this is an example" in own_text
    work.type_in("article", OWLS)
    (own_text,) = follow({"example": ["own"]}, work)
    assert "this is your own text" in own_text


def test_a_link_brings_its_own_section_or_none():
    work = Work()
    follow({"example": ["flood"], "section": ["2"]}, work)
    assert link_to(work, "inspect")["section"] == ["2"]
    follow({"example": ["flood"]}, work)
    assert "section" not in link_to(work, "inspect")


def test_a_released_link_still_brings_its_prompt():
    work = Work()
    follow({"model": ["seass"], "prompt": ["Sum up: {text}"]}, work)
    follow(link_to(work, "inspect"), work)
    assert work.column.settings == {"prompt": "Sum up: {text}"}


def test_the_default_without_its_constraint_opens_as_the_writer():
    work, writer = Work(), Column("writer", {"beam_size": 2})
    link = {"model": ["article"], "copy_constraint": ["False"], "beam_size": ["2"]}
    columns = ["article:shortlist=3", "article:copy_constraint=False:beam_size=2"]
    assert follow(link | {"column": columns, "shortlist": ["3"]}, work) == []
    assert (work.column, work.columns) == (writer, [Column("article", {}), writer])

    stored = Work().to_storage()
    stored["column"]["settings"] = {"copy_constraint": False, "beam_size": 2, "shortlist": 3}
    assert Work.from_storage(stored)[0].column == writer


@pytest.mark.parametrize(
    ("model", "settings", "changes"),
    [
        ("writer", {"sentences": 2, "words": 30, "beam_size": 2}, {"beam_size": 2}),
        ("lead-3", {"sentences": 2}, {}),
        ("article", {"whole_phrases": True, "block_ngrams": 2, "mmi_weight": 1.0}, {}),
        ("article", {"sentences": 2, "words": 30, "max_length": 9}, {"sentences": 2}),
        ("article", {"sentences": 0, "words": 30, "min_length": 150}, {"words": 30}),
        ("article", {"min_length": 7, "max_length": 9}, {"min_length": 7, "max_length": 9}),
    ],
)
def test_a_model_is_given_only_the_settings_that_it_acts_on(model, settings, changes):
    assert Column(model, settings).changes == changes


@pytest.mark.parametrize("decoder", DECODERS)
def test_a_column_names_its_decoder(decoder):
    caption = Column("headline", dict(DECODERS[decoder])).caption
    assert caption.lower().startswith(METHODS[decoder].title.lower())


@pytest.mark.parametrize("follows_link", [False, True])
def test_a_paste_outlives_stored_work_that_arrives_after_it(monkeypatch, follows_link):
    stored, visit = Work(), session.Visit({"example": ["ferry"]})
    stored.texts.add(BELL)
    monkeypatch.setattr(session, "visit", lambda: visit)
    visit.take("article", Typed(key="box", text=OWLS))
    session._hear({"id": "1", "work": stored.to_storage(), "follows_link": follows_link})
    assert visit.work.article == OWLS
    assert [text.article for text in visit.work.texts.own.values()] == [BELL, OWLS]
