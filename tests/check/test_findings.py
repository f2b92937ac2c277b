"""Each kind of finding fires on an error, and stays quiet on a true sentence. All is fictional."""

import pytest

from summ_core import check

STORY = """\
Mayor Helen Voss opened the new Tarn bridge on Monday, after three years of work. \
She said the crossing cost $48 million and would carry 12,000 cars a day.

The contractor, Daniel Okoro, was arrested on Friday at his office in Pellwick. \
Prosecutors alleged that Okoro paid bribes to two inspectors. \
He has hired a lawyer from the capital.

The council did not approve the toll that engineers had proposed. \
The old ferry may close in March, according to the harbour board. \
The ferry crew will keep their jobs if the union accepts shorter hours.

Ruth Amari, whose brother Tomas designed the arches, thanked the 487 workers. \
Traffic in the town centre fell by 20% in the first week. \
Inspector Lena Marsh questioned Peter Quill about the missing steel.
"""

# A summary, the kind of its gravest finding, and the words that it points at.
ERRORS = [
    ("Mayor Helen Voss was arrested on Friday.", "joined", "was arrested on Friday"),
    ("Ruth Amari designed the arches.", "joined", "designed the arches"),
    ("The council approved the toll.", "negation", "approved the toll"),
    ("The council did approve the toll that engineers had proposed.", "negation", "approve"),
    ("Helen Voss did not open the new Tarn bridge.", "negation", "not"),
    ("Traffic in the town centre rose by 20% in the first week.", "negation", "rose"),
    ("Okoro paid bribes to two inspectors.", "attribution", "Okoro paid bribes"),
    ("The old ferry will close in March.", "hedge", "close"),
    ("The ferry crew will keep their jobs.", "condition", "ferry crew"),
    ("Mayor Helen Brandt opened the new Tarn bridge on Monday.", "name", "Brandt"),
    ("Daniel Okoro was arrested on Friday at his office in Lisbon.", "name", "Lisbon"),
    ("Inspector Lena Marsh questioned Daniel Okoro about the missing steel.", "name", "Daniel"),
    ("Peter Quill questioned Lena Marsh about the missing steel.", "name", "Peter Quill"),
    ("The crossing cost $84 million.", "number", "84 million"),
    ("The crossing cost $48 billion.", "number", "48 billion"),
    ("Voss opened the bridge after five years of work.", "number", "five"),
    ("The crossing would carry 487 cars a day.", "number", "487"),
    ("Helen Voss opened the new Tarn bridge on Tuesday.", "date", "Tuesday"),
    ("Helen Voss opened the new Tarn bridge on Friday.", "date", "Friday"),
    ("The old ferry may close in 2031.", "date", "2031"),
    ("He has hired a lawyer from the capital.", "pronoun", "He"),
    ("Lena Marsh questioned Peter Quill. He has hired a lawyer from the capital.", "pronoun", "He"),
    ("Daniel Okoro was arrested. She has hired a lawyer from the capital.", "pronoun", "She"),
    ("Angry farmers blocked the bridge with tractors.", "unsourced", "Angry farmers blocked"),
    ("The crossing cost €48 million.", "number", "€48 million"),
    ("Voss opened the bridge after three months of work.", "number", "three months"),
    ("Penguins adore jazz.", "unsourced", "Penguins adore jazz"),
]
TRUE = [
    "Helen Voss opened the Tarn bridge on Monday.",
    "Daniel Okoro was arrested on Friday. He has hired a lawyer from the capital.",
    "Daniel Okoro has hired a lawyer from the capital.",
    "Helen Voss said the crossing cost $48 million.",
    "Ruth Amari thanked the 487 workers.",
    "Ruth Amari thanked nearly 500 workers.",
    "The council didn't approve the toll.",
    "The council rejected the toll that engineers had proposed.",
    "Engineers had proposed the toll.",
    "Okoro allegedly paid bribes to two inspectors.",
    "Okoro is accused of paying bribes to 2 inspectors.",
    "The old ferry could close in March.",
    "If the union accepts shorter hours, the ferry crew will keep their jobs.",
    "The crossing cost $48m and would carry twelve thousand cars a day.",
    "Traffic in the town centre dropped by 20 per cent in the first week.",
    "Peter Quill was questioned by Lena Marsh about the missing steel.",
    "On Monday, the new Tarn bridge was opened by Mayor Helen Voss.",
    "mayor helen voss opened the new tarn bridge on monday .",
    "Mayor Voss Opens New Tarn Bridge After Three Years",
]


@pytest.mark.parametrize(("summary", "kind", "words"), ERRORS)
def test_an_error_is_found_and_pointed_at(summary, kind, words):
    sentence = check(STORY, summary).sentences[-1]
    found = [summary[slice(*x.spans[0])] for x in sentence.findings if x.kind == kind]
    assert sentence.doubtful
    assert any(span.startswith(words) for span in found), sentence.findings


@pytest.mark.parametrize(
    ("text", "summary", "kinds"),
    [
        ("The dog bit the postman.", "The postman bit the dog.", ["joined"]),
        ("The dog bit the postman.", "The postman was bitten by the dog.", []),
        ("Kipchoge Keino won.", "Keino won.", []),
        ("The envoy met the king.", "The king met the envoy.", []),
        ("The clerk was held. She was not charged.", "The clerk was charged.", ["negation"]),
        ("The storm not only cut power but sank a boat.", "The storm cut power.", []),
        ("Lee denied taking the keys.", "Lee took the keys.", ["negation"]),
        (
            "The clerk took the money, prosecutors said.",
            "The clerk took the money.",
            ["attribution"],
        ),
        ("Police said the clerk stole the van.", "The clerk stole the van.", ["attribution"]),
        ("Police said the road was closed.", "The road was closed.", []),
        ("A man accused of taking the van fled.", "The van was taken.", []),
        ("The driver may have been drunk.", "The driver was drunk.", ["hedge"]),
        ("In May the fair opened its gates.", "The fair opened its gates.", []),
        ("If the bill passes, taxes will rise.", "Taxes will rise.", ["condition"]),
        ("The judge asked if the jury was ready.", "The judge asked the jury.", []),
        ("The United Nations sent food to the port.", "The U.N. sent food to the port.", []),
        ("The vote is on 12 March.", "The vote is on March 12.", []),
        ("It is unclear when the pass will open.", "It is unclear when it will open.", []),
    ],
)
def test_a_cue_counts_only_where_it_changes_the_sense(text, summary, kinds):
    assert [finding.kind for finding in check(text, summary).findings] == kinds


@pytest.mark.parametrize("summary", TRUE)
def test_a_true_summary_has_no_finding(summary):
    result = check(STORY, summary)
    assert (result.findings, result.doubtful) == ((), False)
