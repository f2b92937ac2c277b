"""Values, exact findings, and how they join a judge's verdict. All is fictional."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from summ_core import Check, check
from summ_core.check.values import values_in
from tests.check.story import STORY, pieces


@pytest.mark.parametrize(
    ("key", "notations"),
    [
        (
            "$4200000",
            "$4.2 million|USD 4.2m|4,200,000 dollars|US$4.2M|4.2 million USD|$ 4.2 million",
        ),
        ("$4000", "four thousand dollars|$4k|$4,000.00"),
        ("€500000", "half a million euros|EUR 500,000|500000 €"),
        ("%25", "25%|twenty-five per cent|25 percent|+25 %"),
        ("-%6.2", "-6.2%|−6.2%|minus 6.2 percent|(-6.2%)"),
        ("-$4000000", "-$4 million|$-4m"),
        ("1250", "one thousand two hundred and fifty|1,250"),
        ("21", "twenty-first|21st"),
        ("24", "two dozen|24"),
    ],
)
def test_one_value_has_one_key_in_every_notation(key, notations):
    for notation in notations.split("|"):
        assert [value.key for value in values_in(f"It was {notation} then.")] == [key], notation


@given(st.integers(-(10**15), 10**15))
def test_digits_keep_their_value_and_sign(number):
    assert [x.key for x in values_in(f"{number:,} or {number}.")] == [str(number)] * 2


@pytest.mark.parametrize("prose", ["won 7-4", "7–4", "covid-19", "ages 5 - 9", "10%-20%", "5 -- 9"])
def test_a_dash_is_no_sign(prose):
    assert {value.sign for value in values_in(prose)} == {""}


@pytest.mark.parametrize(
    ("summary", "kind", "words"),
    [
        ("The crossing cost $84 million.", "number", "$84 million"),
        ("The crossing cost $48 billion.", "number", "$48 billion"),
        ("The crossing cost €48 million.", "number", "€48 million"),
        ("Amari thanked the **nine hundred** workers.", "number", "nine hundred"),
        ("The bridge opened on Tuesday.", "date", "Tuesday"),
        ("The bridge opened in 2019.", "date", "2019"),
        ("The ferry may close on March 9.", "date", "9"),
        ("He was arrested in North Haverby.", "name", "North Haverby"),
        ("Zielinski has hired a lawyer.", "name", "Zielinski"),
    ],
)
def test_what_the_text_lacks_is_found_with_no_model(summary, kind, words):
    (finding,) = check(STORY, summary, False).findings
    assert (finding.kind, pieces(summary, finding.spans)) == (kind, [words])
    assert finding.message == f"The text does not have “{words}”."


def test_a_finding_points_at_what_the_evidence_has_in_its_place():
    result = check(STORY, "Ruth Zielinski thanked the 900 workers in 2019.", False)
    assert [pieces(STORY, x.source_spans) for x in result.findings] == [["Amari"], ["487"], []]


@pytest.mark.parametrize(
    "summary",
    [
        "The bridge cost USD 48M and took 3 years.",
        "It cost between $48 and $48.0 million.",
        "Twelve thousand cars will use it, and traffic fell twenty percent.",
        "However, Voss's bridge may be one of the best.",
        "Key Points From The Report",
        "The ferry could shut in Mar. or so.",
    ],
)
def test_another_notation_is_no_finding(summary):
    assert check(STORY, summary, False).findings == ()


SIGNS = """The board voted 7-4 to sell the yard. Net cash flow was -4 million last year.
The Larch fund returned -3.5% in May. Exports fell 9%. The Otters won 3-1."""


@pytest.mark.parametrize(
    ("summary", "ours", "theirs"),
    [
        ("The board voted 4-7 to sell the yard.", "4-7", "7-4"),
        ("The board voted four to seven.", "four to seven", "7-4"),
        ("Net cash flow was 4 million last year.", "4 million", "-4 million"),
        ("Larch made a gain of +3.5%.", "+3.5%", "-3.5%"),
        ("Exports fell -9%.", "-9%", "9%"),
    ],
)
def test_another_sign_or_order_is_doubtful_whatever_the_judge_says(judge, summary, ours, theirs):
    (sentence,) = check(SIGNS, summary).sentences
    (finding,) = sentence.findings
    assert (sentence.doubtful, sentence.support, sentence.entailment) == (True, 0, 0.9)
    assert pieces(summary, finding.spans) + pieces(SIGNS, finding.source_spans) == [ours, theirs]
    assert check(SIGNS, summary, False).findings == (finding,)


@pytest.mark.parametrize(
    "summary", ["The Larch fund lost 3.5%.", "Exports: -9%.", "Their rivals lost 1-3."]
)
def test_a_sign_or_order_that_other_words_may_account_for_is_left_to_the_judge(judge, summary):
    assert check(SIGNS, summary).score == 0.9


def test_the_judge_decides_and_an_exact_finding_only_words_its_doubt(judge):
    summary = "Amari thanked nearly 500 workers and resigned."
    assert (check(STORY, summary).doubtful, check(STORY, summary).findings) == (False, ())
    judge.wrong = {"resigned": "unsourced"}
    lacking, marked = (
        "The text does not have “500”.",
        "The text does not seem to support “resigned”.",
    )
    assert [x.message for x in check(STORY, summary).findings] == [marked, lacking]
    judge.wrong = {"nearly 500": "number"}
    assert [x.message for x in check(STORY, summary).findings] == [lacking]


@pytest.mark.parametrize("kind", Check.KINDS)
def test_a_mark_is_quoted_and_placed_among_the_users_markup(judge, kind):
    summary = "<think>A pier?</think>\n- **Cost:** [the bill](http://a.b/pier) was USD 48M [2] "
    summary += "for a *stone pier*."
    judge.wrong = {"stone pier": kind, "$48 million": kind}
    result = check(STORY, summary)
    assert judge.calls[0][1] == ["Cost: the bill was $48 million for a stone pier."]
    assert [pieces(summary, x.spans) for x in result.findings] == [["stone pier"], ["USD 48M"]]
    assert "“stone pier”" in result.findings[0].message
    assert {x.kind for x in result.findings} == {kind}
