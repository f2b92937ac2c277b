import pytest

from app.examples import EXAMPLES
from summ_core.summary.prose import Choice, write_prose
from summ_core.summary.result import Candidate
from summ_core.text.document import read_document


def write(article, summary, usual=None, with_stop=False):
    """Each word comes from just after the last one if it can, else from its first place."""
    document, choices, last = read_document(article), [], -2
    for word in summary.split():
        places = [i for i, other in enumerate(document.words) if other == word]
        last = last + 1 if last + 1 in places else (places or [-2])[0]
        choices.append(Choice(word, last if places else None, "copied" if places else "generated"))
    return Candidate(write_prose(choices, document, usual or {}, with_stop))


@pytest.mark.parametrize(
    "text",
    [
        *(example.text for example in EXAMPLES.values()),
        "“It’s £3.50 – or 5 %,” said Zoë O’Neil (née McKay). "
        "eBay's iPhone cannot. He left the U.S. They stayed.",
        "The parents' 'big day' cost $5 and $6 at AT&T 🎉. \"Why?\" she asked. "
        "<script>x</script> **y**.",
        "Families 👨‍👩‍👧 in 🇳🇴 waved 👋🏽 (at boats (all red) [sic]) . . . and left. "
        "Do a) this or b) that.",
        "The class of '99 met in the ’80s hall. She is 5'11\" tall. The pipe is 12\" wide.",
        "They weighed 1) cost and 2) time (in 2020). \"It was 1999\" is on '60 Minutes' now.",
    ],
)
def test_copying_everything_gives_the_text_back(text):
    assert write(text, " ".join(read_document(text).words)).text == " ".join(text.split())


@pytest.mark.parametrize(
    ("article", "summary", "expected"),
    [
        ("Later, the mayor met McKay.", "the mayor met mckay .", "The mayor met McKay."),
        (
            "The vote failed. Lee hated the idea.",
            "lee says the vote failed",
            "Lee says the vote failed",
        ),
        ("New York won a new cup.", "fans cheer new york", "Fans cheer New York"),
        ("He left the U.S. in May. Bye.", "he left the u.s. . bye .", "He left the U.S. Bye."),
        ("It cost €5 in all.", "price : € 5 , he 's told", "Price: €5, he's told"),
        ("“We won big,” Lee said. Rain.", '" we won . rain .', "“We won.” Rain."),
        ('"We won big," Lee said.', 'big , " lee said .', "Big, Lee said."),
        ('"We won big," Lee said.', "\" we won '", '"We won"'),
        (
            '"We asked. They left. We sued," she said.',
            '" we asked . they left .',
            '"We asked. They left."',
        ),
        (
            "Lee (who won in May) left. Rain fell.",
            "lee ( who won . rain fell .",
            "Lee (who won). Rain fell.",
        ),
        (
            "(Lee won big.) Rain (a lot) fell.",
            "( lee won . a lot ) fell .",
            "(Lee won.) A lot fell.",
        ),
        (
            "lee -lrb- who won . rain fell -rrb- .",
            "lee ( who won . rain fell ) .",
            "Lee (who won). Rain fell.",
        ),
        ("Lee (the mayor) won; rain fell.", "won ; . lee ( .", "Won. Lee."),
        ("The prime minister quit.", "ex pm quits", "Ex PM quits"),
        ("Lee (the mayor) won.", "the mayor ) won .", "The mayor won."),
        ("The Peruvian team won.", "team of u.n. and peruvians", "Team of U.N. and Peruvians"),
        (
            "-lrb- ktx -rrb- `` he did n't pay # 5 , '' the 35-year-old said .",
            '( ktx ) " he did n\'t pay £ 5 , " the 35 - year - old said .',
            '(Ktx) "he didn\'t pay £5," the 35-year-old said.',
        ),
    ],
)
def test_a_summary_reads_as_prose(article, summary, expected):
    assert write(article, summary).text == expected


@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        ("\" we won '", '"We won."'),
        ('" we won big , "', '"We won big."'),
        ("we won the u.s.", "We won the U.S."),
        ('" we won ! "', '"We won!"'),
    ],
)
def test_a_last_sentence_can_be_given_its_stop(summary, expected):
    assert write('"We won big," Lee said.', summary, with_stop=True).text == expected


def test_usual_spellings_settle_what_the_article_does_not():
    usual = {"police": "police", "oslo": "Oslo"}
    assert write("Police came.", "in oslo police came", usual).text == "In Oslo police came"


def test_sentences_keep_their_closing_quotes():
    summary = write('He said "Go." She went.', 'he said " go . " she went .')
    assert summary.sentences == ['He said "Go."', "She went."]
