import pytest
from hypothesis import given
from hypothesis import strategies as st

from summ_core.text.document import read_as_corpus, read_document
from summ_core.text.tokens import fold, split_tokens
from summ_core.text.vocabulary import build_vocabulary


def words(text):
    return " ".join(read_document(text).words)


def sentences(text):
    document = read_document(text)
    groups = {}
    for number, token in zip(document.sentence_of, document.tokens, strict=True):
        groups.setdefault(number, []).append(token)
    return [text[group[0].start : group[-1].end] for group in groups.values()]


@pytest.mark.parametrize(
    "style",
    [
        "(KTX) — “I can’t pay £3.50,” Dr. O’Neil, 35-year-old, said… ‘It’s 1/2 [sic].’",
        "(KTX) -- \"I can't pay £3.50,\" Dr. O'Neil, 35-year-old, said... 'It's 1/2 [sic].'",
        "-lrb- ktx -rrb- -- `` i ca n't pay # 3.50 , '' dr. o'neil , 35-year-old , said ... "
        "` it 's 1\\/2 -lsb- sic -rsb- . '",
        '( ktx ) – " i ca n’t pay £ 3.50 , " dr. o\'neil , 35 - year - old , said … '
        "‘ it ’s 1/2 [ sic ] . ’",
    ],
)
def test_raw_and_tokenized_styles_give_the_same_tokens(style):
    assert words(style) == (
        "( ktx ) -- \" i ca n't pay £ 3.50 , \" dr. o'neil , 35 - year - old , said ... "
        "' it 's 1 / 2 [ sic ] . '"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We cannot, gonna", "we can not , gon na"),
        ("UNK won #.# of ##th <unk> &amp; _", "<unk> won #.# of ##th <unk> & --"),
        ("ﬁre co\u00adop\u200berate\u00a0cafe\u0301", "fire cooperate café"),
        (
            "See example.com or https://example.com/a?b=1.",
            "see example.com or https://example.com/a?b=1 .",
        ),
    ],
)
def test_tokens(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    "expected",
    [
        ["The U.S. Senate met.", "It rose 3.5 percent."],
        ["Dr. Lee met Mr. J. Smith at 9 a.m. on Jan. 5.", "No. 1 won."],
        ["the u.s. team saw dr. lee gain 3.5 points .", "it won ."],
        ["He moved to the U.S.", "The rest stayed."],
        ["She wrote notes.txt in Node.js.", "It ran."],
        ["Sen. Lee, D-W.Va., spoke in Ft. Worth on Mar. 3.", "Few came."],
        ["He said no.", "She was ill.", "Nobody came."],
        ['"Why?" she asked.', '"Go home."', "(He did.)", "Really?!", "Yes."],
        ["Lee et al. (2019) measured it.", "See Fig. 3 and Vol. 2 for that."],
        ["The Univ. of Tarn used Eq. (3) and approx. ten tanks.", "It took a year."],
        ["Most of it is sold in the U.S.", "Prices there have doubled."],
        ["The shop shut at 5 p.m.", "Police came at 6 p.m. Tuesday, then-Gov. Lee said."],
        ["She lost at the U.S. Open in May.", "He joined the U.S. Court of Appeals."],
        ["Write to Odile.Varnham@example.com today.", "Ask Marcus I. Tindle or J.K. Rowe."],
        ['"It made sense to me.', 'Sorry," she said.', "They found a .22-calibre rifle."],
        ["There are two steps: 1. Mend the pier.", "2. Raise the wall."],
        ["1) Mend the pier", "2) Raise the wall"],
        [
            "He teaches (he was an engineer. He quit.) at the college.",
            "I never did...",
            "She left.",
        ],
        ["the ferry sank yesterday.", "nobody was hurt."],
        ['he said : " stop . "', '" no , " she said .'],
        ["`` stop . ''", "` no , ' she said ."],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


@pytest.mark.parametrize(
    ("text", "stops"),
    [
        ("see fig . 3 . it is sold in the u.s. prices rose .", 3),
        ("See Fig . 3 . It is sold in the U.S. Prices rose .", 3),
        ("police UNK fig. #", 2),
    ],
)
def test_tokenized_text_keeps_the_fixed_rules(text, stops):
    assert read_document(text) == read_as_corpus(text)
    assert len(sentences(text)) == stops


@pytest.mark.parametrize(
    ("opening", "is_apart"),
    [
        ("Dear parents and carers,\n\nThe", True),
        ("Dear parents and carers,\n\nthe", False),
        ("When the term ends on the last Friday in July,\n\nThe", False),  # a page may end there
    ],
)
def test_a_salutation_ends_its_paragraph(opening, is_apart):
    document = read_document(f"{opening} school will close early. Buses will leave at noon.")
    assert document.sentence_of[document.words.index("school")] == is_apart


def test_a_heading_ends_but_a_wrapped_line_does_not():
    wrapped = "Bridge opens\n\n"
    wrapped += "It was opened on Monday by Mayor\nAnn Lee after a year of costly\nrepairs."
    plain = "Bridge opens. It was opened on Monday by Mayor Ann Lee after a year of costly repairs."
    for line_end in ("\n", "\r\n", "\r"):
        assert words(wrapped.replace("\n", line_end)) == words(plain)


@given(st.text() | st.text("aNnt's’.#5 -\n\"`(\u0301\u200b"))
def test_spans_are_in_order_and_hold_their_own_characters(text):
    end = 0
    for token in split_tokens(text):
        assert end <= token.start < token.end
        assert token.word.split() == [token.word]
        assert not any(c.isalnum() for c in text[end : token.start])
        end = token.end
    document = read_document(text)
    assert len(document.sentence_of) == len(document.tokens)


def test_folding_hides_digits_currencies_and_accents():
    assert [fold(w) for w in ("2015", "3.5", "£", "$", "café")] == ["####", "#.#", "¤", "¤", "cafe"]


def test_the_vocabulary_puts_summary_words_first_and_learns_spellings():
    pairs = [("the the the oslo in 1999".split(), "oslo oslo 2004".split())]
    cased = [read_document("Oslo won. He left Oslo for Oslo by The way.")]
    vocabulary = build_vocabulary(pairs, size=7, output_size=6, cased=cased)
    assert vocabulary.words[4:] == ("oslo", "####", "the")
    assert (vocabulary.output_id("the"), vocabulary.input_id("the")) == (None, 6)
    assert (vocabulary.output_id("1850"), vocabulary.input_id("1850")) == (None, 5)
    assert vocabulary.spellings == ("Oslo",)
