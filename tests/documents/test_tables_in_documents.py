"""A document's table reaches the check, and no summarizer."""

import pytest

import summ_core
from tests.documents.samples import SALES, SALES_LEAD, word_with_table

GRID = """| Store | Loaves sold in April |
| --- | --- |
| Ashby | 2,750 |
| Norcott \\| Vale | 1,300 |"""
ROWS = "".join(f"<tr><th>{name}</th><td>{count}</td></tr>" for name, count in SALES)
FILES = {
    "a.docx": word_with_table(),
    "a.md": f"{SALES_LEAD}\n\n{GRID}\n".encode(),
    "a.html": f"<html><article><p>{SALES_LEAD}</p><table>{ROWS}</table></article></html>".encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_a_table_is_evidence_and_no_part_of_a_summary(name):
    text = summ_core.read_file(FILES[name], name)
    assert text == f"{SALES_LEAD}\n\n{GRID}"
    summary = summ_core.load("lead-3").summarize(text)
    assert summary.text == SALES_LEAD
    assert any("Tables" in note for note in summary.notes)
    (sentence,) = summ_core.check(text, "Ashby sold 2,750 loaves.", False).sentences
    assert (text[slice(*sentence.evidence[0])], sentence.findings) == ("| Ashby | 2,750 |", ())


def test_a_table_of_facts_stays_one_where_it_is_most_of_the_file():
    assert summ_core.read_file(word_with_table("Sales rose."), "a.docx") == f"Sales rose.\n\n{GRID}"
