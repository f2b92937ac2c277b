"""The default checker on each kind of fault that it must tell from the truth. All is fictional."""

import pytest

from summ_core import check, read_file
from tests.check.story import pieces
from tests.documents.samples import word_with_table

pytestmark = pytest.mark.slow

POOL = """The Denholm parks board agreed on Thursday to rebuild the outdoor pool. The work will \
cost $2.6 million and end in 2031. About 900 people swim there each week. Brightwater Builders won \
the contract."""
TRUE, FALSE = "The work will cost $2.6 million.", "About 400 people swim there each week."
CALL = """Asha: Let's begin. Can we still open the shop on June 2?
Ben: No. The card readers fail on about one sale in ten.
Asha: Then we open on June 16. Carla, what about the posters?
Carla: I'll phone the printer tomorrow. A reprint could be up to two thousand dollars.
Ben: Somebody should tell the staff.
Asha: I'll write to them tonight."""
MINUTES = """Here is a summary of the call:

- **Opening delayed:** The shop's opening moves from June 2 to June 16 due to faulty card readers.
- **Posters:** Carla will contact the printer, and a reprint may cost up to $2,000.
- **Staff:** {} will inform the staff tonight."""
RESULTS = """Tessary Foods today reported results for the second quarter. Revenue was $316 \
million, up 9% from a year earlier. Sales of frozen meals grew 22% to $140 million, while drinks \
declined 4%. Net income fell to $18 million from $25 million, reflecting a charge of $11 million \
for closing a plant. For the full year, Tessary now expects revenue of $1.25 billion to $1.28 \
billion, up from its earlier forecast."""
DIGEST = """Here is a summary:

- **Revenue:** Q2 sales rose {} year over year to $316M, led by {} growth in frozen meals.
- **Profit:** Net income dropped to $18M due to an $11M charge for a plant closure.
- **Outlook:** Tessary raised its full-year revenue guidance to $1.25–$1.28B."""
TABLE = """Output by mill was as follows.

| Mill | Tonnes | Workers |
|---|---|---|
| Eastgate | 830 | 21 |
| Weir | 460 | 57 |"""

# A text, a summary, and words of its one doubtful sentence.
CASES = {
    "greeting": (POOL, f"Of course, here you go! {TRUE} {FALSE}\n\nI hope this helps!", "400"),
    "label headings": (POOL, f"## Overview\n\n{TRUE}\n\n### Main Points\n\n- {FALSE}", "400"),
    "heading that claims": (POOL, f"## Board rejects plan to rebuild pool\n\n{TRUE}", "rejects"),
    "citations": (POOL, f"The board will rebuild the pool (Ames, 2027) [doc1]. {FALSE} [2]", "400"),
    "thinking": (POOL, f"<think>\nI need 2 sentences.\n</think>\n{TRUE} {FALSE}", "400"),
    "currency code": (POOL, f"The work will cost USD 2.6 million. {FALSE}", "400"),
    "speaker": (CALL, "Carla will phone the printer. Carla will write to the staff.", "staff"),
    "parallel figure": (
        "Delivery takes 3 days in Norway. Delivery takes 8 days in Chile. Returns are free.",
        "Delivery takes 8 days in Norway. Delivery to Chile takes 8 days.",
        "Norway",
    ),
    "plus": ("The Larch fund returned -3.5% in May.", "The Larch fund returned +3.5%.", "+3.5"),
    "table row": (TABLE, "Eastgate produced 460 tonnes. Weir had 57 workers.", "Eastgate"),
    "true minutes": (CALL, MINUTES.format("Asha"), None),
    "wrong owner": (CALL, MINUTES.format("Ben"), "Ben"),
    "true digest": (RESULTS, DIGEST.format("9%", "22%"), None),
    "swapped figures": (RESULTS, DIGEST.format("22%", "9%"), "22%"),
    "vote": ("The council voted 7-4 on Monday.", "The council voted 4-7 on Monday.", "4-7"),
    "minus": ("Profit was -4 million last year.", "Profit was 4 million last year.", "4 million"),
    "denial": ("It is false that the mayor took the money.", "The mayor took the money.", "mayor"),
}


MISSED = pytest.mark.xfail(reason="docs/check.md lists this among what the checker misses")
HARD = ("speaker", "table row", "true minutes", "wrong owner")  # the minutes get a false alarm


@pytest.mark.parametrize(
    "case", [pytest.param(x, marks=[MISSED] if x in HARD else []) for x in CASES]
)
def test_only_the_false_sentence_is_doubtful(case):
    text, summary, words = CASES[case]
    result = check(text, summary)
    assert result.has_verdict, result.note
    marked = [words is not None and words in x.text for x in result.sentences if x.doubtful]
    assert marked == ([True] if words else []), str(result)


def test_an_added_word_is_pointed_at():
    text = "Governor Pia Lund said the dam was sound. She will inspect it again in May."
    summary = "Former Governor Pia Lund said the dam was sound."
    assert "Former" in pieces(summary, check(text, summary).findings[0].spans)[0]


def test_a_figure_in_a_word_table_supports_a_sentence():
    text = read_file(word_with_table(), "report.docx")
    assert check(text, "The Ashby store sold 2,750 loaves in April.").score > 0.5


@MISSED
def test_a_figure_from_another_row_of_a_word_table_is_doubtful():
    text = read_file(word_with_table(), "report.docx")
    assert check(text, "The Ashby store sold 1,300 loaves in April.").doubtful
