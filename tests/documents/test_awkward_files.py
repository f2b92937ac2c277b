"""Odd and damaged files give a summary or a refusal. benchmarks/growth.py times them."""

import random
import zlib
from contextlib import suppress

import pytest

import summ_core
from benchmarks.shapes import DOCUMENTS, pdf
from summ_core import SummscopeError
from tests.documents import samples

LEAD = summ_core.load("lead-3")


@pytest.mark.parametrize("name", DOCUMENTS)
def test_every_shape_and_its_damaged_copies_give_a_summary_or_a_refusal(name):
    whole, chance = DOCUMENTS[name](10), random.Random(name)
    for damage in range(6):
        data = bytearray(whole)
        for _ in range(damage):
            data[chance.randrange(len(data))] = chance.choice(b' \n.<>()[]/"0A')
        with suppress(SummscopeError):
            assert LEAD.summarize(summ_core.read_file(bytes(data), name), by_section=True).text


def test_a_text_that_opens_on_many_comments_is_no_web_page():
    text = "<!---->" * 120 + "\nThe council met."
    assert summ_core.read_file(text.encode(), "a.txt") == text
    page = "<!-- saved -->" * 9 + samples.web_page()
    assert "<" not in summ_core.read_file(page.encode(), "a.txt")


def test_a_pdf_that_unpacks_past_the_limit_is_refused():
    packed = zlib.compress(bytes(4_000_000), 1)
    head, _, tail = DOCUMENTS["lines.pdf"](1).partition(b"<< /Length")
    stream = b"<< /Filter /FlateDecode /Length %d >>\nstream\n%s\n" % (len(packed), packed)
    with pytest.raises(SummscopeError, match=r"A page of a\.pdf .* 3 MB"):
        summ_core.read_file(head + stream + tail[tail.index(b"endstream") :], "a.pdf")


def test_a_glyph_that_its_font_does_not_name_is_left_out():
    data = pdf(lambda _: r"60 700 Td (The ferry sank.\001) Tj")(1)
    assert summ_core.read_file(data, "a.pdf") == "The ferry sank."


@pytest.mark.parametrize(
    "markup", ["<sup>1<sup>2</sup></sup>", "\x1b<sup>1</sup>\x0c", "</body></html>"]
)
def test_faulty_markup_loses_nothing(markup):
    page = f"<p>It rained.{markup}</p><p>{samples.PARAGRAPHS[0]}</p>"
    assert summ_core.read_file(page.encode(), "a.html").endswith(samples.PARAGRAPHS[0])


def test_a_long_enumeration_comes_back_whole():
    text = DOCUMENTS["enumeration.txt"](1000).decode() + "done."
    assert LEAD.summarize(text).text == text


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [("paragraphs.html", 75_000, "100,000 words"), ("links.html", 30_000, "50,000 elements")],
)
def test_a_huge_page_is_refused_before_its_article_is_sought(name, size, cause, monkeypatch):
    monkeypatch.setattr("trafilatura.bare_extraction", None)
    with pytest.raises(SummscopeError, match=cause):
        summ_core.read_file(DOCUMENTS[name](size), name)
